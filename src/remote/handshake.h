/* What a connection says and hears before it takes launches, and to get its turn again. Private to
 * connection.c. */
#pragma once

#include "remote/connection.h"
#include "remote/reply.h"

enum { PINGS_IN_PATIENCE = 4 };

/* What it waits for. */
typedef enum {
    PHASE_GREETING,
    PHASE_QUEUE,
    PHASE_INSTALLATION,
    PHASE_MACHINE,
    PHASE_TURN, /* the first; copying files would disturb whoever has it */
    PHASE_COUNTERS,
    PHASE_UPLOAD,
    PHASE_LAUNCHES,
    PHASE_END,
} Phase;

struct Connection {
    const SystemSpec *system;
    const Transport *transport;
    char *tag;                    /* its job's name */
    const ConnectionSetup *setup; /* NULL for one that belongs to no campaign */
    Channel *channel;             /* NULL if the command did not start */
    char *cpu;                    /* the runner's, as events_expand takes it */
    Allowance allowance;
    bool wants_turn, asked_turn; /* and the answer is still to come */
    bool is_in_line;
    gint64 turn_due_us; /* when to ask again */
    Counters *counters;
    LaunchNames names; /* of the last launch */
    bool busy;         /* its result is still to come */
    bool in_lockstep;
    WholeOutput printed;      /* by the launch in progress */
    LaunchResult *first_side; /* of that, until the second has come */
    Upload *upload;
    Phase phase;
    ConnectionStatus status;
    size_t early_lines;
    char *kind;            /* of a far machine, as `uname -sm` says */
    char *early_words;     /* the last of them, unless it was empty */
    char *old_complaints;  /* what was on stderr by the greeting, such as a banner; NULL before it */
    bool cause_is_unknown; /* but for what the command says as it ends */
    gint64 opened_us, spoke_us;
    gint64 launched_us; /* since 1970 */
    /* 0 for none: since when it owes a sign of life; when an abort is overdue; when to look at the queue. */
    gint64 silent_us, abort_due_us, look_due_us;
};

void handshake_enter(Connection *connection, Phase phase);

/* False with no error for a line that makes no sense. */
bool handshake_take_line(Connection *connection, char *line, GError **error);

bool handshake_ask_counters(Connection *connection, const char *const *names, GError **error);

/* Sends the next file, or else lets launches begin. */
bool handshake_continue_upload(Connection *connection, GError **error);

/* Asks Slurm why the job has not started. */
void handshake_look_at_queue(Connection *connection);
