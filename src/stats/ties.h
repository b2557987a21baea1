/* Coarse clocks, counters and printed results give many equal values. Taken literally, each pile of them
 * would be a peak of its own. */
#pragma once

#include "stats/sample.h"

/* The values that would have been rounded to the one at `index`; only that value, if it occurs once or if
 * the sample has no other. */
Interval ties_cell(const SortedSample *sample, size_t index);

/* A copy in which each pile is spread evenly over its cell. Every value keeps its index. */
SortedSample *ties_spread(const SortedSample *sample);
