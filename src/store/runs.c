#include "store/runs.h"

#include "base/error.h"
#include "base/text.h"
#include "store/readings.h"
#include "store/sql.h"

enum { QUOTED_OUTPUT_COLUMNS = 120 };

#define LEFT_OUT_NAME "left_out"

static const char *const outcome_names[] = {
    [RUN_GOOD] = "good",         [RUN_BAD_EXIT] = "exit",           [RUN_SIGNALLED] = "signal",
    [RUN_TIMED_OUT] = "timeout", [RUN_NOT_STARTED] = "not_started", [RUN_REPORTED] = "reported"};

const char *run_outcome_name(RunOutcome outcome)
{
    if (outcome == RUN_LEFT_OUT)
        return LEFT_OUT_NAME;
    return (size_t)outcome < G_N_ELEMENTS(outcome_names) ? outcome_names[outcome] : NULL;
}

bool run_outcome_from_name(const char *name, RunOutcome *outcome)
{
    for (*outcome = 0; (size_t)*outcome < G_N_ELEMENTS(outcome_names); ++*outcome)
        if (g_strcmp0(outcome_names[*outcome], name) == 0)
            return true;
    *outcome = RUN_LEFT_OUT;
    return g_strcmp0(LEFT_OUT_NAME, name) == 0;
}

const char *const direction_names[] = {"lower", "higher", "unknown", NULL};

static StoreId find_or_add_metric(Store *store, const char *name, const char *unit, Direction better,
                                  GError **error)
{
    const SqlValue *key = SQL_VALUES(sql_text(name), sql_text(unit), sql_integer(better));
    const char *find = "SELECT id FROM metrics WHERE name = ? AND unit = ? AND higher_is_better = ?";
    /* Another process may have just added it. */
    const char *add = "INSERT OR IGNORE INTO metrics (name, unit, higher_is_better) VALUES (?, ?, ?)";
    StoreId id;
    if (!sql_get_integer(store, find, key, &id, error))
        return 0;
    if (!id && !(sql_run(store, add, key, error) && sql_get_integer(store, find, key, &id, error)))
        return 0;
    return id;
}

typedef struct {
    StoreId id;
    Direction better;
    char unit[];
} KnownMetric;

/* Importers ask again for every run. */
StoreId store_metric(Store *store, const char *name, const char *unit, Direction better, GError **error)
{
    KnownMetric *known = g_hash_table_lookup(store->metrics, name);
    if (known && known->better == better && g_str_equal(known->unit, unit))
        return known->id;
    const StoreId id = find_or_add_metric(store, name, unit, better, error);
    if (id) {
        known = g_malloc(sizeof *known + strlen(unit) + 1);
        known->id = id;
        known->better = better;
        g_stpcpy(known->unit, unit);
        g_hash_table_insert(store->metrics, g_strdup(name), known);
    }
    return id;
}

/* Only one process writes a benchmark's runs. Were there two, the primary key would refuse the second. */
static bool count_runs(Store *store, StoreId benchmark, GError **error)
{
    if (store->tally.benchmark == benchmark)
        return true;
    store->tally = (RunTally){.benchmark = benchmark};
    SqlQuery query =
        sql_query(store,
                  "SELECT sequence, good_so_far, failed_so_far FROM runs WHERE benchmark = ? ORDER BY "
                  "sequence DESC LIMIT 1",
                  SQL_VALUES(sql_integer(benchmark)), error);
    for (SqlRow *row; (row = sql_next(&query));)
        store->tally = (RunTally){benchmark, sqlite3_column_int64(row, 0), sqlite3_column_int64(row, 1),
                                  sqlite3_column_int64(row, 2)};
    return query.ok;
}

void run_to_row(RunTally *tally, const Run *run, const guint8 *packed, size_t probe_bytes,
                SqlValue row[RUN_COLUMNS])
{
    tally->runs++;
    tally->good += run->outcome == RUN_GOOD;
    tally->failed += run->outcome > RUN_WARMUP;
    *row++ = sql_integer(tally->benchmark);
    *row++ = sql_integer(tally->runs);
    *row++ = sql_integer(tally->good);
    *row++ = sql_integer(tally->failed);
    *row++ = sql_optional(run->round, RUN_NO_ROUND);
    *row++ = sql_optional(run->machine, 0);
    *row++ = sql_optional(run->process, 0);
    *row++ = sql_optional(run->started_us, 0);
    *row++ = sql_integer(run->outcome);
    *row++ = sql_integer(run->status);
    *row++ = sql_real(run->time_s);
    *row++ = sql_blob(run->reading_count > 0 ? packed : NULL, run->reading_count * READING_BYTES);
    *row++ = sql_text(run->output);
    *row = sql_blob(probe_bytes > 0 ? packed + run->reading_count * READING_BYTES : NULL, probe_bytes);
}

void run_read_readings(SqlRow *row, int column, GArray *room, Run *run)
{
    const guint8 *bytes = sqlite3_column_blob(row, column);
    run->reading_count = (size_t)sqlite3_column_bytes(row, column) / READING_BYTES;
    g_array_set_size(room, (guint)run->reading_count);
    for (size_t i = 0; i < run->reading_count; i++)
        g_array_index(room, Reading, i) = reading_unpack(bytes + i * READING_BYTES);
    run->readings = (const void *)room->data;
}

void run_read_probes(SqlRow *row, int column, RowProbes *room, Run *run)
{
    const guint8 *bytes = sqlite3_column_blob(row, column);
    if (!bytes || !probes_unpack(bytes, (size_t)sqlite3_column_bytes(row, column), &room->probes, room->busy))
        return;
    run->probes = &room->probes;
    run->busy = *room->busy ? room->busy : NULL;
}

static bool insert_run(Store *store, const Run *run, GError **error)
{
    const size_t reading_bytes = run->reading_count * READING_BYTES;
    g_autofree guint8 *packed = g_malloc(reading_bytes + PROBES_MOST_BYTES);
    for (size_t i = 0; i < run->reading_count; i++)
        reading_pack(&run->readings[i], packed + i * READING_BYTES);
    const size_t probe_bytes = run->probes ? probes_pack(run->probes, run->busy, packed + reading_bytes) : 0;
    SqlValue row[RUN_COLUMNS + 1] = {0};
    run_to_row(&store->tally, run, packed, probe_bytes, row);
    return sql_run(store, "INSERT INTO runs VALUES " RUN_ROW, row, error);
}

bool store_add_run(Store *store, StoreId benchmark, const Run *run, GError **error)
{
    if (count_runs(store, benchmark, error) && insert_run(store, run, error))
        return true;
    store->tally.benchmark = 0;
    return false;
}

bool store_last_round(Store *store, StoreId benchmark, gint64 *round, GError **error)
{
    return sql_get_integer(store, "SELECT max(round) FROM runs WHERE benchmark = ?",
                           SQL_VALUES(sql_integer(benchmark)), round, error);
}

/* The last line that says something; "" if there is none. */
static char *last_line(const char *output)
{
    g_autofree char *text = g_strchomp(g_strdup(output));
    char *line = strrchr(text, '\n');
    return text_shorten(g_strchug(line ? line + 1 : text), QUOTED_OUTPUT_COLUMNS);
}

char *failure_describe(const Failure *failure)
{
    g_autofree char *line = last_line(failure->output);
    switch (failure->outcome) {
    case RUN_BAD_EXIT:
        return *line ? g_strdup_printf(_("exit %d, \"%s\""), failure->status, line)
                     : g_strdup_printf(_("exit %d"), failure->status);
    case RUN_SIGNALLED:
        return g_strdup_printf(_("killed by signal %d (%s)"), failure->status, g_strsignal(failure->status));
    case RUN_TIMED_OUT:
        return g_strdup(_("timed out"));
    case RUN_REPORTED: {
        g_autofree char *first = g_strndup(failure->output, strcspn(failure->output, "\n"));
        return text_shorten(*first ? first : _("it reported a failure"), QUOTED_OUTPUT_COLUMNS);
    }
    default:
        return g_steal_pointer(&line);
    }
}
