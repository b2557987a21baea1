#include "campaign/worker.h"

#include "base/error.h"
#include "campaign/go_survey.h"
#include "campaign/recorder.h"

enum { RUNNER_DEATHS_IN_A_ROW = 3 };

/* The weight of the newest run in Entry.turn_cost_s. */
#define COST_SMOOTHING 0.2

typedef enum { STEP_NONE, STEP_SETUP, STEP_SURVEY, STEP_PREPARE, STEP_MEASURE, STEP_CLEANUP } Step;

struct Worker {
    Schedule *schedule;
    const char *scratch;
    Link *link; /* NULL until it is needed */
    Recorder *recorder;
    GoSurvey *survey;
    GHashTable *hooks_done; /* keys from hook_key */
    GHashTable *to_clean;   /* the BenchmarkSpecs whose setup has been reached */
    size_t revision;        /* of the schedule, when `ready` was last true to it */
    guint ready;            /* how many of its entries, from the first, need nothing more before they run */
    Step step;              /* in progress */
    Entry *subject;         /* of that step */
    Entry *turn;            /* whose run of this round is not yet taken, or NULL */
    bool prepared;
    gint64 turn_started_us;
};

Worker *worker_new(Schedule *schedule, const char *scratch)
{
    Worker *worker = g_new(Worker, 1);
    *worker = (Worker){.schedule = schedule,
                       .scratch = scratch,
                       .survey = go_survey_new(schedule, scratch),
                       .hooks_done = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       .to_clean = g_hash_table_new(NULL, NULL)};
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
    go_survey_free(worker->survey);
    g_hash_table_unref(worker->hooks_done);
    g_hash_table_unref(worker->to_clean);
    g_free(worker);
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

static bool needs_survey(Worker *worker, const Entry *entry)
{
    g_auto(GStrv) words =
        entry->spec->go.package ? go_survey_next(worker->survey, entry, &(bool){false}) : NULL;
    return words != NULL;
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
        if (needs_survey(worker, entry))
            return STEP_SURVEY;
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

static Step choose_step(Worker *worker)
{
    const Step groundwork = choose_groundwork(worker);
    if (groundwork != STEP_NONE)
        return groundwork;
    if (!worker->turn || worker->turn->benchmark->stop != STOP_NONE) {
        worker->turn = schedule_next(worker->schedule);
        worker->prepared = false;
    }
    if (!worker->turn)
        return choose_cleanup(worker);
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
    bool runs_benchmark = worker->step == STEP_MEASURE;
    g_auto(GStrv) words = NULL;
    if (worker->step == STEP_SURVEY)
        words = go_survey_next(worker->survey, entry, &runs_benchmark);
    else if (worker->step != STEP_MEASURE)
        words = g_strdupv((char *[]){"/bin/sh", "-c", (char *)hook_line(worker->step, spec), NULL});
    else if (spec->go.package)
        words = go_survey_measure_words(worker->survey, entry);

    Launch launch = {.argv = (const char *const *)(words ? words : spec->argv),
                     .env = (const char *const *)spec->env,
                     .cwd = spec->cwd ? spec->cwd : worker->scratch,
                     .output = worker->step == STEP_SURVEY ? OUTPUT_PIPE : OUTPUT_DISCARD,
                     .keep_children = worker->step == STEP_SETUP,
                     .count = worker->step == STEP_MEASURE,
                     .rotation = entry->benchmark->good_runs,
                     .expected_s = entry->launch_s};
    if (runs_benchmark) {
        launch.stdin_path = spec->stdin_path;
        launch.output = spec->output;
        launch.output_path = spec->output_path;
        launch.timeout_s = spec->timeout_s;
        launch.cpus = worker->schedule->spec->cpus;
    }
    return link_send(worker->link, &launch, error);
}

/* After a break, caches are cold and the round is no longer one stretch of time. */
static void start_afresh(Worker *worker)
{
    const GPtrArray *entries = worker->schedule->entries;
    for (guint i = 0; i < entries->len; i++)
        ((Entry *)entries->pdata[i])->warmups_done = 0;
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
    worker->ready = 0;
    Entry *entry = worker->subject;
    if (++entry->runner_deaths < RUNNER_DEATHS_IN_A_ROW)
        return true;
    entry->runner_deaths = 0;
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
    if (step != STEP_CLEANUP)
        return schedule_fail(worker->schedule, entry, step == STEP_SETUP ? "setup" : "prepare", &failure,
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
    const bool warmup = entry->warmups_done < entry->spec->warmup;
    entry->warmups_done += warmup;
    entry->runner_deaths = 0;
    entry->launch_s = result->time_s > 0 ? result->time_s : 0;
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
    if (step == STEP_SURVEY)
        return go_survey_take(worker->survey, worker->subject, result, error);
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
