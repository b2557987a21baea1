/* The first four moments, dividing by n. A normal distribution has skewness 0 and kurtosis 3. */
#pragma once

#include <stddef.h>

typedef struct {
    double mean, sd;
    double skewness, kurtosis; /* NaN where all values are equal */
} Moments;

/* Skips values that are not finite. Every moment of no values is NaN. */
Moments moments_of(const double *values, size_t count);
