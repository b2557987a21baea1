#include "store/past.h"

#include "store/sql.h"

/* As in the index benchmarks_by_work. The name of a Go benchmark says what it runs, and an import's may be
 * all that there is. */
#define WORK "(CASE kind WHEN 1 THEN name ELSE ifnull(command, name) END)"
#define SAME_WORK " FROM benchmarks WHERE system = ?1 AND " WORK " = ?2 AND campaign"
#define IS_CALIBRATION(id) "(SELECT given_name = 'calibration' FROM campaigns WHERE id = " id ")"

bool store_set_context(Store *store, StoreId series, const char *digest, GError **error)
{
    return sql_run(store, "UPDATE benchmarks SET context = ? WHERE id = ?",
                   SQL_VALUES(sql_text(digest), sql_integer(series)), error);
}

/* Where a context is unknown, only the name can choose among several series of one command. The calibration
 * suite has short names such as "xz", which are not the user's. */
static bool find_in_campaign(Store *store, const Series *series, const char *work, const char *context,
                             StoreId campaign, StoreId *found, GError **error)
{
    return sql_get_integer(
        store,
        "SELECT id" SAME_WORK " = ?3 AND ifnull(context = nullif(?5, ''),"
        " name = ?4 OR (SELECT count(*)" SAME_WORK " = ?3) = 1)"
        " AND " IS_CALIBRATION("?3") " <= " IS_CALIBRATION("?6") " ORDER BY name = ?4 DESC LIMIT 1",
        SQL_VALUES(sql_text(series->system), sql_text(work), sql_integer(campaign), sql_text(series->name),
                   sql_text(context), sql_integer(series->campaign)),
        found, error);
}

GArray *store_past_series(Store *store, const Series *series, size_t most_campaigns, GError **error)
{
    const char *work = series->kind == SERIES_GO || !series->command ? series->name : series->command;
    g_autofree char *context = sql_get_text(store, "SELECT ifnull(context, '') FROM benchmarks WHERE id = ?",
                                            SQL_VALUES(sql_integer(series->id)), error);
    if (!context)
        return NULL;
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(StoreId));
    StoreId campaign = series->campaign;
    for (size_t i = 0; i < most_campaigns && campaign; i++) {
        StoreId found = 0;
        if (!sql_get_integer(store, "SELECT max(campaign)" SAME_WORK " < ?3",
                             SQL_VALUES(sql_text(series->system), sql_text(work), sql_integer(campaign)),
                             &campaign, error) ||
            (campaign && !find_in_campaign(store, series, work, context, campaign, &found, error)))
            return NULL;
        if (found)
            g_array_append_val(ids, found);
    }
    return g_steal_pointer(&ids);
}
