/* The events that runs count: which can be opened, which are counted together, and their readings. */
#pragma once

#include "runner/codes.h"
#include "runner/host.h"
#include "runner/perf.h"

#include <sys/resource.h>

/* One counter of an event. A hybrid CPU needs one for each kind of core. */
typedef struct {
    uint64_t config;
    /* Stays open and off. Opening the first counter of a kind makes the kernel patch its own code and wait
     * for every CPU, which takes some 10 ms and would otherwise precede every run. */
    int spare_fd;
    int fd; /* while armed */
} MeterPart;

typedef struct {
    CounterState state;
    CounterScope scope;
    Encoding encoding;
    MeterPart parts[CORE_TYPES_MAX];
    size_t part_count;
    size_t turn; /* for a hardware event */
    bool armed;
    PerfReading reading; /* of the last run; missing if `running_ns` is 0 */
} MeterEvent;

/* All zeros is a meter with no events. */
typedef struct {
    MeterEvent events[EVENTS_MAX];
    size_t count;
    size_t hardware_count; /* of those that are available */
    size_t turns;
} Meter;

/* Replaces the events. At most EVENTS_MAX codes; see encode_event. */
bool meter_choose(Meter *meter, const char *const *codes, size_t count, const CoreTypes *cores);

/* Whether it counts nanoseconds. */
bool meter_is_clock(const MeterEvent *event);

/* Opens counters for the next command: the software events, and the hardware events whose turn it is. If the
 * run is expected to be long enough it opens all, and the kernel multiplexes them. */
void meter_arm(Meter *meter, int64_t rotation, int64_t expected_ns);

/* Sets each event's reading. `usage` is the command's. */
void meter_read(Meter *meter, const struct rusage *usage);
void meter_disarm(Meter *meter);
