#include "report/results.h"

bool results_visit(Store *store, const Campaign *campaign, const ResultOptions *options, ResultVisitor visit,
                   void *data, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_benchmarks(store, campaign->id, error);
    if (!benchmarks)
        return false;
    progress_expect(progress, benchmarks->len);
    for (guint i = 0; i < benchmarks->len; i++, progress_advance(progress, 1)) {
        const Benchmark *benchmark = benchmarks->pdata[i];
        if (options->benchmark && !g_str_equal(options->benchmark, benchmark->name))
            continue;
        g_autoptr(RunTable) runs = store_load_runs(store, benchmark->id, LOAD_ALL_METRICS, error);
        if (!runs || progress_cancelled(progress, error))
            return false;
        visit(&(Result){campaign, benchmark, runs}, data);
    }
    return true;
}

const char *results_chosen_metric(const ResultOptions *options)
{
    return options->metric ? options->metric : METRIC_TIME;
}

Summary *results_summarise(const Result *result, const Series *series, const ResultOptions *options,
                           bool with_bootstrap)
{
    SummaryOptions wanted = {.rule = result->campaign->rule,
                             .seed = options->seed,
                             .with_bootstrap = with_bootstrap,
                             .with_modes = true,
                             .processes = result->runs->processes};
    if (options->measure)
        wanted.rule.measure = *options->measure;
    if (options->threshold_percent)
        wanted.rule.threshold_percent = *options->threshold_percent;
    return summary_new(series ? series->values : NULL, series ? result->runs->count : 0, &wanted);
}
