/* Tests of whether runs depend on their order. They use ranks, so outliers and skew do not matter. */
#pragma once

#include "stats/sample.h"

#include <stdbool.h>

typedef struct {
    bool significant; /* by the lag-1 or the CUSUM test; for independent runs, about one time in 200 */
    double lag_one;   /* the correlation of successive ranks */

    /* The shares of the ranks' variance that a straight line and the best single step explain. */
    double trend_share, step_share;
    size_t step_after; /* how many values lie before that step */
} Dependence;

/* `values` are those of `sample` in run order, and not all equal. */
Dependence dependence_test(const double *values, const SortedSample *sample);
