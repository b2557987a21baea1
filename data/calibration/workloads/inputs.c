/* Input files for ordinary tools, the same on every machine. They go to standard output. */
#include "workload.h"

#include <stdio.h>

/* A few words are common and most are rare, so that the text compresses much as prose does. */
static size_t print_word(Random *random)
{
    static const char consonants[] = "tnsrhldcmfpgwbv", vowels[] = "eaoiu";
    const size_t vocabulary = (size_t)2 << random_below(random, 14);
    size_t length = 0;
    for (size_t rank = 1 + random_below(random, vocabulary); rank > 0; length += 2) {
        putchar(consonants[rank % (sizeof consonants - 1)]);
        rank /= sizeof consonants - 1;
        putchar(vowels[rank % (sizeof vowels - 1)]);
        rank /= sizeof vowels - 1;
    }
    return length;
}

static uint64_t make_text(size_t kibibytes)
{
    enum { WORDS_IN_LINE = 10 };
    Random random = fixed_random();
    size_t bytes = 0;
    while (bytes < kibibytes * KIBIBYTE) {
        for (int word = 1; word <= WORDS_IN_LINE; word++) {
            bytes += print_word(&random) + 1;
            putchar(word < WORDS_IN_LINE ? ' ' : '\n');
        }
    }
    return bytes;
}

/* A word, a whole number and a decimal number in each row. */
static uint64_t make_table(size_t rows)
{
    Random random = fixed_random();
    for (size_t row = 0; row < rows; row++) {
        print_word(&random);
        const size_t whole = random_below(&random, 1000000);
        printf(",%zu,%.3f\n", whole, 100 * random_uniform(&random));
    }
    return rows;
}

const Workload input_workloads[] = {
    {"make-text", make_text, 1024},
    {"make-table", make_table, 10000},
    {0},
};
