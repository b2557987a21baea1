#include "measure/schedule.h"

#include "base/error.h"
#include "results/pairs.h"

#include <math.h>

static void free_entry(void *data)
{
    Entry *entry = data;
    series_free(entry->benchmark);
    run_table_unref(entry->runs);
    g_free(entry);
}

/* Takes `benchmark`. */
static bool load_entry(Schedule *schedule, Series *benchmark, GError **error)
{
    Entry *entry = g_new(Entry, 1);
    *entry = (Entry){
        .benchmark = benchmark, .runs = run_table_new(LOAD_WITHOUT_PROBES), .stability.runs_needed = NAN};
    g_ptr_array_add(schedule->entries, entry);
    schedule->unfinished += benchmark->stop == STOP_NONE;
    if (benchmark->entry >= schedule->spec->benchmarks->len)
        return error_set(error, ERROR_FAILED, _("%s: the campaign's benchmarks do not match its definition"),
                         store_path(schedule->store));
    entry->spec = schedule->spec->benchmarks->pdata[benchmark->entry];

    gint64 last_round;
    if (!store_read_runs(schedule->store, benchmark->id, entry->runs, NULL, error) ||
        !store_last_round(schedule->store, benchmark->id, &last_round, error))
        return false;
    schedule->round = MAX(schedule->round, last_round);
    return true;
}

static guint group_of(Entry *const *entries, const Entry *entry)
{
    while (entries[entry->group] != entry)
        entry = entries[entry->group];
    return entry->group;
}

static void clear_pair(void *pair)
{
    g_array_unref(((EntryPair *)pair)->lockstep);
}

static bool plan_pairs(Schedule *schedule, GError **error)
{
    g_autoptr(Campaign) campaign = store_campaign(schedule->store, schedule->campaign, error);
    if (!campaign)
        return false;
    Entry **entries = (Entry **)schedule->entries->pdata;
    g_autoptr(GPtrArray) series = g_ptr_array_new();
    g_autoptr(GHashTable) by_series = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < schedule->entries->len; i++) {
        entries[i]->group = i;
        g_ptr_array_add(series, entries[i]->benchmark);
        g_hash_table_insert(by_series, entries[i]->benchmark, entries[i]);
    }
    g_autoptr(GArray) planned = pairs_planned(campaign, series);
    g_array_set_size(schedule->pairs, 0);
    for (guint i = 0; i < planned->len; i++) {
        const SeriesPair *sides = &g_array_index(planned, SeriesPair, i);
        const EntryPair pair = {.a = g_hash_table_lookup(by_series, sides->members[SIDE_A]),
                                .b = g_hash_table_lookup(by_series, sides->members[SIDE_B]),
                                .lockstep = store_lockstep_rounds(schedule->store, sides->members[SIDE_A]->id,
                                                                  sides->members[SIDE_B]->id, error)};
        if (!pair.lockstep)
            return false;
        g_array_append_val(schedule->pairs, pair);
        entries[group_of(entries, pair.b)]->group = group_of(entries, pair.a);
    }
    for (guint i = 0; i < schedule->entries->len; i++)
        entries[i]->group = group_of(entries, entries[i]);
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
        /* One that was added to the definition meanwhile waits for the next schedule. */
        const bool is_ahead = newest && benchmark->entry >= schedule->spec->benchmarks->len;
        if (benchmark->id <= newest || is_ahead || !g_str_equal(benchmark->system, schedule->system))
            i++;
        else if (!load_entry(schedule, g_ptr_array_steal_index(benchmarks, i), error))
            return false;
    }
    schedule->revision++;
    return benchmarks && plan_pairs(schedule, error);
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
                           .pairs = g_array_new(FALSE, FALSE, sizeof(EntryPair)),
                           .replaced = g_ptr_array_new_with_free_func(free_entry)};
    g_array_set_clear_func(schedule->pairs, clear_pair);
    return load_entries(schedule, 0, error) ? g_steal_pointer(&schedule) : NULL;
}

void schedule_free(Schedule *schedule)
{
    g_ptr_array_unref(schedule->entries);
    g_ptr_array_unref(schedule->replaced);
    g_array_unref(schedule->pairs);
    g_free(schedule->system);
    stability_model_free(schedule->model);
    g_free(schedule);
}

void schedule_set_aside(Schedule *schedule, Entry *entry, bool aside)
{
    schedule->set_aside += aside;
    schedule->set_aside -= entry->is_set_aside;
    entry->is_set_aside = aside;
}

bool schedule_is_awaited(const Schedule *schedule, const Entry *entry)
{
    for (guint i = 0; i < schedule->pairs->len; i++) {
        const EntryPair *pair = &g_array_index(schedule->pairs, EntryPair, i);
        if (pair->is_decided || (pair->a != entry && pair->b != entry))
            continue;
        const Entry *other = pair->a == entry ? pair->b : pair->a;
        if (other->benchmark->stop == STOP_NONE && !other->is_set_aside)
            return true;
    }
    return false;
}

bool schedule_set_stop(Schedule *schedule, Entry *entry, StopReason reason, const char *failure,
                       GError **error)
{
    Series *benchmark = entry->benchmark;
    schedule->revision += reason == STOP_NONE;
    schedule->unfinished += reason == STOP_NONE;
    schedule->unfinished -= benchmark->stop == STOP_NONE;
    schedule_set_aside(schedule, entry, false);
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
        return schedule_set_stop(schedule, entry, reason, failure, error);
    g_autofree char *cause = failure_describe(entry->runs->last_failure);
    return schedule_set_stop(schedule, entry, STOP_FAILED, cause, error);
}

bool schedule_add_run(Schedule *schedule, Entry *entry, const Run *run, GError **error)
{
    if (!store_add_run(schedule->store, entry->benchmark->id, run, error))
        return false;
    run_table_append(entry->runs, run);
    entry->benchmark->good_runs = entry->runs->good;
    entry->benchmark->failed_runs = entry->runs->failed;
    return true;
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
    return store_begin(schedule->store, error) &&
           store_end(schedule->store,
                     schedule_add_run(schedule, entry, &run, error) &&
                         schedule_finish(schedule, entry, STOP_FAILED, brief, error),
                     error);
}

static bool store_replacements(Store *store, const Entry *entry, const GPtrArray *found, GError **error)
{
    for (guint i = 0; i < found->len; i++) {
        const Series *own = found->pdata[i];
        Series benchmark = *entry->benchmark;
        benchmark.name = own->name;
        benchmark.base_name = own->base_name;
        benchmark.parameters = own->parameters;
        benchmark.command = own->command;
        if (own->min_runs > 0)
            benchmark.min_runs = benchmark.max_runs = own->min_runs;
        benchmark.problems = own->problems;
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

static bool replace_stops(Schedule *schedule, StopReason from, StopReason to, GError **error)
{
    for (guint i = 0; i < schedule->entries->len; i++) {
        Entry *entry = schedule->entries->pdata[i];
        if (entry->benchmark->stop == from && !schedule_set_stop(schedule, entry, to, NULL, error))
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

bool schedule_extend(Schedule *schedule, const char *name, size_t runs, GError **error)
{
    for (guint i = 0; i < schedule->entries->len; i++) {
        Entry *entry = schedule->entries->pdata[i];
        Series *benchmark = entry->benchmark;
        if (name ? !g_str_equal(benchmark->name, name) : benchmark->stop == STOP_FAILED)
            continue;
        if (benchmark->stop == STOP_NONE) {
            benchmark->min_runs = MAX(benchmark->min_runs, benchmark->good_runs) + runs;
            benchmark->max_runs = MAX(benchmark->max_runs, benchmark->min_runs);
        } else {
            benchmark->min_runs = benchmark->max_runs = benchmark->good_runs + benchmark->failed_runs + runs;
        }
        entry->runs->failed_in_row = 0;
        if (!schedule_set_stop(schedule, entry, STOP_NONE, NULL, error))
            return false;
    }
    return true;
}

bool schedule_reopen(Schedule *schedule, Entry *entry, size_t runs, GError **error)
{
    Series *benchmark = entry->benchmark;
    /* Lockstep rounds lie between two ordinary ones. */
    benchmark->min_runs = MAX(benchmark->min_runs, benchmark->good_runs + 2);
    benchmark->max_runs = MAX(benchmark->max_runs, benchmark->min_runs + benchmark->failed_runs + runs);
    return schedule_set_stop(schedule, entry, STOP_NONE, NULL, error);
}

ComparisonOptions schedule_comparison_options(const Schedule *schedule, const EntryPair *pair)
{
    const CampaignSpec *spec = schedule->spec;
    /* The report shares the risk among the pairs of all systems. */
    return (ComparisonOptions){.margin_percent = spec->margin_percent,
                               .together = true,
                               .sequential = spec->until_decided,
                               .tests = (size_t)schedule->pairs->len * spec->systems->len,
                               .lockstep = pair->lockstep};
}

bool schedule_was_stopped(const Schedule *schedule)
{
    for (guint i = 0; i < schedule->entries->len; i++)
        if (((const Entry *)schedule->entries->pdata[i])->benchmark->stop == STOP_USER)
            return true;
    return false;
}
