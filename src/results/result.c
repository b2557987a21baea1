#include "results/result.h"

#include "base/error.h"
#include "base/go_name.h"
#include "results/selection.h"
#include "store/samples.h"

#include <math.h>

enum { RUNS_THAT_NEED_NO_PREDICTION = 30 };

bool results_take(const ResultOptions *options, const Series *series)
{
    return !options->benchmark || g_str_equal(options->benchmark, series->name) ||
           go_name_matches(series->name, options->benchmark, false) ||
           selection_filter_takes(&(SeriesFilter){SERIES_BY_PARAMETER, options->benchmark}, series);
}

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

char **results_split_metrics(const char *list)
{
    /* An event such as cpu/event=0x3c,umask=0/ has commas of its own. */
    return *list ? g_regex_split_simple(" *,(?![^,/]*=) *", list, G_REGEX_RAW, 0)
                 : g_strdupv((char *[]){"", NULL});
}

/* `time` unless one is named. */
static const char *results_chosen_metric(const ResultOptions *options)
{
    if (!options->metric || !strchr(options->metric, ','))
        return options->metric ? options->metric : METRIC_TIME;
    g_auto(GStrv) metrics = results_split_metrics(options->metric);
    return g_intern_string(metrics[0]);
}

const char *results_metric(const Campaign *campaign, const ResultOptions *options)
{
    return !options->metric && campaign->metric ? campaign->metric : results_chosen_metric(options);
}

bool result_never_settles(const Result *result)
{
    return 2 * result->runs->warm_up.unsettled > result->runs->warm_up.series;
}

/* Of all the runs, and not of a preview. */
static bool is_of_times(const Result *result)
{
    return result->metric == result->runs->metrics && !result->runs->of_samples && !result->runs->thinned;
}

/* Output that was imported has had no checks, but its times may speak for themselves. It does not say whether
 * goroutines shared the iterations, which rightly gives less, so that is taken from the name. */
static GPtrArray *find_problems(const Series *series, const RunTable *runs)
{
    if (series->problems || series->kind != SERIES_GO || series->command)
        return series->problems ? g_ptr_array_ref(series->problems) : NULL;
    const double *times_s = runs->metrics[0].values;
    size_t fast = 0;
    double longest_s = 0;
    for (; fast < runs->count && times_s[fast] < PROBLEM_LEAST_REAL_S; fast++)
        longest_s = fmax(longest_s, times_s[fast]);
    GPtrArray *problems = NULL;
    if (fast > 0 && fast == runs->count &&
        !g_regex_match_simple("parallel|concurrent", series->name, G_REGEX_CASELESS, 0))
        problems_add(&problems, &(Problem){.kind = PROBLEM_TOO_FAST, .time_s = {longest_s}});
    return problems;
}

static const ResultOptions default_options;

Result *result_new(const Campaign *campaign, const Series *series, RunTable *runs,
                   const ResultOptions *options, const Progress *progress)
{
    options = options ? options : &default_options;
    g_autoptr(Result) result = g_new(Result, 1);
    const bool cuts =
        options->warmup == WARMUP_AS_STORED ? series->auto_warmup : options->warmup == WARMUP_AUTO;
    g_autoptr(RunTable) steady = cuts && !runs->warm_up.was_sought ? steady_runs(runs) : NULL;
    GPtrArray *problems = find_problems(series, runs);
    runs = run_table_holding(steady ? steady : runs, results_metric(campaign, options));
    const MetricColumn *metric = run_table_metric(runs, results_metric(campaign, options));
    *result = (Result){.campaign = campaign,
                       .series = series,
                       .runs = run_table_ref(runs),
                       .metric = metric,
                       .problems = problems,
                       .explanation = {.slow_above_s = NAN},
                       .prediction = {.chance = NAN}};
    const SummaryOptions wanted = {.rule = results_rule(campaign, options),
                                   .seed = options->seed ? *options->seed : campaign->seed,
                                   .with_bootstrap = options->with_bootstrap,
                                   .with_modes = !options->without_modes,
                                   .processes = runs->processes,
                                   .of_samples = runs->of_samples,
                                   .censored = runs->timed_out ? runs->censored : NULL,
                                   .progress = progress};
    result->summary = summary_new(metric ? metric->values : NULL, metric ? runs->count : 0, &wanted);
    if (progress_cancelled(progress, NULL))
        return NULL;
    if (runs->warm_up.series == 1 && !runs->of_samples) /* a run keeps its number */
        result->summary->drift.step_after += runs->warm_up.left_out;
    result->verdict = verdict_of_benchmark(series, result->summary);
    if (result_never_settles(result) &&
        (result->verdict == VERDICT_STABLE || result->verdict == VERDICT_UNSTABLE))
        result->verdict = VERDICT_DRIFTING;
    if (runs->thinned && result->verdict != VERDICT_FAILED)
        result->verdict = VERDICT_PENDING;
    if (problems && result->verdict != VERDICT_FAILED)
        result->verdict = VERDICT_BROKEN;
    if (options->all_metrics && metric == runs->metrics && !runs->of_samples && !options->without_modes)
        result->explanation = explain_slow_runs(runs, result->summary);
    const bool by_probes = is_of_times(result) && !options->without_modes;
    result->noise = noise_find(runs, result->summary, by_probes ? slowdown_from_probes(runs) : NULL);
    return g_steal_pointer(&result);
}

bool result_consult_others(Result *result, Store *store, const GPtrArray *series, GPtrArray *timelines,
                           const Progress *progress, GError **error)
{
    if (!is_of_times(result) || !timeline_is_needed(result->runs, series))
        return true;
    Timeline *timeline = NULL;
    for (guint i = 0; i < timelines->len; i++)
        if (g_str_equal(timeline_system(timelines->pdata[i]), result->series->system))
            timeline = timelines->pdata[i];
    if (!timeline) {
        timeline = timeline_load(store, series, result->series->system, progress, error);
        if (!timeline)
            return false;
        g_ptr_array_add(timelines, timeline);
    }
    g_autofree double *pace = timeline_pace_of_others(timeline, result->series->id, result->runs);
    result->noise = noise_find(result->runs, result->summary, slowdown_from_others(result->runs, pace));
    return true;
}

bool result_is_unsteady(const Result *result)
{
    return result->verdict == VERDICT_UNSTABLE || result->verdict == VERDICT_DRIFTING;
}

void result_tally_noise(const Result *result, NoiseTally *tally)
{
    if (result->verdict == VERDICT_STABLE || result_is_unsteady(result))
        noise_tally_add(tally, &result->noise, result_is_unsteady(result));
}

Result *result_load(Store *store, const Campaign *campaign, const Series *series,
                    const ResultOptions *options, const Progress *progress, GError **error)
{
    options = options ? options : &default_options;
    RunLoad load = options->preview ? LOAD_PREVIEW : LOAD_TIME_ONLY;
    const char *metric = results_metric(campaign, options);
    /* Its row in a table has the allocations. */
    const bool is_go = series->kind == SERIES_GO && !options->preview && !options->without_modes;
    if (options->all_metrics || is_go || !g_str_equal(metric, METRIC_TIME))
        load = LOAD_ALL_METRICS;
    g_autoptr(RunTable) runs = run_table_new(load);
    if (!store_read_runs(store, series->id, runs, progress, error))
        return NULL;
    if (load == LOAD_ALL_METRICS &&
        !store_read_samples(store, series->id, options->all_metrics ? NULL : metric, runs, error))
        return NULL;
    Result *result = result_new(campaign, series, runs, options, progress);
    if (!result)
        progress_cancelled(progress, error);
    return result;
}

void result_free(Result *result)
{
    if (!result)
        return;
    noise_clear(&result->noise);
    problems_free(result->problems);
    summary_free(result->summary);
    run_table_unref(result->runs);
    g_free(result);
}

bool results_visit(Store *store, const Campaign *campaign, const ResultOptions *options, ResultVisitor visit,
                   void *data, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) all = store_series(store, campaign->id, error);
    if (!all)
        return false;
    g_autoptr(StabilityModel) model = NULL;
    g_autoptr(GPtrArray) timelines = timelines_new();
    const GPtrArray *chosen = options->series ? options->series : all;
    progress_expect(progress, chosen->len);
    for (guint i = 0; i < chosen->len; i++, progress_advance(progress, 1)) {
        const Series *series = chosen->pdata[i];
        if (!results_take(options, series))
            continue;
        g_autoptr(Result) result = result_load(store, campaign, series, options, progress, error);
        if (!result || (!options->without_modes &&
                        !result_consult_others(result, store, all, timelines, progress, error)))
            return false;
        /* A model that cannot be read must not keep measurements from the user. */
        if (!model && results_predict(series))
            model = stability_model_choose(store, NULL, NULL);
        const RunTable *taken = result->runs->whole ? result->runs->whole : result->runs;
        result->prediction =
            stability_from_runs(results_predict(series) && !taken->of_samples ? model : NULL,
                                taken->metrics[0].values, taken->count, result->summary->rule);
        visit(result, data);
    }
    return true;
}

/* Adds the names of the metrics of the campaign's chosen series to `names`, until the chosen one is met. */
static bool find_metric(Store *store, const Campaign *campaign, const ResultOptions *options,
                        GHashTable *names, GError **error)
{
    const char *metric = results_chosen_metric(options);
    g_autoptr(GPtrArray) all = store_series(store, campaign->id, error);
    for (guint i = 0; all && i < all->len && !g_hash_table_contains(names, metric); i++) {
        const Series *series = all->pdata[i];
        if (!results_take(options, series))
            continue;
        g_autoptr(RunTable) runs = options->metric
                                       ? store_load_runs(store, series->id, LOAD_ALL_METRICS, error)
                                       : run_table_new(LOAD_TIME_ONLY);
        if (!runs)
            return false;
        g_autoptr(GPtrArray) columns = run_table_columns(runs);
        for (guint j = 0; j < columns->len; j++)
            g_hash_table_add(names, g_strdup(((const MetricColumn *)columns->pdata[j])->name));
    }
    return all != NULL;
}

bool results_narrow(Store *store, GPtrArray *campaigns, const ResultOptions *options, GError **error)
{
    g_autoptr(GHashTable) metrics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = campaigns->len; i-- > 0;) {
        if (!find_metric(store, campaigns->pdata[i], options, metrics, error))
            return false;
        if (!g_hash_table_remove(metrics, results_chosen_metric(options)))
            g_ptr_array_remove_index(campaigns, i);
    }
    if (campaigns->len > 0)
        return true;
    if (options->benchmark && g_hash_table_size(metrics) == 0)
        return error_set(error, ERROR_INPUT,
                         _("no benchmark is named \"%s\"; \"varscope report\" lists them"),
                         options->benchmark);
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(metrics, NULL);
    g_autofree char *list = g_strjoinv(", ", names);
    return error_set(error, ERROR_INPUT, _("no run has the metric \"%s\"; there are: %s"), options->metric,
                     list);
}
