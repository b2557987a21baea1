/* A distribution given as masses, each spread evenly between two edges. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t count;
    const double *edges;  /* count + 1 of them, ascending */
    const double *masses; /* not negative and not all 0; they need not sum to 1 */
} Cells;

/* `levels` ascend, strictly between 0 and 1. */
void cells_quantiles(const Cells *cells, const double *levels, size_t count, double *quantiles);
