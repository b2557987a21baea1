#include "stats/sample.h"

#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

SortedSample *sample_sort(const double *values, size_t count)
{
    SortedSample *sample = g_malloc(sizeof *sample + count * sizeof(double));
    sample->count = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            sample->values[sample->count++] = values[i];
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
