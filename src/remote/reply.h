/* Reading a runner's replies, which are untrusted: it may be on another machine, or not be a runner at all.
 * `fields` is what follows the verb; it is taken apart in place. */
#pragma once

#include "remote/link.h"

/* What of a Launch is needed to say why it did not start. */
typedef struct {
    char *program, *cwd, *stdin_path, *output_path;
} LaunchNames;

/* Fills in `counters`, whose items are named already. False if the reply is malformed. */
bool reply_read_events(char *fields, Counters *counters);

/* NULL if the reply is malformed. */
LaunchResult *reply_read_done(char *fields, const Counters *counters, const LaunchNames *names);
