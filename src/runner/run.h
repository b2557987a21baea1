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

/* An abort on stdin, or its end, ends the run. The captures are left open for the caller to close. */
void run_command(RunState *state, const Request *request);

/* Answers for a command that was not started. */
void run_refuse(LaunchStep step, int error_number);
void run_skip(void);
