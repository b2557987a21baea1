#include "measure/schedule.h"

#include "base/error.h"
#include "base/random.h"
#include "measure/budget.h"
#include "measure/stop_decided.h"
#include "measure/stop_predicted.h"

static void free_entry(void *data)
{
    Entry *entry = data;
    series_free(entry->benchmark);
    stopping_clear(&entry->stopping);
    g_free(entry);
}

/* Takes `benchmark`. */
static bool load_entry(Schedule *schedule, Series *benchmark, GError **error)
{
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){.benchmark = benchmark};
    stopping_init(&entry->stopping);
    g_ptr_array_add(schedule->entries, entry);
    schedule->unfinished += benchmark->stop == STOP_NONE;
    if (benchmark->entry >= schedule->spec->benchmarks->len)
        return error_set(error, ERROR_FAILED, _("%s: the campaign's benchmarks do not match its definition"),
                         store_path(schedule->store));
    entry->spec = schedule->spec->benchmarks->pdata[benchmark->entry];

    g_autoptr(RunTable) runs = store_load_runs(schedule->store, benchmark->id, LOAD_TIME_ONLY, error);
    gint64 last_round;
    if (!runs || !store_last_round(schedule->store, benchmark->id, &last_round, error))
        return false;
    for (size_t i = 0; i < runs->count; i++)
        stopping_add_run(&entry->stopping, runs->metrics[0].values[i], runs->started_us[i]);
    schedule->round = MAX(schedule->round, last_round);
    return true;
}

/* Those of the system's benchmarks that were added after the one with the id `newest`. */
static bool load_entries(Schedule *schedule, StoreId newest, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(schedule->store, schedule->campaign, error);
    for (guint i = 0; benchmarks && i < benchmarks->len;) {
        const Series *benchmark = benchmarks->pdata[i];
        if (!schedule->system)
            schedule->system = g_strdup(benchmark->system);
        if (benchmark->id <= newest || !g_str_equal(benchmark->system, schedule->system))
            i++;
        else if (!load_entry(schedule, g_ptr_array_steal_index(benchmarks, i), error))
            return false;
    }
    schedule->revision++;
    return benchmarks != NULL;
}

Schedule *schedule_load(Store *store, StoreId campaign, const char *system, const CampaignSpec *spec,
                        GError **error)
{
    g_autoptr(Schedule) schedule = g_new(Schedule, 1);
    *schedule = (Schedule){.store = store,
                           .campaign = campaign,
                           .spec = spec,
                           .entries = g_ptr_array_new_with_free_func(free_entry),
                           .system = g_strdup(system),
                           .replaced = g_ptr_array_new_with_free_func(free_entry)};
    return load_entries(schedule, 0, error) ? g_steal_pointer(&schedule) : NULL;
}

void schedule_free(Schedule *schedule)
{
    g_ptr_array_unref(schedule->entries);
    g_ptr_array_unref(schedule->replaced);
    g_free(schedule->system);
    stability_model_free(schedule->model);
    g_free(schedule);
}

static double budget_s(const Schedule *schedule)
{
    const double seconds = spec_budget_s(schedule->spec, schedule->entries->len);
    return seconds > 0 ? seconds : INFINITY;
}

static bool wants_run(const Entry *entry)
{
    const Series *benchmark = entry->benchmark;
    return benchmark->stop == STOP_NONE &&
           (entry->claims == 0 ||
            benchmark->good_runs + benchmark->failed_runs + entry->claims < benchmark->max_runs);
}

static bool wants_any_run(const Schedule *schedule)
{
    for (guint i = 0; i < schedule->entries->len; i++)
        if (wants_run(schedule->entries->pdata[i]))
            return true;
    return false;
}

static void start_round(Schedule *schedule, Round *round)
{
    round->number = ++schedule->round;
    const size_t count = schedule->entries->len;
    g_autofree size_t *order = g_new(size_t, count);
    Random random = random_stream(schedule->spec->seed, (uint64_t)round->number);
    random_permutation(&random, order, count);
    for (size_t i = 0; i < count; i++) {
        Entry *entry = schedule->entries->pdata[order[i]];
        if (wants_run(entry))
            g_ptr_array_add(round->due, entry);
    }
    /* A comparison needs its benchmarks in the same rounds. */
    if (!schedule->spec->until_decided)
        budget_plan_round(round->due, budget_s(schedule) - schedule->elapsed_s);
}

Entry *schedule_claim(Schedule *schedule, Round *round)
{
    while (round->due->len > 0 || wants_any_run(schedule)) {
        if (round->due->len == 0)
            start_round(schedule, round);
        Entry *entry = g_ptr_array_steal_index(round->due, round->due->len - 1);
        if (wants_run(entry)) {
            entry->claims++;
            return entry;
        }
    }
    return NULL;
}

void schedule_release(Entry *entry)
{
    entry->claims--;
}

static bool set_stop(Schedule *schedule, Entry *entry, StopReason reason, const char *failure, GError **error)
{
    Series *benchmark = entry->benchmark;
    schedule->revision += reason == STOP_NONE;
    schedule->unfinished += reason == STOP_NONE;
    schedule->unfinished -= benchmark->stop == STOP_NONE;
    benchmark->stop = reason;
    g_free(benchmark->failure);
    benchmark->failure = g_strdup(failure);
    return store_update_series(schedule->store, benchmark, error);
}

bool schedule_finish(Schedule *schedule, Entry *entry, StopReason reason, const char *failure, GError **error)
{
    const Series *benchmark = entry->benchmark;
    /* The minority of runs that worked says little about a command. */
    const bool mostly_failed = benchmark->failed_runs > benchmark->good_runs && reason != STOP_USER;
    if (failure || (reason != STOP_FAILED && !mostly_failed))
        return set_stop(schedule, entry, reason, failure, error);
    g_autoptr(RunTable) runs = store_load_runs(schedule->store, benchmark->id, LOAD_TIME_ONLY, error);
    if (!runs)
        return false;
    g_autofree char *cause = failure_describe(runs->last_failure);
    return set_stop(schedule, entry, STOP_FAILED, cause, error);
}

static bool finish_if_enough(Schedule *schedule, Entry *entry, GError **error)
{
    if (entry->benchmark->stop != STOP_NONE)
        return true;
    const StopReason reason = stop_decided_filter(
        schedule, entry,
        stopping_decide(&entry->stopping, entry->benchmark, schedule->spec->rule, schedule->spec->seed));
    return reason == STOP_NONE || schedule_finish(schedule, entry, reason, NULL, error);
}

static bool add_run(Schedule *schedule, Entry *entry, const Run *run, GError **error)
{
    Series *benchmark = entry->benchmark;
    if (!store_add_run(schedule->store, benchmark->id, run, error))
        return false;
    if (run->outcome == RUN_GOOD) {
        benchmark->good_runs++;
        stopping_add_run(&entry->stopping, run->time_s, run->started_us);
    } else if (run->outcome != RUN_WARMUP) {
        benchmark->failed_runs++;
        entry->stopping.failures_in_row++;
    }
    if (run->outcome == RUN_NOT_STARTED && benchmark->good_runs == 0)
        return schedule_finish(schedule, entry, STOP_FAILED, NULL, error);
    if (run->outcome == RUN_GOOD && !stop_predicted_by_runs(schedule, entry, error))
        return false;
    return finish_if_enough(schedule, entry, error);
}

/* One commit, so that no crash can fall between a benchmark's last run and its being finished. */
bool schedule_add_run(Schedule *schedule, Entry *entry, const Run *run, GError **error)
{
    return store_begin(schedule->store, error) &&
           store_end(schedule->store, add_run(schedule, entry, run, error), error);
}

bool schedule_fail(Schedule *schedule, Entry *entry, const char *stage, const Failure *failure,
                   GError **error)
{
    g_autofree char *cause = failure_describe(failure);
    g_autofree char *brief = g_strdup_printf("%s: %s", stage, cause);
    const Run run = {.round = RUN_NO_ROUND,
                     .started_us = g_get_real_time(),
                     .outcome = failure->outcome,
                     .status = failure->status,
                     .time_s = NAN,
                     .output = failure->output};
    return schedule_add_run(schedule, entry, &run, error) &&
           schedule_finish(schedule, entry, STOP_FAILED, brief, error);
}

static bool store_replacements(Store *store, const Entry *entry, const GPtrArray *found, GError **error)
{
    for (guint i = 0; i < found->len; i++) {
        Series benchmark = *entry->benchmark;
        benchmark.name = ((const Series *)found->pdata[i])->name;
        benchmark.command = ((const Series *)found->pdata[i])->command;
        /* The package's label, after the first blank, without the values of its parameters. */
        const char *label = benchmark.base_name + strcspn(benchmark.base_name, " ");
        g_autofree char *labelled =
            g_strdup_printf("%.*s%s", (int)strcspn(benchmark.name, " "), benchmark.name, label);
        g_auto(Parameters) parameters = parameters_copy(&benchmark.parameters);
        g_autofree char *base_name = parameters_take_from_go_name(&parameters, labelled, false);
        benchmark.base_name = base_name;
        benchmark.parameters = parameters;
        if (!store_add_series(store, &benchmark, error))
            return false;
    }
    return store_remove_series(store, entry->benchmark->id, error);
}

bool schedule_replace(Schedule *schedule, Entry *entry, const GPtrArray *found, GError **error)
{
    Store *store = schedule->store;
    const StoreId newest =
        ((const Entry *)schedule->entries->pdata[schedule->entries->len - 1])->benchmark->id;
    if (!store_begin(store, error) ||
        !store_end(store, store_replacements(store, entry, found, error), error))
        return false;
    schedule->unfinished -= entry->benchmark->stop == STOP_NONE;
    entry->benchmark->stop = STOP_EXACT_RUNS;
    guint index;
    g_ptr_array_find(schedule->entries, entry, &index);
    g_ptr_array_add(schedule->replaced, g_ptr_array_steal_index(schedule->entries, index));
    return load_entries(schedule, newest, error);
}

/* Runs that the user asked for afterwards, which changed the limits, are owed whatever the budget. */
static bool budget_spares(const Schedule *schedule, const Entry *entry)
{
    const Series *benchmark = entry->benchmark;
    const bool extended = !stop_predicted_limits_are_planned(schedule, entry);
    return (extended || schedule->spec->budget_spares_minimum) && benchmark->good_runs < benchmark->min_runs;
}

bool schedule_apply_budget(Schedule *schedule, double elapsed_s, GError **error)
{
    schedule->elapsed_s = elapsed_s;
    if (elapsed_s < budget_s(schedule))
        return true;
    for (guint i = 0; i < schedule->entries->len; i++) {
        Entry *entry = schedule->entries->pdata[i];
        if (entry->benchmark->stop == STOP_NONE && !budget_spares(schedule, entry) &&
            !schedule_finish(schedule, entry, STOP_BUDGET, NULL, error))
            return false;
    }
    return true;
}

static bool replace_stops(Schedule *schedule, StopReason from, StopReason to, GError **error)
{
    for (guint i = 0; i < schedule->entries->len; i++) {
        Entry *entry = schedule->entries->pdata[i];
        if (entry->benchmark->stop == from && !set_stop(schedule, entry, to, NULL, error))
            return false;
    }
    return true;
}

bool schedule_stop(Schedule *schedule, GError **error)
{
    return replace_stops(schedule, STOP_NONE, STOP_USER, error);
}

bool schedule_continue(Schedule *schedule, GError **error)
{
    return replace_stops(schedule, STOP_USER, STOP_NONE, error);
}

bool schedule_extend(Schedule *schedule, StoreId id, size_t runs, GError **error)
{
    for (guint i = 0; i < schedule->entries->len; i++) {
        Entry *entry = schedule->entries->pdata[i];
        Series *benchmark = entry->benchmark;
        if (id ? benchmark->id != id : benchmark->stop == STOP_FAILED)
            continue;
        if (benchmark->stop == STOP_NONE) {
            benchmark->min_runs = MAX(benchmark->min_runs, benchmark->good_runs) + runs;
            benchmark->max_runs = MAX(benchmark->max_runs, benchmark->min_runs);
        } else {
            benchmark->min_runs = benchmark->max_runs = benchmark->good_runs + benchmark->failed_runs + runs;
        }
        entry->stopping.failures_in_row = 0;
        if (!set_stop(schedule, entry, STOP_NONE, NULL, error))
            return false;
    }
    return true;
}

bool schedule_was_stopped(const Schedule *schedule)
{
    for (guint i = 0; i < schedule->entries->len; i++)
        if (((const Entry *)schedule->entries->pdata[i])->benchmark->stop == STOP_USER)
            return true;
    return false;
}

double schedule_remaining_s(const Schedule *schedule, double elapsed_s, size_t machines)
{
    double wanted_s = 0, owed_s = 0;
    for (guint i = 0; i < schedule->entries->len; i++) {
        const Entry *entry = schedule->entries->pdata[i];
        const Series *benchmark = entry->benchmark;
        if (benchmark->stop != STOP_NONE)
            continue;
        if (entry->turn_cost_s == 0)
            return NAN;
        wanted_s += entry->turn_cost_s * stopping_runs_left(&entry->stopping, benchmark);
        if (budget_spares(schedule, entry))
            owed_s += entry->turn_cost_s * (double)(benchmark->min_runs - benchmark->good_runs);
    }
    return fmin(wanted_s / (double)machines, fmax(owed_s / (double)machines, budget_s(schedule) - elapsed_s));
}
