/* The campaign key `predicted_unstable`: benchmarks that are likely to be unstable are skipped, or get more
 * runs. Each leaves a notice of the prediction. */
#include "base/error.h"
#include "base/units.h"
#include "measure/go_benchmark.h"
#include "measure/stop_rules.h"
#include "results/risk.h"

enum { MORE_RUNS_FACTOR = 3 };

static bool limits_are(const Entry *entry, size_t factor)
{
    const size_t planned = go_benchmark_planned_runs(entry->spec, entry->benchmark);
    return entry->benchmark->min_runs == factor * (planned ? planned : entry->spec->min_runs) &&
           entry->benchmark->max_runs == factor * (planned ? planned : entry->spec->max_runs);
}

bool stop_predicted_limits_are_planned(const Schedule *schedule, const Entry *entry)
{
    return limits_are(entry, 1) ||
           (schedule->spec->predicted_unstable == TRIAGE_MORE && limits_are(entry, MORE_RUNS_FACTOR));
}

/* Not once it has been given more runs, by a prediction or by the user. */
static bool is_open(const Schedule *schedule, const Entry *entry)
{
    return schedule->spec->predicted_unstable != TRIAGE_MEASURE && entry->benchmark->stop == STOP_NONE &&
           limits_are(entry, 1);
}

static bool need_model(Schedule *schedule, GError **error)
{
    if (!schedule->model)
        schedule->model = stability_model_choose(schedule->store, NULL, error);
    return schedule->model != NULL;
}

static bool act(Schedule *schedule, Entry *entry, const StabilityChance *chance, GError **error)
{
    if (!(chance->chance > schedule->spec->max_risk))
        return true;
    Series *benchmark = entry->benchmark;
    const bool skip = schedule->spec->predicted_unstable == TRIAGE_SKIP;
    g_autofree char *basis = stability_chance_basis(chance);
    g_autofree char *notice = g_strdup_printf(
        skip ? _("Skipped for a predicted %s chance of being unstable. %s")
             : _("Given three times the runs for a predicted %s chance of being unstable. %s"),
        units_format_percent(100 * chance->chance).text, basis);
    if (!store_add_notice(schedule->store, schedule->campaign, benchmark->id, "prediction", notice, error))
        return false;
    if (skip)
        return schedule_finish(schedule, entry, STOP_PREDICTED_UNSTABLE, NULL, error);
    benchmark->min_runs *= MORE_RUNS_FACTOR;
    benchmark->max_runs *= MORE_RUNS_FACTOR;
    return store_update_series(schedule->store, benchmark, error);
}

bool stop_predicted_by_source(Schedule *schedule, GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new();
    g_autoptr(GPtrArray) benchmarks = g_ptr_array_new();
    for (guint i = 0; i < schedule->entries->len; i++) {
        Entry *entry = schedule->entries->pdata[i];
        if (is_open(schedule, entry) && entry->benchmark->good_runs == 0) {
            g_ptr_array_add(entries, entry);
            g_ptr_array_add(benchmarks, entry->benchmark);
        }
    }
    if (entries->len == 0)
        return true;
    g_autofree StabilityChance *chances = g_new(StabilityChance, entries->len);
    if (!need_model(schedule, error) ||
        !risk_of_series(schedule->store, schedule->model, benchmarks, schedule->spec->rule, chances, error))
        return false;
    for (guint i = 0; i < entries->len; i++)
        if (!act(schedule, entries->pdata[i], &chances[i], error))
            return false;
    return true;
}

/* Judges a benchmark by its first runs, once. */
static bool after_run(Schedule *schedule, Entry *entry, const Run *run, GError **error)
{
    const RunTable *runs = entry->runs;
    /* With no runs left there is nothing to skip. */
    const bool complete =
        schedule->spec->predicted_unstable == TRIAGE_SKIP && entry->benchmark->max_runs <= runs->good;
    if (run->outcome != RUN_GOOD || runs->good != EARLY_RUNS || complete || !is_open(schedule, entry))
        return true;
    if (!need_model(schedule, error))
        return false;
    const StabilityChance chance =
        stability_from_runs(schedule->model, runs->metrics[0].values, EARLY_RUNS, schedule->spec->rule);
    return act(schedule, entry, &chance, error);
}

const StopRule stop_rule_predicted = {.after_run = after_run};
