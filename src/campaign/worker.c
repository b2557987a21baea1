#include "campaign/worker.h"

#include "base/error.h"
#include "campaign/recorder.h"

#include <math.h>

enum { RUNNER_DEATHS_IN_A_ROW = 3 };

/* The weight of the newest run in Entry.turn_cost_s. */
#define COST_SMOOTHING 0.2

typedef enum { STEP_NONE, STEP_SETUP, STEP_PREPARE, STEP_MEASURE, STEP_CLEANUP } Step;

/* Where a benchmark stands with the present runner. */
typedef struct {
    bool set_up, needs_cleanup;
    size_t warmups_done;
    size_t runner_deaths;
} Standing;

struct Worker {
    Schedule *schedule;
    const char *scratch;
    Link *link; /* NULL until it is needed */
    Recorder *recorder;
    Standing *standings;    /* one for each entry */
    GHashTable *hooks_done; /* keys from hook_key */
    Step step;              /* in progress */
    Entry *subject;         /* of that step */
    Entry *turn;            /* whose run of this round is not yet taken, or NULL */
    bool prepared;
    gint64 turn_started_us;
};

Worker *worker_new(Schedule *schedule, const char *scratch)
{
    Worker *worker = g_new0(Worker, 1);
    worker->schedule = schedule;
    worker->scratch = scratch;
    worker->standings = g_new0(Standing, schedule->count);
    worker->hooks_done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return worker;
}

static void close_link(Worker *worker)
{
    g_clear_pointer(&worker->recorder, recorder_free);
    g_clear_pointer(&worker->link, link_close);
}

void worker_free(Worker *worker)
{
    close_link(worker);
    g_hash_table_unref(worker->hooks_done);
    g_free(worker->standings);
    g_free(worker);
}

static Standing *standing_of(const Worker *worker, const Entry *entry)
{
    return &worker->standings[entry - worker->schedule->entries];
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

static Entry *next_setup(Worker *worker)
{
    for (size_t i = 0; i < worker->schedule->count; i++) {
        Entry *entry = &worker->schedule->entries[i];
        Standing *standing = &worker->standings[i];
        if (standing->set_up || entry->benchmark->stop != STOP_NONE)
            continue;
        standing->needs_cleanup = true;
        if (hook_is_due(worker, STEP_SETUP, entry->spec))
            return entry;
        standing->set_up = true;
    }
    return NULL;
}

static Entry *next_cleanup(Worker *worker)
{
    for (size_t i = 0; i < worker->schedule->count; i++) {
        Entry *entry = &worker->schedule->entries[i];
        if (!worker->standings[i].needs_cleanup)
            continue;
        worker->standings[i] = (Standing){0};
        if (hook_is_due(worker, STEP_CLEANUP, entry->spec))
            return entry;
    }
    return NULL;
}

static Step choose_step(Worker *worker)
{
    if (!worker->turn || worker->turn->benchmark->stop != STOP_NONE) {
        worker->turn = schedule_next(worker->schedule);
        worker->prepared = false;
    }
    if (!worker->turn) {
        worker->subject = next_cleanup(worker);
        return worker->subject ? STEP_CLEANUP : STEP_NONE;
    }
    if (!standing_of(worker, worker->turn)->set_up) {
        worker->subject = next_setup(worker);
        if (worker->subject)
            return STEP_SETUP;
    }
    worker->subject = worker->turn;
    if (worker->prepared)
        return STEP_MEASURE;
    worker->turn_started_us = g_get_monotonic_time();
    return worker->turn->spec->prepare ? STEP_PREPARE : STEP_MEASURE;
}

static bool send_step(Worker *worker, GError **error)
{
    const Entry *entry = worker->subject;
    const BenchmarkSpec *spec = entry->spec;
    const char *const shell[] = {"/bin/sh", "-c", hook_line(worker->step, spec), NULL};
    Launch launch = {.argv = shell,
                     .env = (const char *const *)spec->env,
                     .cwd = spec->cwd ? spec->cwd : worker->scratch,
                     .keep_children = worker->step == STEP_SETUP};
    if (worker->step == STEP_MEASURE) {
        const GArray *times = entry->stopping.times_s;
        launch.argv = (const char *const *)spec->argv;
        launch.stdin_path = spec->stdin_path;
        launch.output = spec->output;
        launch.output_path = spec->output_path;
        launch.timeout_s = spec->timeout_s;
        launch.cpus = worker->schedule->spec->cpus;
        launch.count = true;
        launch.rotation = times->len;
        launch.expected_s = times->len ? g_array_index(times, double, times->len - 1) : 0;
    }
    return link_send(worker->link, &launch, error);
}

/* After a break, caches are cold and the round is no longer one stretch of time. */
static void start_afresh(Worker *worker)
{
    for (size_t i = 0; i < worker->schedule->count; i++)
        worker->standings[i].warmups_done = 0;
    worker->turn = NULL;
    worker->step = STEP_NONE;
    schedule_end_round(worker->schedule);
}

/* The run in progress is lost, and is no failure of the benchmark's unless that keeps happening. Servers
 * died with the runner, so every setup is due again. */
static bool mourn_runner(Worker *worker, const GError *cause, GError **error)
{
    close_link(worker);
    start_afresh(worker);
    g_hash_table_remove_all(worker->hooks_done);
    for (size_t i = 0; i < worker->schedule->count; i++)
        worker->standings[i].set_up = false;
    Entry *entry = worker->subject;
    if (++standing_of(worker, entry)->runner_deaths < RUNNER_DEATHS_IN_A_ROW)
        return true;
    standing_of(worker, entry)->runner_deaths = 0;
    return schedule_finish(worker->schedule, entry, STOP_FAILED, cause->message, error);
}

static bool open_link(Worker *worker, GError **error)
{
    worker->link = link_open(error);
    worker->recorder = worker->link ? recorder_new(worker->schedule, worker->link, error) : NULL;
    return worker->recorder != NULL;
}

bool worker_start(Worker *worker, GError **error)
{
    while (worker->step == STEP_NONE) {
        const Step step = choose_step(worker);
        if (step == STEP_NONE)
            return true;
        if (!worker->link && !open_link(worker, error))
            return false;
        worker->step = step;
        g_autoptr(GError) cause = NULL;
        if (!send_step(worker, &cause) && !mourn_runner(worker, cause, error))
            return false;
    }
    return true;
}

int worker_fd(const Worker *worker)
{
    return worker->step == STEP_NONE ? -1 : link_fd(worker->link);
}

static bool hook_failed(Worker *worker, Step step, const LaunchResult *result, GError **error)
{
    Entry *entry = worker->subject;
    g_autofree char *output = recorder_output(result);
    const Failure failure = {recorder_outcome(result, NULL), result->status, output};
    g_autofree char *cause = failure_describe(&failure);
    if (step == STEP_CLEANUP)
        return recorder_notice(worker->recorder, entry, "cleanup", error, _("Its cleanup failed: %s."),
                               cause);
    g_autofree char *brief = g_strdup_printf("%s: %s", step == STEP_SETUP ? "setup" : "prepare", cause);
    const Run run = {.round = RUN_NO_ROUND,
                     .started_us = result->started_us,
                     .outcome = failure.outcome,
                     .status = failure.status,
                     .time_s = NAN,
                     .output = output};
    return schedule_add_run(worker->schedule, entry, &run, error) &&
           schedule_finish(worker->schedule, entry, STOP_FAILED, brief, error);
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
    worker->prepared = false;
    if (!warmup)
        worker->turn = NULL;
    const double cost_s = (double)(g_get_monotonic_time() - worker->turn_started_us) / G_USEC_PER_SEC;
    entry->turn_cost_s += (entry->turn_cost_s == 0 ? 1 : COST_SMOOTHING) * (cost_s - entry->turn_cost_s);
    return recorder_add(worker->recorder, entry, result, warmup, error);
}

static bool step_ended(Worker *worker, const LaunchResult *result, GError **error)
{
    const Step step = worker->step;
    worker->step = STEP_NONE;
    if (result->outcome == LAUNCH_ABORTED)
        return true;
    return step == STEP_MEASURE ? run_ended(worker, result, error) : hook_ended(worker, step, result, error);
}

bool worker_receive(Worker *worker, GError **error)
{
    g_autoptr(LaunchResult) result = NULL;
    g_autoptr(GError) cause = NULL;
    if (!link_receive(worker->link, &result, &cause))
        return mourn_runner(worker, cause, error);
    return !result || step_ended(worker, result, error);
}

bool worker_interrupt(Worker *worker, GError **error)
{
    if (worker->step != STEP_NONE) {
        link_abort(worker->link);
        g_autoptr(GError) cause = NULL;
        g_autoptr(LaunchResult) result = link_wait(worker->link, &cause);
        if (!(result ? step_ended(worker, result, error) : mourn_runner(worker, cause, error)))
            return false;
    }
    start_afresh(worker);
    return true;
}

bool worker_is_overtaken(const Worker *worker)
{
    return worker->step != STEP_NONE && worker->step != STEP_CLEANUP &&
           worker->subject->benchmark->stop != STOP_NONE;
}
