#include "view/report.h"

#include "base/json.h"
#include "view/result_words.h"
#include "view/stability.h"

#include <math.h>

typedef struct {
    const ResultOptions *options;
    json_object *array;
} JsonReport;

static void add_statistics(json_object *object, const Summary *summary)
{
    const struct {
        const char *key;
        double value;
    } numbers[] = {
        {"mean", summary->mean},
        {"median", summary->median},
        {"ci_low", summary->interval.low},
        {"ci_high", summary->interval.high},
        {"sd", summary->sd},
        {"min", summary->min},
        {"p5", summary->p5},
        {"p25", summary->p25},
        {"p75", summary->p75},
        {"p95", summary->p95},
        {"p99", summary->p99},
        {"max", summary->max},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        json_set_number(object, numbers[i].key, numbers[i].value);
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        json_set_number(object, measure_names[measure], summary->measures_percent[measure]);
    json_set_text(object, "measure", measure_names[summary->rule.measure]);
    json_set_number(object, "threshold", summary->rule.threshold_percent);
    json_set_number(object, "runs_needed", ceil(summary->runs_needed));
}

static void add_shape(json_object *object, const Summary *summary)
{
    json_object *modes = json_set_array(object, "modes");
    for (size_t i = 0; i < summary->modes.count; i++) {
        json_object *mode = json_append_object(modes);
        json_set_number(mode, "location", summary->modes.items[i].location);
        json_set_number(mode, "share", summary->modes.items[i].share);
    }
    json_object *drift = json_set_object(object, "drift");
    json_set_text(drift, "kind", drift_kind_name(summary->drift.kind));
    json_set_number(drift, "size", summary->drift.size_percent);
    json_set_number(drift, "ci_low", summary->interval.low);
    json_set_number(drift, "ci_high", summary->interval.high);
}

static json_object *describe_failure(const Failure *failure)
{
    if (!failure)
        return NULL;
    const bool has_status = failure->outcome == RUN_BAD_EXIT || failure->outcome == RUN_SIGNALLED;
    json_object *object = json_object_new_object();
    json_set_text(object, "outcome", run_outcome_name(failure->outcome));
    json_set_number(object, "status", has_status ? (double)failure->status : NAN);
    json_set_text(object, "output", failure->output);
    return object;
}

static json_object *describe_slow_runs(const RunTable *runs, const Summary *time)
{
    const Explanation explanation = explain_slow_runs(runs, time);
    if (explanation.slow_runs == 0)
        return NULL;
    json_object *object = json_object_new_object();
    g_autofree char *text = explanation_text(&explanation);
    json_set_text(object, "text", text);
    json_set_count(object, "slow_runs", explanation.slow_runs);
    json_set_number(object, "slow_above", explanation.slow_above_s);
    json_set_text(object, "extra_time", extra_time_name(explanation.extra_time));
    json_set_count(object, "counters_tried", explanation.counters_tried);
    json_object *counters = json_set_array(object, "counters");
    for (const Clue *clue = explanation.clues; clue < explanation.clues + explanation.clue_count; clue++) {
        json_object *counter = json_append_object(counters);
        json_set_text(counter, "metric", clue->series->name);
        json_set_number(counter, "slow", clue->slow);
        json_set_number(counter, "others", clue->others);
        json_set_number(counter, "ratio", clue->ratio);
        json_set_number(counter, "p", exp(clue->log_p));
    }
    return object;
}

static void add_series(const JsonReport *report, const Result *result, const MetricColumn *series)
{
    const Series *benchmark = result->series;
    const bool is_time = g_str_equal(series->name, METRIC_TIME);
    const bool chosen = g_str_equal(series->name, results_chosen_metric(report->options));
    ResultOptions options = *report->options;
    options.metric = series->name;
    options.with_bootstrap = is_time || chosen;
    g_autoptr(Result) own = result_new(result->campaign, benchmark, result->runs, &options, NULL);
    const Summary *summary = own->summary;
    json_object *object = json_append_object(report->array);
    json_set_text(object, "campaign", result->campaign->name);
    json_set_text(object, "benchmark", benchmark->name);
    json_set_text(object, "system", benchmark->system);
    json_set_text(object, "metric", series->name);
    json_set_text(object, "unit", series->unit);
    json_set_text(object, "better", series->better == BETTER_HIGHER ? "higher" : "lower");
    json_set_count(object, "n", summary->n);
    json_set_count(object, "failed", result->runs->failed);
    json_set_number(object, "coverage", summary->n ? series->coverage : NAN);
    add_statistics(object, summary);
    json_set_text(object, "verdict", verdict_name(own->verdict));
    json_set_text(object, "stop_reason", stop_reason_name(benchmark->stop));
    stability_chance_to_json(object, is_time ? &result->prediction : &(StabilityChance){.chance = NAN});
    add_shape(object, summary);
    json_object_object_add(object, "explanation", is_time ? describe_slow_runs(result->runs, summary) : NULL);
    json_object_object_add(object, "last_failure",
                           describe_failure(is_time ? result->runs->last_failure : NULL));
}

static void add_benchmark(const Result *result, void *report)
{
    g_autoptr(GPtrArray) columns = run_table_columns(result->runs);
    for (guint i = 0; i < columns->len; i++)
        add_series(report, result, columns->pdata[i]);
}

bool report_write_json(Store *store, const Campaign *campaign, const ResultOptions *options,
                       json_object *series, Progress *progress, GError **error)
{
    return results_visit(store, campaign,
                         &(ResultOptions){.benchmark = options->benchmark,
                                          .measure = options->measure,
                                          .threshold_percent = options->threshold_percent,
                                          .all_metrics = true},
                         add_benchmark, &(JsonReport){options, series}, progress, error);
}
