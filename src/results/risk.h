/* Go benchmarks ranked by their chance of being unstable, with the reasons and with what has been measured.
 */
#pragma once

#include "golang/scan.h"
#include "predict/instability/model.h"
#include "results/result.h"

typedef struct {
    const ScanBenchmark *benchmark;
    StabilityChance prediction; /* never draws on the function's own runs */
    size_t peer_count;          /* the project's other measured benchmarks, which it does draw on */
    const char *nearest_peer;   /* the name of the most similar of them, or NULL */
    double nearest_percent; /* its variability after the model's iterations; forecast if it stopped sooner */
    /* By the ranking's rule: the least stable of its sub-benchmarks, each in its newest campaign with five
     * runs. NULL if it has not been measured. */
    const Result *measured;
} Risk;

/* Never changed once returned, so any thread may read it. */
typedef struct {
    const Scan *scan;
    const StabilityModel *model;
    StabilityRule rule;
    size_t count;
    Risk *risks;                    /* one for each of the scan's benchmarks, the riskiest first */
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

/* How many of the first risks are above a limit, as for a gate. None is above NaN. */
size_t risk_count_above(const RiskRanking *ranking, double chance);

enum { RISK_REASONS = 3, RISK_PLACES = 3 };

/* A feature that raised a benchmark's risk. */
typedef struct {
    size_t feature;
    double value;
    bool high; /* it is above the average of the training data, in count or for the code's size; else below */
    double odds_factor; /* by how much it multiplies the odds from source */
    size_t place_count;
    ScanContribution places[RISK_PLACES];
} RiskReason;

/* Writes up to `limit` reasons, the strongest first, and returns how many. */
size_t risk_reasons(const RiskRanking *ranking, const Risk *risk, RiskReason *reasons, size_t limit);

/* Sets a chance from source for each series, by the features that stability_keep_source
 * kept; NaN for a benchmark without. */
bool risk_of_series(Store *store, const StabilityModel *model, const GPtrArray *series, StabilityRule rule,
                    StabilityChance *chances, GError **error);
