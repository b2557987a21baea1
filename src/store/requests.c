#include "store/requests.h"

#include "store/campaigns.h"
#include "store/sql.h"

bool store_add_request(Store *store, StoreId campaign, const Request *request, GError **error)
{
    return sql_run(store, "INSERT INTO requests (campaign, kind, benchmark, count) VALUES (?, ?, ?, ?)",
                   SQL_VALUES(sql_integer(campaign), sql_integer(request->kind),
                              sql_optional(request->benchmark, 0), sql_integer(request->count)),
                   error);
}

GArray *store_requests(Store *store, StoreId campaign, GError **error)
{
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(Request));
    SqlQuery query =
        sql_query(store, "SELECT kind, benchmark, count FROM requests WHERE campaign = ? ORDER BY id",
                  SQL_VALUES(sql_integer(campaign)), error);
    for (SqlRow *row; (row = sql_next(&query));) {
        const Request request = {(RequestKind)sqlite3_column_int(row, 0), sqlite3_column_int64(row, 1),
                                 (size_t)sqlite3_column_int64(row, 2)};
        g_array_append_val(requests, request);
    }
    return query.ok ? g_steal_pointer(&requests) : NULL;
}

bool store_clear_requests(Store *store, StoreId campaign, GError **error)
{
    return sql_run(store, "DELETE FROM requests WHERE campaign = ?", SQL_VALUES(sql_integer(campaign)),
                   error);
}

bool store_change_definition(Store *store, StoreId campaign, const char *definition, StabilityRule rule,
                             GError **error)
{
    return store_set_definition(store, campaign, definition, error) &&
           sql_run(store, "UPDATE campaigns SET measure = ?, threshold_percent = ? WHERE id = ?",
                   SQL_VALUES(sql_text(measure_names[rule.measure]), sql_real(rule.threshold_percent),
                              sql_integer(campaign)),
                   error);
}
