/* Probes of the machine between runs; see doc/methods/noise.md.
 *
 * Where the command ended on another CPU than the runner's, the guard is sent there to do their work, so that
 * the runner stays where it is. */
#pragma once

#include "runner/request.h"

#include <sys/types.h>

/* Before the guard forks the runner. */
void probe_open(void);

/* For the guard: answers the runner until a signal comes. */
void probe_serve(void);

/* What only a command that has ended, and is not yet reaped, can tell. */
typedef struct {
    int cpu;                       /* its last; -1 if unknown */
    int64_t running_ns, queued_ns; /* of its first thread, on a CPU and waiting for one; -1 if unknown */
    int64_t forked_ns;             /* no later than its fork, which comes before its clock starts */
} CommandTrace;

#define COMMAND_TRACE_UNKNOWN(forked_ns) ((CommandTrace){-1, -1, -1, (forked_ns)})

/* Leaves `trace` alone if the command is still running, or was too short for the look to be worth its cost.
 * Returns how long that took, which is no part of the run. */
int64_t probe_trace(pid_t command, int64_t started_ns, CommandTrace *trace);

/* After a run: takes a probe if their share of the time allows, and writes the fields of the reply. */
void probe_put(const RunRequest *request, const CommandTrace *trace, int64_t started_ns, int64_t ended_ns);
