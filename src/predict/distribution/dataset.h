/* Measured benchmarks to learn distributions from. */
#pragma once

#include "predict/distribution/model_runs.h"
#include "stats/sample.h"

/* The two use cases of Baydoun et al. */
typedef enum {
    USE_FEW_RUNS,       /* from a few runs to the whole distribution on the same system */
    USE_ACROSS_SYSTEMS, /* from runs on one system to the distribution on another */
} Use;

/* Fewer runs than this show no distribution to learn, and fewer benchmarks no pattern. */
enum { DATASET_MIN_RUNS = 20, DATASET_MIN_BENCHMARKS = 5 };

typedef struct {
    char *name, *system; /* the system that `runs` were taken on */
    RunTable *runs;      /* what a prediction starts from, whole or through runs_draw */
    SortedSample *truth; /* the times to predict: those of `runs`, or those on the other system */
    double truth_mean_s; /* above 0 */
} Example;

/* Nothing changes it once it is built, so threads may share it. */
typedef struct {
    Use use;
    char *from, *to; /* systems; `to` is NULL for USE_FEW_RUNS, and `from` too if there are several */
    size_t count;
    const Example **examples;
} Dataset;

typedef struct {
    const char *from;             /* NULL for every system; with `to`, for the only other one */
    const char *to;               /* NULL for USE_FEW_RUNS */
    const char *const *campaigns; /* names, ending in NULL; NULL or empty for every campaign */
} DatasetQuery;

/* Takes the newest campaign's series of enough runs for each benchmark and system; with `to`, of the
 * benchmarks that both systems have. Too few benchmarks are an error that says what to do. */
Dataset *dataset_load(Store *store, const DatasetQuery *query, GError **error);

/* The same, but where the query names no system, a dataset for each that has enough benchmarks. A sentence
 * about each of the others is added to `notices`. */
GPtrArray *dataset_load_each(Store *store, const DatasetQuery *query, GPtrArray *notices, GError **error);

/* The names of the systems in the store, sorted. Free with g_strfreev. */
char **dataset_systems(Store *store, GError **error);

/* Whether `system` is NULL or one of those. The error suggests a similar name. */
bool dataset_check_system(char *const *systems, const char *system, GError **error);

/* The examples for which `keep` is true; they are shared, not copied. */
Dataset *dataset_subset(const Dataset *dataset, const bool *keep);

void dataset_free(Dataset *dataset);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dataset, dataset_free)

/* Refuses examples whose times are all constant: a model of them would be sure of every prediction. */
bool dataset_check_spread(const Dataset *dataset, GError **error);

/* Deals the examples into at most `*folds` folds (0: one for each benchmark), sets `*folds` to their number
 * and returns each example's fold. One benchmark's examples, on whatever system, share a fold. Free with
 * g_free. */
size_t *dataset_folds(const Dataset *dataset, size_t *folds, guint64 seed);

/* The interned keys of the counters that at least `share` (0 to 1) of the examples have, sorted and ending in
 * NULL. Free the array alone, with g_free. */
const char **dataset_counters(const Dataset *dataset, double share);

/* The median over the examples of: the mean time to predict over the mean time of `runs`; the number of
 * `runs`. */
double dataset_typical_ratio(const Dataset *dataset);
size_t dataset_typical_runs(const Dataset *dataset);
