/* The events that runs count: which can be opened, which are counted together, and their readings. */
#pragma once

#include "runner/codes.h"
#include "runner/host.h"
#include "runner/perf.h"

#include <sys/resource.h>

/* One counter of an event. A hybrid CPU needs one for each kind of core. */
typedef struct {
    Encoding encoding;
    /* Stays open and off. Opening the first counter of a kind makes the kernel patch its own code and wait
     * for every CPU, which takes some 10 ms and would otherwise precede every run. */
    int spare_fd;
    int fd; /* while armed */
} EventPart;

typedef struct {
    CounterState state;
    CounterScope scope;
    Encoding encoding;
    EventPart parts[CORE_TYPES_MAX];
    size_t part_count;
    size_t turn; /* for a hardware event */
    bool armed;
    bool has_counted;    /* anything at all, in any run */
    PerfReading reading; /* of the last run; missing if `running_ns` is 0 */
} PerfEvent;

/* All zeros is a set with no events. */
typedef struct {
    PerfEvent events[EVENTS_MAX];
    size_t count;
    size_t software_count, hardware_count; /* of those that need a counter, and have one */
    size_t turns;
} EventSet;

/* Replaces the events. At most EVENTS_MAX codes; see encode_event. */
bool event_set_choose(EventSet *set, const char *const *codes, size_t count, const CoreTypes *cores);

CounterPermit event_set_permit(void);

/* Whether it counts nanoseconds. */
bool event_is_clock(const PerfEvent *event);

/* Opens counters for the next command: the software events, and the hardware events whose turn it is. If the
 * run is expected to be long enough it opens all, and the kernel multiplexes them. */
void event_set_arm(EventSet *set, int64_t rotation, int64_t expected_ns);

/* Sets each event's reading: those that `usage` gives in any run, and the others if they were armed. `tasks`
 * is no less than the number of processes and threads that the run had. */
void event_set_read(EventSet *set, const struct rusage *usage, int64_t tasks);
void event_set_disarm(EventSet *set);

/* The most that arming adds to the time of such a run; 0 if no event needs a counter. */
int64_t event_set_cost_ns(const EventSet *set, const struct rusage *usage, int64_t tasks);
