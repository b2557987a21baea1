/* One run: start the command, watch it, clear up after it, and answer with a `done` line. */
#pragma once

#include "runner/capture.h"
#include "runner/event_set.h"
#include "runner/request.h"

/* What lasts from run to run. */
typedef struct {
    EventSet events;
    Capture out, err;
} RunState;

typedef struct {
    LaunchOutcome outcome;
    int status;
    int64_t ended_ns;
    struct rusage usage; /* if it exited or was signalled */
} RunEnd;

/* An abort on stdin, or its end, ends the run. The captures are left open for the caller to close. */
void run_command(RunState *state, const RunRequest *request);

/* Answers for a command that was not started. */
void run_refuse(LaunchStep step, int error_number);
void run_skip(void);

/* Fields of a `done` line. */
void run_put_usage(const struct rusage *usage);
void run_put_output(Capture *out, Capture *err);

/* Whether the command ended because its Slurm job did. It may wait a moment to learn that. */
bool run_was_evicted(const RunEnd *end);
