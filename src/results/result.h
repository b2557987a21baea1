/* One benchmark with its findings: the one source of every figure and verdict that any output shows. */
#pragma once

#include "predict/instability/model.h"
#include "results/explain.h"
#include "results/noise.h"
#include "results/steady.h"
#include "results/timeline.h"
#include "results/verdict.h"

/* All zero gives the cheap result: the times alone, by the campaign's own rule and seed. */
typedef struct {
    const char *metric;     /* the one to summarise and judge; NULL for the campaign's own */
    const Measure *measure; /* these three replace the campaign's own unless NULL */
    const double *threshold_percent;
    const guint64 *seed;
    bool all_metrics;    /* loads the counters too, and explains the slow runs by them */
    bool with_bootstrap; /* rciw_boot is costly, and is otherwise computed only where it is the measure */
    bool without_modes;  /* saves time where only the verdict is wanted */
    bool preview;        /* for a first picture of a huge series: see LOAD_PREVIEW. Thinned, it is pending */
    const char
        *benchmark; /* results_visit takes only those of this name, or of a value such as level=9; or NULL */
    WarmupChoice warmup;
    const GPtrArray *series; /* results_visit takes these, in this order; NULL for all */
} ResultOptions;

/* Safe to make on any thread. The campaign and the series are borrowed, and must outlive it. */
typedef struct {
    const Campaign *campaign;
    const Series *series;
    RunTable *runs;
    const MetricColumn *metric; /* the chosen one among the runs'; NULL if no run has it */
    Summary *summary;           /* of that metric; empty without it */
    Verdict verdict;
    GPtrArray *problems;     /* see store/problems.h; with any, it is broken unless it has failed */
    Explanation explanation; /* for `time` with all_metrics; otherwise it has no slow runs */
    Noise noise;             /* for `time`, unless without_modes; see also result_consult_others */

    /* Only results_visit fills these in. */
    StabilityChance prediction; /* for its time, from the first five runs; NaN unless results_predict it */
} Result;

/* The constructor. It takes a reference to `runs`, to which nothing may be appended while the result lives.
 * `options` and `progress` may be NULL. It gives NULL only if `progress` is cancelled. */
Result *result_new(const Campaign *campaign, const Series *series, RunTable *runs,
                   const ResultOptions *options, const Progress *progress);

/* Reads as little as the options need, and calls result_new. */
Result *result_load(Store *store, const Campaign *campaign, const Series *series,
                    const ResultOptions *options, const Progress *progress, GError **error);

void result_free(Result *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Result, result_free)

/* Gives a result that has no probes what it shares with the benchmarks that were interleaved with it.
 * `series` are its campaign's. `timelines` holds those that were read for earlier results, and gets any new
 * one. */
bool result_consult_others(Result *result, Store *store, const GPtrArray *series, GPtrArray *timelines,
                           const Progress *progress, GError **error);

/* Unstable or drifting. */
bool result_is_unsteady(const Result *result);

/* Counts it, if it has a verdict on its runs. */
void result_tally_noise(const Result *result, NoiseTally *tally);

/* A campaign's results one at a time, so that memory does not grow with their number. Each is valid during
 * its visit. */
typedef void (*ResultVisitor)(const Result *result, void *data);
bool results_visit(Store *store, const Campaign *campaign, const ResultOptions *options, ResultVisitor visit,
                   void *data, Progress *progress, GError **error);

/* Keeps those of an array of Campaign that have the chosen benchmark and metric. To keep none is an error. */
bool results_narrow(Store *store, GPtrArray *campaigns, const ResultOptions *options, GError **error);

bool results_take(const ResultOptions *options, const Series *series);
StabilityRule results_rule(const Campaign *campaign, const ResultOptions *options);

/* A `metric` may name several, with commas between. All are compared, and the first is summarised. */
char **results_split_metrics(const char *list);
const char *results_metric(const Campaign *campaign, const ResultOptions *options);

/* Whether a warm-up was looked for, and most processes, or the runs as a whole, have no steady state. */
bool result_never_settles(const Result *result);

/* Whether a benchmark has five runs, and not yet the 30 whose verdict is predicted. */
bool results_predict(const Series *benchmark);
