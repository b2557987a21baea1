#include "predict/instability/names.h"

#include "base/random.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { BLOCK_BITS = 64 };

/* Letters outside ASCII count as small ones. */
static bool is_small(char letter)
{
    return g_ascii_islower(letter) || (guchar)letter >= 0x80;
}

/* Of the number or word at the start, as in HTTP, Server and 2 of HTTPServer2; 0 at anything else. */
static size_t word_length(const char *text)
{
    size_t length = strspn(text, G_CSET_DIGITS);
    if (length > 0)
        return length;
    length = strspn(text, G_CSET_A_2_Z);
    if (length > 1)
        return length - is_small(text[length]);
    while (is_small(text[length]))
        length++;
    return length;
}

static void add_word(NameTraits *traits, const char *word)
{
    const size_t bit = random_below(&(Random){g_str_hash(word)}, (size_t)NAME_WORD_BLOCKS * BLOCK_BITS);
    traits->words[bit / BLOCK_BITS] |= UINT64_C(1) << bit % BLOCK_BITS;
}

/* Appends the words that are not numbers to `family`. */
static void read_words(NameTraits *traits, const char *text, GString *family)
{
    while (*text) {
        const size_t length = word_length(text);
        g_autofree char *word = g_ascii_strdown(text, (gssize)length);
        text += MAX(length, 1);
        if (length > 0)
            add_word(traits, word);
        if (g_ascii_isdigit(*word))
            traits->log_size = log1p((double)g_ascii_strtoull(word, NULL, 10));
        else
            g_string_append(family, word);
    }
}

NameTraits name_traits_of(const char *name)
{
    /* A package's path may end in .go too. */
    const char *extension = strstr(name, ".go/Benchmark");
    const char *function = extension ? extension + strlen(".go/") : name;
    g_autofree char *file = g_strndup(name, extension ? (gsize)(extension - name) : 0);
    g_autofree char *whole = g_strndup(name, (gsize)(function - name) + strcspn(function, "/ "));
    g_autofree char *package = g_path_get_dirname(file);
    NameTraits traits = {.file = g_str_hash(file), .function = g_str_hash(whole)};

    const size_t skipped = g_str_has_prefix(function, "Benchmark") ? strlen("Benchmark") : 0;
    g_autoptr(GString) family = g_string_append_c(g_string_new(package), '/');
    read_words(&traits, whole + (function - name) + skipped, family);
    traits.family = g_str_hash(family->str);
    return traits;
}

double name_traits_shared_words(const NameTraits *a, const NameTraits *b)
{
    int shared = 0, in_a = 0, in_b = 0;
    for (size_t i = 0; i < NAME_WORD_BLOCKS; i++) {
        shared += __builtin_popcountll(a->words[i] & b->words[i]);
        in_a += __builtin_popcountll(a->words[i]);
        in_b += __builtin_popcountll(b->words[i]);
    }
    return in_a && in_b ? shared / sqrt(in_a * in_b) : in_a == in_b;
}
