#include "runner/probe.h"

#include "runner/host.h"
#include "runner/probe_work.h"
#include "runner/process.h"
#include "runner/protocol.h"
#include "runner/tree.h"

#include <poll.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    RUN_NS_FOR_PROBE_NS = 48, /* probes may take 2.1% of the time of the runs */
    SHORTEST_TRACED_MS = 4,
    RUN_MS_FOR_REPEAT = 24, /* a long run pays for a longer, steadier probe */
    MOST_REPEATS = 100,
    LOAD_WINDOW_MS = 100,     /* the kernel counts it in steps of 10 ms */
    FRESH_MS = 1000,          /* an older probe says nothing about a run */
    SCAN_PAUSE_MS = 500,      /* between two searches for a busy process */
    SCAN_RARITY = 250,        /* and at least this many times the CPU time of the last */
    NOTABLE_WAIT_RARITY = 50, /* nobody is sought for a run that waited less than this part of its time */
    ANSWER_MS = 2000,
    REMEMBERED_CPUS = 256,
};

typedef struct {
    int64_t work_ns[PROBE_KINDS], others_runnable;
    int64_t taken_ns;
} Probe;

enum { GUARD_END, RUNNER_END };
static int ends[2] = {-1, -1};
static pid_t guard;
static int64_t credit_ns;     /* a probe is taken while this is above 0 */
static int64_t guard_cost_ns; /* a moving mean */

void probe_open(void)
{
    guard = getpid();
    socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0, ends);
}

void probe_serve(void)
{
    struct pollfd fds[] = {{.fd = process_signal_fd(), .events = POLLIN},
                           {.fd = ends[GUARD_END], .events = POLLIN}};
    int repeats;
    while (poll(fds, 2, -1) > 0 && !fds[0].revents &&
           read(ends[GUARD_END], &repeats, sizeof repeats) == sizeof repeats) {
        int64_t work_ns[PROBE_KINDS];
        probe_work_time(repeats, work_ns);
        send(ends[GUARD_END], work_ns, sizeof work_ns, 0);
    }
}

int64_t probe_trace(pid_t command, int64_t started_ns, CommandTrace *trace)
{
    const int64_t now_ns = process_now_ns();
    siginfo_t ended = {0};
    if (now_ns - started_ns < SHORTEST_TRACED_MS * NS_PER_MS ||
        waitid(P_PID, (id_t)command, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != command)
        return 0;
    trace->cpu = tree_last_cpu(command);
    host_schedule_times(command, &trace->running_ns, &trace->queued_ns);
    const int64_t cost_ns = process_now_ns() - now_ns;
    credit_ns -= cost_ns;
    return cost_ns;
}

/* The command's, or else one that it may have had. */
static int choose_cpu(const RunRequest *request, const CommandTrace *trace)
{
    int cpu = trace->cpu >= 0 ? trace->cpu : sched_getcpu();
    if (cpu < 0 || cpu >= CPU_SETSIZE)
        cpu = 0;
    for (int i = 0; request->pinned && i < CPU_SETSIZE && !CPU_ISSET((size_t)cpu, &request->cpus); i++)
        cpu = i;
    return cpu;
}

/* A guard that does not answer in time is not asked again, since its late answer would pass for the next. */
static bool ask_guard(int cpu, int repeats, Probe *probe)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)cpu, &only);
    sched_setaffinity(guard, sizeof only, &only);
    struct pollfd fd = {.fd = ends[RUNNER_END], .events = POLLIN};
    if (send(fd.fd, &repeats, sizeof repeats, 0) > 0 && poll(&fd, 1, ANSWER_MS) > 0 &&
        read(fd.fd, probe->work_ns, sizeof probe->work_ns) == sizeof probe->work_ns)
        return probe->work_ns[0] > 0;
    close(fd.fd);
    ends[RUNNER_END] = -1;
    return false;
}

static bool take_probe(int cpu, int64_t run_ns, Probe *probe)
{
    const int repeats = (int)MIN(1 + run_ns / (RUN_MS_FOR_REPEAT * NS_PER_MS), MOST_REPEATS);
    /* The command, and then the guard, may still count as runnable for a moment. */
    const int runnable_before = host_runnable();
    if (sched_getcpu() == cpu) { /* on a busy machine, the guard would first have to wait for its turn */
        probe_work_time(repeats, probe->work_ns);
    } else {
        const int64_t asked_ns = process_now_ns();
        if (!ask_guard(cpu, repeats, probe))
            return false;
        const int64_t cost_ns = process_now_ns() - asked_ns;
        credit_ns -= cost_ns;
        guard_cost_ns += (cost_ns / repeats - guard_cost_ns) / 4;
    }
    const int runnable_after = host_runnable();
    const int runnable = MIN(runnable_before, runnable_after);
    probe->others_runnable = runnable > 1 ? runnable - 1 : 0;
    probe->taken_ns = process_now_ns();
    return true;
}

/* Over the last window, on the CPUs that the command may use: the share of their working time that the host
 * withheld, and how many of them were idle. */
static void put_load(const RunRequest *request, int64_t now_ns)
{
    static int64_t read_ns, ppm[2] = {-1, -1};
    static CpuTicks last;
    cpu_set_t cpus = request->cpus;
    CpuTicks ticks;
    if (now_ns - read_ns >= LOAD_WINDOW_MS * NS_PER_MS &&
        (request->pinned || sched_getaffinity(0, sizeof cpus, &cpus) == 0) && host_cpu_ticks(&cpus, &ticks)) {
        const int64_t busy = ticks.busy - last.busy, idle = ticks.idle - last.idle,
                      stolen = ticks.stolen - last.stolen;
        if (read_ns > 0 && busy >= 0 && idle >= 0 && stolen >= 0 && busy + idle > 0) {
            ppm[0] = stolen > 0 ? 1000000 * stolen / (busy + stolen) : 0;
            ppm[1] = 1000000 * idle * CPU_COUNT(&cpus) / (busy + idle + stolen);
        }
        last = ticks;
        read_ns = now_ns;
    }
    if (ppm[0] >= 0)
        protocol_put_numbers(stdout, "load_ppm", ppm, 2);
}

static void put_busy_process(int64_t now_ns)
{
    static int64_t next_scan_ns;
    if (now_ns < next_scan_ns)
        return;
    const int64_t started_ns = probe_cpu_ns();
    char name[PROCESS_NAME_BYTES];
    if (tree_busiest_stranger(name))
        protocol_put_text(stdout, "busy", name);
    const int64_t pause_ns = SCAN_RARITY * (probe_cpu_ns() - started_ns);
    next_scan_ns = now_ns + (pause_ns > SCAN_PAUSE_MS * NS_PER_MS ? pause_ns : SCAN_PAUSE_MS * NS_PER_MS);
}

void probe_put(const RunRequest *request, const CommandTrace *trace, int64_t started_ns, int64_t ended_ns)
{
    static Probe last_on[REMEMBERED_CPUS];
    const int64_t queued_ns = trace->queued_ns - (started_ns - trace->forked_ns);
    if (trace->running_ns >= 0)
        protocol_put_numbers(stdout, "thread_ns",
                             (int64_t[]){trace->running_ns, queued_ns > 0 ? queued_ns : 0}, 2);
    credit_ns += (ended_ns - started_ns) / RUN_NS_FOR_PROBE_NS;
    if (credit_ns <= 0 || ends[RUNNER_END] < 0)
        return;

    /* One long wait for the guard would leave no credit for many cheap probes, so it is saved up for. */
    const int cpu = choose_cpu(request, trace);
    if (cpu != sched_getcpu() && credit_ns < guard_cost_ns)
        return;
    /* The runner pays in CPU time: if it must wait for its turn here, it would have had to a moment later. */
    const int64_t began_ns = probe_cpu_ns();
    Probe *last = &last_on[cpu % REMEMBERED_CPUS], probe;
    if (!take_probe(cpu, ended_ns - started_ns, &probe))
        return;
    if (last->taken_ns > 0 && started_ns - last->taken_ns < FRESH_MS * NS_PER_MS)
        protocol_put_numbers(stdout, "probe_before", last->work_ns, PROBE_KINDS);
    protocol_put_numbers(stdout, "probe", probe.work_ns, PROBE_KINDS);
    protocol_put_number(stdout, "others", probe.others_runnable);
    put_load(request, probe.taken_ns);
    credit_ns -= probe_cpu_ns() - began_ns;
    const bool may_have_waited =
        trace->running_ns < 0 || queued_ns * NOTABLE_WAIT_RARITY > ended_ns - started_ns;
    if (may_have_waited && probe.others_runnable > 0 && last->others_runnable > 0)
        put_busy_process(process_now_ns());
    *last = probe;
}
