/* Measured values in ascending order: what most statistics start from. */
#pragma once

#include <glib.h>

typedef struct {
    size_t count; /* may be 0 */
    double values[];
} SortedSample;

typedef struct {
    double low, high; /* NaN where unknown */
} Interval;

/* Copies the finite values; NaN marks a missing one. Free with g_free. */
SortedSample *sample_sort(const double *values, size_t count);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SortedSample, g_free)

/* The base-10 logarithms of the values above 0, for a log axis. */
SortedSample *sample_log10(const SortedSample *sample);

/* How many values are below `limit`, and how many are at most `limit`. */
size_t sample_count_below(const SortedSample *sample, double limit);
size_t sample_count_up_to(const SortedSample *sample, double limit);

/* These give NaN for an empty sample. */
double sample_mean(const SortedSample *sample);

/* Interpolates between neighbouring values (Hyndman and Fan's type 7). */
double sample_quantile(const SortedSample *sample, double probability);

/* The same of values in any order. */
double quantile_of(const double *values, size_t count, double probability);

/* At most `most` evenly spaced order statistics, with the least and the greatest: enough to draw its shape.
 */
SortedSample *sample_thin(const SortedSample *sample, size_t most);
