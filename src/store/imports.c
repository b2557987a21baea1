#include "store/imports.h"

#include "store/readings.h"
#include "store/sql.h"

enum { HELD_BYTES = 32 << 20, MOST_OUTPUT_BYTES = 1 << 20 };

typedef struct HeldRun {
    struct HeldRun *next; /* of the same benchmark */
    gint64 sequence;
    Run run;
    size_t probe_bytes;
    guint8 readings[]; /* packed, and followed by the probes and the output */
} HeldRun;

struct RunQueue {
    RunTally tally; /* of the runs written */
    HeldRun *first, *last;
    gint64 added, last_number;
    bool out_of_order;
};

struct RunLoader {
    Store *store;
    GPtrArray *queues;
    char *held; /* HeldRuns, one after another */
    size_t held_bytes;
};

GArray *store_imported_campaigns(Store *store, const char *digest, GError **error)
{
    return sql_get_ids(store, "SELECT id FROM campaigns WHERE digest = ? ORDER BY id",
                       SQL_VALUES(sql_text(digest)), error);
}

bool store_set_digest(Store *store, StoreId campaign, const char *digest, GError **error)
{
    return sql_run(store, "UPDATE campaigns SET digest = ? WHERE id = ?",
                   SQL_VALUES(sql_text(digest), sql_integer(campaign)), error);
}

RunLoader *run_loader_new(Store *store)
{
    RunLoader *loader = g_new0(RunLoader, 1);
    loader->store = store;
    loader->queues = g_ptr_array_new_with_free_func(g_free);
    /* Pages that are never touched cost nothing. */
    loader->held = g_malloc(HELD_BYTES);
    return loader;
}

void run_loader_free(RunLoader *loader)
{
    g_ptr_array_unref(loader->queues);
    g_free(loader->held);
    g_free(loader);
}

RunQueue *run_loader_add_benchmark(RunLoader *loader, StoreId benchmark)
{
    RunQueue *queue = g_new0(RunQueue, 1);
    queue->tally.benchmark = benchmark;
    g_ptr_array_add(loader->queues, queue);
    return queue;
}

/* Many rows in one statement take half the time. OR FAIL spares it a journal of its own, which the
 * transaction around it makes needless. */
#define INSERT_RUNS "INSERT OR FAIL INTO runs VALUES "
#define FOUR_TIMES(text) text "," text "," text "," text
enum { BATCH_ROWS = 64 };

static bool write_rows(Store *store, SqlValue *values, size_t count, GError **error)
{
    values[count * RUN_COLUMNS].type = SQL_END;
    if (count == BATCH_ROWS)
        return sql_run(store, INSERT_RUNS FOUR_TIMES(FOUR_TIMES(FOUR_TIMES(RUN_ROW))), values, error);
    for (; count > 0; count--) {
        values[count * RUN_COLUMNS].type = SQL_END;
        if (!sql_run(store, INSERT_RUNS RUN_ROW, values + (count - 1) * RUN_COLUMNS, error))
            return false;
    }
    return true;
}

static bool write_held_runs(RunLoader *loader, GError **error)
{
    SqlValue values[BATCH_ROWS * RUN_COLUMNS + 1];
    size_t count = 0;
    for (guint i = 0; i < loader->queues->len; i++) {
        RunQueue *queue = loader->queues->pdata[i];
        for (; queue->first; queue->first = queue->first->next) {
            const HeldRun *held = queue->first;
            queue->tally.runs = held->sequence;
            run_to_row(&queue->tally, &held->run, held->readings, held->probe_bytes,
                       values + count * RUN_COLUMNS);
            count = (count + 1) % BATCH_ROWS;
            if (count == 0 && !write_rows(loader->store, values, BATCH_ROWS, error))
                return false;
        }
    }
    loader->held_bytes = 0;
    return write_rows(loader->store, values, count, error);
}

bool run_loader_add(RunLoader *loader, RunQueue *queue, gint64 number, const Run *run, GError **error)
{
    const size_t reading_bytes = run->reading_count * READING_BYTES;
    const size_t output_bytes = run->output ? strnlen(run->output, MOST_OUTPUT_BYTES) + 1 : 0;
    const size_t packed_bytes = reading_bytes + (run->probes ? PROBES_MOST_BYTES : 0);
    const size_t words = (packed_bytes + output_bytes + sizeof(gint64) - 1) / sizeof(gint64);
    const size_t size = sizeof(HeldRun) + words * sizeof(gint64); /* keeps the next one aligned */
    g_assert(size <= HELD_BYTES);
    if (loader->held_bytes + size > HELD_BYTES && !write_held_runs(loader, error))
        return false;
    HeldRun *held = (HeldRun *)(loader->held + loader->held_bytes);
    loader->held_bytes += size;
    /* The table is sorted by sequence, so with the number in its high half nothing is sorted in memory. */
    *held = (HeldRun){.sequence = number << 32 | queue->added++, .run = *run};
    for (size_t i = 0; i < run->reading_count; i++)
        reading_pack(&run->readings[i], held->readings + i * READING_BYTES);
    held->run.readings = NULL;
    if (run->probes)
        held->probe_bytes = probes_pack(run->probes, run->busy, held->readings + reading_bytes);
    if (run->output) {
        held->run.output = (char *)held->readings + packed_bytes;
        g_strlcpy((char *)held->readings + packed_bytes, run->output, output_bytes);
    }

    *(queue->first ? &queue->last->next : &queue->first) = held;
    queue->last = held;
    queue->out_of_order |= number < queue->last_number;
    queue->last_number = number;
    return true;
}

/* The counts so far were taken in the order of writing. Those of the last run must be the totals; the others
 * need only be no higher. */
static bool put_totals_last(Store *store, const RunTally *totals, GError **error)
{
    return sql_run(
        store,
        "UPDATE runs SET good_so_far = ?2, failed_so_far = ?3 WHERE benchmark = ?1"
        " AND sequence = (SELECT max(sequence) FROM runs WHERE benchmark = ?1)",
        SQL_VALUES(sql_integer(totals->benchmark), sql_integer(totals->good), sql_integer(totals->failed)),
        error);
}

bool run_loader_finish(RunLoader *loader, GError **error)
{
    if (!write_held_runs(loader, error))
        return false;
    for (guint i = 0; i < loader->queues->len; i++) {
        const RunQueue *queue = loader->queues->pdata[i];
        if (queue->out_of_order && !put_totals_last(loader->store, &queue->tally, error))
            return false;
    }
    return true;
}
