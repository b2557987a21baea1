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

double sample_mean(const SortedSample *sample)
{
    return sample->count ? gsl_stats_mean(sample->values, 1, sample->count) : NAN;
}

double sample_quantile(const SortedSample *sample, double probability)
{
    return sample->count ? gsl_stats_quantile_from_sorted_data(sample->values, 1, sample->count, probability)
                         : NAN;
}
