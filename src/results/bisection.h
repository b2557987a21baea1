/* Where a campaign that bisects stands, worked out from what it has stored. */
#pragma once

#include "results/bisect_search.h"

typedef struct {
    GPtrArray *revisions, *series; /* the campaign's */
    /* BAD's series of the benchmark that is followed: the one that changed most clearly. NULL if none ran. */
    const Series *subject;
    Comparison *whole; /* of BAD with GOOD on that; or NULL */
    BisectSearch search;
    const Series **members; /* for each commit of the search, its series of the subject; or NULL */
} Bisection;

/* `campaign` is one with is_bisection. */
Bisection *bisection_load(Store *store, const Campaign *campaign, GError **error);
void bisection_free(Bisection *bisection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bisection, bisection_free)

/* The ratio that the answer rests on: to the parent, over the range that remains, or else the whole. */
const Comparison *bisection_evidence(const Bisection *bisection);

/* The BisectCommits that are candidates, or that have been tried, oldest first. The array owns none. */
GPtrArray *bisection_commits(const Bisection *bisection, bool candidates, bool tried);

/* The series that bisection_evidence compares. False until a difference has been confirmed. */
bool bisection_evidence_sides(const Bisection *bisection, StoreId sides[SIDE_COUNT]);
