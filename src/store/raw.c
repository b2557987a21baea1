#include "store/raw.h"

#include "base/memory.h"
#include "store/sql.h"

bool store_each_run(Store *store, const Series *benchmark, RunVisitor visit, void *data, GError **error)
{
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(Reading));
    SqlQuery query =
        sql_query(store,
                  "SELECT ifnull(round, -1), machine, process, started_us, outcome, status, time_s, readings,"
                  " output, probes FROM runs WHERE benchmark = ? AND outcome != ? AND "
                  " good_so_far + failed_so_far + (outcome = ? AND ?) <= ? ORDER BY sequence",
                  SQL_VALUES(sql_integer(benchmark->id), sql_integer(RUN_WARMUP), sql_integer(RUN_COUNTED),
                             sql_integer(benchmark->stop == STOP_NONE),
                             sql_integer(benchmark->good_runs + benchmark->failed_runs)),
                  error);
    for (SqlRow *row; (row = sql_next(&query));) {
        Run run = {.round = sqlite3_column_int64(row, 0),
                   .machine = sqlite3_column_int64(row, 1),
                   .process = sqlite3_column_int64(row, 2),
                   .started_us = sqlite3_column_int64(row, 3),
                   .outcome = (RunOutcome)sqlite3_column_int(row, 4),
                   .status = sqlite3_column_int(row, 5),
                   .time_s = sql_column_real(row, 6),
                   .output = (const char *)sqlite3_column_text(row, 8)};
        RowProbes room;
        run_read_readings(row, 7, readings, &run);
        run_read_probes(row, 9, &room, &run);
        visit(&run, data);
    }
    return query.ok;
}

bool store_describe_metric(Store *store, StoreId metric, MetricColumn *series, GError **error)
{
    SqlQuery query = sql_query(store, "SELECT name, unit, higher_is_better FROM metrics WHERE id = ?",
                               SQL_VALUES(sql_integer(metric)), error);
    for (SqlRow *row; (row = sql_next(&query));) {
        series->name = sql_column_text(row, 0);
        series->unit = sql_column_text(row, 1);
        series->better = (Direction)MIN((guint)sqlite3_column_int(row, 2), BETTER_UNKNOWN);
    }
    return query.ok;
}

static void read_machine(SqlRow *row, void *machines)
{
    const StoredMachine machine = {sqlite3_column_int64(row, 0), sql_column_text(row, 1),
                                   sql_column_text(row, 2), sql_column_text(row, 3)};
    g_ptr_array_add(machines, memory_copy(&machine, sizeof machine));
}

static void free_machine(void *data)
{
    StoredMachine *machine = data;
    g_free(machine->system);
    g_free(machine->node);
    g_free(machine->record);
    g_free(machine);
}

GPtrArray *store_machines(Store *store, StoreId campaign, GError **error)
{
    return sql_collect(store, "SELECT id, system, node, record FROM machines WHERE campaign = ? ORDER BY id",
                       SQL_VALUES(sql_integer(campaign)), read_machine, free_machine, error);
}
