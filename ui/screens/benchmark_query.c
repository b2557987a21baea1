#include "ui/screens/benchmark_query.h"

#include "results/pace.h"
#include "store/samples.h"
#include "view/result_facts.h"

#include <math.h>

/* A question's option. */
enum { PREVIEW = 1 };

/* Up to this many runs, the whole result comes soon enough. */
enum { QUICK_RUNS = 5 * PREVIEW_RUNS };

/* The whole is asked for only once the preview is in, so that it cannot hold that up. */
static Answer ask_with_preview(App *app, const QueryType *type, Question question)
{
    if (question.benchmark->good_runs <= QUICK_RUNS)
        return app_ask(app, type, question);
    const Answer preview = app_ask(app, type, (Question){question.benchmark, .option = PREVIEW});
    if (!preview.value)
        return preview;
    const Answer whole = app_ask(app, type, question);
    const bool of_time = !question.metric || g_str_equal(question.metric, METRIC_TIME);
    return whole.value || whole.error || !of_time ? whole : preview;
}

static bool consult_others(const Inquiry *inquiry, Result *result, GError **error)
{
    g_autoptr(GPtrArray) timelines = timelines_new();
    return result_consult_others(result, inquiry->store, inquiry->snapshot->benchmarks, timelines,
                                 inquiry->progress, error);
}

static void *answer_row(const Inquiry *inquiry, GError **error)
{
    const Series *benchmark = inquiry->question.benchmark;
    const ResultOptions options = {.preview = inquiry->question.option == PREVIEW};
    g_autoptr(Result) result =
        result_load(inquiry->store, inquiry->campaign, benchmark, &options, inquiry->progress, error);
    if (!result || (result->verdict == VERDICT_DRIFTING && !consult_others(inquiry, result, error)))
        return NULL;
    return result_row_new(result,
                          pace_affordable_runs(inquiry->campaign, benchmark, inquiry->snapshot->budget_s));
}

Answer benchmark_ask_row(App *app, const Series *benchmark)
{
    static const QueryType query = {answer_row, (GDestroyNotify)result_row_free, JOB_NORMAL,
                                    .kept_frames = 1000};
    /* Its phrase also changes once it is the budget that will end the campaign. */
    const bool limited =
        isfinite(pace_affordable_runs(app_campaign(app), benchmark, app->snapshot->budget_s));
    return ask_with_preview(app, &query, (Question){benchmark, .version = limited});
}

static void *answer_result(const Inquiry *inquiry, GError **error)
{
    const Question *question = &inquiry->question;
    const RunLoad load = question->option == PREVIEW ? LOAD_PREVIEW
                         : question->metric          ? LOAD_ALL_METRICS
                                                     : LOAD_TIME_ONLY;
    g_autoptr(RunTable) runs = run_table_new(load);
    if (!store_read_runs(inquiry->store, question->benchmark->id, runs, inquiry->progress, error))
        return NULL;
    if (load == LOAD_ALL_METRICS &&
        !store_read_samples(inquiry->store, question->benchmark->id, question->metric, runs, error))
        return NULL;
    const bool has_metric =
        question->metric && run_table_metric(run_table_holding(runs, question->metric), question->metric);
    const ResultOptions options = {has_metric ? question->metric : METRIC_TIME,
                                   .all_metrics = question->metric != NULL};
    Result *result = result_new(inquiry->campaign, question->benchmark, runs, &options, inquiry->progress);
    if (!result || !consult_others(inquiry, result, error)) {
        result_free(result);
        return NULL;
    }
    PlottedResult *plotted = g_new(PlottedResult, 1);
    *plotted = (PlottedResult){g_steal_pointer(&runs), result,
                               result_plots_new(result, true, inquiry->progress), result_facts(result)};
    return plotted;
}

static void free_result(void *data)
{
    PlottedResult *plotted = data;
    facts_free(plotted->facts);
    g_clear_pointer(&plotted->plots, result_plots_free);
    result_free(plotted->result);
    run_table_unref(plotted->runs);
    g_free(plotted);
}

Answer benchmark_ask_result(App *app, const Series *benchmark, const char *metric)
{
    static const QueryType query = {answer_result, free_result, JOB_URGENT, .kept_frames = 8,
                                    .points_into_snapshot = true};
    return ask_with_preview(app, &query, (Question){benchmark, .metric = metric});
}
