#include "runner/lockstep.h"

#include "runner/activity.h"
#include "runner/input.h"
#include "runner/process.h"
#include "runner/protocol.h"
#include "runner/run.h"
#include "runner/spawn.h"
#include "runner/tree.h"
#include "runner/workspace.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SHORTEST_TURN_NS = 100000 };

typedef struct {
    RunRequest request;
    Spawn spawn;
    Capture out, err;
    bool alive;
    RunEnd end;
    int64_t began_ns;             /* its first slice; 0 before that */
    int64_t slices_ns;            /* their sum, to which its timeout applies */
    int64_t progress_ns;          /* its CPU time so far, as near as can be told */
    int64_t seen_cpu_ns, seen_ns; /* at the end of its last slice */
    int64_t asleep_ns, in_io_ns, parallel_ns;
} Side;

static bool parse(char *fields, Side sides[SPAWN_SLOTS], int64_t *slice_ns)
{
    size_t count = 0;
    for (Field field; protocol_next(&fields, &field);) {
        if (field_is(&field, "slice_ns") && !field_numbers(&field, slice_ns, 1))
            return false;
        if (!field_is(&field, "side"))
            continue;
        protocol_verb(&field.value);
        if (count == SPAWN_SLOTS || !request_parse(&sides[count++].request, field.value))
            return false;
    }
    return count == SPAWN_SLOTS && *slice_ns > 0;
}

/* The runner joins the commands there: waking it then takes the CPU from the side whose slice is over, with
 * no interrupt between CPUs, and that side cannot move while it is looked at. */
static void share_one_cpu(Side sides[SPAWN_SLOTS])
{
    const RunRequest *request = &sides[0].request;
    size_t cpu = (size_t)MAX(sched_getcpu(), 0) % CPU_SETSIZE;
    while (CPU_COUNT(&request->cpus) > 0 && !CPU_ISSET(cpu, &request->cpus))
        cpu = (cpu + 1) % CPU_SETSIZE;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(cpu, &one);
    sched_setaffinity(0, sizeof one, &one);
    for (size_t i = 0; i < SPAWN_SLOTS; i++) {
        sides[i].request.cpus = one;
        sides[i].request.pinned = true;
    }
}

/* Linux lets a command finish its turn, of a few milliseconds, before a woken runner gets the CPU. Slices are
 * then longer than asked for, and one side pays for more of the interruptions than the other. From 6.12 on, a
 * process that asks for short turns gets the CPU at once; older kernels ignore the request. */
static void ask_for_short_turns(bool wanted)
{
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime_ns, deadline_ns, period_ns;
    } attributes = {0};
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) != 0)
        return;
    attributes.runtime_ns = wanted ? SHORTEST_TURN_NS : 0;
    syscall(SYS_sched_setattr, 0, &attributes, 0);
}

static void start(Side *side, size_t slot)
{
    side->end.outcome = LAUNCH_NOT_STARTED;
    if (!capture_open(&side->err) || (side->request.pipe_stdout && !capture_open(&side->out)))
        side->spawn.error_number = errno;
    else
        side->alive =
            spawn_start_stopped(&side->spawn, slot, &side->request, side->out.write_fd, side->err.write_fd);
    if (side->alive)
        side->end.outcome = LAUNCH_ABORTED;
}

static void reap(Side sides[SPAWN_SLOTS])
{
    int status;
    struct rusage usage;
    for (pid_t pid; (pid = wait4(-1, &status, WNOHANG, &usage)) > 0;) {
        for (Side *side = sides; side < sides + SPAWN_SLOTS; side++) {
            if (!side->alive || pid != side->spawn.pid)
                continue;
            side->alive = false;
            side->end = (RunEnd){.outcome = WIFEXITED(status) ? LAUNCH_EXITED : LAUNCH_SIGNALLED,
                                 .status = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status),
                                 .ended_ns = process_now_ns(),
                                 .usage = usage};
        }
    }
}

/* Until the deadline, or the side's end. False if the round must be given up. */
static bool watch(Side sides[SPAWN_SLOTS], Side *side, int64_t deadline_ns)
{
    enum { SIGNALS, INPUT, OUT, ERR, WATCHED };
    struct pollfd fds[WATCHED] = {[SIGNALS] = {.fd = process_signal_fd(), .events = POLLIN},
                                  [INPUT] = {.fd = STDIN_FILENO, .events = POLLIN},
                                  [OUT] = {.fd = side->out.read_fd, .events = POLLIN},
                                  [ERR] = {.fd = side->err.read_fd, .events = POLLIN}};
    for (int64_t left_ns; side->alive && (left_ns = deadline_ns - process_now_ns()) > 0;) {
        const struct timespec left = {.tv_sec = left_ns / NS_PER_S, .tv_nsec = left_ns % NS_PER_S};
        if (ppoll(fds, WATCHED, &left, NULL) <= 0)
            continue;
        if ((fds[SIGNALS].revents && process_take_signals()) || (fds[INPUT].revents && input_aborts_run()))
            return false;
        if (fds[SIGNALS].revents)
            reap(sides);
        if (fds[OUT].revents)
            capture_drain(&side->out);
        if (fds[ERR].revents)
            capture_drain(&side->err);
    }
    return true;
}

/* A sleep goes on while its process is stopped, so what a side is found doing stands for all the time since
 * it was last looked at. Unlike CPU time over wall time, that does not depend on the machine's load. */
static void look_at(Side *side, int64_t slice_ns)
{
    const Activity activity = activity_read(side->spawn.pid);
    const int64_t now_ns = process_now_ns(), since_ns = now_ns - side->seen_ns;
    const int64_t gained_ns = activity.cpu_ns - side->seen_cpu_ns; /* below 0 if a process has ended */
    const int64_t step_ns = activity.runnable && activity.cpu_ns > 0 && gained_ns >= 0 ? gained_ns : slice_ns;
    side->progress_ns += step_ns;
    side->seen_cpu_ns = activity.cpu_ns;
    side->seen_ns = now_ns;
    if (!activity.runnable)
        *(activity.in_io ? &side->in_io_ns : &side->asleep_ns) += since_ns;
    if (activity.parallel)
        side->parallel_ns += step_ns;
}

/* The one that has done less of its expected work, so that both end together even where they differ in
 * length, or where other programs take some of their slices. */
static Side *furthest_behind(Side sides[SPAWN_SLOTS])
{
    if (!sides[0].alive || !sides[1].alive)
        return &sides[sides[1].alive];
    return &sides[(double)sides[1].progress_ns * (double)MAX(sides[0].request.expected_ns, 1) <
                  (double)sides[0].progress_ns * (double)MAX(sides[1].request.expected_ns, 1)];
}

static void alternate(Side sides[SPAWN_SLOTS], int64_t slice_ns)
{
    pid_t running = 0;
    while (sides[0].alive || sides[1].alive) {
        Side *side = furthest_behind(sides);
        const Side *other = &sides[side == sides];
        if (other->alive && other->spawn.pid == running)
            kill(-running, SIGSTOP);
        const int64_t from_ns = process_now_ns();
        if (!side->began_ns)
            side->began_ns = side->seen_ns = from_ns;
        if (side->spawn.pid != running)
            kill(-side->spawn.pid, SIGCONT);
        running = side->spawn.pid;
        if (!watch(sides, side, from_ns + slice_ns))
            return;
        if (!side->alive)
            continue;
        look_at(side, slice_ns);
        side->slices_ns += side->seen_ns - from_ns;
        if (side->request.timeout_ns > 0 && side->slices_ns > side->request.timeout_ns) {
            side->end.outcome = LAUNCH_TIMED_OUT;
            return;
        }
    }
}

static void answer(Side *side, bool had_several_cpus)
{
    if (!side->alive && side->spawn.error_number) {
        run_refuse(side->spawn.failed_step, side->spawn.error_number);
        return;
    }
    fputs("done", stdout);
    protocol_put_number(stdout, "outcome", side->end.outcome);
    protocol_put_number(stdout, "status", side->end.status);
    if (side->end.ended_ns) {
        protocol_put_number(stdout, "time_ns", side->end.ended_ns - side->began_ns);
        protocol_put_number(stdout, "asleep_ns", side->asleep_ns);
        protocol_put_number(stdout, "in_io_ns", side->in_io_ns);
        protocol_put_number(stdout, "parallel_ns", had_several_cpus ? side->parallel_ns : 0);
        run_put_usage(&side->end.usage);
    }
    run_put_output(&side->out, &side->err);
    putchar('\n');
    fflush(stdout);
}

static void run_sides(Side sides[SPAWN_SLOTS], int64_t slice_ns)
{
    cpu_set_t allowed;
    const bool knows_cpus = sched_getaffinity(0, sizeof allowed, &allowed) == 0;
    const RunRequest *first = &sides[0].request;
    const bool had_several_cpus = !knows_cpus || CPU_COUNT(first->pinned ? &first->cpus : &allowed) > 1;
    /* Otherwise every stop and start would wake the runner. execve clears the flag. */
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL, .sa_flags = SA_NOCLDSTOP}, NULL);
    if (knows_cpus)
        share_one_cpu(sides);
    for (size_t i = 0; i < SPAWN_SLOTS; i++)
        start(&sides[i], i);
    ask_for_short_turns(true); /* only now, as commands inherit it */
    if (sides[0].alive && sides[1].alive)
        alternate(sides, slice_ns);
    ask_for_short_turns(false);
    for (size_t i = 0; i < SPAWN_SLOTS; i++)
        if (sides[i].alive && !sides[i].began_ns) /* it is still in the runner's memory */
            kill(sides[i].spawn.pid, SIGKILL);
    tree_end(TREE_SPARE_SUBREAPERS, sides[sides[1].alive].spawn.pid);
    if (knows_cpus)
        sched_setaffinity(0, sizeof allowed, &allowed);
    /* As after a single run, the supervisor must see a runner that died, and no failure of a command's. */
    const bool evicted =
        workspace_exists() && (run_was_evicted(&sides[0].end) || run_was_evicted(&sides[1].end));
    for (size_t i = 0; i < SPAWN_SLOTS; i++) {
        if (!evicted && !process_must_end())
            answer(&sides[i], had_several_cpus);
        spawn_clear(&sides[i].spawn);
        capture_free(&sides[i].out);
        capture_free(&sides[i].err);
    }
}

bool lockstep_answer(char *fields)
{
    Side sides[SPAWN_SLOTS];
    for (size_t i = 0; i < SPAWN_SLOTS; i++)
        sides[i] = (Side){.spawn = {.cwd_fd = -1, .input_fd = -1, .output_fd = -1},
                          .out = CAPTURE_INIT,
                          .err = CAPTURE_INIT};
    int64_t slice_ns = 0;
    const bool valid = parse(fields, sides, &slice_ns);
    if (valid && input_holds_abort()) {
        run_skip();
        run_skip();
    } else if (valid) {
        run_sides(sides, slice_ns);
    }
    for (size_t i = 0; i < SPAWN_SLOTS; i++)
        request_clear(&sides[i].request);
    return valid;
}
