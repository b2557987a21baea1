#include "runner/event_set.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/param.h>

/* The kernel moves its queue of events on by one at each tick, of 4 ms or so. A run shares the counters only
 * if it is long enough for five rounds of that queue. */
#define MULTIPLEX_NS_PER_EVENT INT64_C(20000000)

/* Each new task copies the events, and they are switched with it. These are twice what software events were
 * measured to cost. A hardware counter is taken to trap to a hypervisor each time that it is reprogrammed. */
enum { TASK_NS = 10000, TASK_NS_PER_SOFTWARE_EVENT = 3000, SWITCH_NS = 1000, NS_PER_HARDWARE_EVENT = 10000 };

/* The CPU time of a task that no counter sees: before its execve, and while it exits. */
enum { UNSEEN_NS_PER_TASK = 300000 };

/* From linux/perf_event.h, where older versions lack them. */
enum { PMU_TYPE_SHIFT = 32, SOFTWARE_CGROUP_SWITCHES = 11, SOFTWARE_NO_SUCH_EVENT = 9999 };

static bool is_software(const PerfEvent *event, uint64_t config)
{
    return event->encoding.type == PERF_TYPE_SOFTWARE && event->encoding.config == config;
}

bool event_is_clock(const PerfEvent *event)
{
    return is_software(event, PERF_COUNT_SW_CPU_CLOCK) || is_software(event, PERF_COUNT_SW_TASK_CLOCK);
}

static bool takes_turns(const PerfEvent *event)
{
    return event->part_count > 0 && event->encoding.type != PERF_TYPE_SOFTWARE &&
           event->encoding.type != PERF_TYPE_TRACEPOINT;
}

/* With exclude_kernel these open, and then always read 0. */
static bool happens_in_kernel(const PerfEvent *event)
{
    return is_software(event, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
           is_software(event, PERF_COUNT_SW_CPU_MIGRATIONS) || is_software(event, SOFTWARE_CGROUP_SWITCHES) ||
           event->encoding.type == PERF_TYPE_TRACEPOINT || event->encoding.exclude_user;
}

static int64_t cpu_time_ns(const struct rusage *usage)
{
    return (usage->ru_utime.tv_sec + usage->ru_stime.tv_sec) * INT64_C(1000000000) +
           (usage->ru_utime.tv_usec + usage->ru_stime.tv_usec) * INT64_C(1000);
}

/* The event's count according to rusage, or -1 if that has none. */
static int64_t count_in_usage(const PerfEvent *event, const struct rusage *usage)
{
    if (event->encoding.exclude_user || event->encoding.exclude_kernel)
        return -1;
    if (event_is_clock(event))
        return cpu_time_ns(usage);
    if (is_software(event, PERF_COUNT_SW_CONTEXT_SWITCHES))
        return usage->ru_nvcsw + usage->ru_nivcsw;
    if (is_software(event, PERF_COUNT_SW_PAGE_FAULTS))
        return usage->ru_minflt + usage->ru_majflt;
    if (is_software(event, PERF_COUNT_SW_PAGE_FAULTS_MIN))
        return usage->ru_minflt;
    if (is_software(event, PERF_COUNT_SW_PAGE_FAULTS_MAJ))
        return usage->ru_majflt;
    return -1;
}

static void add_part(PerfEvent *event, Encoding encoding)
{
    int fd = perf_open(&encoding, PERF_SELF);
    if (fd < 0 && errno == EOPNOTSUPP) { /* Apple's PMU insists on this, and others refuse it */
        encoding.exclude_guest = true;
        fd = perf_open(&encoding, PERF_SELF);
    }
    if (fd >= 0)
        event->parts[event->part_count++] = (EventPart){.encoding = encoding, .spare_fd = fd, .fd = -1};
}

/* Without a kind of core in its type or config, an event reaches one kind alone. */
static CounterState open_spares(PerfEvent *event, const CoreTypes *cores)
{
    const bool generic =
        event->encoding.type == PERF_TYPE_HARDWARE || event->encoding.type == PERF_TYPE_HW_CACHE;
    for (size_t i = 0; (generic || event->encoding.is_raw_code) && i < cores->count; i++) {
        Encoding part = event->encoding;
        if (generic)
            part.config |= (uint64_t)cores->types[i] << PMU_TYPE_SHIFT;
        else
            part.type = cores->types[i];
        add_part(event, part);
    }
    if (event->part_count == 0)
        add_part(event, event->encoding);
    if (event->part_count > 0)
        return COUNTER_AVAILABLE;
    return errno == EACCES || errno == EPERM ? COUNTER_DENIED : COUNTER_ABSENT;
}

/* Finds the widest scope in which the event tells the truth. */
static void probe(PerfEvent *event, const CoreTypes *cores)
{
    Encoding *encoding = &event->encoding;
    if (count_in_usage(event, &(struct rusage){0}) >= 0) {
        event->state = COUNTER_AVAILABLE;
        event->scope = SCOPE_FROM_USAGE;
        return;
    }
    event->state = encoding->known ? open_spares(event, cores) : COUNTER_UNKNOWN;
    if (event->state == COUNTER_DENIED && !happens_in_kernel(event)) {
        encoding->exclude_kernel = true;
        event->state = open_spares(event, cores);
    }
    if (encoding->exclude_kernel && !event_is_clock(event)) /* the clocks run on in the kernel regardless */
        event->scope = SCOPE_USER_ONLY;
}

/* The kernel checks the permission before the event, so one that does not exist opens no counter. */
CounterPermit event_set_permit(void)
{
    Encoding absent = {.type = PERF_TYPE_SOFTWARE, .config = SOFTWARE_NO_SUCH_EVENT};
    if (perf_open(&absent, PERF_SELF) < 0 && errno == ENOENT)
        return PERMIT_EVERYTHING;
    absent.exclude_kernel = true;
    return perf_open(&absent, PERF_SELF) < 0 && errno == ENOENT ? PERMIT_USER_CODE : PERMIT_NOTHING;
}

/* Each part runs only while the command is on its kind of core, so scaling each would count the run twice. */
static PerfReading read_parts(const PerfEvent *event, PerfTarget target)
{
    PerfReading sum = {0};
    for (size_t i = 0; i < event->part_count; i++) {
        const PerfReading part =
            perf_read(target == PERF_SELF ? event->parts[i].spare_fd : event->parts[i].fd);
        sum.count += part.count;
        sum.running_ns += part.running_ns;
        sum.enabled_ns = MAX(sum.enabled_ns, part.enabled_ns);
    }
    return sum;
}

static void switch_spares(const PerfEvent *first, const PerfEvent *end, bool on)
{
    for (const PerfEvent *event = first; event < end; event++)
        for (size_t i = 0; takes_turns(event) && i < event->part_count; i++)
            perf_switch(event->parts[i].spare_fd, on);
}

static bool all_running(const PerfEvent *first, const PerfEvent *end)
{
    for (const PerfEvent *event = first; event < end; event++) {
        if (!takes_turns(event))
            continue;
        const uint64_t before_ns = read_parts(event, PERF_SELF).running_ns;
        if (read_parts(event, PERF_SELF).running_ns == before_ns)
            return false;
    }
    return true;
}

/* Switches events on until one of them no longer runs, which starts the next turn. Trying it takes in what no
 * table says: counters held by the watchdog or a hypervisor, and events that only some counters can count. */
static void plan_turns(EventSet *set)
{
    const PerfEvent *first = NULL; /* of this turn */
    PerfEvent *const end = set->events + set->count;
    for (PerfEvent *event = set->events; event < end; event++) {
        if (!takes_turns(event))
            continue;
        switch_spares(event, event + 1, true);
        if (!first) {
            first = event;
        } else if (!all_running(first, event + 1)) {
            switch_spares(first, event, false);
            first = event;
            set->turns++;
        }
        event->turn = set->turns - 1;
        set->hardware_count++;
    }
    if (first)
        switch_spares(first, end, false);
}

bool event_set_choose(EventSet *set, const char *const *codes, size_t count, const CoreTypes *cores)
{
    Encoding encodings[EVENTS_MAX];
    if (!encode_apart(codes, count, encodings))
        return false;
    for (size_t i = 0; i < set->count; i++)
        for (size_t part = 0; part < set->events[i].part_count; part++)
            perf_close(set->events[i].parts[part].spare_fd);

    set->count = count;
    set->software_count = set->hardware_count = 0;
    set->turns = 1;
    for (size_t i = 0; i < count; i++) {
        set->events[i] = (PerfEvent){.encoding = encodings[i]};
        probe(&set->events[i], cores);
        set->software_count += set->events[i].part_count > 0 && !takes_turns(&set->events[i]);
    }
    plan_turns(set);
    return true;
}

void event_set_arm(EventSet *set, int64_t rotation, int64_t expected_ns)
{
    const bool multiplex = expected_ns >= (int64_t)set->hardware_count * MULTIPLEX_NS_PER_EVENT;
    for (PerfEvent *event = set->events; event < set->events + set->count; event++) {
        event->armed = !takes_turns(event) || multiplex || event->turn == (size_t)rotation % set->turns;
        for (size_t i = 0; event->armed && i < event->part_count; i++)
            event->parts[i].fd = perf_open(&event->parts[i].encoding, PERF_NEXT_EXEC);
    }
}

/* The kernel drops a process's events when it executes a setuid or execute-only program, and they then look
 * like those of a very short run. An event is enabled only while its tasks are on a CPU, so that shows. */
static bool was_dropped(const PerfReading *reading, const struct rusage *usage, int64_t tasks)
{
    const int64_t cpu_ns = cpu_time_ns(usage), seen_ns = (int64_t)reading->enabled_ns;
    return seen_ns < cpu_ns / 10 || cpu_ns - seen_ns > cpu_ns / 4 + tasks * UNSEEN_NS_PER_TASK;
}

void event_set_read(EventSet *set, const struct rusage *usage, int64_t tasks)
{
    for (PerfEvent *event = set->events; event < set->events + set->count; event++) {
        event->reading = (PerfReading){0};
        if (event->scope == SCOPE_FROM_USAGE) {
            event->reading = (PerfReading){
                .count = (uint64_t)count_in_usage(event, usage), .enabled_ns = 1, .running_ns = 1};
        } else if (event->armed) {
            const PerfReading reading = read_parts(event, PERF_NEXT_EXEC);
            /* A hypervisor that filters an event leaves it at 0, and says that it ran. */
            event->has_counted |= reading.count > 0 || !takes_turns(event);
            if (event->has_counted && !was_dropped(&reading, usage, tasks))
                event->reading = reading;
        }
    }
}

int64_t event_set_cost_ns(const EventSet *set, const struct rusage *usage, int64_t tasks)
{
    const int64_t software = (int64_t)set->software_count, hardware = (int64_t)set->hardware_count;
    const int64_t switches = usage->ru_nvcsw + usage->ru_nivcsw;
    if (software + hardware == 0)
        return 0;
    return tasks * (TASK_NS + software * TASK_NS_PER_SOFTWARE_EVENT) + switches * SWITCH_NS +
           (tasks + switches) * hardware * NS_PER_HARDWARE_EVENT;
}

void event_set_disarm(EventSet *set)
{
    for (PerfEvent *event = set->events; event < set->events + set->count; event++) {
        for (size_t i = 0; event->armed && i < event->part_count; i++)
            if (event->parts[i].fd >= 0)
                perf_close(event->parts[i].fd);
        event->armed = false;
    }
}
