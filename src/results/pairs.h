/* Which benchmark of side A goes with which of side B. */
#pragma once

#include "results/sides.h"

typedef struct {
    const Series *members[SIDE_COUNT];
} BenchmarkPair;

/* An array of BenchmarkPair, in B's order; it is empty where nothing is in common.
 * - Names match as they are or, if that gives more pairs, without Go's package or a -N that all of a side
 * has.
 * - Sides of one name each match whatever they are called.
 * - A name that stands on several systems matches on the same system.
 * - Against the first, each benchmark goes with the first of its system; a single name, with its first
 * system. */
GArray *pairs_match(const Sides *sides);

/* Whether an array of Series looks like a few ways of doing one job, rather than a suite or a Go project,
 * where a comparison with the first would only be noise. */
bool pairs_are_rivals(const GPtrArray *benchmarks);
