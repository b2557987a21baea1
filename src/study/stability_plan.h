/* What a study of stability is to compare, from flags or a YAML file. doc/guide/studies.md describes the
 * keys. */
#pragma once

#include "store/store.h"
#include "study/plan_keys.h"
#include "study/stability_candidates.h"

typedef enum { FOLDS_RANDOM, FOLDS_BY_PROJECT } FoldSplit;

/* As in flags and JSON, by FoldSplit, and ending in NULL. */
extern const char *const fold_split_names[];

typedef struct {
    GPtrArray *files; /* tables in the published layout; empty for the store */
    char *runs_file;  /* the times of those tables' benchmarks, or NULL */
    /* Of Candidate. One that is `named` must be possible, and the `optional` ones are tried where they are.
     * The baselines are always added. */
    GPtrArray *named, *optional;
    /* The grid. No list repeats itself, and only `iterations` may be empty: that means every table of the
     * files, or the store's longest that has enough data. */
    GArray *measures, *iterations, *preprocessings, *splits; /* of size_t */
    GArray *thresholds;                                      /* of double, in percent */
    size_t folds, repeats;
    bool importance;
    size_t shuffles; /* of each feature in each fold, for its importance; 0 ranks the categories alone */
    guint64 seed;
    size_t threads; /* 0: one for each CPU */
} StabilityPlan;

/* With the defaults. */
StabilityPlan *stability_plan_new(void);
void stability_plan_free(StabilityPlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StabilityPlan, stability_plan_free)

extern const PlanKey stability_keys[];

/* plan_keys_set, with those keys. */
bool stability_plan_set(StabilityPlan *plan, const char *key, const char *text, GError **error);

/* The plan's files or, without any, the store's benchmarks. */
StabilityData *stability_plan_load(const StabilityPlan *plan, Store *store, GError **error);
