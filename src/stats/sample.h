/* Measured values in ascending order: what most statistics start from. */
#pragma once

#include <glib.h>

typedef struct {
    size_t count; /* may be 0 */
    double values[];
} SortedSample;

/* Copies the finite values; NaN marks a missing one. Free with g_free. */
SortedSample *sample_sort(const double *values, size_t count);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SortedSample, g_free)

/* These give NaN for an empty sample. */
double sample_mean(const SortedSample *sample);

/* Interpolates between neighbouring values (Hyndman and Fan's type 7). */
double sample_quantile(const SortedSample *sample, double probability);
