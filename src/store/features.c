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

static void read_source(SqlRow *row, void *sources)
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
    g_ptr_array_add(sources, source);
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

GPtrArray *store_sources(Store *store, StoreId campaign, GError **error)
{
    return sql_collect(
        store,
        "SELECT project, package, function, file, features FROM sources WHERE campaign = ? ORDER BY rowid",
        SQL_VALUES(sql_integer(campaign)), read_source, (GDestroyNotify)stored_source_free, error);
}
