#include "measure/node.h"

#include "base/error.h"

enum {
    RETRIES_IF_NEVER_REACHED = 4, /* a mistyped host should not hold up a batch for long */
    LONGEST_DELAY_S = 60,
    LONGEST_DOUBLING = 6,
};

/* Between the logins of one system's nodes, as sshd drops those beyond ten at once. */
#define LOGIN_GAP_US (100 * G_TIME_SPAN_MILLISECOND)

struct Node {
    Store *store;
    const Campaign *campaign;
    Route route;
    const Transport *transport;
    const ConnectionSetup *setup;
    Connection *connection;
    NodeStatus status;
    bool is_stored; /* as it is now */
    char *tag;
    bool was_reached, has_given_up;
    size_t losses_in_row, losses_forgiven;
    gint64 due_us, due_since_1970_us; /* of the next attempt; 0 if none is planned */
};

Node *node_new(Store *store, const Campaign *campaign, const char *name, const Route *route,
               const ConnectionSetup *setup)
{
    const Transport *transport = transport_of(route->system);
    Node *node = g_new(Node, 1);
    *node = (Node){
        .store = store,
        .campaign = campaign,
        .route = *route,
        .transport = transport,
        .setup = setup,
        .status = {.system = g_strdup(name), .slot = route->slot, .transport = g_strdup(transport->name)}};
    return node;
}

void node_free(Node *node)
{
    g_clear_pointer(&node->connection, connection_free);
    node_status_clear(&node->status);
    g_free(node->tag);
    g_free(node);
}

Connection *node_connection(const Node *node)
{
    return node->connection;
}

const NodeStatus *node_status(const Node *node)
{
    return &node->status;
}

void node_note_progress(Node *node)
{
    node->losses_in_row = 0;
}

void node_revive(Node *node)
{
    node->has_given_up = false;
    node->losses_in_row = 0;
    node->losses_forgiven = node->status.losses;
    node->due_us = node->due_since_1970_us = 0;
}

static void set_text(Node *node, char **field, const char *text)
{
    if (g_strcmp0(*field, text) == 0)
        return;
    g_free(*field);
    *field = g_strdup(text);
    node->is_stored = false;
}

static bool may_retry(const Node *node)
{
    const Transport *transport = node->transport;
    if (!transport->is_far) /* its worker blames the benchmark instead */
        return true;
    const int asked = node->route.system->retries;
    const int usual =
        node->was_reached || transport->holds_allocation ? transport->retries : RETRIES_IF_NEVER_REACHED;
    const size_t spent =
        transport->holds_allocation ? node->status.losses - node->losses_forgiven : node->losses_in_row;
    return spent <= (size_t)(asked >= 0 ? asked : usual);
}

/* The notice outlasts the trouble, so that the report tells of it. */
static bool note_loss(Node *node, const ConnectionStatus *lost, GError **error)
{
    NodeStatus *status = &node->status;
    set_text(node, &status->fault, lost->fault);
    status->losses++;
    node->losses_in_row++;
    node->is_stored = false;
    node->has_given_up = lost->fault_is_final || !may_retry(node);
    if (!node->transport->is_far)
        return true;
    const gint64 delay_us =
        MIN(1 << MIN(node->losses_in_row - 1, LONGEST_DOUBLING), LONGEST_DELAY_S) * G_TIME_SPAN_SECOND;
    node->due_us = g_get_monotonic_time() + delay_us;
    node->due_since_1970_us = g_get_real_time() + delay_us;
    g_autofree char *topic = g_strconcat("link:", status->system, NULL);
    g_autofree char *text = g_strdup_printf(_("On %s, %s."), status->system, lost->fault);
    return store_add_notice(node->store, node->campaign->id, 0, topic, text, error);
}

static void connect_if_due(Node *node)
{
    const gint64 now_us = g_get_monotonic_time();
    if (!node->due_us)
        node->due_us = now_us + (node->route.system->ssh ? (gint64)node->route.slot * LOGIN_GAP_US : 0);
    if (now_us < node->due_us)
        return;
    node->due_us = node->due_since_1970_us = 0;
    g_autofree char *former_tag = node->tag;
    node->tag = g_strdup_printf("varscope-%08x%08x", g_random_int(), g_random_int());
    Route route = node->route;
    route.tag = node->tag;
    route.former_tag = former_tag;
    node->connection = connection_open(&route, node->setup);
}

static NodeState present_state(const Node *node, const ConnectionStatus *seen, NodeState wish)
{
    if (node->has_given_up)
        return NODE_FAILED;
    if (wish != NODE_RUNNING)
        return wish;
    if (seen && seen->reason && seen->state != NODE_QUEUED)
        return NODE_WAITING;
    if (seen && seen->state != NODE_ENDED)
        return seen->state;
    return node->due_since_1970_us ? NODE_LOST : NODE_CONNECTING;
}

static bool publish(Node *node, NodeState wish, GError **error)
{
    NodeStatus *status = &node->status;
    const ConnectionStatus *seen = node->connection ? connection_status(node->connection) : NULL;
    const NodeState state = present_state(node, seen, wish);
    node->is_stored &= state == status->state;
    node->was_reached |= state == NODE_RUNNING;
    status->state = state;
    status->retry_us = state == NODE_LOST ? node->due_since_1970_us : 0;
    set_text(node, &status->job, seen ? seen->job : NULL);
    set_text(node, &status->reason, seen ? seen->reason : NULL);
    if (seen && (seen->node || state == NODE_QUEUED))
        set_text(node, &status->name, seen->node);
    if (seen && seen->fault)
        set_text(node, &status->fault, seen->fault);
    if (node->is_stored)
        return true;
    node->is_stored = true;
    if (state == NODE_RUNNING && seen && seen->shares_turn && !node->transport->holds_allocation) {
        g_autofree char *text = g_strdup_printf(
            _("%s is the same machine as another system, so their runs may disturb each other."),
            status->system);
        if (!store_add_notice(node->store, node->campaign->id, 0, "same_machine", text, error))
            return false;
    }
    return store_set_node(node->store, node->campaign->id, status, error);
}

bool node_tend(Node *node, NodeState wish, GError **error)
{
    const ConnectionStatus *seen = node->connection ? connection_status(node->connection) : NULL;
    if (seen && seen->has_ended) {
        if (seen->fault && !note_loss(node, seen, error))
            return false;
        g_clear_pointer(&node->connection, connection_free);
    }
    if (wish == NODE_RUNNING && !node->connection && !node->has_given_up)
        connect_if_due(node);
    if (node->connection)
        connection_want_turn(node->connection, wish == NODE_RUNNING);
    return publish(node, wish, error);
}
