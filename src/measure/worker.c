#include "measure/worker.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "measure/budget.h"
#include "measure/metrics.h"
#include "measure/programs.h"
#include "measure/worker_private.h"

/* So many runners in a row that die during one benchmark are its fault. A far one has more ways to die. */
enum { DEATHS_HERE = 3, DEATHS_AFAR = 8 };

/* A command is worth a word once it has lasted this long, and this many times its benchmark's longest run. */
#define LONG_STEP_S 3.0
#define LONG_STEP_FACTOR 2.0

enum { LONG_STEP_NAME_COLUMNS = 40 };

static double now_s(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void free_state(void *data)
{
    EntryState *state = data;
    g_free(state->program);
    g_strfreev(state->programs);
    g_free(state);
}

Worker *worker_new(CampaignContext *context, Node *node)
{
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.context = context,
                       .schedule = context->schedule,
                       .node = node,
                       .entry_states = g_hash_table_new_full(NULL, NULL, NULL, free_state),
                       .setups = setups_new(context->schedule->spec)};
    round_init(&worker->round);
    lockstep_init(&worker->lockstep);
    return worker;
}

void worker_free(Worker *worker)
{
    g_clear_pointer(&worker->recorder, recorder_free);
    node_free(worker->node);
    launch_result_free(worker->followed);
    g_hash_table_unref(worker->entry_states);
    setups_free(worker->setups);
    round_clear(&worker->round);
    lockstep_clear(&worker->lockstep);
    g_free(worker);
}

Node *worker_node(const Worker *worker)
{
    return worker->node;
}

bool worker_is_busy(const Worker *worker)
{
    return worker->step != STEP_NONE;
}

bool worker_is_charged(const Worker *worker)
{
    return worker->is_charged;
}

/* The line or the benchmark, as the user wrote it. */
static const char *name_step(const Worker *worker)
{
    const Hook *hook = &worker->hook;
    if (worker->step == STEP_HOOK && hook->kind == HOOK_SETUP)
        return hook->setup->line;
    if (worker->step == STEP_HOOK)
        return hook->kind == HOOK_CLEANUP ? hook->benchmark->cleanup : NULL;
    if (worker->step == STEP_PREPARE || worker->step == STEP_LOCKSTEP_PREPARE)
        return hook->benchmark->prepare;
    if (worker->step == STEP_FOLLOW_UP && worker->subject->spec->conclude)
        return worker->subject->spec->conclude;
    return worker->subject ? worker->subject->benchmark->name : NULL;
}

char *worker_describe_long_step(const Worker *worker)
{
    const double lasted_s = now_s() - worker->step_started_s;
    const char *name = worker_is_busy(worker) && worker->step != STEP_LOCKSTEP ? name_step(worker) : NULL;
    if (!name || lasted_s < LONG_STEP_S ||
        (worker->subject && lasted_s < LONG_STEP_FACTOR * worker->subject->longest_turn_s))
        return NULL;
    g_autofree char *shortened = text_shorten(name, LONG_STEP_NAME_COLUMNS);
    return g_strdup_printf(_("\"%s\" has been running for %s"), shortened, units_format_clock(lasted_s).text);
}

void worker_recover(Worker *worker)
{
    setups_recover(worker->setups);
    worker->is_recovering = true;
}

EntryState *worker_state_of(const Worker *worker, Entry *entry)
{
    EntryState *state = g_hash_table_lookup(worker->entry_states, entry);
    if (!state)
        g_hash_table_insert(worker->entry_states, entry, state = g_new0(EntryState, 1));
    return state;
}

static bool takes_launches(const Worker *worker)
{
    return worker->connection && connection_status(worker->connection)->state == NODE_RUNNING;
}

/* The caller frees them. */
static char **words_of(Worker *worker, Entry *entry)
{
    const BenchmarkKind *kind = kind_of(entry->benchmark);
    return kind->command
               ? kind->command(&worker->context->kinds, entry, worker_state_of(worker, entry)->program)
               : g_strdupv(entry->spec->argv);
}

/* Sets `step` unless the benchmark is ready to run, or has failed. */
static bool build(Worker *worker, Entry *entry, WorkerStep *step, GError **error)
{
    const BenchmarkKind *kind = kind_of(entry->benchmark);
    g_autofree char *built = NULL;
    if (!kind->build(&worker->context->kinds, entry, &built, error))
        return false;
    if (built) { /* this starts the copy, if one is needed */
        EntryState *state = worker_state_of(worker, entry);
        g_free(state->program);
        state->program = g_strdup(connection_bring(worker->connection, built));
    }
    if (entry->benchmark->stop == STOP_NONE && (!built || !takes_launches(worker)))
        *step = STEP_WAIT;
    else if (built && kind->is_placeholder && kind->is_placeholder(entry))
        *step = worker->context->discoverer ? STEP_WAIT : STEP_DISCOVER;
    return true;
}

/* What some unfinished benchmark needs before any runs. */
static bool choose_groundwork(Worker *worker, WorkerStep *step, GError **error)
{
    *step = STEP_NONE;
    const Schedule *schedule = worker->schedule;
    if (worker->revision != schedule->revision)
        worker->ready = 0;
    worker->revision = schedule->revision;
    for (; worker->ready < schedule->entries->len; worker->ready++) {
        Entry *entry = worker->subject = schedule->entries->pdata[worker->ready];
        EntryState *state = worker_state_of(worker, entry);
        if (entry->benchmark->stop != STOP_NONE || state->is_ready)
            continue;
        if (hook_choose_setup(worker->setups, entry->spec, &worker->hook))
            *step = STEP_HOOK;
        else if (kind_of(entry->benchmark)->build && !build(worker, entry, step, error))
            return false;
        if (worker->revision != schedule->revision) /* it has been left out, and the entries have moved */
            *step = STEP_WAIT;
        if (*step != STEP_NONE)
            return true;
        if (entry->benchmark->stop != STOP_NONE)
            continue;
        g_auto(GStrv) words = words_of(worker, entry);
        g_strfreev(state->programs);
        state->programs = programs_of_command((const char *const *)words);
        state->is_ready = true;
        if (kind_of(entry->benchmark)->start_checks && entry->benchmark->good_runs == 0)
            state->checks = kind_of(entry->benchmark)->start_checks(&worker->context->kinds, entry);
    }
    return true;
}

void worker_end_turn(Worker *worker)
{
    if (worker->turn)
        round_release(worker->turn);
    worker->turn = NULL;
    worker->prepared = false;
    worker->cut_at_s = 0;
}

static Hook prepare_hook(const Worker *worker, Entry *entry)
{
    return (Hook){.kind = HOOK_PREPARE,
                  .benchmark = entry->spec,
                  .programs = (const char *const *)worker_state_of(worker, entry)->programs};
}

static WorkerStep choose_lockstep(Worker *worker, const EntryPair *pair)
{
    for (size_t *side = &worker->lockstep.prepared; *side < SIDE_COUNT;) {
        worker->subject = (*side)++ == SIDE_A ? pair->a : pair->b;
        worker->hook = prepare_hook(worker, worker->subject);
        if (worker->subject->spec->prepare)
            return STEP_LOCKSTEP_PREPARE;
    }
    worker->subject = pair->b;
    return STEP_LOCKSTEP;
}

static WorkerStep choose_run(Worker *worker)
{
    const EntryPair *pair = lockstep_next(&worker->lockstep, worker->schedule);
    if (pair)
        return choose_lockstep(worker, pair);
    Entry *entry = worker->turn;
    if (entry && entry->benchmark->stop == STOP_NONE && entry->benchmark->good_runs == 0 &&
        worker->cut_at_s > 0 && now_s() > worker->cut_at_s) /* its warm-ups have taken its share */
        schedule_set_aside(worker->schedule, entry, true);
    if (!entry || entry->benchmark->stop != STOP_NONE || entry->is_set_aside) {
        worker_end_turn(worker);
        entry = worker->turn = round_claim(&worker->round, worker->schedule, worker->setups);
    }
    worker->subject = entry;
    if (!entry)
        return STEP_WAIT;
    if (worker->prepared)
        return STEP_MEASURE;
    if (hook_choose_setup(worker->setups, entry->spec, &worker->hook))
        return STEP_HOOK;
    worker->turn_started_us = g_get_monotonic_time();
    if (worker->cut_at_s == 0 || entry->benchmark->good_runs > 0 ||
        worker->schedule->spec->budget_spares_minimum)
        worker->cut_at_s = now_s() + budget_run_limit_s(worker->schedule, entry);
    worker->hook = prepare_hook(worker, entry);
    return entry->spec->prepare ? STEP_PREPARE : STEP_MEASURE;
}

/* A benchmark's launch, and what that points to. */
typedef struct {
    Launch launch;
    char **words;
    char *cwd, *stdin_path, *output_path;
} OwnedLaunch;

static void owned_launch_clear(OwnedLaunch *command)
{
    g_strfreev(command->words);
    g_free(command->cwd);
    g_free(command->stdin_path);
    g_free(command->output_path);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OwnedLaunch, owned_launch_clear)

static OwnedLaunch launch_of(Worker *worker, Entry *entry)
{
    const BenchmarkSpec *spec = entry->spec;
    const Connection *connection = worker->connection;
    OwnedLaunch command = {
        .words = words_of(worker, entry),
        .cwd = connection_locate(connection, spec, NULL),
        .stdin_path = spec->stdin_path ? connection_locate(connection, spec, spec->stdin_path) : NULL,
        .output_path = spec->output_path ? connection_locate(connection, spec, spec->output_path) : NULL};
    command.launch = (Launch){.argv = (const char *const *)command.words,
                              .env = (const char *const *)spec->env,
                              .cwd = command.cwd,
                              .stdin_path = command.stdin_path,
                              .output = spec->output,
                              .output_path = command.output_path,
                              .timeout_s = spec->timeout_s,
                              .cpus = worker->schedule->spec->cpus};
    return command;
}

static void launch_lockstep(Worker *worker)
{
    const EntryPair *pair = lockstep_next(&worker->lockstep, worker->schedule);
    g_auto(OwnedLaunch) a = launch_of(worker, pair->a), b = launch_of(worker, pair->b);
    lockstep_launch(&worker->lockstep, worker->schedule, (const Launch[]){a.launch, b.launch},
                    worker->connection);
}

static void launch_benchmark(Worker *worker)
{
    Entry *entry = worker->subject;
    const EntryState *state = worker_state_of(worker, entry);
    const BenchmarkSpec *spec = entry->spec;
    Connection *connection = worker->connection;
    g_auto(OwnedLaunch) command = launch_of(worker, entry);
    Launch launch = command.launch;
    if (worker->step == STEP_MEASURE && state->checks.next > 0) {
        command.words = kind_of(entry->benchmark)->fix_work(command.words, state->checks.next);
        launch.argv = (const char *const *)command.words;
        if (state->checks.limit_s > 0 && (launch.timeout_s == 0 || launch.timeout_s > state->checks.limit_s))
            launch.timeout_s = state->checks.limit_s;
    } else if (worker->step == STEP_MEASURE) {
        launch.probe = !worker->schedule->spec->no_probes;
        launch.programs = (const char *const *)state->programs;
        launch.whole_output = metrics_need_whole_output(spec);
        worker->count_plan = counting_plan(&state->counting, connection_counters(connection),
                                           spec->warmup - state->warmups_done);
        counting_prepare(&state->counting, worker->count_plan, &launch);
    }
    if (worker->step == STEP_DISCOVER && launch.timeout_s == 0)
        launch.timeout_s = budget_setup_limit_s(worker->schedule);
    connection_launch(connection, &launch);
}

static void start_step(Worker *worker, WorkerStep step)
{
    if (step == STEP_DISCOVER)
        worker->context->discoverer = worker;
    worker->step = step;
    worker->step_started_s = now_s();
    if (step == STEP_PROBE)
        connection_launch(worker->connection, recorder_probe(worker->recorder));
    else if (step == STEP_LOCKSTEP)
        launch_lockstep(worker);
    else if (step == STEP_HOOK || step == STEP_PREPARE || step == STEP_LOCKSTEP_PREPARE)
        hook_launch(&worker->hook, worker->setups, worker->schedule, worker->connection);
    else
        launch_benchmark(worker);
}

WorkerStep worker_end_step(Worker *worker)
{
    const WorkerStep step = worker->step;
    worker->step = STEP_NONE;
    worker->aborting = worker->cutting = false;
    if (step == STEP_DISCOVER)
        worker->context->discoverer = NULL;
    return step;
}

void worker_warm_up_again(Worker *worker, const Setup *setup)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, worker->entry_states);
    for (void *entry, *state; g_hash_table_iter_next(&each, &entry, &state);)
        if (!setup || setups_find(worker->setups, ((const Entry *)entry)->spec) == setup)
            ((EntryState *)state)->warmups_done = 0;
}

/* After a break, the round is no longer one stretch of time. */
static void start_afresh(Worker *worker)
{
    worker_warm_up_again(worker, NULL);
    worker_end_turn(worker);
    round_abandon(&worker->round);
    lockstep_abandon(&worker->lockstep);
    worker->is_charged = false;
}

/* Servers and copies go with the runner, so all the groundwork is due again. */
static void leave_connection(Worker *worker)
{
    g_clear_pointer(&worker->recorder, recorder_free);
    worker->connection = NULL;
    start_afresh(worker);
    setups_lose(worker->setups);
    for (guint i = 0; i < worker->schedule->entries->len; i++)
        worker_state_of(worker, worker->schedule->entries->pdata[i])->is_ready = false;
    worker->ready = 0;
}

/* The run in progress goes back to the schedule, and is no failure of the benchmark's unless that keeps
 * happening. */
static bool runner_died(Worker *worker, GError **error)
{
    const char *cause = connection_status(worker->connection)->fault;
    const WorkerStep step = worker_end_step(worker);
    leave_connection(worker);
    if (step == STEP_NONE || step == STEP_PROBE || !worker->subject ||
        worker->subject->benchmark->stop != STOP_NONE)
        return true;
    EntryState *state = worker_state_of(worker, worker->subject);
    if (++state->runner_deaths < (system_is_local(worker->context->system) ? DEATHS_HERE : DEATHS_AFAR))
        return true;
    state->runner_deaths = 0;
    return schedule_finish(worker->schedule, worker->subject, STOP_FAILED, cause, error);
}

static bool follow_connection(Worker *worker, GError **error)
{
    Connection *connection = node_connection(worker->node);
    if (worker->connection)
        return !connection_is_closing(connection) || runner_died(worker, error);
    if (!connection || connection_status(connection)->state != NODE_RUNNING)
        return true;
    worker->recorder = recorder_new(worker->schedule, connection, error);
    worker->connection = worker->recorder ? connection : NULL;
    return worker->recorder != NULL;
}

static void abort_if_overtaken(Worker *worker, bool may_measure)
{
    const WorkerStep step = worker->step;
    if (worker->aborting || step == STEP_PROBE || (step == STEP_HOOK && worker->hook.kind != HOOK_SETUP))
        return;
    /* Others may share a setup. */
    const StopReason stop = step == STEP_HOOK ? STOP_NONE : worker->subject->benchmark->stop;
    if (step == STEP_PREPARE || step == STEP_MEASURE)
        worker->cutting = stop == STOP_BUDGET || (stop == STOP_NONE && now_s() > worker->cut_at_s);
    worker->aborting = !may_measure || stop != STOP_NONE || worker->cutting;
    if (worker->aborting)
        connection_abort(worker->connection);
}

static bool choose_step(Worker *worker, NodeState wish, bool leaving, WorkerStep *step, GError **error)
{
    const bool has_turn = connection_status(worker->connection)->has_turn;
    worker->subject = NULL;
    if (wish != NODE_PAUSED && has_turn && recorder_probe(worker->recorder))
        *step = STEP_PROBE;
    else if (leaving)
        *step = hook_choose_cleanup(worker->setups, &worker->hook) ? STEP_HOOK : STEP_NONE;
    else if (wish != NODE_RUNNING || !has_turn)
        *step = STEP_WAIT;
    else if (!choose_groundwork(worker, step, error))
        return false;
    else if (*step == STEP_NONE)
        *step = choose_run(worker);
    return true;
}

static bool keep_busy(Worker *worker, NodeState wish, GError **error)
{
    const bool leaving = wish == NODE_ENDED ||
                         (wish != NODE_RUNNING && transport_of(worker->context->system)->holds_allocation);
    if (wish != NODE_RUNNING && !worker->resting)
        start_afresh(worker);
    worker->resting = wish != NODE_RUNNING;
    WorkerStep step = STEP_NONE;
    if (takes_launches(worker) && !choose_step(worker, wish, leaving, &step, error))
        return false;
    if (step > STEP_WAIT)
        start_step(worker, step);
    worker->is_charged = worker->step >= STEP_PREPARE && worker->step <= STEP_LOCKSTEP;
    if (leaving && !worker_is_busy(worker) && node_connection(worker->node)) {
        connection_close(node_connection(worker->node));
        leave_connection(worker);
    }
    return true;
}

/* On this machine a runner is soon back, so even one that has died leaves no cleanup undone. Another machine
 * gets one attempt, after a crash; but a new allocation would not be the old one. */
static bool must_connect_to_clean_up(const Worker *worker)
{
    const SystemSpec *system = worker->context->system;
    const NodeStatus *status = node_status(worker->node);
    if (worker->connection || status->state == NODE_FAILED || !setups_owed_cleanup(worker->setups, NULL))
        return false;
    return system_is_local(system) ||
           (worker->is_recovering && status->losses == 0 && !transport_of(system)->holds_allocation);
}

bool worker_advance(Worker *worker, NodeState permit, GError **error)
{
    if (!follow_connection(worker, error))
        return false;
    const NodeState wish = worker->schedule->unfinished == 0 ? NODE_ENDED : permit;
    if (wish == NODE_ENDED && must_connect_to_clean_up(worker))
        return node_tend(worker->node, NODE_RUNNING, error);
    if (!worker_is_busy(worker)) {
        if (!keep_busy(worker, wish, error) || !follow_connection(worker, error))
            return false;
    } else {
        abort_if_overtaken(worker, wish == NODE_RUNNING);
    }
    return node_tend(worker->node, wish, error);
}
