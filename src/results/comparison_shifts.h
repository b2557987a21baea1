/* The parts of a comparison that look beyond the median. Private to comparison.c. */
#pragma once

#include "results/comparison.h"

/* Fills in the shifts and the tail, once all that comes before them in a Comparison is known. */
void comparison_find_shifts(Comparison *comparison);
