#include "stats/sample.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

enum { RADIX_BITS = 11, RADIX = 1 << RADIX_BITS, RADIX_FROM = 1000 };

/* Unsigned integers in the order of the doubles: negative ones have every bit flipped, the others the sign.
 */
static size_t radix_digit(double value, unsigned shift)
{
    guint64 bits;
    memcpy(&bits, &value, sizeof bits);
    bits ^= (0 - (bits >> 63)) | (guint64)1 << 63;
    return (bits >> shift) % RADIX;
}

/* GSL's heapsort takes ten times as long on millions of values. Six passes, so the last ends in `values`. */
static void radix_sort(double *values, size_t count)
{
    g_autofree double *spare = g_new(double, count);
    double *from = values, *to = spare;
    for (unsigned shift = 0; shift < 64; shift += RADIX_BITS) {
        size_t places[RADIX + 1] = {0};
        for (size_t i = 0; i < count; i++)
            places[radix_digit(from[i], shift) + 1]++;
        for (size_t digit = 1; digit < RADIX; digit++)
            places[digit] += places[digit - 1];
        for (size_t i = 0; i < count; i++)
            to[places[radix_digit(from[i], shift)]++] = from[i];
        double *sorted = to;
        to = from;
        from = sorted;
    }
}

SortedSample *sample_sort(const double *values, size_t count)
{
    SortedSample *sample = g_malloc(sizeof *sample + count * sizeof(double));
    sample->count = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            sample->values[sample->count++] = values[i];
    if (sample->count >= RADIX_FROM)
        radix_sort(sample->values, sample->count);
    else
        gsl_sort(sample->values, 1, sample->count);
    return sample;
}

SortedSample *sample_log10(const SortedSample *sample)
{
    const size_t first = sample_count_up_to(sample, 0);
    SortedSample *logs = g_malloc(sizeof *logs + (sample->count - first) * sizeof(double));
    logs->count = sample->count - first;
    for (size_t i = 0; i < logs->count; i++)
        logs->values[i] = log10(sample->values[first + i]);
    return logs;
}

size_t sample_count_below(const SortedSample *sample, double limit)
{
    size_t first = 0;
    /* Multiplied, because a branch here would be mispredicted half the time. */
    for (size_t left = sample->count; left > 0; left /= 2)
        first += (size_t)(sample->values[first + left / 2] < limit) * (left - left / 2);
    return first;
}

size_t sample_count_up_to(const SortedSample *sample, double limit)
{
    return sample_count_below(sample, nextafter(limit, INFINITY));
}

double sample_mean(const SortedSample *sample)
{
    return sample->count ? gsl_stats_mean(sample->values, 1, sample->count) : NAN;
}

double sample_quantile(const SortedSample *sample, double probability)
{
    return sample->count ? gsl_stats_quantile_from_sorted_data(sample->values, 1, sample->count, probability)
                         : NAN;
}

double quantile_of(const double *values, size_t count, double probability)
{
    g_autoptr(SortedSample) sample = sample_sort(values, count);
    return sample_quantile(sample, probability);
}

SortedSample *sample_thin(const SortedSample *sample, size_t most)
{
    const size_t count = MIN(sample->count, most);
    SortedSample *thin = g_malloc(sizeof *thin + count * sizeof(double));
    thin->count = count;
    for (size_t i = 0; i < count; i++)
        thin->values[i] = sample->values[i * (sample->count - 1) / MAX(count - 1, 1)];
    return thin;
}
