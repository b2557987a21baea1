/* One run: start the command, watch it, clear up after it, and answer with a `done` line. */
#pragma once

#include "runner/capture.h"
#include "runner/meter.h"
#include "runner/request.h"

/* What lasts from run to run. */
typedef struct {
    Meter meter;
    Capture out, err;
} Bench;

/* Anything that arrives on stdin meanwhile, be it `abort` or the end of file, ends the run and stays unread.
 * The captures are left open for the caller to close. */
void run_command(Bench *bench, const Request *request);

/* Answers for a command that was not started. */
void run_refuse(LaunchStep step, int error_number);
void run_skip(void);
