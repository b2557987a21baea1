#include "campaign/schedule.h"

#include "base/error.h"
#include "base/random.h"

static bool load_entry(Schedule *schedule, Entry *entry, GError **error)
{
    g_autoptr(RunTable) runs = store_load_runs(schedule->store, entry->benchmark->id, LOAD_TIME_ONLY, error);
    gint64 last_round;
    if (!runs || !store_last_round(schedule->store, entry->benchmark->id, &last_round, error))
        return false;
    for (size_t i = 0; i < runs->count; i++)
        stopping_add_run(&entry->stopping, runs->series[0].values[i], runs->started_us[i]);
    schedule->round = MAX(schedule->round, last_round);
    schedule->unfinished += entry->benchmark->stop == STOP_NONE;
    return true;
}

Schedule *schedule_load(Store *store, StoreId campaign, const CampaignSpec *spec, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_benchmarks(store, campaign, error);
    if (!benchmarks)
        return NULL;
    if (benchmarks->len != spec->benchmarks->len) {
        error_set(error, ERROR_FAILED, _("%s: the campaign's benchmarks do not match its definition"),
                  store_path(store));
        return NULL;
    }
    g_autoptr(Schedule) schedule = g_new0(Schedule, 1);
    schedule->store = store;
    schedule->spec = spec;
    schedule->benchmarks = g_ptr_array_ref(benchmarks);
    schedule->entries = g_new0(Entry, benchmarks->len);
    schedule->order = g_new0(size_t, benchmarks->len);
    for (size_t i = 0; i < benchmarks->len; i++) {
        Entry *entry = &schedule->entries[schedule->count++];
        entry->benchmark = benchmarks->pdata[i];
        entry->spec = spec->benchmarks->pdata[i];
        stopping_init(&entry->stopping);
        if (!load_entry(schedule, entry, error))
            return NULL;
    }
    schedule_end_round(schedule);
    return g_steal_pointer(&schedule);
}

void schedule_free(Schedule *schedule)
{
    for (size_t i = 0; i < schedule->count; i++)
        stopping_clear(&schedule->entries[i].stopping);
    g_ptr_array_unref(schedule->benchmarks);
    g_free(schedule->entries);
    g_free(schedule->order);
    g_free(schedule);
}

Entry *schedule_next(Schedule *schedule)
{
    while (schedule->unfinished) {
        if (schedule->position == schedule->count) {
            Random random = random_stream(schedule->spec->seed, (uint64_t)++schedule->round);
            random_permutation(&random, schedule->order, schedule->count);
            schedule->position = 0;
        }
        Entry *entry = &schedule->entries[schedule->order[schedule->position++]];
        if (entry->benchmark->stop == STOP_NONE)
            return entry;
    }
    return NULL;
}

void schedule_end_round(Schedule *schedule)
{
    schedule->position = schedule->count;
}

static bool set_stop(Schedule *schedule, Entry *entry, StopReason reason, const char *failure, GError **error)
{
    Benchmark *benchmark = entry->benchmark;
    schedule->unfinished += reason == STOP_NONE;
    schedule->unfinished -= benchmark->stop == STOP_NONE;
    benchmark->stop = reason;
    g_free(benchmark->failure);
    benchmark->failure = g_strdup(failure);
    return store_update_benchmark(schedule->store, benchmark, error);
}

bool schedule_finish(Schedule *schedule, Entry *entry, StopReason reason, const char *failure, GError **error)
{
    const Benchmark *benchmark = entry->benchmark;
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
    const StopReason reason =
        stopping_decide(&entry->stopping, entry->benchmark, schedule->spec->rule, schedule->spec->seed);
    return reason == STOP_NONE || schedule_finish(schedule, entry, reason, NULL, error);
}

static bool add_run(Schedule *schedule, Entry *entry, const Run *run, GError **error)
{
    Benchmark *benchmark = entry->benchmark;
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
    return finish_if_enough(schedule, entry, error);
}

/* One commit, so that no crash can fall between a benchmark's last run and its being finished. */
bool schedule_add_run(Schedule *schedule, Entry *entry, const Run *run, GError **error)
{
    return store_begin(schedule->store, error) &&
           store_end(schedule->store, add_run(schedule, entry, run, error), error);
}

/* Runs that the user asked for afterwards, which changed the limits, are owed whatever the budget. */
static bool budget_spares(const Schedule *schedule, const Entry *entry)
{
    const Benchmark *benchmark = entry->benchmark;
    const bool extended =
        benchmark->min_runs != entry->spec->min_runs || benchmark->max_runs != entry->spec->max_runs;
    return (extended || schedule->spec->budget_spares_minimum) && benchmark->good_runs < benchmark->min_runs;
}

bool schedule_apply_budget(Schedule *schedule, double elapsed_s, GError **error)
{
    if (schedule->spec->budget_s == 0 || elapsed_s < schedule->spec->budget_s)
        return true;
    for (Entry *entry = schedule->entries; entry < schedule->entries + schedule->count; entry++)
        if (entry->benchmark->stop == STOP_NONE && !budget_spares(schedule, entry) &&
            !schedule_finish(schedule, entry, STOP_BUDGET, NULL, error))
            return false;
    return true;
}

static bool replace_stops(Schedule *schedule, StopReason from, StopReason to, GError **error)
{
    for (Entry *entry = schedule->entries; entry < schedule->entries + schedule->count; entry++)
        if (entry->benchmark->stop == from && !set_stop(schedule, entry, to, NULL, error))
            return false;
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
    for (Entry *entry = schedule->entries; entry < schedule->entries + schedule->count; entry++) {
        Benchmark *benchmark = entry->benchmark;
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
    for (size_t i = 0; i < schedule->count; i++)
        if (schedule->entries[i].benchmark->stop == STOP_USER)
            return true;
    return false;
}

double schedule_remaining_s(const Schedule *schedule, double elapsed_s)
{
    double wanted_s = 0, owed_s = 0;
    for (const Entry *entry = schedule->entries; entry < schedule->entries + schedule->count; entry++) {
        const Benchmark *benchmark = entry->benchmark;
        if (benchmark->stop != STOP_NONE)
            continue;
        if (entry->turn_cost_s == 0)
            return NAN;
        wanted_s += entry->turn_cost_s * stopping_runs_left(&entry->stopping, benchmark);
        if (budget_spares(schedule, entry))
            owed_s += entry->turn_cost_s * (double)(benchmark->min_runs - benchmark->good_runs);
    }
    return schedule->spec->budget_s ? fmin(wanted_s, fmax(owed_s, schedule->spec->budget_s - elapsed_s))
                                    : wanted_s;
}
