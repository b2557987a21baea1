#include "measure/worker.h"

#include "base/error.h"
#include "golang/binary.h"
#include "measure/recorder.h"
#include "measure/stop_decided.h"

/* So many runners in a row that die during one benchmark are its fault. A far one has more ways to die. */
enum { DEATHS_HERE = 3, DEATHS_AFAR = 8 };

/* The weight of the newest run in Entry.turn_cost_s. */
#define COST_SMOOTHING 0.2

typedef enum {
    STEP_NONE,
    STEP_WAIT, /* never in progress: the choice must be made again later */
    STEP_SETUP,
    STEP_SURVEY,
    STEP_PREPARE,
    STEP_MEASURE,
    STEP_PROBE, /* of the launch cost */
    STEP_CLEANUP,
} Step;

/* Where a benchmark stands on this machine. */
typedef struct {
    size_t warmups_done, runner_deaths;
} Standing;

struct Worker {
    CampaignContext *crew;
    Schedule *schedule;
    Node *node;
    Connection *connection; /* these two are NULL unless the node's has been ready, and is not yet closing */
    Recorder *recorder;
    GHashTable *standings;  /* by Entry */
    GHashTable *hooks_done; /* keys from hook_key */
    GHashTable *to_clean;   /* the BenchmarkSpecs whose setup has been reached */
    size_t revision;        /* of the schedule, when `ready` was last true to it */
    guint ready;            /* how many of its entries, from the first, need nothing more before they run */
    Round round;
    Step step;      /* in progress */
    Entry *subject; /* of that step */
    Entry *turn;    /* whose run it has claimed, or NULL */
    bool aborting, prepared, resting;
    gint64 turn_started_us;
};

Worker *worker_new(CampaignContext *crew, Node *node)
{
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.crew = crew,
                       .schedule = crew->schedule,
                       .node = node,
                       .standings = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                       .hooks_done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .to_clean = g_hash_table_new(NULL, NULL),
                       .round.due = g_ptr_array_new()};
    return worker;
}

void worker_free(Worker *worker)
{
    g_clear_pointer(&worker->recorder, recorder_free);
    node_free(worker->node);
    g_hash_table_unref(worker->standings);
    g_hash_table_unref(worker->hooks_done);
    g_hash_table_unref(worker->to_clean);
    g_ptr_array_unref(worker->round.due);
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

static Standing *standing_of(const Worker *worker, Entry *entry)
{
    Standing *standing = g_hash_table_lookup(worker->standings, entry);
    if (!standing)
        g_hash_table_insert(worker->standings, entry, standing = g_new0(Standing, 1));
    return standing;
}

static bool takes_launches(const Worker *worker)
{
    return worker->connection && connection_status(worker->connection)->state == NODE_RUNNING;
}

static const char *hook_line(Step step, const BenchmarkSpec *spec)
{
    return step == STEP_SETUP ? spec->setup : step == STEP_PREPARE ? spec->prepare : spec->cleanup;
}

/* Benchmarks often share a setup, which may start a server: the same line in the same place runs once. */
static char *hook_key(Step step, const BenchmarkSpec *spec)
{
    g_autofree char *env = g_strjoinv("\n", spec->env);
    return g_strdup_printf("%d\n%s\n%s\n%s", step, hook_line(step, spec), spec->cwd ? spec->cwd : "", env);
}

static bool hook_is_due(const Worker *worker, Step step, const BenchmarkSpec *spec)
{
    if (!hook_line(step, spec))
        return false;
    g_autofree char *key = hook_key(step, spec);
    return !g_hash_table_contains(worker->hooks_done, key);
}

/* Its path on the worker's machine, which the caller frees. This starts the copy, if one is needed. */
static char *bring_binary(const Worker *worker, const BenchmarkSpec *spec)
{
    g_autofree char *binary = go_builder_binary(worker->crew->builder, spec);
    return g_strdup(connection_bring(worker->connection, binary));
}

/* A build that failed is a step of the survey too, though one that needs no command. */
static Step choose_go_groundwork(Worker *worker, const Entry *entry)
{
    const LaunchResult *build = go_builder_want(worker->crew->builder, entry->spec);
    if (!build)
        return STEP_WAIT;
    if (recorder_outcome(build, NULL) != RUN_GOOD)
        return STEP_SURVEY;
    g_free(bring_binary(worker, entry->spec));
    g_autofree char *path = go_benchmark_path(entry->spec, entry->benchmark);
    if (path)
        return takes_launches(worker) ? STEP_NONE : STEP_WAIT;
    const bool scanned = go_source_want(worker->crew->source, entry->spec);
    return scanned && takes_launches(worker) && !worker->crew->surveyor ? STEP_SURVEY : STEP_WAIT;
}

/* What some unfinished benchmark needs before any runs. */
static Step choose_groundwork(Worker *worker)
{
    const Schedule *schedule = worker->schedule;
    if (worker->revision != schedule->revision)
        worker->ready = 0;
    worker->revision = schedule->revision;
    for (; worker->ready < schedule->entries->len; worker->ready++) {
        Entry *entry = worker->subject = schedule->entries->pdata[worker->ready];
        if (entry->benchmark->stop != STOP_NONE)
            continue;
        g_hash_table_add(worker->to_clean, (void *)entry->spec);
        if (hook_is_due(worker, STEP_SETUP, entry->spec))
            return STEP_SETUP;
        const Step step = entry->spec->go.package ? choose_go_groundwork(worker, entry) : STEP_NONE;
        if (step != STEP_NONE)
            return step;
    }
    return STEP_NONE;
}

static Step choose_cleanup(Worker *worker)
{
    const GPtrArray *entries = worker->schedule->entries;
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = worker->subject = entries->pdata[i];
        if (g_hash_table_remove(worker->to_clean, entry->spec) &&
            hook_is_due(worker, STEP_CLEANUP, entry->spec))
            return STEP_CLEANUP;
    }
    return STEP_NONE;
}

static void end_turn(Worker *worker)
{
    if (worker->turn)
        schedule_release(worker->turn);
    worker->turn = NULL;
    worker->prepared = false;
}

static Step choose_work(Worker *worker)
{
    const Step groundwork = choose_groundwork(worker);
    if (groundwork != STEP_NONE)
        return groundwork;
    if (!worker->turn || worker->turn->benchmark->stop != STOP_NONE) {
        end_turn(worker);
        worker->turn = schedule_claim(worker->schedule, &worker->round);
    }
    if (!worker->turn)
        return STEP_WAIT;
    worker->subject = worker->turn;
    if (worker->prepared)
        return STEP_MEASURE;
    worker->turn_started_us = g_get_monotonic_time();
    return worker->turn->spec->prepare ? STEP_PREPARE : STEP_MEASURE;
}

/* NULL for the benchmark's own words. */
static char **step_words(const Worker *worker)
{
    const Entry *entry = worker->subject;
    if (worker->step != STEP_SURVEY && worker->step != STEP_MEASURE)
        return g_strdupv((char *[]){"/bin/sh", "-c", (char *)hook_line(worker->step, entry->spec), NULL});
    if (!entry->spec->go.package)
        return NULL;
    g_autofree char *binary = bring_binary(worker, entry->spec);
    return go_survey_words(worker->crew->survey, entry, binary);
}

/* A path of the benchmark's on the worker's machine; with NULL, its folder. */
static char *locate(const Worker *worker, const char *path)
{
    const BenchmarkSpec *spec = worker->subject->spec;
    const Upload *upload = connection_upload(worker->connection);
    if (upload)
        return upload_locate(upload, spec, path);
    return g_strdup(path ? path : spec->cwd ? spec->cwd : worker->crew->setup->scratch);
}

static void launch_step(Worker *worker)
{
    const Entry *entry = worker->subject;
    const BenchmarkSpec *spec = entry->spec;
    g_auto(GStrv) words = step_words(worker);
    g_autofree char *cwd = locate(worker, NULL);
    g_autofree char *stdin_path = spec->stdin_path ? locate(worker, spec->stdin_path) : NULL;
    g_autofree char *output_path = spec->output_path ? locate(worker, spec->output_path) : NULL;
    Launch launch = {.argv = (const char *const *)(words ? words : spec->argv),
                     .env = (const char *const *)spec->env,
                     .cwd = cwd,
                     .keep_children = worker->step == STEP_SETUP,
                     .count = worker->step == STEP_MEASURE,
                     .rotation = entry->benchmark->good_runs,
                     .expected_s = entry->launch_s};
    if (worker->step == STEP_MEASURE || worker->step == STEP_SURVEY) {
        launch.stdin_path = stdin_path;
        launch.output = spec->output;
        launch.output_path = output_path;
        launch.timeout_s = spec->timeout_s;
        launch.cpus = worker->schedule->spec->cpus;
    }
    connection_launch(worker->connection, &launch);
}

static bool start_step(Worker *worker, Step step, GError **error)
{
    CampaignContext *crew = worker->crew;
    if (step == STEP_SURVEY) {
        const LaunchResult *build = go_builder_want(crew->builder, worker->subject->spec);
        if (recorder_outcome(build, NULL) != RUN_GOOD)
            return go_survey_fail_build(crew->survey, worker->subject, build, error);
        crew->surveyor = worker;
    }
    worker->step = step;
    if (step == STEP_PROBE)
        connection_launch(worker->connection, recorder_probe(worker->recorder));
    else
        launch_step(worker);
    return true;
}

static Step end_step(Worker *worker)
{
    const Step step = worker->step;
    worker->step = STEP_NONE;
    worker->aborting = false;
    if (step == STEP_SURVEY)
        worker->crew->surveyor = NULL;
    return step;
}

/* After a break, caches are cold and the round is no longer one stretch of time. */
static void start_afresh(Worker *worker)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, worker->standings);
    for (void *standing; g_hash_table_iter_next(&each, NULL, &standing);)
        ((Standing *)standing)->warmups_done = 0;
    end_turn(worker);
    g_ptr_array_set_size(worker->round.due, 0);
}

/* Servers die with the runner, so every setup is due again. */
static void leave_connection(Worker *worker)
{
    g_clear_pointer(&worker->recorder, recorder_free);
    worker->connection = NULL;
    start_afresh(worker);
    g_hash_table_remove_all(worker->hooks_done);
    worker->ready = 0;
}

/* The run in progress goes back to the schedule, and is no failure of the benchmark's unless that keeps
 * happening. */
static bool runner_died(Worker *worker, GError **error)
{
    const char *cause = connection_status(worker->connection)->fault;
    const Step step = end_step(worker);
    leave_connection(worker);
    if (step == STEP_NONE || step == STEP_PROBE || worker->subject->benchmark->stop != STOP_NONE)
        return true;
    Standing *standing = standing_of(worker, worker->subject);
    if (++standing->runner_deaths < (system_is_local(worker->crew->system) ? DEATHS_HERE : DEATHS_AFAR))
        return true;
    standing->runner_deaths = 0;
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

static bool is_overtaken(const Worker *worker, bool may_measure)
{
    if (worker->step == STEP_CLEANUP || worker->step == STEP_PROBE)
        return false;
    /* Others may share a setup. */
    return !may_measure || (worker->step != STEP_SETUP && worker->subject->benchmark->stop != STOP_NONE);
}

static Step choose_step(Worker *worker, NodeState wish, bool leaving)
{
    const bool has_turn = connection_status(worker->connection)->has_turn;
    if (wish != NODE_PAUSED && has_turn && recorder_probe(worker->recorder))
        return STEP_PROBE;
    return leaving                            ? choose_cleanup(worker)
           : wish == NODE_RUNNING && has_turn ? choose_work(worker)
                                              : STEP_WAIT;
}

static bool keep_busy(Worker *worker, NodeState wish, GError **error)
{
    const bool leaving =
        wish == NODE_ENDED || (wish != NODE_RUNNING && transport_of(worker->crew->system)->holds_allocation);
    if (wish != NODE_RUNNING && !worker->resting)
        start_afresh(worker);
    worker->resting = wish != NODE_RUNNING;
    Step step = STEP_NONE;
    while (!worker_is_busy(worker) && takes_launches(worker) &&
           (step = choose_step(worker, wish, leaving)) > STEP_WAIT)
        if (!start_step(worker, step, error))
            return false;
    if (leaving && !worker_is_busy(worker) && node_connection(worker->node)) {
        connection_close(node_connection(worker->node));
        leave_connection(worker);
    }
    return true;
}

/* On this machine a runner is soon back, so even one that has died leaves no cleanup undone. */
static bool owes_cleanup_here(const Worker *worker)
{
    return !worker->connection && system_is_local(worker->crew->system) &&
           g_hash_table_size(worker->to_clean) > 0 && node_status(worker->node)->state != NODE_FAILED;
}

bool worker_advance(Worker *worker, NodeState permit, GError **error)
{
    if (!follow_connection(worker, error))
        return false;
    const NodeState wish = worker->schedule->unfinished == 0 ? NODE_ENDED : permit;
    if (permit == NODE_PAUSED)
        go_source_rest(worker->crew->source);
    if (wish == NODE_ENDED && owes_cleanup_here(worker))
        return node_tend(worker->node, NODE_RUNNING, error);
    if (!worker_is_busy(worker)) {
        if (!keep_busy(worker, wish, error) || !follow_connection(worker, error))
            return false;
    } else if (!worker->aborting && is_overtaken(worker, wish == NODE_RUNNING)) {
        connection_abort(worker->connection);
        worker->aborting = true;
    }
    return node_tend(worker->node, wish, error);
}

static bool hook_failed(Worker *worker, Step step, const LaunchResult *result, GError **error)
{
    Entry *entry = worker->subject;
    g_autofree char *output = recorder_output(result);
    const Failure failure = {recorder_outcome(result, NULL), result->status, output};
    if (step != STEP_CLEANUP)
        return entry->benchmark->stop != STOP_NONE ||
               schedule_fail(worker->schedule, entry, step == STEP_SETUP ? "setup" : "prepare", &failure,
                             error);
    g_autofree char *cause = failure_describe(&failure);
    return recorder_notice(worker->recorder, entry, "cleanup", error, _("Its cleanup failed: %s."), cause);
}

static bool hook_ended(Worker *worker, Step step, const LaunchResult *result, GError **error)
{
    if (recorder_outcome(result, NULL) != RUN_GOOD)
        return hook_failed(worker, step, result, error);
    if (step == STEP_PREPARE)
        worker->prepared = true;
    else
        g_hash_table_add(worker->hooks_done, hook_key(step, worker->subject->spec));
    return true;
}

static bool run_ended(Worker *worker, const LaunchResult *result, GError **error)
{
    Entry *entry = worker->subject;
    Standing *standing = standing_of(worker, entry);
    const bool warmup = standing->warmups_done < entry->spec->warmup;
    standing->warmups_done += warmup;
    standing->runner_deaths = 0;
    entry->launch_s = result->time_s > 0 ? result->time_s : 0;
    worker->prepared = false;
    if (!warmup) {
        end_turn(worker);
        node_note_progress(worker->node);
    }
    const double cost_s = (double)(g_get_monotonic_time() - worker->turn_started_us) / G_USEC_PER_SEC;
    entry->turn_cost_s += (entry->turn_cost_s == 0 ? 1 : COST_SMOOTHING) * (cost_s - entry->turn_cost_s);
    return recorder_add(worker->recorder, entry, result, warmup ? RUN_NO_ROUND : worker->round.number,
                        error) &&
           (warmup || stop_decided_look(worker->schedule, &worker->round, error));
}

bool worker_receive(Worker *worker, GError **error)
{
    g_autoptr(LaunchResult) result = connection_pump(node_connection(worker->node));
    if (!result)
        return true;
    const Step step = end_step(worker);
    if (step == STEP_PROBE)
        return recorder_take_probe(worker->recorder, result, error);
    if (result->outcome == LAUNCH_ABORTED)
        return true;
    if (step != STEP_SURVEY && step != STEP_MEASURE)
        return hook_ended(worker, step, result, error);
    /* A benchmark's verdict is the one that stopped it, so a run that comes later is abandoned. */
    if (worker->subject->benchmark->stop != STOP_NONE)
        return true;
    return step == STEP_SURVEY ? go_survey_take(worker->crew->survey, worker->subject, result, error)
                               : run_ended(worker, result, error);
}
