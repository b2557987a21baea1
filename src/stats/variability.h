/* The median, its interval and the three measures of variability of Laaber, Basmaci and Salza, "Predicting
 * Unstable Software Benchmarks Using Static Source Code Features" (2021), section 4.4. */
#pragma once

#include "stats/sample.h"

#include <stdint.h>

/* Half the width of a normal 99% interval, in standard errors. */
#define NORMAL_99 2.5758293035489004

/* Harrell and Davis's estimate, for a probability strictly between 0 and 1; NaN for an empty sample. */
double variability_quantile(const SortedSample *sample, double probability);
double variability_median(const SortedSample *sample);

/* The measures are in percent. Each is NaN for too few values, 0 for equal values, and NaN where values
 * spread around a centre of 0. */
typedef struct {
    double median;

    /* 99%, from Maritz and Jarrett's standard error. It assumes independent runs, needs three of them, and
     * ends at 0 unless a value is negative. */
    Interval interval;

    double rciw_mj; /* the interval's width, over the median */
    double rmad; /* the median absolute deviation, scaled to a normal's standard deviation, over the median */
} Variability;

Variability variability_of(const SortedSample *sample);
double variability_rciw_mj(const SortedSample *sample);
double variability_rmad(const SortedSample *sample);

/* The width of the 99% percentile interval of 10,000 bootstrap means, over the mean. Uses every CPU. */
double variability_rciw_boot(const SortedSample *sample, uint64_t seed);

/* The scale in rmad: 1 over the expected plain MAD of `count` standard normals. NaN below two. */
double variability_mad_factor(size_t count);
