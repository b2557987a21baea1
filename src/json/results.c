#include "json/results.h"

#include "base/json.h"
#include "view/problems.h"
#include "view/result_words.h"
#include "json/predictions.h"

#include <math.h>

typedef struct {
    const ResultOptions *options;
    json_object *array;
} JsonReport;

static void add_statistics(json_object *object, const Summary *summary)
{
    const bool censored = summary->censored > 0, open_above = summary_hides_interval(summary);
    const struct {
        const char *key;
        double value;
        bool hidden;
    } numbers[] = {
        {"mean", summary->mean, censored},
        {"median", summary->median, summary_hides_quantile(summary, 0.5)},
        {"ci_low", summary->interval.low, false},
        {"ci_high", summary->interval.high, open_above},
        {"sd", summary->sd, censored},
        {"min", summary->min, summary_hides_quantile(summary, 0)},
        {"p5", summary->p5, summary_hides_quantile(summary, 0.05)},
        {"p25", summary->p25, summary_hides_quantile(summary, 0.25)},
        {"p75", summary->p75, summary_hides_quantile(summary, 0.75)},
        {"p95", summary->p95, summary_hides_quantile(summary, 0.95)},
        {"p99", summary->p99, summary_hides_quantile(summary, 0.99)},
        {"max", summary->max, censored},
        {"rciw", summary->rule.measure == MEASURE_RMAD ? summary->rciw_percent : summary->variability_percent,
         open_above},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        json_set_number(object, numbers[i].key, numbers[i].value);
    json_object *bounds = json_set_array(object, "lower_bounds");
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (numbers[i].hidden)
            json_object_array_add(bounds, json_object_new_string(numbers[i].key));
    for (Measure measure = 0; measure < MEASURE_COUNT; measure++)
        json_set_number(object, measure_names[measure], summary->measures_percent[measure]);
    json_set_text(object, "measure", measure_names[summary->rule.measure]);
    json_set_number(object, "threshold", summary->rule.threshold_percent);
    json_set_number(object, "runs_needed", ceil(summary->runs_needed));
}

static void add_shape(json_object *object, const Summary *summary, DriftCause cause)
{
    json_object *modes = json_set_array(object, "modes");
    for (size_t i = 0; i < summary->modes.count; i++) {
        json_object *mode = json_append_object(modes);
        json_set_number(mode, "location", summary->modes.items[i].location);
        json_set_number(mode, "share", summary->modes.items[i].share);
    }
    json_object *drift = json_set_object(object, "drift");
    json_set_text(drift, "kind", drift_kind_name(summary->drift.kind));
    json_set_text(drift, "cause", drift_cause_name(cause));
    json_set_number(drift, "size", summary->drift.size_percent);
    json_set_number(drift, "ci_low", summary->interval.low);
    json_set_number(drift, "ci_high", summary->interval.high);
}

static json_object *describe_noise(const Noise *noise)
{
    if (!noise->slowdown)
        return NULL;
    json_object *object = json_object_new_object();
    json_set_text(object, "source", noise->from_probes ? "probes" : "interleaved");
    json_set_number(object, "machine_share", noise->machine_percent);
    json_set_number(object, "drift_share", noise->drift_percent);
    json_object *adjusted = json_set_object(object, "adjusted");
    json_set_number(adjusted, "median", noise->median);
    json_set_number(adjusted, "ci_low", noise->interval.low);
    json_set_number(adjusted, "ci_high", noise->interval.high);
    json_object_object_add(object, "stable_if_steady", json_object_new_boolean(noise->stable_if_steady));
    json_set_number(object, "own_change", noise->own_change_percent);
    json_set_number(object, "waited", noise->waited_percent);
    json_set_number(object, "stolen", noise->stolen_percent);
    json_set_text(object, "busy_process", noise->busy);
    return object;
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

static json_object *describe_slow_runs(const Explanation *explanation)
{
    if (explanation->slow_runs == 0)
        return NULL;
    json_object *object = json_object_new_object();
    g_autofree char *text = explanation_text(explanation);
    json_set_text(object, "text", text);
    json_set_count(object, "slow_runs", explanation->slow_runs);
    json_set_number(object, "slow_above", explanation->slow_above_s);
    json_set_text(object, "extra_time", extra_time_name(explanation->extra_time));
    json_set_count(object, "counters_tried", explanation->counters_tried);
    json_object *counters = json_set_array(object, "counters");
    for (const Clue *clue = explanation->clues; clue < explanation->clues + explanation->clue_count; clue++) {
        json_object *counter = json_append_object(counters);
        json_set_text(counter, "metric", clue->series->name);
        json_set_number(counter, "slow", clue->slow);
        json_set_number(counter, "others", clue->others);
        json_set_number(counter, "ratio", clue->ratio);
        json_set_number(counter, "p", exp(clue->log_p));
    }
    return object;
}

static json_object *describe_warm_up(const WarmUpTally *tally)
{
    if (!tally->was_sought)
        return NULL;
    json_object *object = json_object_new_object();
    json_set_count(object, "left_out", tally->left_out);
    json_set_count(object, "longest", tally->longest);
    json_set_count(object, "no_steady_state", tally->unsettled);
    return object;
}

static void add_series(json_object *array, const Result *result)
{
    const Series *series = result->series;
    const MetricColumn *metric = result->metric;
    const Summary *summary = result->summary;
    const bool is_time = g_str_equal(metric->name, METRIC_TIME);
    json_object *object = json_append_object(array);
    json_set_text(object, "campaign", result->campaign->name);
    json_set_text(object, "benchmark", series->name);
    parameters_write_json(&series->parameters, object);
    json_set_text(object, "kind", series_kind_names[series->kind]);
    json_set_text(object, "system", series->system);
    json_set_text(object, "metric", metric->name);
    json_set_text(object, "unit", metric->unit);
    json_set_text(object, "better", direction_names[metric->better]);
    json_set_count(object, "n", summary->n);
    json_set_number(object, "processes", summary->processes ? (double)summary->processes : NAN);
    json_object_object_add(object, "warmup", describe_warm_up(&result->runs->warm_up));
    json_set_count(object, "failed", series->failed_runs);
    json_set_count(object, "timed_out", summary->censored);
    json_set_number(object, "coverage", summary->n ? metric->coverage : NAN);
    add_statistics(object, summary);
    json_set_text(object, "verdict", verdict_name(result->verdict));
    if (is_time && series->kind == SERIES_GO)
        problems_to_json(object, result->problems);
    json_set_text(object, "stop_reason", stop_reason_name(series->stop));
    stability_chance_to_json(object, &result->prediction);
    add_shape(object, summary, result->noise.cause);
    json_object_object_add(object, "noise", describe_noise(&result->noise));
    json_object_object_add(object, "explanation", describe_slow_runs(&result->explanation));
    json_object_object_add(object, "last_failure",
                           describe_failure(is_time ? result->runs->last_failure : NULL));
}

/* `time` has been worked out, and the other metrics share its runs. */
static void add_benchmark(const Result *time, void *data)
{
    const JsonReport *report = data;
    add_series(report->array, time);
    g_autoptr(GPtrArray) columns = run_table_columns(time->runs);
    for (guint i = 1; i < columns->len; i++) {
        ResultOptions options = *report->options;
        options.metric = ((const MetricColumn *)columns->pdata[i])->name;
        options.with_bootstrap = g_str_equal(options.metric, results_metric(time->campaign, report->options));
        g_autoptr(Result) result = result_new(time->campaign, time->series, time->runs, &options, NULL);
        add_series(report->array, result);
    }
}

bool report_write_json(Store *store, const Campaign *campaign, const ResultOptions *options,
                       json_object *series, Progress *progress, GError **error)
{
    ResultOptions of_time = *options;
    of_time.metric = METRIC_TIME;
    of_time.all_metrics = of_time.with_bootstrap = true;
    return results_visit(store, campaign, &of_time, add_benchmark, &(JsonReport){options, series}, progress,
                         error);
}

void problems_to_json(json_object *object, const GPtrArray *problems)
{
    json_object *array = json_set_array(object, "problems");
    for (guint i = 0; i < problems_count(problems); i++) {
        const Problem *problem = problems->pdata[i];
        g_autofree char *text = problem_text(problem);
        json_object *item = json_append_object(array);
        json_set_text(item, "kind", problem_kind_name(problem->kind));
        json_set_text(item, "text", text);
        json_set_text(item, "file", problem->file);
        json_set_number(item, "line", problem->file ? (double)problem->line : NAN);
    }
}
