#include "results/suite_plan.h"

#include "base/error.h"
#include "base/go_name.h"
#include "base/yaml.h"
#include "formats/go_output.h"
#include "git/git.h"
#include "results/comparison.h"
#include "results/effort.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

/* Of several revisions, the last stands for all. */
static bool is_planned(const Parameters *parameters, const GPtrArray *revisions)
{
    return revisions->len == 0 || revisions_find(revisions, parameters_get(parameters, REVISION_PARAMETER)) ==
                                      revisions->pdata[revisions->len - 1];
}

/* Such as "Sort/size=100", as the key `plan` has it. */
static char *key_of(const Series *series, const BenchmarkSpec *spec)
{
    const char *path = series->name + strlen(spec->go.package) + 1;
    g_autofree char *unlabelled = g_strndup(path, strcspn(path, " "));
    return go_name_shorten(unlabelled, "");
}

/* The sum over the runs of a metric, times another unless that is NULL. What is missing adds nothing. */
static double add_up(const RunTable *runs, const MetricColumn *metric, const MetricColumn *factor)
{
    double sum = 0;
    for (size_t i = 0; metric && i < runs->count; i++)
        sum += fmax(metric->values[i] * (factor ? factor->values[i] : 1), 0);
    return sum;
}

static PlannedBenchmark measure_effort(const Result *result, const BenchmarkSpec *spec)
{
    const RunTable *runs = result->runs;
    const Series *series = result->series;
    PlannedBenchmark planned = {series, revisions_strip_name(series->name),
                                verdict_of_summary(result->summary), .measured.runs = series->good_runs};
    if (problems_count(series->problems) > 0)
        planned.verdict = VERDICT_BROKEN;
    if (!spec->go.package) {
        planned.measured.cost_s = planned.timed_s = add_up(runs, runs->metrics, NULL);
        return planned;
    }
    g_autofree char *key = key_of(series, spec);
    const char *benchtime = go_spec_setting(&spec->go, key).benchtime;
    const MetricColumn *iterations = run_table_metric(runs, METRIC_ITERATIONS);
    planned.measured.benchtime = g_strdup(benchtime ? benchtime : "1s");
    planned.measured.cost_s = add_up(runs, run_table_metric(runs, METRIC_PROCESS_PREFIX METRIC_TIME), NULL);
    const double timed_s = iterations ? add_up(runs, runs->metrics, iterations)
                                      : (double)runs->good * go_benchtime_s(planned.measured.benchtime);
    planned.timed_s = fmin(timed_s, planned.measured.cost_s);
    return planned;
}

/* NaN without b.N. Go's search for that often takes a second attempt, which the least leaves out. */
static double least_untimed_s(const RunTable *runs)
{
    const MetricColumn *wall = run_table_metric(runs, METRIC_PROCESS_PREFIX METRIC_TIME);
    const MetricColumn *iterations = run_table_metric(runs, METRIC_ITERATIONS);
    double least_s = NAN;
    for (size_t i = 0; wall && iterations && i < runs->count; i++)
        least_s = fmin(least_s, wall->values[i] - iterations->values[i] * runs->metrics[0].values[i]);
    return least_s;
}

static void propose(PlannedBenchmark *planned, const Result *result, size_t comparisons)
{
    const Effort *measured = &planned->measured;
    /* The time of a broken benchmark may depend on b.N. */
    const bool may_shorten = measured->benchtime && planned->verdict != VERDICT_BROKEN;
    const EffortBasis basis = {
        .summary = result->summary,
        .is_stable = planned->verdict == VERDICT_STABLE,
        .pair_deviation = effort_pair_deviation(result->runs->metrics[0].values, result->runs->count),
        .run_s = measured->cost_s / (double)measured->runs,
        .untimed_s = least_untimed_s(result->runs),
        .benchtime_s = may_shorten ? go_benchtime_s(measured->benchtime) : NAN,
        .comparisons = comparisons};
    const EffortChoice choice = effort_choose(&basis);
    planned->resolves_percent = choice.resolves_percent;
    planned->proposed =
        isnan(choice.resolves_percent) ? *measured : (Effort){choice.runs, NULL, choice.cost_s};
    planned->proposed.benchtime = choice.benchtime_s < basis.benchtime_s
                                      ? go_benchtime_text(choice.benchtime_s)
                                      : g_strdup(measured->benchtime);
}

static void clear_benchmark(void *data)
{
    PlannedBenchmark *planned = data;
    g_free(planned->name);
    g_free(planned->measured.benchtime);
    g_free(planned->proposed.benchtime);
}

static int compare_costs(const void *first, const void *second)
{
    const PlannedBenchmark *a = first, *b = second;
    return (a->measured.cost_s < b->measured.cost_s) - (a->measured.cost_s > b->measured.cost_s);
}

static bool plan_benchmarks(SuitePlan *plan, Store *store, Progress *progress, GError **error)
{
    g_autoptr(CampaignSpec) spec = spec_from_store(store, plan->campaign->id, error);
    g_autoptr(GPtrArray) revisions = spec ? store_revisions(store, plan->campaign->id, error) : NULL;
    if (!revisions)
        return false;
    const guint sides = MAX(revisions->len, 1);
    const ResultOptions options = {METRIC_TIME, .all_metrics = true, .without_modes = true};
    for (guint i = 0; i < plan->series->len; i++) {
        const Series *series = plan->series->pdata[i];
        if (series->good_runs == 0 || series->entry >= spec->benchmarks->len)
            continue;
        g_autoptr(Result) result = result_load(store, plan->campaign, series, &options, progress, error);
        if (!result)
            return false;
        PlannedBenchmark planned = measure_effort(result, spec->benchmarks->pdata[series->entry]);
        plan->timed_s += planned.timed_s;
        plan->untimed_s += planned.measured.cost_s - planned.timed_s;
        if (!is_planned(&series->parameters, revisions)) {
            clear_benchmark(&planned);
            continue;
        }
        propose(&planned, result, plan->series->len / sides);
        plan->proposed_s += sides * planned.proposed.cost_s;
        plan->unresolved += planned.resolves_percent > COMPARISON_DOUBT_PERCENT;
        g_array_append_val(plan->benchmarks, planned);
    }
    plan->other_s = fmax(plan->campaign->elapsed_s - plan->timed_s - plan->untimed_s, 0);
    g_array_sort(plan->benchmarks, compare_costs);
    return plan->benchmarks->len > 0 ||
           error_set(error, ERROR_INPUT, _("\"%s\" has no runs to plan from"), plan->campaign->name);
}

SuitePlan *suite_plan_new(Store *store, StoreId campaign, Progress *progress, GError **error)
{
    g_autoptr(SuitePlan) plan = g_new0(SuitePlan, 1);
    plan->benchmarks = g_array_new(FALSE, FALSE, sizeof(PlannedBenchmark));
    g_array_set_clear_func(plan->benchmarks, clear_benchmark);
    plan->campaign = store_campaign(store, campaign, error);
    if (!plan->campaign)
        return NULL;
    if (plan->campaign->imported || plan->campaign->is_bisection) {
        error_set(error, ERROR_INPUT,
                  _("\"%s\" is an import or a bisection; plan from a campaign of \"varscope run\""),
                  plan->campaign->name);
        return NULL;
    }
    plan->series = store_series(store, campaign, error);
    return plan->series && plan_benchmarks(plan, store, progress, error) ? g_steal_pointer(&plan) : NULL;
}

void suite_plan_free(SuitePlan *plan)
{
    g_array_unref(plan->benchmarks);
    g_clear_pointer(&plan->series, g_ptr_array_unref);
    g_clear_pointer(&plan->campaign, campaign_free);
    g_free(plan);
}

/* Where systems differ, a benchmark gets the costliest of their proposals, so the cheapest is applied first.
 */
static int compare_proposals(const void *first, const void *second)
{
    const PlannedBenchmark *a = first, *b = second;
    return (a->proposed.cost_s > b->proposed.cost_s) - (a->proposed.cost_s < b->proposed.cost_s);
}

static void apply_proposals(const SuitePlan *plan, CampaignSpec *spec)
{
    g_autoptr(GArray) sorted = g_array_copy(plan->benchmarks);
    g_array_sort(sorted, compare_proposals);
    for (guint i = 0; i < sorted->len; i++) {
        const PlannedBenchmark *planned = &g_array_index(sorted, PlannedBenchmark, i);
        BenchmarkSpec *entry = spec->benchmarks->pdata[planned->series->entry];
        g_autofree char *key = entry->go.package ? key_of(planned->series, entry) : NULL;
        if (key) {
            go_spec_set(&entry->go, key, (GoSetting){planned->proposed.runs, planned->proposed.benchtime});
            entry->warmup = 0; /* discovery has run it, and Go's search for b.N does */
        } else {
            entry->min_runs = entry->max_runs = planned->proposed.runs;
        }
    }
    for (guint i = 0; i < spec->benchmarks->len; i++) { /* for the Go benchmarks that are yet to be written */
        BenchmarkSpec *entry = spec->benchmarks->pdata[i];
        entry->max_runs = entry->min_runs;
    }
}

/* A file names each benchmark once, in the user's own tree. */
static bool leave_checkouts(CampaignSpec *spec, const GPtrArray *revisions, GError **error)
{
    g_autofree char *root = git_root(spec->repository, error);
    if (!root)
        return false;
    for (guint i = spec->benchmarks->len; i-- > 0;) {
        BenchmarkSpec *entry = spec->benchmarks->pdata[i];
        if (!is_planned(&entry->parameters, revisions)) {
            g_ptr_array_remove_index(spec->benchmarks, i);
            continue;
        }
        spec_move_benchmark(entry, ((const Revision *)revisions->pdata[revisions->len - 1])->checkout, root);
        g_autofree char *name = entry->name;
        entry->name = revisions_strip_name(name);
        parameters_remove(&entry->parameters, REVISION_PARAMETER);
    }
    if (g_strcmp0(spec->by, REVISION_PARAMETER) == 0)
        g_clear_pointer(&spec->by, g_free);
    return true;
}

bool suite_plan_save(const SuitePlan *plan, Store *store, const char *path, GError **error)
{
    if (!yaml_has_extension(path))
        return error_set(error, ERROR_INPUT, _("%s: a campaign file's name ends in .yaml"), path);
    g_autofree char *parent = g_path_get_dirname(path), *folder = realpath(parent, NULL);
    if (!folder)
        return error_set(error, ERROR_INPUT, "%s: %s", parent, g_strerror(errno));
    g_autoptr(CampaignSpec) spec = spec_from_store(store, plan->campaign->id, error);
    g_autoptr(GPtrArray) revisions = spec ? store_revisions(store, plan->campaign->id, error) : NULL;
    if (!revisions || !store_check_output(store_path(store), path, error))
        return false;
    apply_proposals(plan, spec);
    if (revisions->len > 0 && !leave_checkouts(spec, revisions, error))
        return false;
    spec->until_decided = false;
    spec->budget_spares_minimum = true;
    g_clear_pointer(&spec->note, g_free);
    g_autofree char *text = spec_to_file_text(spec, folder);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, text, -1, &cause) ||
           error_set(error, ERROR_FAILED, "%s", cause->message);
}
