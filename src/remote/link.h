/* The line to one varscope-runner, which launches commands one at a time and measures them.
 * A Link serves one thread at a time. After any error it is dead: close it and open another. By then, and
 * whenever the program that holds the link dies, every process that the runner started has been killed. */
#pragma once

#include "measure/counters.h"
#include "spec/spec.h"

typedef struct Link Link;

/* All zeros is a default for everything but `argv`. Relative paths start at `cwd`. */
typedef struct {
    const char *const *argv;
    const char *const *env; /* NAME=value, added to the runner's own; a PATH here is used to find argv[0] */
    const char *cwd;
    const char *stdin_path; /* opened anew each time; NULL for /dev/null */
    OutputSink output;
    const char *output_path; /* with OUTPUT_FILE; emptied each time */
    double timeout_s;        /* 0 for none */
    const GArray *cpus;      /* of unsigned; NULL or empty for any */
    /* What it leaves running, such as a server, lives until the link closes, and is nobody's leftover. */
    bool keep_children;
    bool count; /* read the counters of link_set_counters */
    /* Hardware events that outnumber the CPU's counters take turns: pass the benchmark's run number. If
     * `expected_s` (its last run's time, or 0) is long enough, all share the counters within the run. */
    size_t rotation;
    double expected_s;
} Launch;

/* Of the command and the children that it waited for. NaN unless it exited or was signalled. */
typedef struct {
    double user_s, system_s, max_rss_bytes;
    double minor_faults, major_faults, voluntary_switches, involuntary_switches;
} LaunchUsage;

typedef struct {
    size_t counter;  /* an index into link_counters */
    double value;    /* in the counter's unit, scaled up to the whole run */
    double coverage; /* the share of the run during which it was counted; above 0 */
} CounterReading;

typedef struct {
    LaunchOutcome outcome; /* see runner/codes.h */
    int status;
    char *cause;       /* translated; NULL unless LAUNCH_NOT_STARTED */
    gint64 started_us; /* since 1970 */
    double time_s;     /* NaN if it did not start */
    LaunchUsage usage;
    CounterReading *readings; /* what is missing is left out */
    size_t reading_count;
    /* Valid UTF-8 and never NULL, but not yet safe for a terminal. `stdout_text` needs OUTPUT_PIPE. */
    char *stdout_text, *stderr_text;
    bool stdout_cut;  /* its beginning was dropped */
    size_t leftovers; /* processes that outlived the command, and were killed */
} LaunchResult;

void launch_result_free(LaunchResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LaunchResult, launch_result_free)

/* Starts a runner on this machine, and waits for its greeting. */
Link *link_open(GError **error);

/* The same, for any command that leads to a runner. */
Link *link_open_command(const char *const *argv, GError **error);

/* Ends the run in progress and all kept children, and waits until they are gone. */
void link_close(Link *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Link, link_close)

/* Chooses what launches count: names of sets and events, as in CampaignSpec. Waits for the answer. An event
 * that cannot be counted is no error: its Counter says why. */
bool link_set_counters(Link *link, const char *const *names, GError **error);

/* The link owns the result, which is empty before link_set_counters. */
const Counters *link_counters(const Link *link);

/* Starts a command, and returns at once. Its result must be received before the next is sent. */
bool link_send(Link *link, const Launch *launch, GError **error);

/* Readable when link_receive has something to do. */
int link_fd(const Link *link);

/* Never blocks. Sets `result` to NULL, and returns true, while the reply is not yet whole. */
bool link_receive(Link *link, LaunchResult **result, GError **error);

/* Blocks until the reply is whole. */
LaunchResult *link_wait(Link *link, GError **error);

/* link_send, then link_wait. */
LaunchResult *link_run(Link *link, const Launch *launch, GError **error);

/* Kills the command in progress. Its result still comes: LAUNCH_ABORTED, unless it had just ended. */
void link_abort(Link *link);
