#include "store/runs.h"

#include "base/units.h"
#include "store/raw.h"
#include "store/readings.h"
#include "store/sql.h"

#include <math.h>

/* A metric other than `time`, as it fills. */
typedef struct {
    StoreId metric;
    double *values;
    double coverage_sum;
    size_t present;
} Column;

typedef struct {
    RunTable *table;
    size_t capacity;
    double *times;
    GArray *columns; /* NULL with LOAD_TIME_ONLY */
} Loader;

/* Runs mostly list their metrics in the same order, so `likely` is tried first. */
static Column *find_column(Loader *loader, StoreId metric, size_t likely)
{
    const size_t count = loader->columns->len;
    for (size_t i = 0; i < count; i++) {
        Column *column = &g_array_index(loader->columns, Column, (likely + i) % count);
        if (column->metric == metric)
            return column;
    }
    Column column = {.metric = metric, .values = g_new(double, loader->capacity)};
    for (size_t run = 0; run < loader->capacity; run++)
        column.values[run] = NAN;
    g_array_append_val(loader->columns, column);
    return &g_array_index(loader->columns, Column, count);
}

static void read_good_run(SqlRow *row, void *data)
{
    Loader *loader = data;
    RunTable *table = loader->table;
    if (table->count == loader->capacity)
        return;
    const size_t run = table->count++;
    table->rounds[run] = sqlite3_column_int64(row, 0);
    table->started_us[run] = sqlite3_column_int64(row, 1);
    table->processes[run] = sqlite3_column_int64(row, 4);
    loader->times[run] = sql_column_real(row, 2);
    if (!loader->columns)
        return;
    const guint8 *bytes = sqlite3_column_blob(row, 3);
    const size_t count = (size_t)sqlite3_column_bytes(row, 3) / READING_BYTES;
    for (size_t i = 0; i < count; i++) {
        const Reading reading = reading_unpack(bytes + i * READING_BYTES);
        Column *column = find_column(loader, reading.metric, i);
        column->values[run] = reading.value;
        column->coverage_sum += reading.coverage;
        column->present++;
    }
}

static void read_counts(SqlRow *row, void *data)
{
    Loader *loader = data;
    loader->capacity = (size_t)CLAMP(sqlite3_column_int64(row, 0), 0, G_MAXINT32);
    loader->table->failed = (size_t)sqlite3_column_int64(row, 1);
}

static void read_failure(SqlRow *row, void *table)
{
    Failure *failure = g_new(Failure, 1);
    *failure = (Failure){.outcome = (RunOutcome)sqlite3_column_int(row, 0),
                         .status = sqlite3_column_int(row, 1),
                         .output = sql_column_text(row, 2)};
    ((RunTable *)table)->last_failure = failure;
}

/* Hands the loader's values over to the table, even where `name_them` is false or naming fails. */
static bool build_series(Store *store, const Loader *loader, bool name_them, GError **error)
{
    RunTable *table = loader->table;
    const size_t columns = loader->columns ? loader->columns->len : 0;
    table->metrics = g_new0(MetricColumn, columns + 1);
    table->metrics[table->metric_count++] = (MetricColumn){.name = g_strdup(METRIC_TIME),
                                                           .unit = g_strdup(UNIT_SECONDS),
                                                           .values = loader->times,
                                                           .coverage = 1};
    for (size_t i = 0; i < columns; i++) {
        const Column *column = &g_array_index(loader->columns, Column, i);
        MetricColumn series = {.values = column->values,
                               .coverage = column->coverage_sum / (double)column->present};
        name_them = name_them && store_describe_metric(store, column->metric, &series, error);
        if (series.name)
            table->metrics[table->metric_count++] = series;
        else
            g_free(series.values);
    }
    return name_them;
}

RunTable *store_load_runs(Store *store, StoreId benchmark, RunLoad load, GError **error)
{
    g_autoptr(RunTable) table = g_atomic_rc_box_new0(RunTable);
    g_autoptr(GArray) columns = load == LOAD_ALL_METRICS ? g_array_new(FALSE, FALSE, sizeof(Column)) : NULL;
    Loader loader = {.table = table, .columns = columns};
    const SqlValue *key = SQL_VALUES(sql_integer(benchmark));
    /* Runs are only ever appended, so those that arrive after this count are simply left out. */
    if (!sql_each(
            store,
            "SELECT good_so_far, failed_so_far FROM runs WHERE benchmark = ? ORDER BY sequence DESC LIMIT 1",
            key, read_counts, &loader, error))
        return NULL;
    table->rounds = g_new(gint64, loader.capacity);
    table->processes = g_new(gint64, loader.capacity);
    table->started_us = g_new(gint64, loader.capacity);
    loader.times = g_new(double, loader.capacity);
    const bool read = sql_each(store,
                               "SELECT ifnull(round, -1), started_us, time_s, readings, process FROM runs"
                               " WHERE benchmark = ? AND outcome = 0 ORDER BY sequence",
                               key, read_good_run, &loader, error);
    if (!build_series(store, &loader, read, error))
        return NULL;
    if (table->failed && !sql_each(store,
                                   "SELECT outcome, status, ifnull(output, '') FROM runs"
                                   " WHERE benchmark = ? AND outcome > 1 ORDER BY sequence DESC LIMIT 1",
                                   key, read_failure, table, error))
        return NULL;
    return g_steal_pointer(&table);
}

RunTable *run_table_ref(RunTable *table)
{
    return g_atomic_rc_box_acquire(table);
}

static void clear_table(void *data)
{
    RunTable *table = data;
    for (size_t i = 0; i < table->metric_count; i++) {
        g_free(table->metrics[i].name);
        g_free(table->metrics[i].unit);
        g_free(table->metrics[i].values);
    }
    g_free(table->metrics);
    g_free(table->rounds);
    g_free(table->processes);
    g_free(table->started_us);
    if (table->last_failure)
        g_free(table->last_failure->output);
    g_free(table->last_failure);
}

void run_table_unref(RunTable *table)
{
    g_atomic_rc_box_release_full(table, clear_table);
}

const MetricColumn *run_table_metric(const RunTable *table, const char *metric)
{
    for (size_t i = 0; i < table->metric_count; i++)
        if (g_str_equal(table->metrics[i].name, metric))
            return &table->metrics[i];
    return NULL;
}
