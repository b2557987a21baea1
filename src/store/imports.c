#include "store/imports.h"

#include "store/sql.h"

static void append_id(SqlRow *row, void *ids)
{
    const StoreId id = sqlite3_column_int64(row, 0);
    g_array_append_val(ids, id);
}

GArray *store_imported_campaigns(Store *store, const char *digest, GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(StoreId));
    const bool read = sql_each(store, "SELECT id FROM campaigns WHERE digest = ? ORDER BY id",
                               SQL_VALUES(sql_text(digest)), append_id, ids, error);
    return read ? g_steal_pointer(&ids) : NULL;
}

bool store_set_digest(Store *store, StoreId campaign, const char *digest, GError **error)
{
    return sql_run(store, "UPDATE campaigns SET digest = ? WHERE id = ?",
                   SQL_VALUES(sql_text(digest), sql_integer(campaign)), error);
}

bool run_writer_add(Store *store, RunWriter *writer, gint64 number, const Run *run, GError **error)
{
    writer->out_of_order |= number < writer->last_number;
    writer->last_number = number;
    /* The table is sorted by sequence, so with the number in its high half nothing is sorted in memory. */
    RunTally tally = {writer->benchmark, number << 32 | writer->written++, writer->good, writer->failed};
    const bool added = runs_append(store, &tally, run, error);
    writer->good = tally.good;
    writer->failed = tally.failed;
    return added;
}

bool run_writer_finish(Store *store, const RunWriter *writer, GError **error)
{
    return !writer->out_of_order ||
           sql_run(store,
                   "UPDATE runs SET good_so_far = good, failed_so_far = failed FROM ("
                   "  SELECT sequence AS counted, sum(outcome = ?2) OVER so_far AS good,"
                   "    sum(outcome > ?3) OVER so_far AS failed FROM runs WHERE benchmark = ?1"
                   "  WINDOW so_far AS (ORDER BY sequence ROWS UNBOUNDED PRECEDING))"
                   " WHERE benchmark = ?1 AND sequence = counted",
                   SQL_VALUES(sql_integer(writer->benchmark), sql_integer(RUN_GOOD), sql_integer(RUN_WARMUP)),
                   error);
}
