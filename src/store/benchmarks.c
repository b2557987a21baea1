#include "store/campaigns.h"

#include "base/error.h"
#include "store/schema.h"
#include "store/search.h"
#include "store/sql.h"

const char *const series_kind_names[] = {"command", "go", "imported", NULL};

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
    [STOP_BROKEN] = {"broken", N_("its runs showed a problem that more runs would not mend")},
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
    g_free(benchmark->base_name);
    parameters_clear(&benchmark->parameters);
    g_free(benchmark->program);
    g_free(benchmark->system);
    g_free(benchmark->command);
    g_free(benchmark->failure);
    problems_free(benchmark->problems);
    g_free(benchmark);
}

void series_infer_from_name(Series *series)
{
    g_free(series->base_name);
    parameters_clear(&series->parameters);
    const bool printed_by_go = series->kind == SERIES_IMPORTED && !series->command;
    if (series->kind == SERIES_IMPORTED &&
        g_regex_match_simple("^(\\S+\\.)?Benchmark[^a-z ]\\S*( \\(.*\\))?$", series->name, 0, 0))
        series->kind = SERIES_GO;
    if (g_strcmp0(series->name, series->command) == 0)
        series->base_name = g_strdup(series->name);
    else
        series->base_name = parameters_take_from_name(&series->parameters, series->name);
    if (series->kind == SERIES_GO) {
        g_autofree char *go_name = series->base_name;
        series->base_name = parameters_take_from_go_name(&series->parameters, go_name, printed_by_go);
    }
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
        .base_name = sql_column_text(row, 12),
        .kind = (SeriesKind)CLAMP(sqlite3_column_int(row, 13), SERIES_COMMAND, SERIES_IMPORTED),
        .program = sql_column_text(row, 14),
        .auto_warmup = sqlite3_column_int(row, 15) != 0,
        .problems = problems_from_text((const char *)sqlite3_column_text(row, 16)),
    };
    g_ptr_array_add(benchmarks, benchmark);
}

/* For the series from `next` on. Rows and series are both in the order of their ids. */
static bool read_parameters(SqlQuery query, const GPtrArray *all, guint next)
{
    for (SqlRow *row; (row = sql_next(&query));) {
        const StoreId id = sqlite3_column_int64(row, 0);
        while (next < all->len && ((const Series *)all->pdata[next])->id < id)
            next++;
        Series *series = next < all->len ? all->pdata[next] : NULL;
        if (series && series->id == id)
            parameters_set(&series->parameters, (const char *)sqlite3_column_text(row, 1),
                           (const char *)sqlite3_column_text(row, 2));
    }
    return query.ok;
}

#define SELECT_SERIES                                                                                        \
    "SELECT id, campaign, name, system, command, min_runs, max_runs, stop_reason, failure,"                  \
    " good_so_far, failed_so_far, entry, ifnull(base_name, name), kind, program, auto_warmup, problems"      \
    " FROM benchmarks LEFT JOIN runs ON benchmark = id"                                                      \
    " AND sequence = (SELECT max(sequence) FROM runs WHERE benchmark = id)"

GPtrArray *store_series(Store *store, StoreId campaign, GError **error)
{
    const SqlValue *key = SQL_VALUES(sql_integer(campaign));
    g_autoptr(GPtrArray) series = sql_collect(store, SELECT_SERIES " WHERE campaign = ? ORDER BY id", key,
                                              read_benchmark, (GDestroyNotify)series_free, error);
    static const char text[] =
        "SELECT benchmark, name, value FROM parameters WHERE campaign = ? ORDER BY benchmark, position";
    return series && read_parameters(sql_query(store, text, key, error), series, 0) ? g_steal_pointer(&series)
                                                                                    : NULL;
}

GPtrArray *store_newest_series(Store *store, const NewestQuery *query, GError **error)
{
    /* No byte of UTF-8 is as high as 0xff. The query leaps from each name in the index to the next. */
    const char *first = query->name ? query->name : "";
    g_autofree char *last = g_strconcat(first, query->is_prefix || !query->name ? "\xff" : "", NULL);
    g_autoptr(GPtrArray) series = sql_collect(
        store,
        "WITH RECURSIVE names (found) AS (SELECT min(name) FROM benchmarks WHERE system = ?1 AND name >= ?2"
        " UNION ALL SELECT (SELECT min(name) FROM benchmarks WHERE system = ?1 AND name > found) FROM names"
        " WHERE found < ?3) " SELECT_SERIES " WHERE id IN (SELECT (SELECT id FROM benchmarks"
        " WHERE system = ?1 AND name = found AND NOT (?5 AND stop_reason IS 'failed')"
        " AND (SELECT good_so_far FROM runs WHERE benchmark = id ORDER BY sequence DESC LIMIT 1) >= ?4"
        " ORDER BY campaign DESC LIMIT 1) FROM names WHERE found <= ?3) ORDER BY name",
        SQL_VALUES(sql_text(query->system), sql_text(first), sql_text(last),
                   sql_integer(query->least_good_runs), sql_integer(query->without_failed)),
        read_benchmark, (GDestroyNotify)series_free, error);
    for (guint i = 0; series && i < series->len; i++) {
        const Series *each = series->pdata[i];
        const SqlQuery parameters =
            sql_query(store,
                      "SELECT benchmark, name, value FROM parameters WHERE campaign = ? AND benchmark = ?"
                      " ORDER BY position",
                      SQL_VALUES(sql_integer(each->campaign), sql_integer(each->id)), error);
        if (!read_parameters(parameters, series, i))
            return NULL;
    }
    return g_steal_pointer(&series);
}

static bool add_parameters(Store *store, StoreId id, const Series *series, GError **error)
{
    for (size_t i = 0; i < series->parameters.count; i++) {
        const Parameter *parameter = &series->parameters.items[i];
        if (!sql_run(store, "INSERT INTO parameters VALUES (?, ?, ?, ?, ?)",
                     SQL_VALUES(sql_integer(series->campaign), sql_integer(id), sql_integer(i),
                                sql_text(parameter->name), sql_text(parameter->value)),
                     error))
            return false;
    }
    return true;
}

bool store_describe_series(Store *store, const Series *series, GError **error)
{
    return sql_run(
               store, "UPDATE benchmarks SET base_name = nullif(?, name), kind = ? WHERE id = ?",
               SQL_VALUES(sql_text(series->base_name), sql_integer(series->kind), sql_integer(series->id)),
               error) &&
           add_parameters(store, series->id, series, error);
}

StoreId store_add_series(Store *store, const Series *benchmark, GError **error)
{
    g_autofree char *problems = problems_to_text(benchmark->problems);
    const StoreId id = sql_insert(
        store,
        "INSERT INTO benchmarks (campaign, name, system, command, min_runs, max_runs, stop_reason, failure,"
        " entry, base_name, kind, program, auto_warmup, problems)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, nullif(?, ?2), ?, ?, ?, ?)",
        SQL_VALUES(sql_integer(benchmark->campaign), sql_text(benchmark->name), sql_text(benchmark->system),
                   sql_text(benchmark->command), sql_integer(benchmark->min_runs),
                   sql_integer(benchmark->max_runs), sql_text(stop_reason_name(benchmark->stop)),
                   sql_text(benchmark->failure), sql_integer(benchmark->entry),
                   sql_text(benchmark->base_name), sql_integer(benchmark->kind), sql_text(benchmark->program),
                   sql_integer(benchmark->auto_warmup), sql_text(problems)),
        error);
    return id && add_parameters(store, id, benchmark, error) ? id : 0;
}

/* Narrows a statement to the rows of the series ?1, by an index that starts with the campaign. */
#define OF_SERIES " WHERE benchmark = ?1 AND campaign = (SELECT campaign FROM benchmarks WHERE id = ?1)"

bool store_remove_series(Store *store, StoreId benchmark, GError **error)
{
    const SqlValue *key = SQL_VALUES(sql_integer(benchmark));
    if (!store_begin(store, error))
        return false;
    const bool removed = sql_run(store, "DELETE FROM runs WHERE benchmark = ?", key, error) &&
                         sql_run(store, "DELETE FROM samples WHERE benchmark = ?", key, error) &&
                         sql_run(store, "DELETE FROM parameters" OF_SERIES, key, error) &&
                         sql_run(store, "DELETE FROM notices" OF_SERIES, key, error) &&
                         sql_run(store, "DELETE FROM benchmarks WHERE id = ?", key, error);
    return store_end(store, removed, error);
}

bool store_update_series(Store *store, const Series *benchmark, GError **error)
{
    g_autofree char *problems = problems_to_text(benchmark->problems);
    return sql_run(store,
                   "UPDATE benchmarks SET min_runs = ?, max_runs = ?, stop_reason = ?, failure = ?,"
                   " program = ?, problems = ? WHERE id = ?",
                   SQL_VALUES(sql_integer(benchmark->min_runs), sql_integer(benchmark->max_runs),
                              sql_text(stop_reason_name(benchmark->stop)), sql_text(benchmark->failure),
                              sql_text(benchmark->program), sql_text(problems), sql_integer(benchmark->id)),
                   error);
}
