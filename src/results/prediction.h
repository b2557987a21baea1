/* What a model says about one benchmark, and how well that matches what was measured: the one source of every
 * predicted figure that any output shows. */
#pragma once

#include "predict/distribution/model.h"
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
 */
typedef struct {
    size_t runs;
    double ks, ks_seconds;
    double baseline_ks, baseline_ks_seconds; /* of the runs that were predicted from, as they are */
    Gap gap;                                 /* where `ks_seconds` lies */
} PredictionScore;

/* What a prediction used beside its own runs. All 0 for what it did not use. */
typedef struct {
    size_t probes;       /* of the machine, beside other benchmarks and in earlier campaigns */
    double mood_percent; /* with probes: how much slower the machine made these runs than it usually would */

    size_t past_runs, past_campaigns; /* of the same benchmark, earlier on the same system */
    double past_weight;               /* from 0 to 1: how far their shape counts */
    bool past_differs;                /* the new runs do not fit that shape, so that it hardly counts */

    bool machine_known; /* by its probes, or as the model learned from runs on this system */
} PredictionBasis;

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

    PredictionScore score; /* against all the measured runs; NaN unless it did not see some of them */
    GArray *trail;         /* PredictionScores as the runs arrived; empty without `with_trail` */
    Summary *on_target;    /* for another system: what was measured there, or NULL */
} Prediction;

/* From the first `count` of `runs` (ALL_RUNS for all), loaded with LOAD_ALL_METRICS, and on one system scored
 * against them all. `series` may be NULL. Fails only if no run has a time; otherwise every predicted number
 * is finite. */
Prediction *prediction_new(Model *model, const Series *series, const RunTable *runs, size_t count,
                           GError **error);

/* The same from the store, with its trail. For another system, it is scored against the benchmark's newest
 * runs there, which the model should not have learned from: see ModelRequest.without. */
Prediction *prediction_load(Store *store, Model *model, const Series *series, size_t count, bool with_trail,
                            const Progress *progress, GError **error);

void prediction_free(Prediction *prediction);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prediction, prediction_free)

static inline bool prediction_is_scored(const Prediction *prediction)
{
    return prediction->score.runs > 0;
}

/* An array of the benchmark's newest series with runs on `system`, which is empty if there is none. */
GPtrArray *prediction_find_on_target(Store *store, const Series *series, const char *system, GError **error);

/* Predictions for whole campaigns, each benchmark by the model that suits its system */

typedef struct {
    const char *campaign;  /* for messages: the one that the user named, or NULL */
    const char *from, *to; /* NULL for every system; NULL for each benchmark's own */
    const Method *method;  /* NULL for the default */
    Model *model;          /* NULL to choose one for each system */
    size_t runs;           /* the first so many, or ALL_RUNS */
    guint64 seed;
} PredictionRequest;

typedef struct {
    Store *store;
    PredictionRequest request;
    GHashTable *models; /* by system; NULL for one that has nothing in common with `to` */
    GPtrArray *notices; /* of sentences, about what was left out */
    size_t count;       /* of the predictions so far */
} Predictor;

Predictor *predictor_new(Store *store, const PredictionRequest *request, GError **error);
void predictor_free(Predictor *predictor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Predictor, predictor_free)

/* The campaign's Predictions, by system. There may be none. */
GPtrArray *predictor_predict(Predictor *predictor, const Campaign *campaign, Progress *progress,
                             GError **error);

/* Fails, with the cause, if no campaign has given a prediction. */
bool predictor_check_any(const Predictor *predictor, GError **error);
