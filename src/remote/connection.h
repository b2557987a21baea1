/* One attempt to have a runner on one machine, from starting its transport's command until that has gone.
 * Nothing here waits, except connection_free for one that has not ended. */
#pragma once

#include "machine/record.h"
#include "remote/link.h"
#include "remote/transport.h"
#include "remote/upload.h"
#include "store/nodes.h"

typedef struct Connection Connection;

/* What all of a campaign's connections share. */
typedef struct {
    const CampaignSpec *spec;
    const char *scratch;      /* on this machine */
    const Manifest *manifest; /* NULL if all systems are local */
} Outfit;

/* What is known of it. Each pointer is NULL until then. */
typedef struct {
    /* Connecting, queued, copying; running, once it takes launches; lost or ended while it is closing. */
    NodeState state;
    char *node, *job, *reason;
    MachineRecord *machine;
    char *fault;
    bool fault_is_final; /* trying again will not help */
    bool has_ended;      /* and the fault is as exact as it will be */
} ConnectionStatus;

/* A failure shows in the status. */
Connection *connection_open(const Route *route, const Outfit *outfit);
void connection_free(Connection *connection);

const ConnectionStatus *connection_status(const Connection *connection);
bool connection_is_closing(const Connection *connection);

/* While it is running. The shipment is NULL on this machine. */
const Counters *connection_counters(const Connection *connection);
const Shipment *connection_shipment(const Connection *connection);

/* Where a program of this machine's lies over there. If it has yet to be copied, the state shows that. */
const char *connection_bring(Connection *connection, const char *program);

/* As link_send and link_abort. */
void connection_launch(Connection *connection, const Launch *launch);
void connection_abort(Connection *connection);

void connection_watch(const Connection *connection, struct pollfd watches[CHANNEL_WATCHES]);

/* Call when one of those is ready. Returns the launch's result, if that has come. */
LaunchResult *connection_pump(Connection *connection);

/* Call several times a second: it pings, and notices silence. */
void connection_tick(Connection *connection);

/* Begins to close it in good order. */
void connection_close(Connection *connection);
