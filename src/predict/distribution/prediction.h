/* What a model says about one benchmark. It never changes, so threads may share it.
 */
#pragma once

#include "predict/distribution/model.h"
#include "store/campaigns.h"

typedef enum {
    WARNING_UNFAMILIAR,       /* unlike anything that the model learned from */
    WARNING_MISSING_COUNTERS, /* the runs have none of the counters that the model learned from */
    WARNING_CONSTANT_TIMES,
    WARNING_LEARNED_FROM, /* the model learned from this very benchmark */
    WARNING_APPROXIMATE,
    WARNING_COUNT,
} Warning;

typedef struct {
    Model *model; /* has the names of the model and its method */
    size_t from_runs;
    Distribution distribution;
    double relative[QUANTILE_COUNT];         /* the quantiles divided by the mean */
    double percentiles_s[PERCENTILE_COUNT];  /* p50, p95 and p99 */
    Range ranges[PERCENTILE_COUNT];          /* 90% ranges for them */
    double expected_ks, expected_ks_seconds; /* from held-out benchmarks */
    size_t similar_count;
    Similar similar[SIMILAR_MAX]; /* nearest first */
    bool warnings[WARNING_COUNT];
} Prediction;

/* From the first `count` of `runs` (ALL_RUNS for all), loaded with LOAD_ALL_METRICS. `benchmark` may be NULL.
 * Fails only if no run has a time; otherwise every number is finite.
 * For the KS against measured times, pass its `distribution` to distribution_gap. */
Prediction *prediction_new(Model *model, const Series *benchmark, const RunTable *runs, size_t count,
                           GError **error);

void prediction_free(Prediction *prediction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prediction, prediction_free)

/* The name is as in JSON; the text is a translated sentence. */
const char *warning_name(Warning warning);
const char *warning_text(Warning warning);
