/* Each statement here is served by an index of schema.c. */
#include "store/search.h"

#include "store/sql.h"

#include <string.h>

static bool newest_with(Store *store, const SeriesFilter *filter, StoreId latest, StoreId *campaign,
                        GError **error)
{
    static const char *const statements[] = {
        [SERIES_BY_CAMPAIGN] =
            ("SELECT max(id) FROM (SELECT max(id) AS id FROM campaigns WHERE given_name = ?2"
             " AND id <= ?1 UNION ALL SELECT id FROM campaigns WHERE name = ?2 AND id <= ?1)"),
        [SERIES_BY_NAME] = "SELECT max(campaign) FROM benchmarks WHERE campaign <= ? AND name = ?",
        [SERIES_BY_SYSTEM] = "SELECT max(campaign) FROM benchmarks WHERE campaign <= ? AND system = ?",
        [SERIES_BY_PARAMETER] =
            "SELECT max(campaign) FROM parameters WHERE campaign <= ? AND name || '=' || value = ?",
    };
    return sql_get_integer(store, statements[filter->field],
                           SQL_VALUES(sql_integer(latest), sql_text(filter->text)), campaign, error);
}

bool store_newest_campaign(Store *store, const SeriesFilter *filters, size_t count, StoreId latest,
                           StoreId *campaign, GError **error)
{
    if (count == 0)
        return sql_get_integer(store, "SELECT max(id) FROM campaigns WHERE id <= ?",
                               SQL_VALUES(sql_integer(latest)), campaign, error);
    /* Each filter in turn moves back to its own newest campaign, until all stay at the same one. */
    for (size_t i = 0, agreed = 0; agreed < count && latest > 0; i = (i + 1) % count) {
        StoreId found;
        if (!newest_with(store, &filters[i], latest, &found, error))
            return false;
        agreed = found == latest ? agreed + 1 : 1;
        latest = found;
    }
    *campaign = latest;
    return true;
}

/* SELECT DISTINCT would read every entry of the index. This leaps from each value to the next. */
#define DISTINCT(value, table)                                                                               \
    "WITH RECURSIVE found (text) AS (SELECT min(" value ") FROM " table " UNION ALL"                         \
    " SELECT (SELECT min(" value ") FROM " table " WHERE " value " > text) FROM found WHERE text NOTNULL)"   \
    " SELECT text FROM found WHERE text NOTNULL LIMIT ?"

GPtrArray *store_names(Store *store, SeriesField field, size_t limit, GError **error)
{
    static const char *const statements[] = {
        [SERIES_BY_CAMPAIGN] =
            "SELECT name FROM campaigns UNION SELECT given_name FROM campaigns ORDER BY 1 LIMIT ?",
        [SERIES_BY_NAME] = DISTINCT("name", "benchmarks"),
        [SERIES_BY_SYSTEM] = DISTINCT("system", "benchmarks"),
        [SERIES_BY_PARAMETER] = DISTINCT("name || '=' || value", "parameters"),
    };
    return sql_get_texts(store, statements[field], SQL_VALUES(sql_integer(MIN(limit, G_MAXINT))), error);
}

GArray *store_campaigns_on_system(Store *store, const char *system, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(StoreId));
    for (StoreId id = STORE_ID_MAX;; id--) {
        if (!newest_with(store, &(SeriesFilter){SERIES_BY_SYSTEM, system}, id, &id, error))
            return NULL;
        if (!id)
            return g_steal_pointer(&ids);
        g_array_append_val(ids, id);
    }
}

GArray *store_campaign_ids(Store *store, GError **error)
{
    return sql_get_ids(store, "SELECT id FROM campaigns ORDER BY id", NULL, error);
}
