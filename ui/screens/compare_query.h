/* The queries of the Compare screen: a comparison of two sides, and the names that a side can have. */
#pragma once

#include "results/comparisons.h"
#include "ui/core/queries.h"
#include "ui/widgets/shape.h"

/* The texts are interned, and NULL where they are left open. Without A, the campaign on show is compared with
 * what suits it: its own first benchmark, or an earlier campaign. */
typedef struct {
    const char *names[SIDE_COUNT]; /* with their prefixes */
    const char *within, *metric;
    int margin_permille; /* 0 for the usual one */
} ContrastRequest;

typedef struct {
    Comparisons *comparisons;
    const char *names[SIDE_COUNT]; /* those that were used; interned */
    GPtrArray *shapes;             /* A's and B's of each row, in turn */
} Contrast;

Question contrast_question(const ContrastRequest *request, StoreId campaign);

/* The interned name of a side, with its prefix. */
const char *contrast_name(SideKind kind, const char *name);

/* Arrays of names, none of them twice. */
typedef struct {
    GPtrArray *benchmarks, *systems; /* of the whole store, newest first */
    GPtrArray *metrics;              /* of the question's benchmark */
} Roster;

extern const QueryType contrast_query, roster_query;
