#include "store/requests.h"

#include "store/sql.h"

bool store_add_request(Store *store, StoreId campaign, const Request *request, GError **error)
{
    return sql_run(store, "INSERT INTO requests (campaign, kind, benchmark, count) VALUES (?, ?, ?, ?)",
                   SQL_VALUES(sql_integer(campaign), sql_integer(request->kind),
                              sql_optional(request->benchmark, 0), sql_integer(request->count)),
                   error);
}

static void read_request(SqlRow *row, void *requests)
{
    const Request request = {.kind = (RequestKind)sqlite3_column_int(row, 0),
                             .benchmark = sqlite3_column_int64(row, 1),
                             .count = (size_t)sqlite3_column_int64(row, 2)};
    g_array_append_val(requests, request);
}

GArray *store_requests(Store *store, StoreId campaign, GError **error)
{
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(Request));
    if (!sql_each(store, "SELECT kind, benchmark, count FROM requests WHERE campaign = ? ORDER BY id",
                  SQL_VALUES(sql_integer(campaign)), read_request, requests, error))
        return NULL;
    return g_steal_pointer(&requests);
}

bool store_clear_requests(Store *store, StoreId campaign, GError **error)
{
    return sql_run(store, "DELETE FROM requests WHERE campaign = ?", SQL_VALUES(sql_integer(campaign)),
                   error);
}

bool store_change_definition(Store *store, StoreId campaign, const char *definition, StabilityRule rule,
                             GError **error)
{
    return sql_run(store, "UPDATE definitions SET yaml = ? WHERE campaign = ?",
                   SQL_VALUES(sql_text(definition), sql_integer(campaign)), error) &&
           sql_run(store, "UPDATE campaigns SET measure = ?, threshold_percent = ? WHERE id = ?",
                   SQL_VALUES(sql_text(measure_names[rule.measure]), sql_real(rule.threshold_percent),
                              sql_integer(campaign)),
                   error);
}
