/* The parts of a comparison that look beyond the median. Private to comparison.c. */
#pragma once

#include "results/comparison.h"

/* Whether that quantile of a side lies among its runs that timed out. */
bool comparison_is_bound(const Comparison *comparison, SideName side, double probability);

/* The interval of B less A at a quantile, with no end where runs that timed out could hide that quantile. */
Interval comparison_open_interval(const Comparison *comparison, double probability, Interval gap);

/* Fills in the shifts and the tail, once all that comes before them in a Comparison is known. */
void comparison_find_shifts(Comparison *comparison);
