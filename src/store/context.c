/* The circumstances of a campaign: its notices and its machines. */
#include "store/campaigns.h"

#include "store/sql.h"

static void free_notice(void *notice)
{
    g_free(((Notice *)notice)->topic);
    g_free(((Notice *)notice)->text);
    g_free(notice);
}

static void read_notice(SqlRow *row, void *notices)
{
    Notice *notice = g_new(Notice, 1);
    *notice = (Notice){.benchmark = sqlite3_column_int64(row, 0),
                       .topic = sql_column_text(row, 1),
                       .text = sql_column_text(row, 2)};
    g_ptr_array_add(notices, notice);
}

GPtrArray *store_notices(Store *store, StoreId campaign, GError **error)
{
    return sql_collect(store, "SELECT benchmark, topic, text FROM notices WHERE campaign = ? ORDER BY rowid",
                       SQL_VALUES(sql_integer(campaign)), read_notice, free_notice, error);
}

bool store_add_notice(Store *store, StoreId campaign, StoreId benchmark, const char *topic, const char *text,
                      GError **error)
{
    return sql_run(store,
                   "INSERT INTO notices VALUES (?, ?, ?, ?) ON CONFLICT (campaign, benchmark, topic)"
                   " DO UPDATE SET text = excluded.text",
                   SQL_VALUES(sql_integer(campaign), sql_integer(benchmark), sql_text(topic), sql_text(text)),
                   error);
}

StoreId store_add_machine(Store *store, StoreId campaign, const char *system, const char *node,
                          const char *record, GError **error)
{
    return sql_insert(
        store, "INSERT INTO machines (campaign, system, node, recorded_us, record) VALUES (?, ?, ?, ?, ?)",
        SQL_VALUES(sql_integer(campaign), sql_text(system), sql_text(node), sql_integer(g_get_real_time()),
                   sql_text(record)),
        error);
}

char *store_machine_record(Store *store, StoreId campaign, const char *system, GError **error)
{
    return sql_get_text(
        store, "SELECT record FROM machines WHERE campaign = ? AND system = ? ORDER BY id DESC LIMIT 1",
        SQL_VALUES(sql_integer(campaign), sql_text(system)), error);
}
