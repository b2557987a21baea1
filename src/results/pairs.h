/* Which series is compared with which. Each function takes arrays of Series, reads no runs, and returns an
 * array of SeriesPair in the order of the B's, which may be empty. */
#pragma once

#include "results/comparison.h"
#include "store/campaigns.h"

typedef struct {
    const Series *members[SIDE_COUNT];
} SeriesPair;

typedef enum {
    PAIRING_NONE,
    PAIRING_SIDES,     /* the namesakes of two selections */
    PAIRING_FIRST,     /* each benchmark with the first on its system */
    PAIRING_PARAMETER, /* each with itself at a parameter's first value */
    PAIRING_SYSTEMS,   /* each with itself on the first system */
} Pairing;

/* The one rule for what a campaign compares unasked. The first that applies:
 * - by its `by` parameter;
 * - against the first, if it asks for that, or if it is a few variants of one command;
 * - across systems, if it has a few;
 * - nothing, as in a suite. */
Pairing pairs_default(const Campaign *campaign, const GPtrArray *series);

/* The default pairs that take turns on one machine, and so must stay in step. Both members share a system. */
GArray *pairs_planned(const Campaign *campaign, const GPtrArray *series);

/* `by` names the parameter of PAIRING_PARAMETER. Against the first, commands that all take the same values of
 * their parameters are compared at each value. */
GArray *pairs_within(const GPtrArray *series, Pairing pairing, const char *by);

/* NULL if no series has that parameter. */
const char *pairs_first_value(const GPtrArray *series, const char *parameter);

/* PAIRING_SIDES. `ignored` is a parameter that may differ, or NULL.
 * - Series match by their names, unless a parameter differs; or by their base names and parameters.
 * - If that gives more pairs, Go's names match without their package, or without a -N that all of a side has.
 * - Sides of one name each match whatever they are called.
 * - A name that stands on several systems matches on the same system. */
GArray *pairs_match(const GPtrArray *a, const GPtrArray *b, const char *ignored);
