/* The machines that a campaign uses, as its supervisor last saw them. */
#pragma once

#include "store/campaigns.h"

#define NODE_TRANSPORT_LOCAL "local"

typedef enum {
    NODE_WAITING, /* for its turn */
    NODE_CONNECTING,
    NODE_QUEUED,
    NODE_COPYING,
    NODE_RUNNING,
    NODE_PAUSED,
    NODE_LOST, /* and to be tried again */
    NODE_FAILED,
    NODE_ENDED,
} NodeState;

/* Texts may be NULL, and are not yet safe for a terminal. */
typedef struct {
    char *system;
    size_t slot;     /* which of the system's machines, from 0 */
    char *transport; /* local, ssh or slurm */
    char *name;      /* its own, once it has been reached */
    NodeState state;
    char *job, *reason; /* Slurm's id; why that is queued, or whose turn it waits for */
    char *fault;        /* the cause of the last loss */
    size_t losses;
    gint64 retry_us; /* since 1970, with NODE_LOST; else 0 */
} NodeStatus;

/* As in JSON, and translated. */
const char *node_state_name(NodeState state);
const char *node_state_label(NodeState state);

bool node_is_local(const NodeStatus *status);
void node_status_clear(NodeStatus *status);

/* In the order of the campaign's systems. Those of a campaign that is not live have ended or failed. */
GPtrArray *store_nodes(Store *store, const Campaign *campaign, GError **error);

bool store_set_node(Store *store, StoreId campaign, const NodeStatus *status, GError **error);
bool store_clear_nodes(Store *store, StoreId campaign, GError **error);

/* The time that a system has had for measuring. Reading leaves `*elapsed_s` alone if none was stored. */
bool store_system_time(Store *store, StoreId campaign, const char *system, double *elapsed_s, GError **error);
bool store_set_system_time(Store *store, StoreId campaign, const char *system, double elapsed_s,
                           GError **error);
