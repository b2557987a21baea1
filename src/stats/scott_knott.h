/* The non-parametric Scott–Knott effect size difference test (Tantithamthavorn et al., 2019). */
#pragma once

#include "stats/sample.h"

/* Ranks groups, none of them empty, from 1 for the greatest values. They are ordered by median, then by mean.
 * The order is cut where Kruskal and Wallis's H between its two parts is greatest, and so is each part, until
 * Cliff's delta is negligible between any two groups of one rank. */
void scott_knott_rank(const SortedSample *const *groups, size_t count, size_t *ranks);
