#include "results/result.h"

#include "base/error.h"

enum { RUNS_THAT_NEED_NO_PREDICTION = 30 };

StabilityRule results_rule(const Campaign *campaign, const ResultOptions *options)
{
    return (StabilityRule){options->measure ? *options->measure : campaign->rule.measure,
                           options->threshold_percent ? *options->threshold_percent
                                                      : campaign->rule.threshold_percent};
}

bool results_predict(const Series *benchmark)
{
    return benchmark->good_runs >= EARLY_RUNS && benchmark->good_runs < RUNS_THAT_NEED_NO_PREDICTION &&
           benchmark->stop != STOP_FAILED;
}

bool results_visit(Store *store, const Campaign *campaign, const ResultOptions *options, ResultVisitor visit,
                   void *data, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
    if (!benchmarks)
        return false;
    const bool among_systems = series_span_systems(benchmarks);
    g_autoptr(StabilityModel) model = NULL;
    progress_expect(progress, benchmarks->len);
    for (guint i = 0; i < benchmarks->len; i++, progress_advance(progress, 1)) {
        const Series *benchmark = benchmarks->pdata[i];
        if (options->benchmark && !g_str_equal(options->benchmark, benchmark->name))
            continue;
        g_autoptr(RunTable) runs = store_load_runs(store, benchmark->id, LOAD_ALL_METRICS, error);
        if (!runs || progress_cancelled(progress, error))
            return false;
        /* A model that cannot be read must not keep measurements from the user. */
        if (!model && results_predict(benchmark))
            model = stability_model_choose(store, NULL, NULL);
        const StabilityChance prediction =
            stability_from_runs(results_predict(benchmark) ? model : NULL, runs->metrics[0].values,
                                runs->count, results_rule(campaign, options));
        visit(&(Result){campaign, benchmark, runs, among_systems, prediction}, data);
    }
    return true;
}

const char *results_chosen_metric(const ResultOptions *options)
{
    return options->metric ? options->metric : METRIC_TIME;
}

Summary *results_summarise(const Result *result, const MetricColumn *series, const ResultOptions *options,
                           bool with_bootstrap)
{
    SummaryOptions wanted = {.rule = results_rule(result->campaign, options),
                             .seed = options->seed,
                             .with_bootstrap = with_bootstrap,
                             .with_modes = true,
                             .processes = result->runs->processes};
    return summary_new(series ? series->values : NULL, series ? result->runs->count : 0, &wanted);
}

char *results_describe_failures(const RunTable *runs)
{
    if (!runs->last_failure)
        return NULL;
    g_autofree char *cause = failure_describe(runs->last_failure);
    return g_strdup_printf(ngettext("%zu run of %zu failed and is left out: %s",
                                    "%zu runs of %zu failed and are left out; the last: %s", runs->failed),
                           runs->failed, runs->failed + runs->count, cause);
}
