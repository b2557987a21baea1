#include "store/samples.h"

#include "base/memory.h"
#include "store/history.h"
#include "store/raw.h"
#include "store/sql.h"

enum { PIECE_SAMPLES = 100000 };

/* Stored samples are little-endian doubles. This converts either way. */
static void copy_little_endian(void *to, const void *from, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        guint64 bits;
        memcpy(&bits, (const char *)from + i * sizeof bits, sizeof bits);
        bits = GUINT64_TO_LE(bits);
        memcpy((char *)to + i * sizeof bits, &bits, sizeof bits);
    }
}

gint64 store_next_run_number(Store *store, StoreId benchmark, GError **error)
{
    gint64 number;
    return sql_get_integer(
               store, "SELECT count(*) + 1 FROM runs WHERE benchmark = ? AND outcome NOT IN (?, ?)",
               SQL_VALUES(sql_integer(benchmark), sql_integer(RUN_WARMUP), sql_integer(RUN_COUNTED)), &number,
               error)
               ? number
               : 0;
}

bool store_add_samples(Store *store, StoreId benchmark, const RunSamples *samples, GError **error)
{
    g_autofree double *piece = g_new(double, MIN(samples->count, PIECE_SAMPLES));
    for (size_t first = 0; first < samples->count; first += PIECE_SAMPLES) {
        const size_t count = MIN(samples->count - first, PIECE_SAMPLES);
        copy_little_endian(piece, samples->values + first, count);
        if (!sql_run(store, "INSERT INTO samples VALUES (?, ?, ?, ?, ?)",
                     SQL_VALUES(sql_integer(benchmark), sql_integer(samples->run),
                                sql_integer(samples->round), sql_integer(samples->metric),
                                sql_blob(piece, count * sizeof *piece)),
                     error))
            return false;
    }
    return true;
}

static bool visit_pieces(SqlQuery query, SamplesVisitor visit, void *data)
{
    for (SqlRow *row; (row = sql_next(&query));) {
        const void *bytes = sqlite3_column_blob(row, 3);
        const size_t count = (size_t)sqlite3_column_bytes(row, 3) / sizeof(double);
        g_autofree double *values = g_new(double, count);
        copy_little_endian(values, bytes, count);
        visit(&(RunSamples){sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                            sqlite3_column_int64(row, 2), values, count},
              data);
    }
    return query.ok;
}

/* Of the benchmark ?1, which has ?2 good and failed runs, and others with the outcome ?3 among them. */
#define LEFT_OUT_RUNS "FROM runs WHERE benchmark = ?1 AND outcome = ?3"
#define SELECT_SAMPLES                                                                                       \
    "SELECT run, round, metric, numbers FROM samples CROSS JOIN metrics ON metric = id"                      \
    " WHERE benchmark = ?1 AND run <= ?2 + (SELECT count(*) " LEFT_OUT_RUNS ")"

bool store_each_samples(Store *store, const Series *series, SamplesVisitor visit, void *data, GError **error)
{
    const SqlQuery query =
        sql_query(store, SELECT_SAMPLES " ORDER BY run, samples.rowid",
                  SQL_VALUES(sql_integer(series->id), sql_integer(series->good_runs + series->failed_runs),
                             sql_integer(RUN_LEFT_OUT)),
                  error);
    return visit_pieces(query, visit, data);
}

static RunTable *table_of_metric(GPtrArray *sampled, StoreId metric)
{
    for (guint i = 0; i < sampled->len; i++)
        if (((const RunTable *)sampled->pdata[i])->metrics[0].id == metric)
            return sampled->pdata[i];
    RunTable *table = run_table_new(LOAD_TIME_ONLY);
    table->of_samples = true;
    table->metrics[0].id = metric;
    g_ptr_array_add(sampled, table);
    return table;
}

static void append_piece(const RunSamples *samples, void *sampled)
{
    RunTable *table = table_of_metric(sampled, samples->metric);
    MetricColumn *column = table->metrics;
    if (table->count + samples->count > table->capacity) {
        table->capacity = 2 * (table->count + samples->count);
        table->rounds = g_renew(gint64, table->rounds, table->capacity);
        table->processes = g_renew(gint64, table->processes, table->capacity);
        column->values = g_renew(double, column->values, table->capacity);
    }
    for (size_t i = 0; i < samples->count; i++, table->count++) {
        table->rounds[table->count] = samples->round;
        table->processes[table->count] = samples->run;
        column->values[table->count] = samples->values[i];
    }
    column->present = table->count;
}

/* Its counts are those of the runs. The rows that samples lack are zeros, which take no memory until they are
 * written. */
static bool complete(Store *store, const RunTable *runs, RunTable *table, GError **error)
{
    table->started_us = g_new0(gint64, table->count);
    table->machines = g_new0(StoreId, table->count);
    table->censored = g_new0(bool, table->count);
    table->good = runs->good;
    table->failed = runs->failed;
    if (runs->last_failure) {
        table->last_failure = memory_copy(runs->last_failure, sizeof(Failure));
        table->last_failure->output = g_strdup(runs->last_failure->output);
    }
    g_clear_pointer(&table->metrics[0].name, g_free);
    g_clear_pointer(&table->metrics[0].unit, g_free);
    return store_describe_metric(store, table->metrics[0].id, table->metrics, error);
}

bool store_read_samples(Store *store, StoreId benchmark, const char *metric, RunTable *table, GError **error)
{
    g_autoptr(GPtrArray) sampled = g_ptr_array_new_with_free_func((GDestroyNotify)run_table_unref);
    const SqlQuery query = sql_query(
        store,
        SELECT_SAMPLES " AND name = ifnull(?4, name) AND round NOT IN (SELECT round " LEFT_OUT_RUNS ")"
                       " ORDER BY run, samples.rowid",
        SQL_VALUES(sql_integer(benchmark), sql_integer(table->good + table->failed),
                   sql_integer(RUN_LEFT_OUT), sql_text(metric)),
        error);
    if (!visit_pieces(query, append_piece, sampled))
        return false;
    for (guint i = 0; i < sampled->len; i++)
        if (!complete(store, table, sampled->pdata[i], error))
            return false;
    if (sampled->len > 0)
        table->sampled = g_steal_pointer(&sampled);
    return true;
}

bool store_set_auto_warmup(Store *store, StoreId campaign, bool on, GError **error)
{
    return sql_run(store, "UPDATE benchmarks SET auto_warmup = ? WHERE campaign = ?",
                   SQL_VALUES(sql_integer(on), sql_integer(campaign)), error) &&
           store_drop_cached(store, campaign, error);
}
