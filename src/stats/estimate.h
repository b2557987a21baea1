/* A quantile, or the difference of two, with errors that may differ above and below it. They do wherever a
 * gap between modes is near, and a symmetric error would then name false winners. */
#pragma once

#include "stats/sample.h"

#include <stdbool.h>

/* With fewer values, the errors are NaN. */
enum { ESTIMATE_MIN_VALUES = 3 };

typedef struct {
    double value;
    double below, above; /* standard errors */
    double freedom;      /* their degrees of freedom */
    double allowance;    /* how far it may be off besides, however many values there are */
} Estimate;

/* Harrell and Davis's quantile of independent values, or its natural logarithm if they are all above 0. */
Estimate estimate_quantile(const SortedSample *sample, double probability, bool logarithm);

/* The mean of independent values. */
Estimate estimate_mean(const double *values, size_t count);

/* The same without that share of them at each end, with Tukey and McLaughlin's error (1963). */
Estimate estimate_trimmed_mean(const double *values, size_t count, double share);

/* `second` less `first`, which are independent. */
Estimate estimate_difference(const Estimate *first, const Estimate *second);

/* Student's interval that misses with the chance `risk`, widened by the allowance. */
Interval estimate_interval(const Estimate *estimate, double risk);

/* The risk to take at a look after `count` values, so that all the looks of an endless series miss with the
 * chance `risk` together. */
double estimate_risk_of_look(double risk, double count);

/* Whether `count` values put at least one beyond that quantile: 20 for p95, and 100 for p99. With fewer, its
 * estimate says little more than the maximum does, and people are not shown it. */
bool estimate_has_quantile(size_t count, double probability);

/* The one estimator for every quantile that users see; NaN for an empty sample. It interpolates between
 * neighbours, as weights on all values would let one far outlier carry p95 away. The median is Harrell and
 * Davis's, unless the plain one is 0, or some values are only lower bounds, which such weights would draw in.
 */
double estimate_level(const SortedSample *sample, double probability, bool has_bounds);
