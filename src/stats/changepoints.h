/* Where the level of a series changes. doc/guide/history.md gives the method. */
#pragma once

#include "stats/sample.h"

/* In a shorter series nothing is looked for. */
enum { CHANGEPOINTS_MIN_VALUES = 6 };

typedef struct {
    size_t at;               /* the index of the first value at the new level */
    size_t earliest, latest; /* `at` is between these with a chance of about 90% */
    double before, after;    /* the levels on either side */
    double reach;            /* half the width of the 99% interval of their difference */
} ChangePoint;

/* ChangePoints, in order, of at least `least_size`. NaN marks a missing value. In independent values of any
 * one distribution, the chance that some is found is about `risk`. */
GArray *changepoints_find(const double *values, size_t count, double risk, double least_size);

/* Each value less the median between the changes around it. The caller frees them. */
double *changepoints_residuals(const double *values, size_t count, const GArray *changes);

/* The plain median of the finite values; NaN if there are none. */
double changepoints_level(const double *values, size_t count);

/* A standard deviation of residuals, in which a few far ones count for little. */
double changepoints_scatter(const double *residuals, size_t count);
