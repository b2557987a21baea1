/* Arithmetic and branches, on data that fits the caches. */
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>

/* Independent multiplications and shifts: many instructions a cycle. */
static uint64_t integer_mix(size_t steps)
{
    Random random = fixed_random();
    uint64_t sum = 0;
    for (size_t i = 0; i < steps; i++)
        sum += random_next(&random);
    return sum;
}

/* Each division waits for the one before. */
static uint64_t euclid(size_t pairs)
{
    Random random = fixed_random();
    uint64_t sum = 0;
    for (size_t i = 0; i < pairs; i++) {
        uint64_t a = random_next(&random), b = random_next(&random);
        while (b != 0) {
            const uint64_t rest = a % b;
            a = b;
            b = rest;
        }
        sum += a;
    }
    return sum;
}

static uint64_t matrix_multiply(size_t order)
{
    double *a = allocate(order * order, sizeof *a), *product = allocate(order * order, sizeof *product);
    for (size_t i = 0; i < order * order; i++)
        a[i] = (double)(i % 7);
    for (size_t row = 0; row < order; row++)
        for (size_t k = 0; k < order; k++)
            for (size_t column = 0; column < order; column++)
                product[row * order + column] += a[row * order + k] * a[k * order + column];
    const double corner = product[order * order - 1];
    free(a);
    free(product);
    return (uint64_t)corner;
}

static uint64_t mandelbrot(size_t side)
{
    enum { MAX_STEPS = 100 };
    uint64_t steps = 0;
    for (size_t row = 0; row < side; row++) {
        for (size_t column = 0; column < side; column++) {
            const double cx = 3.0 * (double)column / (double)side - 2,
                         cy = 2.0 * (double)row / (double)side - 1;
            double x = 0, y = 0;
            for (int step = 0; step < MAX_STEPS && x * x + y * y < 4; step++, steps++) {
                const double next_x = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = next_x;
            }
        }
    }
    return steps;
}

static uint64_t trigonometry(size_t count)
{
    double sum = 0;
    for (size_t i = 1; i <= count; i++)
        sum += sin((double)i) * log((double)i) + exp(1 / (double)i);
    return (uint64_t)fabs(sum);
}

static uint64_t format_numbers(size_t count)
{
    Random random = fixed_random();
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        char text[32];
        snprintf(text, sizeof text, "%.12g", random_uniform(&random));
        sum += strtod(text, NULL);
    }
    return (uint64_t)sum;
}

static uint64_t fibonacci(size_t index)
{
    return index < 2 ? index : fibonacci(index - 1) + fibonacci(index - 2);
}

/* A small bytecode interpreter: one indirect branch for each instruction. */
static uint64_t interpret(size_t steps, size_t program_length)
{
    uint32_t *program = random_numbers(program_length);
    uint64_t a = 1, b = 2;
    for (size_t step = 0, at = 0; step < steps; step++, at = at + 1 < program_length ? at + 1 : 0) {
        switch (program[at] % 6) {
        case 0:
            a += b;
            break;
        case 1:
            b ^= a >> 3;
            break;
        case 2:
            a *= 5;
            break;
        case 3:
            b += program[at];
            break;
        case 4:
            a -= b << 2;
            break;
        default:
            b = ~b;
        }
    }
    free(program);
    return a ^ b;
}

/* The branch predictor learns a short program, and cannot learn a long one. */
static uint64_t predictable_branches(size_t steps)
{
    return interpret(steps, 24);
}

static uint64_t random_branches(size_t steps)
{
    return interpret(steps, 100000);
}

static int compare_numbers(const void *first, const void *second)
{
    const uint32_t a = *(const uint32_t *)first, b = *(const uint32_t *)second;
    return (a > b) - (a < b);
}

static uint64_t library_sort(size_t count)
{
    uint32_t *numbers = random_numbers(count);
    qsort(numbers, count, sizeof *numbers, compare_numbers);
    const uint32_t median = numbers[count / 2];
    free(numbers);
    return median;
}

static uint64_t sieve(size_t limit)
{
    bool *composite = allocate(limit, sizeof *composite);
    uint64_t primes = 0;
    for (size_t i = 2; i < limit; i++) {
        if (composite[i])
            continue;
        primes++;
        for (size_t multiple = i * i; multiple < limit; multiple += i)
            composite[multiple] = true;
    }
    free(composite);
    return primes;
}

/* Dynamic programming over two strings of four letters. */
static uint64_t common_subsequence(size_t length)
{
    uint32_t *letters = random_numbers(2 * length), *row = allocate(length + 1, sizeof *row);
    for (size_t i = 0; i < length; i++) {
        uint32_t diagonal = 0;
        for (size_t j = 1; j <= length; j++) {
            const uint32_t above = row[j], longer = above > row[j - 1] ? above : row[j - 1];
            row[j] = letters[i] % 4 == letters[length + j - 1] % 4 ? diagonal + 1 : longer;
            diagonal = above;
        }
    }
    const uint32_t longest = row[length];
    free(letters);
    free(row);
    return longest;
}

const Workload compute_workloads[] = {
    {"integer-mix", integer_mix, 1500000},
    {"euclid", euclid, 20000},
    {"matrix-multiply", matrix_multiply, 150},
    {"mandelbrot", mandelbrot, 180},
    {"trigonometry", trigonometry, 60000},
    {"format-numbers", format_numbers, 7000},
    {"recursion", fibonacci, 29},
    {"predictable-branches", predictable_branches, 1500000},
    {"random-branches", random_branches, 250000},
    {"library-sort", library_sort, 20000},
    {"sieve", sieve, 1000000},
    {"common-subsequence", common_subsequence, 1000},
    {0},
};
