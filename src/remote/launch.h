/* One command for a runner to launch, and what came of it. */
#pragma once

#include "machine/counters.h"
#include "spec/spec.h"

#include <stdio.h>

/* All zeros is a default for everything but `argv`. Relative paths start at `cwd`. */
typedef struct {
    const char *const *argv;
    const char *const *env; /* NAME=value, added to the runner's own; a PATH here is used to find argv[0] */
    const char *cwd;
    const char *stdin_path; /* opened anew each time; NULL for /dev/null */
    OutputSink output;
    bool whole_output;       /* with OUTPUT_PIPE: see WholeOutput */
    const char *output_path; /* with OUTPUT_FILE; emptied each time */
    double timeout_s;        /* 0 for none */
    const GArray *cpus;      /* of unsigned; NULL or empty for any */
    /* Unless this is 0, what it leaves running, such as a server, is nobody's leftover. That lives until the
     * connection closes, or another launch has the same number. */
    unsigned keep;
    bool probe; /* probe the machine after it */
    bool count; /* arm the connection's counters; those that wait4 gives are read in any case */
    /* Hardware events that outnumber the CPU's counters take turns: pass the number of runs counted so far.
     * If `expected_s` (its last run's time, or 0) is long enough, all share the counters within the run. */
    size_t rotation;
    double expected_s;           /* in lockstep, the sides get CPU time in the ratio of these */
    const char *const *programs; /* whose digests are wanted, at most PROGRAMS_MAX; see runner/program.h */
    const char *const *watched;  /* files to look at before and after: absolute paths, or programs in PATH */
} Launch;

/* Of the command and the children that it waited for. NaN unless it exited or was signalled. */
typedef struct {
    double user_s, system_s, max_rss_bytes;
    double minor_faults, major_faults, voluntary_switches, involuntary_switches;
} LaunchUsage;

typedef struct {
    size_t counter;  /* an index into the connection's counters */
    double value;    /* in the counter's unit, scaled up to the whole run */
    double coverage; /* the share of the run during which it was counted; above 0 */
} CounterReading;

/* Just before and after the run; 0 where there was no such file. */
typedef struct {
    gint64 before, after;
} ProgramDigests;

/* All that a command printed, where that was asked for. Each text is valid UTF-8 once it is in a result, and
 * is NULL where the result's own is the whole. */
typedef struct {
    GString *out, *err;
    bool overflowed; /* there was more than could be kept */
} WholeOutput;

void whole_output_clear(WholeOutput *whole);

typedef struct LaunchResult {
    LaunchOutcome outcome; /* see runner/codes.h */
    int status;
    char *cause;       /* translated; NULL unless LAUNCH_NOT_STARTED */
    gint64 started_us; /* since 1970 */
    double time_s;     /* NaN if it did not start */
    LaunchUsage usage;
    CounterReading *readings; /* what is missing is left out */
    size_t reading_count;
    double count_cost_s; /* the most that `count` adds to such a run */
    ProgramDigests programs[PROGRAMS_MAX];
    size_t program_count; /* as in the launch, or 0 if it did not start */
    /* Valid UTF-8 and never NULL, but not yet safe for a terminal. `stdout_text` needs OUTPUT_PIPE. */
    char *stdout_text, *stderr_text;
    WholeOutput whole;
    GPtrArray *follow_ups; /* see measure/metrics.h; or NULL */
    bool stdout_cut;       /* its beginning was dropped */
    GArray *changed;       /* of guint: the indexes of the watched files that it changed; or NULL */
    Probes probes;         /* without what follows from the usage: see launch_probes */
    char *busy;            /* as in Run */
    double thread_running_s, thread_queued_s; /* its first thread, on a CPU and waiting for one; or NaN */
    size_t leftovers;                         /* processes that outlived the command, and were killed */
    /* In lockstep, where `time_s` includes the other side's slices: how long it was found doing each. */
    double asleep_s, in_io_s, parallel_s;
    struct LaunchResult *partner; /* the second side's result owns the first's */
} LaunchResult;

/* Writes the fields of its request. */
void launch_write(const Launch *launch, const Counters *counters, FILE *stream);

/* RUN_GOOD, or how the launch failed. `expected_exits` holds ints, or is NULL for 0 alone. */
RunOutcome launch_outcome(const LaunchResult *result, const GArray *expected_exits);

/* All that is known of the machine around a launch that was probed and ended by itself. */
Probes launch_probes(const LaunchResult *result);

/* What a launch printed, or why it did not start. The caller frees it. */
char *launch_output(const LaunchResult *result);

void launch_result_free(LaunchResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LaunchResult, launch_result_free)
