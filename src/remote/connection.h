/* The runner's one client: an attempt to have a runner on one machine, from starting its transport's command
 * until that has gone. It serves one thread at a time. Once it has ended, and whenever the program that holds
 * it dies, every process that the runner started has been killed. */
#pragma once

#include "machine/record.h"
#include "remote/launch.h"
#include "remote/transport.h"
#include "remote/upload.h"
#include "store/nodes.h"

typedef struct Connection Connection;

/* What all of a campaign's connections share. */
typedef struct {
    const CampaignSpec *spec;
    const char *name;         /* the campaign's, for those who wait for it */
    const char *scratch;      /* on this machine */
    const Manifest *manifest; /* NULL if all systems are local */
} ConnectionSetup;

/* What is known of it. Each pointer is NULL until then. */
typedef struct {
    /* Connecting, queued, copying; running, once it takes launches; lost or ended while it is closing. */
    NodeState state;
    bool has_turn;    /* only then may it measure */
    bool shares_turn; /* with another of the campaign's */
    char *node, *job;
    char *reason; /* why it is queued, or whose turn it is */
    MachineRecord *machine;
    char *fault;
    bool fault_is_final; /* trying again will not help */
    bool has_ended;      /* and the fault is as exact as it will be */
} ConnectionStatus;

/* A failure shows in the status. */
Connection *connection_open(const Route *route, const ConnectionSetup *setup);

/* Ends the run in progress and all kept children, and waits until they are gone. */
void connection_free(Connection *connection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Connection, connection_free)

const ConnectionStatus *connection_status(const Connection *connection);
bool connection_is_closing(const Connection *connection);

/* While it is running. The upload is NULL on this machine. */
const Counters *connection_counters(const Connection *connection);
const Upload *connection_upload(const Connection *connection);

/* Where a benchmark's folder (with `path` NULL), or a file of its, lies on its machine. The caller frees it.
 */
char *connection_locate(const Connection *connection, const BenchmarkSpec *spec, const char *path);

/* Where a program of this machine's lies over there. If it has yet to be copied, the state shows that. */
const char *connection_bring(Connection *connection, const char *program);

/* Call often. It asks for the machine's turn or gives it up, as soon as no command is running. */
void connection_want_turn(Connection *connection, bool wanted);

/* Starts a command, and returns at once. Its result must have come before the next is launched. */
void connection_launch(Connection *connection, const Launch *launch);

/* The same for two commands, which alternate on one CPU. The result is the second's, with its partner. */
void connection_launch_lockstep(Connection *connection, const Launch sides[2], double slice_s);

/* Kills the command in progress. Its result still comes: LAUNCH_ABORTED, unless it had just ended. */
void connection_abort(Connection *connection);

void connection_watch(const Connection *connection, struct pollfd watches[CHANNEL_WATCHES]);

/* The first of them, which is enough for a runner on this machine; -1 for NULL, or once it has ended. */
int connection_fd(const Connection *connection);

/* Call when one of those is ready. Returns the launch's result, if that has come. */
LaunchResult *connection_pump(Connection *connection);

/* Call several times a second: it pings, and notices silence. */
void connection_tick(Connection *connection);

/* Begins to close it in good order. */
void connection_close(Connection *connection);

/* The rest wait for their answers. They serve a runner on this machine that belongs to no campaign. */

Connection *connection_open_here(GError **error);

/* The same, for any command that leads to a runner. */
Connection *connection_open_command(const char *const *argv, GError **error);

/* Chooses what launches count: names of sets and events, as in CampaignSpec. An event that cannot be counted
 * is no error: its Counter says why. */
bool connection_set_counters(Connection *connection, const char *const *names, GError **error);

/* The result of connection_launch. */
LaunchResult *connection_wait(Connection *connection, GError **error);

/* connection_launch, then connection_wait. */
LaunchResult *connection_run(Connection *connection, const Launch *launch, GError **error);
