/* Go benchmarks ranked by their problems, by what has been measured, and by their chance of being unstable.
 */
#pragma once

#include "golang/scan.h"
#include "predict/instability/model.h"
#include "results/result.h"

/* What is known of a benchmark, the worst first. */
typedef enum {
    STANDING_BROKEN,
    STANDING_UNSTEADY,  /* as measured, and not for the machine's sake */
    STANDING_PREDICTED, /* no measurement says more than the prediction does */
    STANDING_STABLE,    /* as measured */
} RiskStanding;

typedef struct {
    const ScanBenchmark *benchmark;
    StabilityChance prediction; /* never draws on the function's own runs */
    size_t peer_count;          /* the project's other measured benchmarks, which it does draw on */
    const char *nearest_peer;   /* the name of the most similar of them, or NULL */
    double nearest_percent; /* its variability after the model's iterations; forecast if it stopped sooner */
    /* By the ranking's rule: the least stable of its sub-benchmarks, each in its newest campaign with five
     * runs. NULL if it has not been measured. */
    const Result *measured;
    GPtrArray *problems; /* those of its source, and then those that the runs of `measured` showed */
    RiskStanding standing;
    bool blames_machine; /* `measured` is unsteady, but the machine varied about as much */
} Risk;

/* Never changed once returned, so any thread may read it. */
typedef struct {
    const Scan *scan;
    const StabilityModel *model;
    StabilityRule rule;
    size_t count;
    Risk *risks;                    /* one for each of the scan's benchmarks, the worst first */
    struct ProjectHistory *history; /* owns what the risks point to */
} RiskRanking;

/* "IMPORTPATH.BenchmarkName", as its series are named. The caller frees it. */
char *risk_function_name(const ScanBenchmark *benchmark);

/* Refuses a threshold outside 1% to 10%, and a model that was trained without source. */
bool risk_check_request(const StabilityModel *model, double threshold_percent, GError **error);

/* `scan` and `model` must outlive the result; `store` need not, and may be NULL. It takes milliseconds, so
 * rank the same scan again when the store changes. */
RiskRanking *risk_rank(const Scan *scan, const StabilityModel *model, Store *store, double threshold_percent,
                       GError **error);
void risk_ranking_free(RiskRanking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RiskRanking, risk_ranking_free)

/* For a gate. A measurement decides where there is one, and else the prediction. None is above NaN. */
bool risk_is_above(const Risk *risk, double chance);

/* The benchmarks that fail one of `scan`'s gates. */
typedef struct {
    size_t count;
    const Risk *worst; /* NULL if there are none */
} RiskFailures;

RiskFailures risk_with_problems(const RiskRanking *ranking);
RiskFailures risk_above(const RiskRanking *ranking, double chance);

/* Sets a chance from source for each series, by the features that stability_keep_source
 * kept; NaN for a benchmark without. */
bool risk_of_series(Store *store, const StabilityModel *model, const GPtrArray *series, StabilityRule rule,
                    StabilityChance *chances, GError **error);
