#include "results/steady.h"

#include "stats/warm_up.h"
#include "store/samples.h"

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

static double *values_of(const RunTable *runs, const GArray *rows)
{
    double *values = g_new(double, rows->len);
    for (guint i = 0; i < rows->len; i++)
        values[i] = runs->metrics[0].values[g_array_index(rows, guint, i)];
    return values;
}

static WarmUpTally mark_warm_ups(const RunTable *runs, const GList *series, bool *left_out)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    size_t shortest = G_MAXSIZE, longest = 0;
    for (const GList *each = series; each; each = each->next) {
        const GArray *rows = each->data;
        g_ptr_array_add(values, values_of(runs, rows));
        shortest = MIN(shortest, rows->len);
        longest = MAX(longest, rows->len);
    }
    /* A process that ended early would say nothing of the others' steady state. */
    const size_t shared = shortest >= longest / 2
                              ? warm_up_find_shared((const double *const *)values->pdata, values->len,
                                                    shortest, runs->metrics[0].better == BETTER_HIGHER)
                              : 0;
    WarmUpTally tally = {.was_sought = true};
    for (const GList *each = series; each; each = each->next) {
        const GArray *rows = each->data;
        const WarmUp own = warm_up_find(values->pdata[tally.series++], rows->len);
        const size_t length = MAX(own.length, shared);
        for (size_t i = 0; i < length; i++)
            left_out[g_array_index(rows, guint, i)] = true;
        tally.unsettled += !own.settles && shared == 0;
        tally.left_out += length;
        tally.longest = MAX(tally.longest, length);
    }
    return tally;
}

RunTable *steady_runs(RunTable *runs)
{
    g_autoptr(GHashTable) series = rows_by_process(runs, false);
    if (!runs->of_samples && runs->count < WARM_UP_MIN_VALUES * (size_t)g_hash_table_size(series)) {
        g_hash_table_unref(series);
        series = rows_by_process(runs, true);
    }
    g_autofree bool *left_out = g_new0(bool, runs->count);
    g_autoptr(GList) rows = g_hash_table_get_values(series);
    const WarmUpTally tally = mark_warm_ups(runs, rows, left_out);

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

RunTable *steady_load_runs(Store *store, const Series *series, const char *metric, GError **error)
{
    const bool is_time = g_str_equal(metric, METRIC_TIME);
    g_autoptr(RunTable) runs =
        store_load_runs(store, series->id, is_time ? LOAD_TIME_ONLY : LOAD_ALL_METRICS, error);
    if (!runs || (!is_time && !store_read_samples(store, series->id, metric, runs, error)))
        return NULL;
    return series->auto_warmup ? steady_runs(runs) : g_steal_pointer(&runs);
}
