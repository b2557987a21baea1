/* Reading a runner's replies, which are untrusted: it may be on another machine, or not be a runner at all.
 * `fields` is what follows the verb; it is taken apart in place. */
#pragma once

#include "machine/record.h"
#include "remote/launch.h"

/* What of a Launch is needed to say why it did not start. */
typedef struct {
    char *program, *cwd, *stdin_path, *output_path;
} LaunchNames;

/* The runner's CPU, as events_expand takes it. NULL, with no error, if the reply is malformed. */
char *reply_read_greeting(char *fields, Allowance *allowance, GError **error);

typedef struct {
    bool held;
    bool shared;       /* with another runner of the same campaign */
    const char *label; /* of whoever is in the way, within the fields; or NULL */
} TurnReply;

/* False if the reply is malformed. */
bool reply_read_turn(char *fields, TurnReply *turn);

/* The answer to "enter". Sets `far_folder`, which the caller frees; `scratch` is a folder of ours to work in.
 * NULL, with no error, if the reply is malformed. */
MachineRecord *reply_read_machine(char *fields, const char *scratch, char **far_folder, GError **error);

/* Fills in `counters`, whose items are named already. False if the reply is malformed. */
bool reply_read_events(char *fields, Counters *counters);

/* NULL if the reply is malformed. */
LaunchResult *reply_read_done(char *fields, const Counters *counters, const LaunchNames *names);

/* Adds a `printed` line to `whole`. False if it is malformed. */
bool reply_read_printed(char *fields, WholeOutput *whole);

/* Moves what those lines brought into the result of the `done` that follows them. */
void reply_take_printed(WholeOutput *whole, LaunchResult *result);
