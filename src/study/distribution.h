/* A comparison of methods of prediction, each scored on benchmarks that were held out of its training. */
#pragma once

#include "predict/holdout.h"

typedef struct {
    const GPtrArray *datasets; /* of Dataset; each is studied by itself */
    const GPtrArray *methods;  /* of Method; they all serve the datasets' use */
    const GArray *draws;       /* of Draw */
    HoldoutPlan holdout;       /* but for its draws */
} DistributionStudyPlan;

typedef struct {
    const char *name;
    double ks, ks_seconds; /* the mean over its draws */
} BenchmarkScore;

/* One method on one dataset, from one number of runs drawn in one way. */
typedef struct {
    const Dataset *dataset;
    const Method *method;
    Draw draw;
    size_t runs, folds;
    double ks, ks_seconds; /* the mean over the benchmarks */
    size_t trials, approximate_trials;
    /* The share of trials whose range held the true percentile; NaN for a method with no ranges of its own.
     */
    double ranges_held[PERCENTILE_COUNT];
    BenchmarkScore benchmarks[]; /* one for each of the dataset's examples */
} DistributionResult;

/* The results, by dataset, then draw, then method, then number of runs. They refer to the plan's datasets. */
GPtrArray *distribution_study_run(const DistributionStudyPlan *plan, Progress *progress, GError **error);

/* Whether `leader` has the lower KS over the benchmarks that they share, at 95% confidence by a paired
 * t-test. */
bool distribution_study_leads_clearly(const DistributionResult *leader, const DistributionResult *other);

/* The methods that a list such as "knn,rf+pearson" names, and the baselines. An item is a method, a model, a
 * representation, or "paper". NULL names them all. */
GPtrArray *distribution_study_methods(const char *list, Use use, GError **error);
