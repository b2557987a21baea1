/* Which commit changed a benchmark's time: a chance for each, from the runs so far, and what to measure next.
 * It keeps no state, so a bisection goes on from its stored runs. doc/guide/revisions.md gives the method. */
#pragma once

#include "results/comparison.h"
#include "store/revisions.h"

/* The first two commits. */
enum { BISECT_GOOD, BISECT_BAD };

typedef enum {
    BISECT_CONFIRMING,
    BISECT_SEARCHING,
    /* From here on, it has ended. */
    BISECT_UNCONFIRMED, /* GOOD and BAD were not shown to differ */
    BISECT_FOUND,
    BISECT_RANGE, /* the candidates cannot be told apart */
    BISECT_GRADUAL,
} BisectState;

typedef struct {
    const Revision *revision;
    RunTable *runs; /* NULL until it is tried */
    bool is_broken; /* it does not build, or its benchmark fails */
    /* bisect_search sets the rest. */
    double chance;     /* that it is to blame; of a gradual change, its share */
    bool is_candidate; /* among the fewest commits that hold 99% of that */
    size_t depth;      /* how many commits of the range it contains, itself too */
    double ratio;      /* to GOOD, or NaN */
} BisectCommit;

typedef struct {
    size_t count;
    BisectCommit *commits; /* as git_add_range orders them */
    /* bisect_search sets the rest. */
    BisectState state;
    size_t likeliest;
    size_t before, after; /* the nearest to that which can be measured: usually its parent, and itself */
    Comparison *step;     /* of those two; NULL until they have run side by side */
    size_t next[3], next_count, next_rounds; /* while searching: commits to measure side by side */
} BisectSearch;

/* Takes GOOD and BAD to differ, unless their runs have come to say otherwise. */
void bisect_search(BisectSearch *search);

/* Over the rounds that both have. */
Comparison *bisect_compare(const RunTable *a, const RunTable *b, const ComparisonOptions *options);

void bisect_search_clear(BisectSearch *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BisectSearch, bisect_search_clear)
