/* Whether the marked values of a series differ from the others. The test is exact, since counters are mostly
 * ties and the marked values may be very few: there a rank test's normal approximation is far too bold. */
#pragma once

#include "stats/sample.h"

#include <stdbool.h>

typedef struct {
    double marked, others; /* the medians; or the means, where a median is 0 */
    double a12;            /* the chance that a marked value is above another, with ties counting half */
    double log_p;          /* two-sided, as a natural logarithm */
} Separation;

/* `values` are in run order, with NaN for a missing one. False if they are all equal, or if either group has
 * fewer than `fewest`, which is at least 1. */
bool separation_find(const double *values, const bool *marks, size_t count, size_t fewest,
                     Separation *separation);
