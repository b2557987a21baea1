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

static void read_source(SqlRow *row, void *found)
{
    StoredSource *source = g_new(StoredSource, 1);
    const void *data = sqlite3_column_blob(row, 4);
    ByteReader reader = bytes_reader(data, (size_t)sqlite3_column_bytes(row, 4));
    *source = (StoredSource){.project = sql_column_text(row, 0),
                             .package = sql_column_text(row, 1),
                             .function = sql_column_text(row, 2),
                             .file = sql_column_text(row, 3),
                             .feature_count = reader.left / sizeof(double)};
    source->features = g_new(double, source->feature_count);
    bytes_get_doubles(&reader, source->features, source->feature_count);
    *(StoredSource **)found = source;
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
    return sql_each(store,
                    "SELECT project, package, function, file, features FROM sources"
                    " WHERE campaign = ? AND package = ? AND function = ?",
                    SQL_VALUES(sql_integer(campaign), sql_text(package), sql_text(function)), read_source,
                    source, error);
}

static void read_package(SqlRow *row, void *packages)
{
    g_ptr_array_add(packages, sql_column_text(row, 0));
}

GPtrArray *store_source_packages(Store *store, const char *project, GError **error)
{
    /* SELECT DISTINCT would read every entry of the index. */
    return sql_collect(
        store,
        "WITH RECURSIVE packages (found) AS (SELECT min(package) FROM sources WHERE project = ?1"
        " UNION ALL SELECT (SELECT min(package) FROM sources WHERE project = ?1 AND package > found)"
        " FROM packages WHERE found NOTNULL) SELECT found FROM packages WHERE found NOTNULL",
        SQL_VALUES(sql_text(project)), read_package, g_free, error);
}
