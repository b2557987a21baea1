/* The Kolmogorov–Smirnov distance: the largest gap between two cumulative distributions, from 0 to 1.
 * Each function gives NaN where either side is empty. */
#pragma once

#include "stats/sample.h"

double ks_between_samples(const SortedSample *first, const SortedSample *second);

/* The probability of a value at most `value`. It may have jumps. */
typedef double (*CumulativeFunction)(double value, const void *data);

double ks_to_distribution(const SortedSample *sample, CumulativeFunction cumulative, const void *data);

/* `quantiles` ascend, and stand at probabilities 1 / (count + 1) to count / (count + 1): 199 of them are
 * 0.5%, 1% … 99.5%. The distribution is linear between them, and each tail lies on the outermost one. */
double ks_to_quantiles(const SortedSample *sample, const double *quantiles, size_t count);
