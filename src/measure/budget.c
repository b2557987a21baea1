#include "measure/budget.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/units.h"
#include "measure/go_benchmark.h"
#include "measure/stop_rules.h"
#include "results/summary.h"

#include <math.h>
#include <stdlib.h>

/* Interleaving is worth keeping while the budget would cover forecasts that are wrong by this factor. */
#define SAFETY_FACTOR 2.0

/* A run hangs if it takes this many times as long as the benchmark's longest, and at least SHORTEST_HANG_S. A
 * budget that nobody asked for is more patient. */
#define HANG_FACTOR 10.0
#define PATIENT_HANG_FACTOR 100.0
#define SHORTEST_HANG_S 0.5

/* With no run to go by, a hang cannot be told from a long benchmark, so the default budget waits this long.
 */
#define LONGEST_FIRST_RUN_S 3600.0

/* A run that the end of the budget cuts sooner than this says nothing new, and is dropped. */
#define SLOW_FACTOR 2.0
#define SHORTEST_SLOW_S 0.1

static double total_s(const Schedule *schedule)
{
    const double seconds = spec_budget_s(schedule->spec, schedule->entries->len);
    return seconds > 0 ? seconds : INFINITY;
}

static double left_s(const Schedule *schedule)
{
    return total_s(schedule) - schedule->elapsed_s;
}

/* Runs that the user asked for afterwards, which changed the limits, are owed whatever the budget. */
static bool is_spared(const Schedule *schedule, const Entry *entry)
{
    const Series *benchmark = entry->benchmark;
    const bool extended = !stop_predicted_limits_are_planned(schedule, entry);
    return (extended || schedule->spec->budget_spares_minimum) && benchmark->good_runs < benchmark->min_runs;
}

/* Benchmarks that are compared, and so run in the same rounds. */
typedef struct {
    double round_s; /* for one run of each */
    double rounds;  /* until those that can become stable have; 0 if none can */
} Group;

static double settling_cost_s(const Group *group)
{
    return group->rounds > 0 ? group->rounds * group->round_s : INFINITY;
}

static int compare_costs(const void *first, const void *second)
{
    const double a = settling_cost_s(first), b = settling_cost_s(second);
    return (a > b) - (a < b);
}

/* Taking the cheapest first settles the most. Infinite if everyone should run: there is time enough, or too
 * little to settle any. */
static double dearest_admitted_s(const Group *groups, size_t count, double budget_left_s)
{
    g_autofree Group *sorted = memory_copy(groups, count * sizeof *groups);
    qsort(sorted, count, sizeof *sorted, compare_costs);
    double sum_s = 0, dearest_s = INFINITY;
    for (size_t i = 0; i < count && sorted[i].rounds > 0; i++) {
        sum_s += settling_cost_s(&sorted[i]);
        if ((i == 0 ? sum_s : SAFETY_FACTOR * sum_s) <= budget_left_s)
            dearest_s = settling_cost_s(&sorted[i]);
    }
    return SAFETY_FACTOR * sum_s <= budget_left_s ? INFINITY : dearest_s;
}

void budget_plan_round(const Schedule *schedule, GPtrArray *entries)
{
    if (entries->len < 2 || !isfinite(total_s(schedule)) || schedule->spec->until_decided)
        return;
    g_autofree Group *groups = g_new0(Group, schedule->entries->len);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = entries->pdata[i];
        const Series *benchmark = entry->benchmark;
        if (benchmark->good_runs < MAX(benchmark->min_runs, SUMMARY_MIN_RUNS) || entry->turn_cost_s == 0)
            return;
        Group *group = &groups[entry->group];
        group->round_s += entry->turn_cost_s;
        if (entry->stability.runs_needed <= (double)benchmark->max_runs)
            group->rounds = fmax(group->rounds, stop_rules_runs_left(entry));
    }
    const double dearest_s = dearest_admitted_s(groups, schedule->entries->len, left_s(schedule));
    guint kept = 0;
    for (guint i = 0; i < entries->len; i++)
        if (settling_cost_s(&groups[((const Entry *)entries->pdata[i])->group]) <= dearest_s)
            entries->pdata[kept++] = entries->pdata[i];
    g_ptr_array_set_size(entries, (int)kept);
}

double budget_rounds_left(const Schedule *schedule, double round_s)
{
    if (round_s > 0 && left_s(schedule) > 0)
        return left_s(schedule) / round_s;
    return budget_setup_limit_s(schedule) > 0 && round_s == 0 ? 0 : INFINITY;
}

double budget_setup_limit_s(const Schedule *schedule)
{
    return schedule->spec->budget_spares_minimum ? 0 : schedule->spec->budget_s;
}

static double hang_s(const Entry *entry, double factor)
{
    if (entry->longest_turn_s > 0)
        return fmax(factor * entry->longest_turn_s, SHORTEST_HANG_S);
    return entry->benchmark->good_runs > 0 ? INFINITY : 0; /* its runs were another supervisor's */
}

/* A campaign that only wants a comparison decided has its answer once one side takes far longer than the
 * other. */
static double patient_hang_s(const Schedule *schedule, const Entry *entry)
{
    if (entry->longest_turn_s > 0)
        return hang_s(entry, PATIENT_HANG_FACTOR);
    for (guint i = 0; schedule->spec->until_decided && i < schedule->pairs->len; i++) {
        const EntryPair *pair = &g_array_index(schedule->pairs, EntryPair, i);
        if (pair->b == entry && pair->a->longest_turn_s > 0)
            return hang_s(pair->a, PATIENT_HANG_FACTOR);
    }
    return entry->benchmark->good_runs == 0 && entry->spec->timeout_s == 0 ? LONGEST_FIRST_RUN_S : INFINITY;
}

double budget_run_limit_s(const Schedule *schedule, const Entry *entry)
{
    if (schedule->spec->budget_spares_minimum || is_spared(schedule, entry)) {
        const bool alone = entry->benchmark->good_runs > 0 || schedule->spec->budget_spares_minimum;
        const size_t launches = alone ? 1 : 1 + entry->spec->warmup;
        return fmax(total_s(schedule) / schedule->entries->len,
                    (double)launches * patient_hang_s(schedule, entry));
    }
    const size_t sharing = MAX(schedule->unfinished - schedule->set_aside, 1);
    return fmax(left_s(schedule) / (double)sharing, hang_s(entry, HANG_FACTOR));
}

/* Why it has no runs, or why it failed. */
static char *describe_cut(const Entry *entry, bool hangs)
{
    const UnitText lasted = units_format(entry->cut.time_s, UNIT_SECONDS);
    if (hangs && entry->cut.in_prepare)
        return g_strdup_printf(_("prepare: still going after %s, its share of the budget"), lasted.text);
    if (hangs && entry->cut.time_s >= LONGEST_FIRST_RUN_S && entry->longest_turn_s == 0)
        return g_strdup_printf(
            _("its first run was still going after %s; if it needs longer, give a larger --budget"),
            units_format_clock(entry->cut.time_s).text);
    if (hangs)
        return g_strdup_printf(_("a run was still going after %s, its share of the budget"), lasted.text);
    if (entry->benchmark->good_runs + entry->benchmark->failed_runs > 0)
        return NULL;
    return g_strdup(entry->longest_turn_s > 0 ? _("the budget ran out during its warm-ups")
                                              : _("the budget ran out before its first run"));
}

/* A run that was cut is at least that slow, as one that timed out is. Go's times are of one operation, about
 * which that says nothing. */
static bool store_cut(Schedule *schedule, Entry *entry, GError **error)
{
    const Cut *cut = &entry->cut;
    const bool hangs = cut->time_s > hang_s(entry, HANG_FACTOR);
    const bool is_slow =
        entry->longest_turn_s > 0 && cut->time_s > fmax(SLOW_FACTOR * entry->longest_turn_s, SHORTEST_SLOW_S);
    g_autofree char *cause = describe_cut(entry, hangs);
    const Run run = {.round = cut->round,
                     .started_us = cut->started_us,
                     .outcome = RUN_TIMED_OUT,
                     .time_s = entry->spec->argv ? cut->time_s : NAN};
    const bool keeps = (hangs || is_slow) && !cut->in_prepare;
    entry->cut = (Cut){0};
    return (!keeps || schedule_add_run(schedule, entry, &run, error)) &&
           schedule_finish(schedule, entry, hangs ? STOP_FAILED : STOP_BUDGET, cause, error);
}

static bool finish(Schedule *schedule, Entry *entry, GError **error)
{
    return store_begin(schedule->store, error) &&
           store_end(schedule->store, store_cut(schedule, entry, error), error);
}

bool budget_take_cut(Schedule *schedule, Entry *entry, Cut cut, GError **error)
{
    entry->cut = cut;
    if (entry->benchmark->stop != STOP_NONE)
        return finish(schedule, entry, error);
    if (entry->benchmark->good_runs == 0 &&
        !is_spared(schedule, entry)) { /* it may only be long, and the others may leave enough */
        schedule_set_aside(schedule, entry, true);
        return true;
    }
    if (cut.time_s > hang_s(entry, HANG_FACTOR))
        return finish(schedule, entry, error);
    entry->cut = (Cut){0}; /* it was the link that was slow */
    return true;
}

bool budget_apply(Schedule *schedule, GError **error)
{
    const bool others_are_done = schedule->set_aside > 0 && schedule->set_aside == schedule->unfinished;
    const double share_s = left_s(schedule) / (double)MAX(schedule->unfinished, 1);
    for (guint i = 0; (share_s <= 0 || others_are_done) && i < schedule->entries->len; i++) {
        Entry *entry = schedule->entries->pdata[i];
        if (entry->benchmark->stop != STOP_NONE)
            continue;
        if (entry->is_set_aside && share_s > SLOW_FACTOR * entry->cut.time_s) {
            entry->cut = (Cut){0};
            schedule_set_aside(schedule, entry, false);
        } else if ((entry->is_set_aside || !is_spared(schedule, entry)) && !finish(schedule, entry, error)) {
            return false;
        }
    }
    return true;
}

double budget_remaining_s(const Schedule *schedule, size_t machines)
{
    double wanted_s = 0, owed_s = 0;
    for (guint i = 0; i < schedule->entries->len; i++) {
        const Entry *entry = schedule->entries->pdata[i];
        const Series *benchmark = entry->benchmark;
        if (benchmark->stop != STOP_NONE || entry->is_set_aside)
            continue;
        if (entry->turn_cost_s == 0)
            return NAN;
        wanted_s += entry->turn_cost_s * stop_rules_runs_left(entry);
        if (is_spared(schedule, entry))
            owed_s += entry->turn_cost_s * (double)(benchmark->min_runs - benchmark->good_runs);
    }
    for (guint i = 0; i < schedule->pairs->len; i++) {
        const EntryPair *pair = &g_array_index(schedule->pairs, EntryPair, i);
        if (pair->share > 0 && pair->a->benchmark->stop == STOP_NONE && pair->b->benchmark->stop == STOP_NONE)
            wanted_s += (double)pair->share * (pair->a->turn_cost_s + pair->b->turn_cost_s) *
                        fmin(stop_rules_runs_left(pair->a), stop_rules_runs_left(pair->b));
    }
    return fmin(wanted_s / (double)machines, fmax(owed_s / (double)machines, left_s(schedule)));
}

double budget_longest_s(const Schedule *schedule, size_t machines)
{
    double most_s = 0, owed_s = 0;
    for (guint i = 0; i < schedule->entries->len; i++) {
        const Entry *entry = schedule->entries->pdata[i];
        const Series *benchmark = entry->benchmark;
        const bool is_go = benchmark->kind == SERIES_GO;
        if (benchmark->stop != STOP_NONE)
            continue;
        if (is_go && g_str_equal(benchmark->name, entry->spec->name)) /* its benchmarks are yet to be found */
            return NAN;
        double cost_s = entry->turn_cost_s;
        if (cost_s == 0)
            cost_s = is_go ? go_benchmark_guess_cost_s(entry->spec, benchmark) : NAN;
        const double warmups = benchmark->good_runs > 0 ? 0 : (double)entry->spec->warmup;
        const double extra = warmups - (double)benchmark->good_runs;
        most_s += cost_s * ((double)benchmark->max_runs + extra);
        if (is_spared(schedule, entry) && !isnan(cost_s))
            owed_s += cost_s * ((double)benchmark->min_runs + extra);
    }
    if (schedule->spec->lockstep) /* its rounds come on top */
        most_s = NAN;
    const double longest_s =
        fmin(most_s / (double)machines, fmax(owed_s / (double)machines, left_s(schedule)));
    return isfinite(longest_s) ? longest_s : NAN;
}
