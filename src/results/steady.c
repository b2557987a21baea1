#include "results/steady.h"

#include "stats/warm_up.h"

#include <math.h>

/* Of GArrays of rows (guint), one for each process; with `as_one`, one for all. */
static GHashTable *rows_by_process(const RunTable *runs, bool as_one)
{
    GHashTable *series = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    for (guint row = 0; row < runs->count; row++) {
        if (!isfinite(runs->metrics[0].values[row]) || runs->censored[row])
            continue;
        void *process = GSIZE_TO_POINTER(as_one ? 0 : (size_t)runs->processes[row]);
        GArray *rows = g_hash_table_lookup(series, process);
        if (!rows)
            g_hash_table_insert(series, process, rows = g_array_new(FALSE, FALSE, sizeof(guint)));
        g_array_append_val(rows, row);
    }
    return series;
}

static void mark_warm_up(const RunTable *runs, const GArray *rows, bool *left_out, WarmUpTally *tally)
{
    g_autofree double *values = g_new(double, rows->len);
    for (guint i = 0; i < rows->len; i++)
        values[i] = runs->metrics[0].values[g_array_index(rows, guint, i)];
    const WarmUp found = warm_up_find(values, rows->len);
    for (size_t i = 0; i < found.length; i++)
        left_out[g_array_index(rows, guint, i)] = true;
    tally->series++;
    tally->unsettled += !found.settles;
    tally->left_out += found.length;
    tally->longest = MAX(tally->longest, found.length);
}

RunTable *steady_runs(RunTable *runs)
{
    g_autoptr(GHashTable) series = rows_by_process(runs, false);
    if (!runs->of_samples && runs->count < WARM_UP_MIN_VALUES * (size_t)g_hash_table_size(series)) {
        g_hash_table_unref(series);
        series = rows_by_process(runs, true);
    }
    g_autofree bool *left_out = g_new0(bool, runs->count);
    WarmUpTally tally = {.was_sought = true};
    GHashTableIter each;
    g_hash_table_iter_init(&each, series);
    for (void *rows; g_hash_table_iter_next(&each, NULL, &rows);)
        mark_warm_up(runs, rows, left_out, &tally);

    RunTable *steady = run_table_without(runs, left_out);
    steady->warm_up = tally;
    if (runs->sampled) {
        g_ptr_array_unref(steady->sampled);
        steady->sampled = g_ptr_array_new_with_free_func((GDestroyNotify)run_table_unref);
        for (guint i = 0; i < runs->sampled->len; i++)
            g_ptr_array_add(steady->sampled, steady_runs(runs->sampled->pdata[i]));
    }
    return steady;
}
