/* The table of a benchmark's runs, and reading it from the store. */
#include "store/runs.h"

#include "base/memory.h"
#include "base/units.h"
#include "store/raw.h"
#include "store/sql.h"

#include <math.h>

enum { FIRST_CAPACITY = 16, RUNS_BETWEEN_CANCEL_CHECKS = 20000 };

RunTable *run_table_new(RunLoad load)
{
    RunTable *table = g_atomic_rc_box_new(RunTable);
    *table = (RunTable){.metric_count = 1, .metrics = g_new(MetricColumn, 1), .load = load};
    table->metrics[0] =
        (MetricColumn){.name = g_strdup(METRIC_TIME), .unit = g_strdup(UNIT_SECONDS), .coverage = 1};
    return table;
}

static void failure_free(Failure *failure)
{
    g_free(failure->output);
    g_free(failure);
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
    g_clear_pointer(&table->sampled, g_ptr_array_unref);
    if (table->whole) { /* which owns the rest */
        run_table_unref(table->whole);
        return;
    }
    g_free(table->rounds);
    g_free(table->processes);
    g_free(table->started_us);
    g_free(table->machines);
    g_free(table->censored);
    g_free(table->probes);
    g_clear_pointer(&table->busy, g_hash_table_unref);
    g_clear_pointer(&table->counted, run_table_unref);
    g_clear_pointer(&table->last_failure, failure_free);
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

RunTable *run_table_holding(const RunTable *table, const char *metric)
{
    for (guint i = 0; table->sampled && i < table->sampled->len; i++)
        if (run_table_metric(table->sampled->pdata[i], metric))
            return table->sampled->pdata[i];
    const MetricColumn *timed = run_table_metric(table, metric);
    const MetricColumn *counted = table->counted ? run_table_metric(table->counted, metric) : NULL;
    const bool apart = counted && timed != table->metrics && (!timed || counted->present > timed->present);
    return apart ? table->counted : (RunTable *)table;
}

GPtrArray *run_table_columns(const RunTable *table)
{
    GPtrArray *columns = g_ptr_array_new();
    for (size_t i = 0; i < table->metric_count; i++)
        if (run_table_holding(table, table->metrics[i].name) == table)
            g_ptr_array_add(columns, &table->metrics[i]);
    for (size_t i = 0; table->counted && i < table->counted->metric_count; i++)
        if (run_table_holding(table, table->counted->metrics[i].name) == table->counted)
            g_ptr_array_add(columns, &table->counted->metrics[i]);
    for (guint i = 0; table->sampled && i < table->sampled->len; i++)
        g_ptr_array_add(columns, ((RunTable *)table->sampled->pdata[i])->metrics);
    return columns;
}

static void reserve_rows(RunTable *table, size_t capacity)
{
    table->capacity = capacity;
    table->rounds = g_renew(gint64, table->rounds, capacity);
    table->processes = g_renew(gint64, table->processes, capacity);
    table->started_us = g_renew(gint64, table->started_us, capacity);
    table->machines = g_renew(StoreId, table->machines, capacity);
    table->censored = g_renew(bool, table->censored, capacity);
    if (table->probes)
        table->probes = g_renew(Probes, table->probes, capacity);
    for (size_t i = 0; i < table->metric_count; i++)
        table->metrics[i].values = g_renew(double, table->metrics[i].values, capacity);
}

static MetricColumn *add_column(RunTable *table, MetricColumn column)
{
    column.values = g_new(double, table->capacity);
    for (size_t row = 0; row < table->count; row++)
        column.values[row] = NAN;
    table->metrics = g_renew(MetricColumn, table->metrics, table->metric_count + 1);
    table->metrics[table->metric_count] = column;
    return &table->metrics[table->metric_count++];
}

double *run_table_add_metric(RunTable *table, const char *name, const char *unit, Direction better)
{
    const MetricColumn column = {
        .name = g_strdup(name), .unit = g_strdup(unit), .better = better, .coverage = 1};
    return add_column(table, column)->values;
}

/* Runs mostly list their metrics in the same order, so the column `likely` is tried first. */
static MetricColumn *find_column(RunTable *table, StoreId metric, size_t likely)
{
    const size_t count = table->metric_count;
    for (size_t i = 0; i + 1 < count; i++) {
        MetricColumn *column = &table->metrics[1 + (likely + i) % (count - 1)];
        if (column->id == metric)
            return column;
    }
    return add_column(table, (MetricColumn){.id = metric});
}

static void set_probes(RunTable *table, size_t row, const Run *run)
{
    if (run->probes && !table->probes) {
        table->probes = g_new(Probes, table->capacity);
        for (size_t i = 0; i < row; i++)
            table->probes[i] = probes_unknown();
    }
    if (table->probes)
        table->probes[row] = run->probes ? *run->probes : probes_unknown();
    if (!run->busy)
        return;
    if (!table->busy)
        table->busy = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const guint times = GPOINTER_TO_UINT(g_hash_table_lookup(table->busy, run->busy));
    g_hash_table_insert(table->busy, g_strdup(run->busy), GUINT_TO_POINTER(times + 1));
}

static void append_row(RunTable *table, const Run *run)
{
    if (table->count == table->capacity)
        reserve_rows(table, MAX(FIRST_CAPACITY, 2 * table->capacity));
    const size_t row = table->count++;
    table->rounds[row] = run->round;
    table->processes[row] = run->process;
    table->started_us[row] = run->started_us;
    table->machines[row] = run->machine;
    table->censored[row] = run->outcome == RUN_TIMED_OUT;
    if (table->load != LOAD_WITHOUT_PROBES)
        set_probes(table, row, run);
    table->metrics[0].values[row] = run->time_s;
    table->metrics[0].present += isnan(run->time_s) == 0;
    for (size_t i = 1; i < table->metric_count; i++)
        table->metrics[i].values[row] = NAN;
    if (table->load != LOAD_ALL_METRICS || run->outcome != RUN_GOOD)
        return;
    for (size_t i = 0; i < run->reading_count; i++) {
        MetricColumn *column = find_column(table, run->readings[i].metric, i);
        column->values[row] = run->readings[i].value;
        column->coverage += (run->readings[i].coverage - column->coverage) / (double)++column->present;
    }
}

void run_table_append(RunTable *table, const Run *run)
{
    if (run->outcome == RUN_GOOD) {
        table->good++;
        table->failed_in_row = 0;
        append_row(table, run);
        return;
    }
    if (run->outcome == RUN_COUNTED && table->load == LOAD_ALL_METRICS) {
        if (!table->counted)
            table->counted = run_table_new(LOAD_ALL_METRICS);
        Run good = *run;
        good.outcome = RUN_GOOD;
        run_table_append(table->counted, &good);
    }
    if (run->outcome <= RUN_WARMUP)
        return;
    table->failed++;
    table->failed_in_row++;
    g_clear_pointer(&table->last_failure, failure_free);
    table->last_failure = g_new(Failure, 1);
    *table->last_failure = (Failure){run->outcome, run->status, g_strdup(run->output ? run->output : "")};
    if (run->outcome == RUN_TIMED_OUT && run->time_s > 0) {
        table->timed_out++;
        append_row(table, run);
    }
}

RunTable *run_table_of_times(const double *times_s, size_t count)
{
    RunTable *table = run_table_new(LOAD_TIME_ONLY);
    reserve_rows(table, count);
    for (size_t i = 0; i < count; i++)
        run_table_append(table, &(Run){.round = RUN_NO_ROUND, .time_s = times_s[i]});
    return table;
}

RunTable *run_table_select(const RunTable *table, const size_t *rows, size_t count)
{
    RunTable *copy = run_table_new(table->load);
    reserve_rows(copy, count);
    for (size_t i = 0; i < count; i++) {
        const size_t row = rows[i];
        run_table_append(copy, &(Run){.round = table->rounds[row],
                                      .machine = table->machines[row],
                                      .process = table->processes[row],
                                      .started_us = table->started_us[row],
                                      .outcome = table->censored[row] ? RUN_TIMED_OUT : RUN_GOOD,
                                      .time_s = table->metrics[0].values[row],
                                      .probes = table->probes ? &table->probes[row] : NULL});
    }
    for (const MetricColumn *from = table->metrics + 1; from < table->metrics + table->metric_count; from++) {
        double *values = run_table_add_metric(copy, from->name, from->unit, from->better);
        for (size_t i = 0; i < count; i++)
            values[i] = from->values[rows[i]];
    }
    return copy;
}

RunTable *run_table_without(RunTable *table, const bool *left_out)
{
    RunTable *view = g_atomic_rc_box_dup(sizeof *table, table);
    view->whole = run_table_ref(table);
    view->sampled = table->sampled ? g_ptr_array_ref(table->sampled) : NULL;
    view->metrics = memory_copy(table->metrics, table->metric_count * sizeof *table->metrics);
    for (MetricColumn *column = view->metrics; column < view->metrics + view->metric_count; column++) {
        column->name = g_strdup(column->name);
        column->unit = g_strdup(column->unit);
        column->values = memory_copy(column->values, table->count * sizeof(double));
        column->present = 0;
        for (size_t row = 0; row < table->count; row++) {
            if (left_out[row])
                column->values[row] = NAN;
            column->present += isnan(column->values[row]) == 0;
        }
    }
    return view;
}

#define SELECT_RUNS                                                                                          \
    "SELECT outcome, time_s, ifnull(round, -1), process, started_us, machine, readings, status, output,"     \
    " sequence, probes FROM runs WHERE benchmark = ?1 AND "

/* Fetching a column costs as much as the rest, so those that will not be kept are left alone. */
static void append_stored(RunTable *table, SqlRow *row, GArray *readings)
{
    Run run = {.outcome = (RunOutcome)sqlite3_column_int(row, 0),
               .time_s = sql_column_real(row, 1),
               .round = sqlite3_column_int64(row, 2),
               .process = sqlite3_column_int64(row, 3),
               .started_us = sqlite3_column_int64(row, 4),
               .machine = sqlite3_column_int64(row, 5)};
    if (table->load == LOAD_ALL_METRICS)
        run_read_readings(row, 6, readings, &run);
    if (run.outcome != RUN_GOOD) {
        run.status = sqlite3_column_int(row, 7);
        run.output = (const char *)sqlite3_column_text(row, 8);
    }
    RowProbes room;
    run_read_probes(row, 10, &room, &run);
    run_table_append(table, &run);
}

/* Drops a column that the store cannot name, so that every one that is left has a name. */
static bool name_columns(Store *store, RunTable *table, GError **error)
{
    for (size_t i = table->metric_count; i-- > 1;) {
        MetricColumn *column = &table->metrics[i];
        if (!store_describe_metric(store, column->id, column, error))
            return false;
        if (column->name)
            continue;
        g_free(column->values);
        memmove(column, column + 1, (--table->metric_count - i) * sizeof *column);
    }
    return true;
}

bool store_read_runs(Store *store, StoreId benchmark, RunTable *table, const Progress *progress,
                     GError **error)
{
    /* Runs are only ever appended, so those that arrive after this look are simply left out. */
    gint64 first = 0, last = 0, runs = 0; /* sequence numbers rise, but those of an import have gaps */
    SqlQuery query =
        sql_query(store,
                  "SELECT (SELECT min(sequence) FROM runs WHERE benchmark = ?1), sequence, good_so_far + "
                  "failed_so_far"
                  " FROM runs WHERE benchmark = ?1 ORDER BY sequence DESC LIMIT 1",
                  SQL_VALUES(sql_integer(benchmark)), error);
    for (SqlRow *row; (row = sql_next(&query));) {
        first = sqlite3_column_int64(row, 0);
        last = sqlite3_column_int64(row, 1);
        runs = sqlite3_column_int64(row, 2);
    }
    if (!query.ok)
        return false;
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    table->thinned = table->load == LOAD_PREVIEW && runs > PREVIEW_RUNS;
    if (table->thinned) {
        const double step = ((double)last - (double)first) / PREVIEW_RUNS;
        query = sql_query(
            store,
            SELECT_RUNS "sequence IN (WITH RECURSIVE steps (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM steps"
                        " WHERE i + 1 < ?2) SELECT (SELECT min(sequence) FROM runs WHERE benchmark = ?1"
                        " AND sequence >= ?3 + CAST(i * ?4 AS INTEGER)) FROM steps) ORDER BY sequence",
            SQL_VALUES(sql_integer(benchmark), sql_integer(PREVIEW_RUNS), sql_integer(first), sql_real(step)),
            error);
        for (SqlRow *row; (row = sql_next(&query));)
            append_stored(table, row, readings);
        return query.ok;
    }

    reserve_rows(table, (size_t)CLAMP(runs, 0, RUNS_BETWEEN_CANCEL_CHECKS));
    for (gint64 after = G_MININT64, rows = RUNS_BETWEEN_CANCEL_CHECKS; rows == RUNS_BETWEEN_CANCEL_CHECKS;) {
        if (progress_cancelled(progress, error))
            return false;
        query = sql_query(store, SELECT_RUNS "sequence > ?2 AND sequence <= ?3 ORDER BY sequence LIMIT ?4",
                          SQL_VALUES(sql_integer(benchmark), sql_integer(after), sql_integer(last),
                                     sql_integer(RUNS_BETWEEN_CANCEL_CHECKS)),
                          error);
        rows = 0;
        for (SqlRow *row; (row = sql_next(&query));) {
            append_stored(table, row, readings);
            if (++rows == RUNS_BETWEEN_CANCEL_CHECKS)
                after = sqlite3_column_int64(row, 9);
        }
        if (!query.ok)
            return false;
    }
    return name_columns(store, table, error) &&
           (!table->counted || name_columns(store, table->counted, error));
}

RunTable *store_load_runs(Store *store, StoreId benchmark, RunLoad load, GError **error)
{
    g_autoptr(RunTable) table = run_table_new(load);
    return store_read_runs(store, benchmark, table, NULL, error) ? g_steal_pointer(&table) : NULL;
}
