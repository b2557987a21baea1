/* One machine of a system: its connection, another when that is lost, and its row in the store. */
#pragma once

#include "remote/connection.h"

typedef struct Node Node;

/* `name` is the system's. All that is passed must outlive the node. */
Node *node_new(Store *store, const Campaign *campaign, const char *name, const Route *route,
               const ConnectionSetup *setup);
void node_free(Node *node);

/* NULL between attempts. */
Connection *node_connection(const Node *node);

const NodeStatus *node_status(const Node *node);

/* Frees a connection that has ended, and stores any change. With `wish` NODE_RUNNING it connects, when it is
 * time to; any other is the state to show while there is nothing to tell. */
bool node_tend(Node *node, NodeState wish, GError **error);

/* A run has come back, so the next loss is a new trouble. */
void node_note_progress(Node *node);

/* Tries again at once, even if it had given up. */
void node_revive(Node *node);
