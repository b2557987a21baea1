/* What is known of the machine around a run; see doc/methods/noise.md. */
#pragma once

#include "runner/codes.h"
#include "store/store.h"

/* Their order is stored: add to the end only. */
typedef enum {
    /* Plus a ProbeKind: the CPU time in seconds of that fixed work, on the run's CPU, just after the run and
     * at the last probe before it. Short runs are probed only now and then. */
    PROBE_AFTER = 0,
    PROBE_BEFORE = PROBE_AFTER + PROBE_KINDS,

    PROBE_OTHERS = PROBE_BEFORE + PROBE_KINDS, /* how many other tasks were ready to run, after it */
    PROBE_IDLE, /* how many of the CPUs that it may use were idle, at about that time */

    /* Shares of the run's time, which is 1. */
    PROBE_ON_CPU, /* its CPU time; above 1 with several CPUs */
    PROBE_WAITED, /* ready to run, and given no CPU. Known only where one thread did the work */

    PROBE_STOLEN,    /* the share of the machine's CPU time that its host withheld at about that time */
    PROBE_PREEMPTED, /* how often it was, for each second of its CPU time */
    PROBE_USUAL,     /* the probes_level of this node in earlier campaigns; only beside a probe */
    PROBE_FIELDS
} ProbeField;

typedef struct {
    float values[PROBE_FIELDS]; /* NaN where unknown */
} Probes;

/* As in exported JSON. */
extern const char *const probe_field_names[PROBE_FIELDS];

Probes probes_unknown(void);

/* One time, in seconds, for all the probes around a run: their weighted geometric mean. NaN without any. */
double probes_level(const Probes *probes);

/* Little-endian floats, and then the name of a busy process, if any, without its zero byte. */
enum { PROBES_BYTES = 4 * PROBE_FIELDS, PROBES_MOST_BYTES = PROBES_BYTES + PROCESS_NAME_BYTES - 1 };

/* Returns the size. `busy` may be NULL. */
size_t probes_pack(const Probes *probes, const char *busy, guint8 bytes[PROBES_MOST_BYTES]);

/* False if there are too few bytes, as for a run without probes. `busy` is "" where there was none. */
bool probes_unpack(const guint8 *bytes, size_t size, Probes *probes, char busy[PROCESS_NAME_BYTES]);

typedef struct {
    StoreId campaign, benchmark;
    gint64 started_us;
    double time_s;
    Probes probes;
} ProbedRun;

/* Of ProbedRun: a sample of the good runs with a probe after them, on the node that `machine` (from RunTable)
 * names, in that machine's campaign and those before it. It has at most `most` runs, and reads few more. The
 * newest campaigns come first, and none crowds out the rest. A large campaign gives stretches of ten runs,
 * spread over its benchmarks and its time. Each benchmark's runs are together and in order. NULL on an error.
 */
GArray *store_node_probes(Store *store, StoreId machine, size_t most, GError **error);
