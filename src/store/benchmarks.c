#include "store/campaigns.h"

#include "base/error.h"
#include "store/sql.h"

static const struct {
    const char *name, *label;
} stop_reasons[] = {
    [STOP_NONE] = {NULL, N_("it has not stopped yet")},
    [STOP_STABLE] = {"stable", N_("its result had become stable")},
    [STOP_EXACT_RUNS] = {"runs", N_("it had the runs that were asked for")},
    [STOP_MAX_RUNS] = {"max_runs", N_("it reached the maximum number of runs")},
    [STOP_BUDGET] = {"budget", N_("the time budget ran out")},
    [STOP_OUT_OF_REACH] = {"out_of_reach", N_("more runs would not have reached the threshold")},
    [STOP_PREDICTED_UNSTABLE] = {"predicted_unstable",
                                 N_("it was predicted to be unstable, which has not been measured")},
    [STOP_FAILED] = {"failed", N_("it failed")},
    [STOP_USER] = {"stopped", N_("the campaign was stopped")},
    [STOP_IMPORTED] = {"imported", N_("its runs were imported")},
    [STOP_DECIDED] = {"decided", N_("the comparison was decided")},
};

const char *stop_reason_name(StopReason reason)
{
    return stop_reasons[reason].name;
}

StopReason stop_reason_from_name(const char *name)
{
    for (StopReason reason = 0; reason < G_N_ELEMENTS(stop_reasons); reason++)
        if (g_strcmp0(name, stop_reasons[reason].name) == 0)
            return reason;
    return STOP_NONE;
}

const char *stop_reason_label(StopReason reason)
{
    return _(stop_reasons[reason].label);
}

void series_free(Series *benchmark)
{
    g_free(benchmark->name);
    g_free(benchmark->system);
    g_free(benchmark->command);
    g_free(benchmark->failure);
    g_free(benchmark);
}

const Series *series_find(const GPtrArray *benchmarks, StoreId id)
{
    for (guint i = 0; i < benchmarks->len; i++)
        if (((const Series *)benchmarks->pdata[i])->id == id)
            return benchmarks->pdata[i];
    return NULL;
}

bool series_span_systems(const GPtrArray *benchmarks)
{
    for (guint i = 1; i < benchmarks->len; i++)
        if (!g_str_equal(((const Series *)benchmarks->pdata[i])->system,
                         ((const Series *)benchmarks->pdata[0])->system))
            return true;
    return false;
}

static void read_benchmark(SqlRow *row, void *benchmarks)
{
    Series *benchmark = g_new(Series, 1);
    *benchmark = (Series){
        .id = sqlite3_column_int64(row, 0),
        .campaign = sqlite3_column_int64(row, 1),
        .name = sql_column_text(row, 2),
        .system = sql_column_text(row, 3),
        .command = sql_column_text(row, 4),
        .min_runs = (size_t)sqlite3_column_int64(row, 5),
        .max_runs = (size_t)sqlite3_column_int64(row, 6),
        .stop = stop_reason_from_name((const char *)sqlite3_column_text(row, 7)),
        .failure = sql_column_text(row, 8),
        .good_runs = (size_t)sqlite3_column_int64(row, 9),
        .failed_runs = (size_t)sqlite3_column_int64(row, 10),
        .entry = (size_t)sqlite3_column_int64(row, 11),
    };
    g_ptr_array_add(benchmarks, benchmark);
}

GPtrArray *store_series(Store *store, StoreId campaign, GError **error)
{
    return sql_collect(store,
                       "SELECT id, campaign, name, system, command, min_runs, max_runs, stop_reason, failure,"
                       " good_so_far, failed_so_far, entry FROM benchmarks LEFT JOIN runs ON benchmark = id"
                       " AND sequence = (SELECT max(sequence) FROM runs WHERE benchmark = id)"
                       " WHERE campaign = ? ORDER BY id",
                       SQL_VALUES(sql_integer(campaign)), read_benchmark, (GDestroyNotify)series_free, error);
}

StoreId store_add_series(Store *store, const Series *benchmark, GError **error)
{
    return sql_insert(store,
                      "INSERT INTO benchmarks (campaign, name, system, command, min_runs, max_runs, "
                      "stop_reason, failure, entry)"
                      " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                      SQL_VALUES(sql_integer(benchmark->campaign), sql_text(benchmark->name),
                                 sql_text(benchmark->system), sql_text(benchmark->command),
                                 sql_integer(benchmark->min_runs), sql_integer(benchmark->max_runs),
                                 sql_text(stop_reason_name(benchmark->stop)), sql_text(benchmark->failure),
                                 sql_integer(benchmark->entry)),
                      error);
}

bool store_remove_series(Store *store, StoreId benchmark, GError **error)
{
    const SqlValue *key = SQL_VALUES(sql_integer(benchmark));
    return store_begin(store, error) &&
           store_end(store,
                     sql_run(store, "DELETE FROM runs WHERE benchmark = ?", key, error) &&
                         sql_run(store, "DELETE FROM notices WHERE benchmark = ?", key, error) &&
                         sql_run(store, "DELETE FROM benchmarks WHERE id = ?", key, error),
                     error);
}

bool store_update_series(Store *store, const Series *benchmark, GError **error)
{
    return sql_run(
        store, "UPDATE benchmarks SET min_runs = ?, max_runs = ?, stop_reason = ?, failure = ? WHERE id = ?",
        SQL_VALUES(sql_integer(benchmark->min_runs), sql_integer(benchmark->max_runs),
                   sql_text(stop_reason_name(benchmark->stop)), sql_text(benchmark->failure),
                   sql_integer(benchmark->id)),
        error);
}
