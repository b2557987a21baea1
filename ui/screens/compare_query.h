/* The queries of the Compare screen: a comparison of two sides, and the names that a side can have. */
#pragma once

#include "results/comparisons.h"
#include "ui/core/queries.h"

/* As in ComparisonsRequest; the texts are interned. Without A, it asks for the default pairs of the campaign
 * on show. */
typedef struct {
    const char *names[SIDE_COUNT]; /* with their prefixes */
    const char *within, *by, *metric;
    const char *better;  /* one of direction_names, or NULL for the metric's own */
    int margin_permille; /* 0 for the usual one */
} ContrastRequest;

typedef struct {
    Comparisons *comparisons; /* it may have no rows */
    GPtrArray *shapes;        /* A's and B's of each row, in turn */
} Contrast;

Question contrast_question(const ContrastRequest *request, StoreId campaign);

/* The interned name of a side, with its prefix. */
const char *contrast_name(SelectionKind kind, const char *name);

/* Arrays of names, none of them twice. */
typedef struct {
    GPtrArray *names[SELECT_FILE]; /* of the whole store, by kind; the newest campaigns come first */
    GPtrArray *metrics;            /* of the question's benchmark */
} Roster;

extern const QueryType contrast_query, roster_query;
