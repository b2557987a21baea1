/* A campaign's results, worked out one benchmark at a time so that memory does not grow with their number. */
#pragma once

#include "base/progress.h"
#include "predict/instability/model.h"
#include "results/verdict.h"
#include "store/runs.h"

typedef struct {
    const char *metric;     /* the chosen one, which text reports show; NULL for `time` */
    const char *benchmark;  /* only the one of this name; NULL for all */
    const Measure *measure; /* these two replace the campaign's own unless NULL */
    const double *threshold_percent;
    guint64 seed;
    bool whole_names; /* in a text report, however wide that makes its table */
} ResultOptions;

/* Valid during the visit. */
typedef struct {
    const Campaign *campaign;
    const Series *benchmark;
    const RunTable *runs;
    bool among_systems;         /* its campaign has several, so that its name alone is not enough */
    StabilityChance prediction; /* for its time, from the first five runs; NaN unless results_predict it */
} Result;

typedef void (*ResultVisitor)(const Result *result, void *data);

bool results_visit(Store *store, const Campaign *campaign, const ResultOptions *options, ResultVisitor visit,
                   void *data, Progress *progress, GError **error);

StabilityRule results_rule(const Campaign *campaign, const ResultOptions *options);

/* Whether a benchmark has five runs, and not yet the 30 whose verdict is predicted. */
bool results_predict(const Series *benchmark);

const char *results_chosen_metric(const ResultOptions *options);

/* `series` is one of result->runs, or NULL for a metric that the benchmark lacks. */
Summary *results_summarise(const Result *result, const MetricColumn *series, const ResultOptions *options,
                           bool with_bootstrap);

/* How many runs failed, and why the last did; NULL if none did. The caller frees it. */
char *results_describe_failures(const RunTable *runs);
