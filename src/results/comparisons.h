/* A comparison for each pair of series of a campaign, or of two selections. It reads no store once it is made
 * and never changes, so threads may share it. view/comparisons.h puts it into words. */
#pragma once

#include "results/pairs.h"
#include "results/result.h"
#include "results/selection.h"
#include "spec/spec.h"

/* A longer list of names ends in "and 3 others". */
enum { COMPARISONS_NAMES_LISTED = 4 };

/* All zero asks for the times of every benchmark, by the campaigns' own settings. */
typedef struct {
    /* For comparisons_find, as typed. Without B, A's benchmarks are compared among themselves; without
     * either, those of the newest campaign that has several. */
    const char *names[SIDE_COUNT];
    const char *within; /* the campaign or file to look them up in; NULL for the whole store */
    const struct ImportOptions *import; /* see formats/import.h; or NULL */
    bool keeps_failures;                /* where all pairs failed or have no runs, that is no error */

    const char *by;               /* the parameter to compare across, in place of the campaign's own pairs */
    const char *metric;           /* or several, as in ResultOptions; NULL for the usual */
    const char *benchmark;        /* only the pairs with one of this name; NULL for all */
    const Direction *better;      /* in place of the metric's own; or NULL */
    const double *margin_percent; /* NULL for that of B's campaign */
    const guint64 *seed;          /* for the verdicts on stability; NULL for each campaign's */
    WarmupChoice warmup;
} ComparisonsRequest;

typedef struct {
    char *title; /* B's name, or else A's, with its system where a side has several */
    const Result
        *sides[SIDE_COUNT]; /* in a row that is left out, one may be NULL: the other has no partner */
    Comparison *comparison; /* NULL in a row that is left out */
    const char *metric;     /* one of the Comparisons' own */
} ComparisonRow;

typedef struct {
    Pairing pairing;
    Selection *selections[SIDE_COUNT]; /* B's is NULL unless the pairing is PAIRING_SIDES */
    char *by;                          /* with PAIRING_PARAMETER */
    GPtrArray *revisions;              /* where those are its values, the campaign's Revisions; else NULL */
    char **metrics;
    const char *metric; /* the first of those */
    double margin_percent;

    GPtrArray *rows;       /* of ComparisonRow */
    GPtrArray *left_out;   /* likewise: a side is missing, has failed, or has no values in the other's unit */
    double geometric_mean; /* of the first metric's ratios above 0; NaN against the first, or with fewer than
                              two */
    size_t geometric_count;

    const Campaign *lockstep_offer; /* it has an undecided row that would qualify for lockstep; or NULL */

    /* What differed besides the code. */
    const ComparisonRow *apart;     /* the first row that was not measured together, or NULL */
    char *machines[SIDE_COUNT];     /* the records of that row's machines */
    OutputSink outputs[SIDE_COUNT]; /* of the first row in which they differ; else equal */

    Selection *within;
    GPtrArray *results;
} Comparisons;

/* A campaign's default pairs (see pairs_default), of which there may be none. `request` may be NULL. */
Comparisons *comparisons_of_campaign(Store *store, StoreId campaign, const ComparisonsRequest *request,
                                     Progress *progress, GError **error);

/* What the request names. Having nothing to compare is an error. `store` may be NULL unless it is needed. */
Comparisons *comparisons_find(Store *store, const ComparisonsRequest *request, Progress *progress,
                              GError **error);
bool comparisons_need_store(const ComparisonsRequest *request);

/* What those two are made of: an empty one gets its selections and its pairing, and then its rows. */
Comparisons *comparisons_new(void);
bool comparisons_make_rows(Comparisons *comparisons, const ComparisonsRequest *request, Progress *progress,
                           GError **error);

void comparisons_free(Comparisons *comparisons);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparisons, comparisons_free)

static inline const ComparisonRow *comparisons_row(const Comparisons *comparisons, size_t index)
{
    return comparisons->rows->pdata[index];
}

/* The selection that a side's series come from. */
const Selection *comparisons_selection(const Comparisons *comparisons, SideName side);

/* What the two sides of a row differ in. */
SelectionKind comparisons_side_kind(const Comparisons *comparisons, SideName side);

/* Whether a side of a row has the values that a comparison needs. */
bool comparisons_can_use(const Result *result);

/* Whether both sides of a row ran the same bytes. What those load, such as libraries, may still differ. */
bool comparisons_same_programs(const ComparisonRow *row);

/* Whether a row is of Go's B/op or allocs/op, beside another metric, and has nothing to tell. */
bool comparisons_same_memory(const Comparisons *comparisons, const ComparisonRow *row);
