#include "store/features.h"

#include "base/bytes.h"
#include "store/sql.h"

bool store_add_source(Store *store, StoreId campaign, const StoredSource *source, GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    bytes_put_doubles(bytes, source->features, source->feature_count);
    return sql_run(store,
                   "INSERT OR IGNORE INTO sources (campaign, project, package, function, file, features)"
                   " VALUES (?, ?, ?, ?, ?, ?)",
                   SQL_VALUES(sql_integer(campaign), sql_text(source->project), sql_text(source->package),
                              sql_text(source->function), sql_text(source->file),
                              sql_blob(bytes->data, bytes->len)),
                   error);
}

void stored_source_free(StoredSource *source)
{
    g_free(source->project);
    g_free(source->package);
    g_free(source->function);
    g_free(source->file);
    g_free(source->features);
    g_free(source);
}

bool store_find_source(Store *store, StoreId campaign, const char *package, const char *function,
                       StoredSource **source, GError **error)
{
    *source = NULL;
    SqlQuery query =
        sql_query(store,
                  "SELECT project, package, function, file, features FROM sources"
                  " WHERE campaign = ? AND package = ? AND function = ?",
                  SQL_VALUES(sql_integer(campaign), sql_text(package), sql_text(function)), error);
    for (SqlRow *row; (row = sql_next(&query));) { /* there is one at most */
        *source = g_new(StoredSource, 1);
        **source = (StoredSource){.project = sql_column_text(row, 0),
                                  .package = sql_column_text(row, 1),
                                  .function = sql_column_text(row, 2),
                                  .file = sql_column_text(row, 3)};
        (*source)->features = sql_column_doubles(row, 4, &(*source)->feature_count);
    }
    return query.ok;
}

GPtrArray *store_source_packages(Store *store, const char *project, GError **error)
{
    /* SELECT DISTINCT would read every entry of the index. */
    return sql_get_texts(
        store,
        "WITH RECURSIVE packages (found) AS (SELECT min(package) FROM sources WHERE project = ?1"
        " UNION ALL SELECT (SELECT min(package) FROM sources WHERE project = ?1 AND package > found)"
        " FROM packages WHERE found NOTNULL) SELECT found FROM packages WHERE found NOTNULL",
        SQL_VALUES(sql_text(project)), error);
}
