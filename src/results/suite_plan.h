/* The least measuring that would say of each benchmark what a campaign has said. doc/guide/plan.md gives the
 * method. Immutable once made, on any thread. */
#pragma once

#include "results/result.h"
#include "spec/spec.h"

/* How a benchmark is measured, and the wall time of that. */
typedef struct {
    size_t runs;
    char *benchtime; /* as in GoSpec; NULL for a command */
    double cost_s;
} Effort;

typedef struct {
    const Series *series;
    char *name; /* without its revision */
    Verdict verdict;
    Effort measured;
    Effort proposed;         /* its cost is a prediction */
    double timed_s;          /* the part of the measured cost that gave its times */
    double resolves_percent; /* the least slowdown that the proposal is predicted to find; NaN if unknown */
} PlannedBenchmark;

/* The times are for all revisions and systems together. */
typedef struct {
    Campaign *campaign;
    GPtrArray *series;
    GArray *benchmarks; /* of PlannedBenchmark, the costliest first; those without a good run have none */
    double timed_s;     /* in the timed part of runs */
    double untimed_s;   /* in their rest: Go's start, set-up and search for b.N */
    double other_s;     /* outside them: builds, discovery, warm-ups and hooks */
    double proposed_s;  /* in runs */
    size_t unresolved;  /* benchmarks for which a slowdown of COMPARISON_DOUBT_PERCENT would be too little */
} SuitePlan;

/* An import, a bisection and a campaign without runs are errors. */
SuitePlan *suite_plan_new(Store *store, StoreId campaign, Progress *progress, GError **error);
void suite_plan_free(SuitePlan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuitePlan, suite_plan_free)

static inline const PlannedBenchmark *suite_plan_benchmark(const SuitePlan *plan, size_t index)
{
    return &g_array_index(plan->benchmarks, PlannedBenchmark, index);
}

/* Writes it as a campaign file, in place of any that is there. */
bool suite_plan_save(const SuitePlan *plan, Store *store, const char *path, GError **error);
