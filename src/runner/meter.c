#include "runner/meter.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/param.h>

/* The kernel moves its queue of events on by one at each tick, of 4 ms or so. A run shares the counters only
 * if it is long enough for five rounds of that queue. */
#define MULTIPLEX_NS_PER_EVENT INT64_C(20000000)

/* From linux/perf_event.h, where older versions lack them. */
enum { PMU_TYPE_SHIFT = 32, SOFTWARE_CGROUP_SWITCHES = 11 };

static bool is_software(const MeterEvent *event, uint64_t config)
{
    return event->encoding.type == PERF_TYPE_SOFTWARE && event->encoding.config == config;
}

bool meter_is_clock(const MeterEvent *event)
{
    return is_software(event, PERF_COUNT_SW_CPU_CLOCK) || is_software(event, PERF_COUNT_SW_TASK_CLOCK);
}

static bool takes_turns(const MeterEvent *event)
{
    return event->part_count > 0 && event->encoding.type != PERF_TYPE_SOFTWARE &&
           event->encoding.type != PERF_TYPE_TRACEPOINT;
}

/* With exclude_kernel these open, and then always read 0. */
static bool happens_in_kernel(const MeterEvent *event)
{
    return is_software(event, PERF_COUNT_SW_CONTEXT_SWITCHES) ||
           is_software(event, PERF_COUNT_SW_CPU_MIGRATIONS) || is_software(event, SOFTWARE_CGROUP_SWITCHES) ||
           event->encoding.type == PERF_TYPE_TRACEPOINT || event->encoding.exclude_user;
}

/* The event's count according to rusage, or -1 if that has none. */
static long count_in_usage(const MeterEvent *event, const struct rusage *usage)
{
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

static int open_part(const MeterEvent *event, uint64_t config, PerfTarget target)
{
    Encoding encoding = event->encoding;
    encoding.config = config;
    return perf_open(&encoding, target);
}

static void add_part(MeterEvent *event, uint64_t config)
{
    const int fd = open_part(event, config, PERF_SELF);
    if (fd >= 0)
        event->parts[event->part_count++] = (MeterPart){.config = config, .spare_fd = fd, .fd = -1};
}

static CounterState open_spares(MeterEvent *event, const CoreTypes *cores)
{
    const Encoding *encoding = &event->encoding;
    if (encoding->type == PERF_TYPE_HARDWARE || encoding->type == PERF_TYPE_HW_CACHE)
        for (size_t i = 0; i < cores->count; i++)
            add_part(event, encoding->config | (uint64_t)cores->types[i] << PMU_TYPE_SHIFT);
    if (event->part_count == 0)
        add_part(event, encoding->config);
    if (event->part_count > 0)
        return COUNTER_AVAILABLE;
    return errno == EACCES || errno == EPERM ? COUNTER_DENIED : COUNTER_ABSENT;
}

/* Finds the widest scope in which the event tells the truth. */
static void probe(MeterEvent *event, const CoreTypes *cores)
{
    Encoding *encoding = &event->encoding;
    event->state = encoding->known ? open_spares(event, cores) : COUNTER_UNKNOWN;
    if (event->state == COUNTER_DENIED && !encoding->exclude_kernel && !encoding->exclude_user &&
        count_in_usage(event, &(struct rusage){0}) >= 0) {
        event->state = COUNTER_AVAILABLE;
        event->scope = SCOPE_FROM_USAGE;
    } else if (event->state == COUNTER_DENIED && !happens_in_kernel(event)) {
        encoding->exclude_kernel = true;
        event->state = open_spares(event, cores);
    }
    if (encoding->exclude_kernel && !meter_is_clock(event)) /* the clocks run on in the kernel regardless */
        event->scope = SCOPE_USER_ONLY;
}

/* Each part runs only while the command is on its kind of core, so scaling each would count the run twice. */
static PerfReading read_parts(const MeterEvent *event, PerfTarget target)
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

static void switch_spares(const MeterEvent *first, const MeterEvent *end, bool on)
{
    for (const MeterEvent *event = first; event < end; event++)
        for (size_t i = 0; takes_turns(event) && i < event->part_count; i++)
            perf_switch(event->parts[i].spare_fd, on);
}

static bool all_running(const MeterEvent *first, const MeterEvent *end)
{
    for (const MeterEvent *event = first; event < end; event++) {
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
static void plan_turns(Meter *meter)
{
    const MeterEvent *first = NULL; /* of this turn */
    MeterEvent *const end = meter->events + meter->count;
    for (MeterEvent *event = meter->events; event < end; event++) {
        if (!takes_turns(event))
            continue;
        switch_spares(event, event + 1, true);
        if (!first) {
            first = event;
        } else if (!all_running(first, event + 1)) {
            switch_spares(first, event, false);
            first = event;
            meter->turns++;
        }
        event->turn = meter->turns - 1;
        meter->hardware_count++;
    }
    if (first)
        switch_spares(first, end, false);
}

bool meter_choose(Meter *meter, const char *const *codes, size_t count, const CoreTypes *cores)
{
    Encoding encodings[EVENTS_MAX];
    if (!encode_apart(codes, count, encodings))
        return false;
    for (size_t i = 0; i < meter->count; i++)
        for (size_t part = 0; part < meter->events[i].part_count; part++)
            perf_close(meter->events[i].parts[part].spare_fd);

    meter->count = count;
    meter->hardware_count = 0;
    meter->turns = 1;
    for (size_t i = 0; i < count; i++) {
        meter->events[i] = (MeterEvent){.encoding = encodings[i]};
        probe(&meter->events[i], cores);
    }
    plan_turns(meter);
    return true;
}

void meter_arm(Meter *meter, int64_t rotation, int64_t expected_ns)
{
    const bool multiplex = expected_ns >= (int64_t)meter->hardware_count * MULTIPLEX_NS_PER_EVENT;
    for (MeterEvent *event = meter->events; event < meter->events + meter->count; event++) {
        event->armed = !takes_turns(event) || multiplex || event->turn == (size_t)rotation % meter->turns;
        for (size_t i = 0; event->armed && i < event->part_count; i++)
            event->parts[i].fd = open_part(event, event->parts[i].config, PERF_NEXT_EXEC);
    }
}

void meter_read(Meter *meter, const struct rusage *usage)
{
    for (MeterEvent *event = meter->events; event < meter->events + meter->count; event++) {
        if (event->scope == SCOPE_FROM_USAGE)
            event->reading = (PerfReading){
                .count = (uint64_t)count_in_usage(event, usage), .enabled_ns = 1, .running_ns = 1};
        else
            event->reading = event->armed ? read_parts(event, PERF_NEXT_EXEC) : (PerfReading){0};
    }
}

void meter_disarm(Meter *meter)
{
    for (MeterEvent *event = meter->events; event < meter->events + meter->count; event++) {
        for (size_t i = 0; event->armed && i < event->part_count; i++)
            if (event->parts[i].fd >= 0)
                perf_close(event->parts[i].fd);
        event->armed = false;
    }
}
