#include "runner/run.h"

#include "runner/changes.h"
#include "runner/input.h"
#include "runner/probe.h"
#include "runner/process.h"
#include "runner/program.h"
#include "runner/protocol.h"
#include "runner/spawn.h"
#include "runner/tree.h"
#include "runner/workspace.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { EVICTION_WAIT_MS = 250, SHELL_SIGNAL_BASE = 128, FEWEST_PIDS = 32768 };

/* Waking the runner for each write would slow a command that prints a million lines by a quarter. */
enum { OUTPUT_REST_NS = 250000 };

/* Also reaps the orphans that ended meanwhile. The usage is this child's own: RUSAGE_CHILDREN would carry the
 * peak memory of every earlier run. */
static bool reap_command(pid_t command, RunEnd *end)
{
    int status;
    for (pid_t pid; (pid = wait4(-1, &status, WNOHANG, &end->usage)) > 0;) {
        if (pid == command) {
            end->outcome = WIFEXITED(status) ? LAUNCH_EXITED : LAUNCH_SIGNALLED;
            end->status = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
            return true;
        }
    }
    return false;
}

/* The clock stops when the command exits, whoever still holds its pipes. The runner holds them too, so that
 * they wake it only with output. */
static RunEnd watch(RunState *state, const Spawn *spawn, int64_t timeout_ns, CommandTrace *trace)
{
    enum { SIGNALS, INPUT, OUT, ERR, WATCHED };
    struct pollfd fds[WATCHED] = {[SIGNALS] = {.fd = process_signal_fd(), .events = POLLIN},
                                  [INPUT] = {.fd = STDIN_FILENO, .events = POLLIN},
                                  [OUT] = {.fd = state->out.read_fd, .events = POLLIN},
                                  [ERR] = {.fd = state->err.read_fd, .events = POLLIN}};
    RunEnd end = {0};
    int64_t tracing_ns = 0;
    bool rests = false;
    for (;;) {
        const int64_t left_ns = timeout_ns - (process_now_ns() - spawn->started_ns);
        const bool overdue = timeout_ns > 0 && left_ns <= 0;
        const int64_t wait_ns =
            rests && (timeout_ns <= 0 || left_ns > OUTPUT_REST_NS) ? OUTPUT_REST_NS : left_ns;
        const struct timespec wait = {.tv_sec = wait_ns / NS_PER_S, .tv_nsec = wait_ns % NS_PER_S};
        fds[OUT].fd = rests ? -1 : state->out.read_fd;
        if (!overdue && ppoll(fds, WATCHED, timeout_ns > 0 || rests ? &wait : NULL, NULL) < 0)
            continue;
        const bool asked_to_end = fds[SIGNALS].revents && process_take_signals();
        if (fds[SIGNALS].revents && spawn->request->probe)
            tracing_ns += probe_trace(spawn->pid, spawn->started_ns, trace);
        if ((fds[SIGNALS].revents || overdue) && reap_command(spawn->pid, &end))
            break;
        if (overdue || asked_to_end || (fds[INPUT].revents && input_aborts_run())) {
            end.outcome = overdue ? LAUNCH_TIMED_OUT : LAUNCH_ABORTED;
            break;
        }
        rests = fds[OUT].revents && capture_drain(&state->out);
        if (fds[ERR].revents)
            capture_drain(&state->err);
    }
    end.ended_ns = process_now_ns() - tracing_ns;
    return end;
}

static int64_t microseconds(struct timeval time)
{
    return time.tv_sec * INT64_C(1000000) + time.tv_usec;
}

static void begin_reply(LaunchOutcome outcome)
{
    fputs("done", stdout);
    protocol_put_number(stdout, "outcome", outcome);
}

static void end_reply(void)
{
    putchar('\n');
    fflush(stdout);
}

void run_put_usage(const struct rusage *usage)
{
    const int64_t numbers[] = {microseconds(usage->ru_utime),
                               microseconds(usage->ru_stime),
                               usage->ru_maxrss,
                               usage->ru_minflt,
                               usage->ru_majflt,
                               usage->ru_nvcsw,
                               usage->ru_nivcsw};
    protocol_put_numbers(stdout, "usage", numbers, sizeof numbers / sizeof *numbers);
}

static void put_readings(const EventSet *events)
{
    for (size_t i = 0; i < events->count; i++) {
        const PerfReading *reading = &events->events[i].reading;
        const int64_t numbers[] = {(int64_t)i, (int64_t)reading->count, (int64_t)reading->enabled_ns,
                                   (int64_t)reading->running_ns};
        if (reading->running_ns > 0)
            protocol_put_numbers(stdout, "reading", numbers, sizeof numbers / sizeof *numbers);
    }
}

void run_put_output(Capture *out, Capture *err)
{
    capture_drain(out);
    capture_drain(err);
    capture_put(out, stdout, "stdout", LINK_STDOUT_BYTES);
    protocol_put_number(stdout, "stdout_bytes", out->total_bytes);
    capture_put(err, stdout, "stderr", LINK_STDERR_BYTES);
}

void run_refuse(LaunchStep step, int error_number)
{
    begin_reply(LAUNCH_NOT_STARTED);
    protocol_put_number(stdout, "step", step);
    protocol_put_number(stdout, "errno", error_number);
    end_reply();
}

void run_skip(void)
{
    begin_reply(LAUNCH_ABORTED);
    end_reply();
}

/* Slurm ends a job by signalling each of its processes, and may reach the command a moment before the runner.
 * Such a run is cut short, and no failure of the command's. */
bool run_was_evicted(const RunEnd *end)
{
    const int number = end->status - (end->outcome == LAUNCH_EXITED ? SHELL_SIGNAL_BASE : 0);
    const bool suspect = number == SIGTERM || number == SIGKILL;
    const int64_t deadline_ns = process_now_ns() + (suspect ? EVICTION_WAIT_MS * NS_PER_MS : 0);
    while (!process_take_signals() && process_now_ns() < deadline_ns)
        process_await_signal(EVICTION_WAIT_MS);
    return process_must_end();
}

/* No fewer than the processes and threads that the command made, since others on the machine draw their
 * numbers from the same sequence. */
static int64_t count_tasks(pid_t command)
{
    const int newest = host_newest_pid();
    return newest >= command ? newest - command + 1 : FEWEST_PIDS;
}

static void follow(RunState *state, const RunRequest *request, const Spawn *spawn, struct timeval started,
                   int64_t forked_ns)
{
    CommandTrace trace = COMMAND_TRACE_UNKNOWN(forked_ns);
    const RunEnd end = watch(state, spawn, request->timeout_ns, &trace);
    const bool ended_itself = end.outcome == LAUNCH_EXITED || end.outcome == LAUNCH_SIGNALLED;
    if (ended_itself && spawn->error_number) {
        run_refuse(spawn->failed_step, spawn->error_number);
        return;
    }
    EventSet *events = &state->events;
    const int64_t tasks = events->software_count + events->hardware_count > 0 ? count_tasks(spawn->pid) : 0;
    if (ended_itself)
        event_set_read(events, &end.usage, tasks);

    size_t leftovers = request->keep && ended_itself ? 0 : tree_end(TREE_SPARE_SUBREAPERS, spawn->pid);
    if (!ended_itself && leftovers > 0)
        leftovers--; /* the command itself */
    if (ended_itself ? workspace_exists() && run_was_evicted(&end) : process_must_end())
        return; /* nobody asked for this abort: the supervisor must see a runner that died */

    if (end.outcome == LAUNCH_EXITED) {
        capture_send(&state->out, stdout, "stdout", LINK_STDOUT_BYTES);
        capture_send(&state->err, stdout, "stderr", LINK_STDERR_BYTES);
    }
    begin_reply(end.outcome);
    protocol_put_number(stdout, "status", end.status);
    protocol_put_number(stdout, "started_us", microseconds(started));
    if (end.ended_ns > spawn->started_ns) /* an abort may come before the clock has started */
        protocol_put_number(stdout, "time_ns", end.ended_ns - spawn->started_ns);
    protocol_put_number(stdout, "leftovers", (int64_t)leftovers);
    if (ended_itself) {
        run_put_usage(&end.usage);
        put_readings(events);
        protocol_put_number(stdout, "count_cost_ns", event_set_cost_ns(events, &end.usage, tasks));
    }
    if (ended_itself && request->probe)
        probe_put(request, &trace, spawn->started_ns, end.ended_ns);
    for (size_t i = 0; i < request->program_count; i++) {
        const int64_t digests[] = {spawn->digests[i],
                                   program_digest(request, request->programs[i], spawn->cwd_fd)};
        protocol_put_numbers(stdout, "program", digests, sizeof digests / sizeof *digests);
    }
    changes_put(request);
    run_put_output(&state->out, &state->err);
    end_reply();
}

void run_command(RunState *state, const RunRequest *request)
{
    changes_begin(request);
    if (!capture_open(&state->err) || (request->pipe_stdout && !capture_open(&state->out))) {
        run_refuse(STEP_RESOURCES, errno);
        return;
    }
    if (request->whole_output && request->pipe_stdout) {
        capture_keep_whole(&state->out);
        capture_keep_whole(&state->err);
    }
    if (request->count)
        event_set_arm(&state->events, request->rotation, request->expected_ns);
    struct timeval started;
    gettimeofday(&started, NULL);
    const int64_t forked_ns = process_now_ns();
    Spawn spawn;
    if (spawn_start(&spawn, request, state->out.write_fd, state->err.write_fd))
        follow(state, request, &spawn, started, forked_ns);
    else
        run_refuse(spawn.failed_step, spawn.error_number);
    spawn_clear(&spawn);
    event_set_disarm(&state->events);
}
