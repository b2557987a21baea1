#include "store/nodes.h"

#include "base/error.h"
#include "store/sql.h"

static const char *const state_names[] = {
    [NODE_WAITING] = N_("waiting"), [NODE_CONNECTING] = N_("connecting"), [NODE_QUEUED] = N_("queued"),
    [NODE_COPYING] = N_("copying"), [NODE_RUNNING] = N_("running"),       [NODE_PAUSED] = N_("paused"),
    [NODE_LOST] = N_("lost"),       [NODE_FAILED] = N_("failed"),         [NODE_ENDED] = N_("ended"),
};

const char *node_state_name(NodeState state)
{
    return state_names[state];
}

const char *node_state_label(NodeState state)
{
    return _(state_names[state]);
}

bool node_is_local(const NodeStatus *status)
{
    return g_strcmp0(status->transport, NODE_TRANSPORT_LOCAL) == 0;
}

void node_status_clear(NodeStatus *status)
{
    char *const texts[] = {status->system, status->transport, status->name,
                           status->job,    status->reason,    status->fault};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

static void free_status(void *status)
{
    node_status_clear(status);
    g_free(status);
}

static void read_status(SqlRow *row, void *nodes)
{
    NodeStatus *status = g_new(NodeStatus, 1);
    *status = (NodeStatus){.system = sql_column_text(row, 0),
                           .slot = (size_t)sqlite3_column_int64(row, 1),
                           .transport = sql_column_text(row, 2),
                           .name = sql_column_text(row, 3),
                           .state = NODE_ENDED,
                           .job = sql_column_text(row, 5),
                           .reason = sql_column_text(row, 6),
                           .fault = sql_column_text(row, 7),
                           .losses = (size_t)sqlite3_column_int64(row, 8),
                           .retry_us = sqlite3_column_int64(row, 9)};
    for (NodeState state = 0; state < G_N_ELEMENTS(state_names); state++)
        if (g_strcmp0((const char *)sqlite3_column_text(row, 4), state_names[state]) == 0)
            status->state = state;
    g_ptr_array_add(nodes, status);
}

GPtrArray *store_nodes(Store *store, const Campaign *campaign, GError **error)
{
    GPtrArray *nodes =
        sql_collect(store,
                    "SELECT system, slot, transport, name, state, job, reason, fault, losses, retry_us"
                    " FROM nodes WHERE campaign = ? ORDER BY rowid",
                    SQL_VALUES(sql_integer(campaign->id)), read_status, free_status, error);
    for (guint i = 0; nodes && !campaign_is_live(campaign) && i < nodes->len; i++) {
        NodeStatus *status = nodes->pdata[i];
        status->state = status->state == NODE_FAILED ? NODE_FAILED : NODE_ENDED;
        status->retry_us = 0;
        g_clear_pointer(&status->reason, g_free);
    }
    return nodes;
}

bool store_set_node(Store *store, StoreId campaign, const NodeStatus *status, GError **error)
{
    return sql_run(
        store,
        "INSERT INTO nodes (campaign, system, slot, transport, name, state, job, reason, fault, losses, "
        "retry_us)"
        " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT (campaign, system, slot)"
        " DO UPDATE SET name = ?5, state = ?6, job = ?7, reason = ?8, fault = ?9, losses = ?10, retry_us = "
        "?11",
        SQL_VALUES(sql_integer(campaign), sql_text(status->system), sql_integer(status->slot),
                   sql_text(status->transport), sql_text(status->name), sql_text(state_names[status->state]),
                   sql_text(status->job), sql_text(status->reason), sql_text(status->fault),
                   sql_integer(status->losses), sql_optional(status->retry_us, 0)),
        error);
}

bool store_clear_nodes(Store *store, StoreId campaign, GError **error)
{
    return sql_run(store, "DELETE FROM nodes WHERE campaign = ?", SQL_VALUES(sql_integer(campaign)), error);
}

bool store_system_time(Store *store, StoreId campaign, const char *system, double *elapsed_s, GError **error)
{
    SqlQuery query = sql_query(store, "SELECT elapsed_s FROM systems WHERE campaign = ? AND name = ?",
                               SQL_VALUES(sql_integer(campaign), sql_text(system)), error);
    for (SqlRow *row; (row = sql_next(&query));)
        *elapsed_s = sql_column_real(row, 0);
    return query.ok;
}

bool store_set_system_time(Store *store, StoreId campaign, const char *system, double elapsed_s,
                           GError **error)
{
    return sql_run(
        store,
        "INSERT INTO systems VALUES (?1, ?2, ?3) ON CONFLICT (campaign, name) DO UPDATE SET elapsed_s = ?3",
        SQL_VALUES(sql_integer(campaign), sql_text(system), sql_real(elapsed_s)), error);
}
