/* What a worker does with the result of each step. */
#include "base/error.h"
#include "measure/budget.h"
#include "measure/metrics.h"
#include "measure/programs.h"
#include "measure/stop_rules.h"
#include "measure/worker_private.h"

#include <math.h>

/* The weight of the newest run in Entry.turn_cost_s. */
#define COST_SMOOTHING 0.2

static bool hook_ended(Worker *worker, const LaunchResult *result, GError **error)
{
    const Hook *hook = &worker->hook;
    worker->prepared = hook->kind == HOOK_PREPARE && launch_outcome(result, NULL) == RUN_GOOD;
    if (hook->kind == HOOK_SETUP)
        worker_warm_up_again(worker, hook->setup);
    return hook_take_result(hook, worker->setups, worker->schedule, worker->subject, result, error);
}

/* Stops the benchmark if the run was not of the program that its earlier ones had. If no run has had that
 * since the campaign was resumed, the resumption is refused instead. */
static bool check_programs(Worker *worker, const LaunchResult *result, GError **error)
{
    Schedule *schedule = worker->schedule;
    Entry *entry = worker->subject;
    Series *series = entry->benchmark;
    char **programs = worker_state_of(worker, entry)->programs;
    g_autofree char *before = g_strdup(series->program);
    const int changed = programs_check(&series->program, result);
    if (changed < 0 || (guint)changed >= g_strv_length(programs)) {
        entry->program_confirmed = true;
        return g_strcmp0(before, series->program) == 0 || store_update_series(schedule->store, series, error);
    }
    const char *name = kind_of(entry->benchmark)->build ? entry->spec->display : programs[changed];
    if (before && !entry->program_confirmed)
        return programs_refuse(schedule->store, schedule->campaign, name, error);
    g_autofree char *cause =
        g_strdup_printf(_("%s changed while it was being measured; \"varscope rerun\" starts afresh"), name);
    return schedule_finish(schedule, entry, STOP_FAILED, cause, error);
}

static bool take_cut(Worker *worker, WorkerStep step, const LaunchResult *result, GError **error)
{
    const Cut cut = {.time_s = fmax(result->time_s, 0),
                     .in_prepare = step == STEP_PREPARE,
                     .round = worker->round.number,
                     .started_us = result->started_us};
    worker_end_turn(worker);
    return budget_take_cut(worker->schedule, worker->subject, cut, error);
}

static bool run_ended(Worker *worker, const LaunchResult *result, GError **error)
{
    Entry *entry = worker->subject;
    EntryState *state = worker_state_of(worker, entry);
    if (state->checks.next > 0) {
        worker->prepared = false;
        return kind_of(entry->benchmark)
            ->take_check(&worker->context->kinds, entry, &state->checks, result, error);
    }
    const bool warmup = state->warmups_done < entry->spec->warmup;
    const RunOutcome role = worker->count_plan == COUNT_APART ? RUN_COUNTED : warmup ? RUN_WARMUP : RUN_GOOD;
    state->warmups_done += warmup;
    state->runner_deaths = 0;
    counting_add(&state->counting, worker->count_plan, warmup, result);
    worker->prepared = false;
    /* Until the first timed run, there is nothing to mix another program with. */
    if ((!warmup || entry->runs->count > 0) && !check_programs(worker, result, error))
        return false;
    if (entry->benchmark->stop != STOP_NONE)
        return true;
    if (role == RUN_COUNTED && !warmup && result->outcome == LAUNCH_TIMED_OUT) /* perhaps for being counted */
        return true;
    if (role == RUN_GOOD) {
        worker_end_turn(worker);
        node_note_progress(worker->node);
    }
    const double cost_s = (double)(g_get_monotonic_time() - worker->turn_started_us) / G_USEC_PER_SEC;
    entry->turn_cost_s += (entry->turn_cost_s == 0 ? 1 : COST_SMOOTHING) * (cost_s - entry->turn_cost_s);
    entry->longest_turn_s = fmax(entry->longest_turn_s, cost_s);
    if (!recorder_add(worker->recorder, entry, result, role, worker->round.number, error))
        return false;
    return role != RUN_GOOD || !round_is_over(&worker->round) ||
           (stop_rules_end_round(worker->schedule, error) &&
            lockstep_plan(&worker->lockstep, worker->schedule, worker->setups, error));
}

/* Takes `result`, of a run or of what follows it. The run counts once nothing more does. */
static bool follow_up(Worker *worker, WorkerStep step, LaunchResult *result, GError **error)
{
    Entry *entry = worker->subject;
    if (step == STEP_FOLLOW_UP) {
        g_ptr_array_add(worker->followed->follow_ups, result);
    } else {
        launch_result_free(worker->followed);
        worker->followed = result;
    }
    if (metrics_follow_up(worker->followed, entry->spec, worker->schedule, worker->connection)) {
        worker->step = STEP_FOLLOW_UP;
        worker->step_started_s = (double)g_get_monotonic_time() / G_USEC_PER_SEC;
        return true;
    }
    g_autoptr(LaunchResult) run = g_steal_pointer(&worker->followed);
    if (!entry->spec->conclude || launch_outcome(result, NULL) == RUN_GOOD)
        return run_ended(worker, run, error);
    g_autofree char *output = launch_output(result);
    return schedule_fail(worker->schedule, entry, "conclude",
                         &(Failure){launch_outcome(result, NULL), result->status, output}, error);
}

bool worker_receive(Worker *worker, GError **error)
{
    g_autoptr(LaunchResult) result = connection_pump(node_connection(worker->node));
    if (!result)
        return true;
    const bool is_cut = worker->cutting && result->outcome == LAUNCH_ABORTED;
    const WorkerStep step = worker_end_step(worker);
    if (step == STEP_PROBE)
        return recorder_take_probe(worker->recorder, result, error);
    if (is_cut)
        return take_cut(worker, step, result, error);
    if (step == STEP_LOCKSTEP)
        return lockstep_take_result(&worker->lockstep, worker->schedule, result, error);
    if (step == STEP_LOCKSTEP_PREPARE) {
        if (result->outcome == LAUNCH_ABORTED)
            lockstep_abandon(&worker->lockstep);
        return hook_take_result(&worker->hook, worker->setups, worker->schedule, worker->subject, result,
                                error);
    }
    if (step == STEP_HOOK || step == STEP_PREPARE)
        return hook_ended(worker, result, error);
    /* A benchmark's verdict is the one that stopped it, so a run that comes later is abandoned. */
    if (result->outcome == LAUNCH_ABORTED || worker->subject->benchmark->stop != STOP_NONE)
        return true;
    return step == STEP_DISCOVER ? kind_of(worker->subject->benchmark)
                                       ->discover(&worker->context->kinds, worker->subject, result, error)
                                 : follow_up(worker, step, g_steal_pointer(&result), error);
}
