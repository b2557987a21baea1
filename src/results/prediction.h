/* What a model says about one benchmark, and how well that matches what was measured: the one source of every
 * predicted figure that any output shows. */
#pragma once

#include "predict/distribution/forecast.h"
#include "results/summary.h"
#include "store/campaigns.h"

typedef enum {
    WARNING_UNFAMILIAR,       /* unlike anything that the model learned from */
    WARNING_MISSING_COUNTERS, /* the runs have none of the counters that the model learned from */
    WARNING_CONSTANT_TIMES,
    WARNING_LEARNED_FROM, /* the model learned from this very benchmark */
    WARNING_APPROXIMATE,
    WARNING_COUNT,
} Warning;

/* Errors against the first so many measured runs. "KS" without more is always of the shape, SCALE_RELATIVE.
 * The baseline is the runs that were predicted from: as they are or, for another system, times one ratio. */
typedef struct {
    size_t runs;
    double p95_error_percent, baseline_p95_error_percent; /* above 0 if it is too high */
    double ks, ks_seconds;
    double baseline_ks, baseline_ks_seconds;
    Gap gap; /* where `ks_seconds` lies */
} PredictionScore;

/* It never changes once it is returned, so threads may share it. */
typedef struct {
    Model *model;             /* has the names of the model and its method, and of the other system */
    char *benchmark, *system; /* of the runs that it is from; NULL if it was made without a series */
    size_t from_runs;
    PredictionBasis basis;
    Distribution distribution;
    double percentiles_s[PERCENTILE_COUNT];         /* p50, p95 and p99 */
    Range ranges[PERCENTILE_COUNT];                 /* 90% ranges for them */
    double typical_error_percent[PERCENTILE_COUNT]; /* half of such predictions are off by less */
    double expected_ks, expected_ks_seconds;        /* from held-out benchmarks */
    size_t similar_count;
    Similar similar[SIMILAR_MAX]; /* nearest first */
    bool warnings[WARNING_COUNT];

    /* The rest is from prediction_load. */
    Summary *source;                     /* of all the benchmark's runs on its own system */
    Summary *on_target;                  /* for another system: of its newest runs there, or NULL */
    double measured_s[PERCENTILE_COUNT]; /* those of prediction_measured, or NaN */
    double baseline_s[PERCENTILE_COUNT]; /* NaN if the ratio is unknown */
    PredictionScore score; /* against all the measured runs; NaN unless it did not see some of them */
    GArray *trail;         /* PredictionScores as the runs arrived; empty without `with_trail` */
} Prediction;

/* From nothing but the first `count` of `runs` (ALL_RUNS for all), loaded with LOAD_ALL_METRICS, as on a
 * system that the model learned from. `series` may be NULL. Fails only if no run has a time; otherwise every
 * predicted number is finite. */
Prediction *prediction_new(Model *model, const Series *series, const RunTable *runs, size_t count,
                           GError **error);

/* The same from the runs of the series' Result, the machine's probes and the benchmark's past; and scored. A
 * model for another system should not have learned from this benchmark: see choice_fold. */
Prediction *prediction_load(Store *store, Model *model, const Series *series, size_t count, bool with_trail,
                            const Progress *progress, GError **error);

void prediction_free(Prediction *prediction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prediction, prediction_free)

static inline bool prediction_is_scored(const Prediction *prediction)
{
    return prediction->score.runs > 0;
}

/* What was measured on the system that it is for, or NULL. */
static inline const Summary *prediction_measured(const Prediction *prediction)
{
    return prediction->model->to ? prediction->on_target : prediction->source;
}

/* The model's typical error of p95 from its usual number of runs, by the ranges that it learned on held-out
 * benchmarks: the median over those of `dataset`. */
double prediction_usual_error_percent(Model *model, const Dataset *dataset);
