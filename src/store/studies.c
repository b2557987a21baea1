#include "store/studies.h"

#include "base/bytes.h"
#include "store/sql.h"

StoreId store_study(Store *store, const char *key, const char *description, GError **error)
{
    gint64 id = 0;
    const bool found =
        sql_run(store, "INSERT OR IGNORE INTO studies (key, description, created_us) VALUES (?, ?, ?)",
                SQL_VALUES(sql_text(key), sql_text(description), sql_integer(g_get_real_time())), error) &&
        sql_get_integer(store, "SELECT id FROM studies WHERE key = ?", SQL_VALUES(sql_text(key)), &id, error);
    return found ? id : 0;
}

bool store_add_fold(Store *store, StoreId study, size_t number, const double *values, size_t count,
                    GError **error)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    bytes_put_doubles(bytes, values, count);
    return sql_run(store, "INSERT OR REPLACE INTO study_folds (study, number, results) VALUES (?, ?, ?)",
                   SQL_VALUES(sql_integer(study), sql_integer(number), sql_blob(bytes->data, bytes->len)),
                   error);
}

bool store_each_fold(Store *store, StoreId study, FoldVisitor visit, void *data, GError **error)
{
    SqlQuery query =
        sql_query(store, "SELECT number, results FROM study_folds WHERE study = ? ORDER BY number",
                  SQL_VALUES(sql_integer(study)), error);
    for (SqlRow *row; (row = sql_next(&query));) {
        size_t count;
        g_autofree double *values = sql_column_doubles(row, 1, &count);
        visit((size_t)sqlite3_column_int64(row, 0), values, count, data);
    }
    return query.ok;
}

bool store_drop_folds(Store *store, StoreId study, GError **error)
{
    return sql_run(store, "DELETE FROM study_folds WHERE study = ?", SQL_VALUES(sql_integer(study)), error);
}
