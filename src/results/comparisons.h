/* Everything that `compare` says: a comparison for each pair of benchmarks, and what to beware of. It holds
 * no store and never changes, so threads may share it. Its names and texts are not yet safe for a terminal.
 */
#pragma once

#include "results/sides.h"
#include "results/verdict.h"

#include <json.h>

typedef struct {
    SidesRequest sides;
    const char *metric;           /* NULL for `time` */
    const char *benchmark;        /* only the pairs with one of this name; NULL for all */
    const double *margin_percent; /* NULL for that of B's campaign, or the default */
    const guint64 *seed;          /* for the verdicts on stability; NULL for each campaign's */
    bool may_be_empty;            /* having nothing to compare is no error */
} ComparisonsRequest;

typedef struct {
    char *campaign, *benchmark, *system;
    Verdict stability;
} ComparedSeries;

typedef struct {
    char *title; /* B's name, with its system where the rows differ in that */
    ComparedSeries sides[SIDE_COUNT];
    char *unit;
    bool timed; /* the unit is seconds */
    Comparison *comparison;
} ComparisonRow;

/* Something other than the code that was not the same on both sides. */
typedef struct {
    char *what, *values[SIDE_COUNT];
} Difference;

typedef struct {
    char *labels[SIDE_COUNT]; /* what each side is */
    bool against_first;
    bool rivals; /* against the first, and worth showing unasked: see pairs_are_rivals */
    char *metric;
    double margin_percent;
    GPtrArray *rows;
    size_t counts[OUTCOME_COUNT];
    double geometric_mean; /* of the ratios above 0; NaN against the first, or with fewer than two */
    size_t geometric_count;
    GPtrArray *warnings; /* of strings */
    GPtrArray *differences;
} Comparisons;

Comparisons *comparisons_new(Store *store, const ComparisonsRequest *request, Progress *progress,
                             GError **error);
void comparisons_free(Comparisons *comparisons);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparisons, comparisons_free)

/* The counts of outcomes, the geometric mean and the correction, in sentences; NULL for a single row. */
char *comparisons_overview(const Comparisons *comparisons);

/* "These differ: ..." in a sentence, or NULL. The caller frees this and the overview. */
char *comparisons_describe_differences(const Comparisons *comparisons);

typedef struct {
    size_t width;
    bool details;     /* each row's answer and quantiles come before the table */
    bool whole_names; /* the table may be wider than `width` */
} ComparisonsLayout;

void comparisons_write_text(const Comparisons *comparisons, ComparisonsLayout layout, GString *out);
void comparisons_write_markdown(const Comparisons *comparisons, GString *out);

/* Adds `comparisons` and the keys beside it. */
void comparisons_write_json(const Comparisons *comparisons, json_object *root);
