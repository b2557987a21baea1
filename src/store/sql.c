#include "store/sql.h"

#include "base/bytes.h"
#include "base/error.h"

#include <errno.h>
#include <math.h>
#include <sys/statvfs.h>

static const char *explain(int code)
{
    switch (code) {
    case SQLITE_FULL:
        return _("the disk is full; free some space and try again");
    case SQLITE_BUSY:
    case SQLITE_LOCKED:
        return _("another program keeps the store locked; try again when it has finished");
    case SQLITE_READONLY:
    case SQLITE_PERM:
        return _("the store or its folder is read-only; make it writable, or name another with --store");
    case SQLITE_CANTOPEN:
        return _("the store cannot be opened; check the path and its permissions");
    case SQLITE_NOTADB:
        return _("this is not a varscope store; name another file with --store");
    case SQLITE_CORRUPT:
        return _("the store is damaged; restore a copy, or name another with --store");
    default:
        return NULL;
    }
}

static bool disk_is_full(const Store *store)
{
    enum { LEAST_BYTES = 1 << 16 }; /* the log's index alone takes half of this */
    struct statvfs disk;
    return statvfs(store->path, &disk) == 0 && disk.f_blocks > 0 && !(disk.f_flag & ST_RDONLY) &&
           disk.f_bavail * disk.f_frsize < LEAST_BYTES;
}

char *sql_describe_full_disk(const Store *store)
{
    return disk_is_full(store) ? g_strdup_printf(_("the disk that holds %s is full"), store->path) : NULL;
}

int sql_cause(const Store *store)
{
    const int code = sqlite3_errcode(store->database), cause = sqlite3_system_errno(store->database);
    if (code == SQLITE_READONLY && store->hindrance == SQLITE_FULL)
        return SQLITE_FULL;
    const bool from_system = code == SQLITE_IOERR || code == SQLITE_CANTOPEN;
    return from_system && (cause == ENOSPC || cause == EDQUOT || disk_is_full(store)) ? SQLITE_FULL : code;
}

bool sql_fail(Store *store, GError **error)
{
    const int code = store->last_cause = sql_cause(store);
    const char *cause = explain(code);
    return error_set(error, code == SQLITE_NOTADB ? ERROR_INPUT : ERROR_FAILED, "%s: %s", store->path,
                     cause ? cause : sqlite3_errmsg(store->database));
}

static int bind(sqlite3_stmt *statement, int position, const SqlValue *value)
{
    switch (value->type) {
    case SQL_INTEGER:
        return sqlite3_bind_int64(statement, position, value->integer);
    case SQL_REAL:
        return sqlite3_bind_double(statement, position, value->real);
    case SQL_TEXT:
        return sqlite3_bind_text(statement, position, value->bytes, -1, SQLITE_STATIC);
    case SQL_BLOB:
        return sqlite3_bind_blob64(statement, position, value->bytes, value->size, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, position);
    }
}

SqlQuery sql_query(Store *store, const char *text, const SqlValue *values, GError **error)
{
    sqlite3_stmt *statement = g_hash_table_lookup(store->statements, text);
    if (!statement) {
        if (sqlite3_prepare_v3(store->database, text, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL) !=
            SQLITE_OK)
            return (SqlQuery){.ok = sql_fail(store, error)};
        g_hash_table_insert(store->statements, (void *)text, statement);
    }
    for (int i = 0; values && values[i].type != SQL_END; i++)
        if (bind(statement, i + 1, &values[i]) != SQLITE_OK)
            return (SqlQuery){.ok = sql_fail(store, error)};
    return (SqlQuery){store, statement, error, true};
}

SqlRow *sql_next(SqlQuery *query)
{
    if (!query->statement)
        return NULL;
    const int code = sqlite3_step(query->statement);
    if (code == SQLITE_ROW)
        return query->statement;
    query->ok = code == SQLITE_DONE || sql_fail(query->store, query->error);
    sqlite3_reset(g_steal_pointer(&query->statement));
    return NULL;
}

bool sql_each(Store *store, const char *text, const SqlValue *values, RowVisitor visit, void *data,
              GError **error)
{
    SqlQuery query = sql_query(store, text, values, error);
    for (SqlRow *row; (row = sql_next(&query));)
        visit(row, data);
    return query.ok;
}

GPtrArray *sql_collect(Store *store, const char *text, const SqlValue *values, RowVisitor add,
                       GDestroyNotify free_element, GError **error)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(free_element);
    return sql_each(store, text, values, add, rows, error) ? g_steal_pointer(&rows) : NULL;
}

bool sql_run(Store *store, const char *text, const SqlValue *values, GError **error)
{
    return sql_get_integer(store, text, values, &(gint64){0}, error);
}

StoreId sql_insert(Store *store, const char *text, const SqlValue *values, GError **error)
{
    return sql_run(store, text, values, error) ? sqlite3_last_insert_rowid(store->database) : 0;
}

bool sql_get_integer(Store *store, const char *text, const SqlValue *values, gint64 *result, GError **error)
{
    *result = 0;
    SqlQuery query = sql_query(store, text, values, error);
    for (SqlRow *row; (row = sql_next(&query));)
        *result = sqlite3_column_int64(row, 0);
    return query.ok;
}

char *sql_get_text(Store *store, const char *text, const SqlValue *values, GError **error)
{
    GString *result = g_string_new(NULL);
    SqlQuery query = sql_query(store, text, values, error);
    for (SqlRow *row; (row = sql_next(&query));)
        g_string_assign(result, sqlite3_column_text(row, 0) ? (const char *)sqlite3_column_text(row, 0) : "");
    return g_string_free(result, !query.ok);
}

bool sql_get_bytes(Store *store, const char *text, const SqlValue *values, GBytes **result, GError **error)
{
    *result = NULL;
    SqlQuery query = sql_query(store, text, values, error);
    for (SqlRow *row; (row = sql_next(&query));) {
        const void *data = sqlite3_column_blob(row, 0);
        g_clear_pointer(result, g_bytes_unref);
        *result = g_bytes_new(data, (size_t)sqlite3_column_bytes(row, 0));
    }
    return query.ok;
}

GPtrArray *sql_get_texts(Store *store, const char *text, const SqlValue *values, GError **error)
{
    g_autoptr(GPtrArray) texts = g_ptr_array_new_with_free_func(g_free);
    SqlQuery query = sql_query(store, text, values, error);
    for (SqlRow *row; (row = sql_next(&query));)
        g_ptr_array_add(texts, sql_column_text(row, 0));
    return query.ok ? g_steal_pointer(&texts) : NULL;
}

GArray *sql_get_ids(Store *store, const char *text, const SqlValue *values, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(StoreId));
    SqlQuery query = sql_query(store, text, values, error);
    for (SqlRow *row; (row = sql_next(&query));)
        g_array_append_vals(ids, &(StoreId){sqlite3_column_int64(row, 0)}, 1);
    return query.ok ? g_steal_pointer(&ids) : NULL;
}

char *sql_column_text(SqlRow *row, int column)
{
    return g_strdup((const char *)sqlite3_column_text(row, column));
}

double sql_column_real(SqlRow *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN : sqlite3_column_double(row, column);
}

double *sql_column_doubles(SqlRow *row, int column, size_t *count)
{
    const void *data = sqlite3_column_blob(row, column);
    ByteReader reader = bytes_reader(data, (size_t)sqlite3_column_bytes(row, column));
    *count = reader.left / sizeof(double);
    double *values = g_new(double, *count);
    bytes_get_doubles(&reader, values, *count);
    return values;
}

const char *store_path(const Store *store)
{
    return store->path;
}

static bool begin(Store *store, const char *outermost, GError **error)
{
    const bool begun = sql_run(store, store->depth == 0 ? outermost : "SAVEPOINT nested", NULL, error);
    store->depth += begun;
    return begun;
}

bool store_begin(Store *store, GError **error)
{
    return begin(store, "BEGIN IMMEDIATE", error);
}

bool store_begin_reading(Store *store, GError **error)
{
    return begin(store, "BEGIN", error);
}

bool store_end(Store *store, bool keep, GError **error)
{
    const bool nested = --store->depth > 0;
    if (keep && sql_run(store, nested ? "RELEASE nested" : "COMMIT", NULL, error))
        return true;
    store->tally.benchmark = 0;
    g_hash_table_remove_all(store->metrics);
    /* This fails, harmlessly, where the error has already undone the transaction. */
    sqlite3_exec(store->database, nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK", NULL, NULL,
                 NULL);
    return false;
}
