#include "formats/run_source.h"

#include "base/error.h"
#include "store/withhold.h"

typedef struct {
    RunPlace place;
    PlacedRunVisitor visit;
    void *data;
    bool with_output;
} Walk;

static void place_run(const Run *run, void *data)
{
    Walk *walk = data;
    walk->place.number += run->outcome != RUN_COUNTED;
    Run shown = *run;
    if (run->output && !walk->with_output)
        shown.output = withhold_output(run->outcome, run->output);
    walk->visit(&walk->place, &shown, walk->data);
}

bool run_source_each(const RunSource *source, PlacedRunVisitor visit, void *data, GError **error)
{
    for (guint i = 0; i < source->campaigns->len; i++) {
        const GPtrArray *benchmarks = source->benchmarks->pdata[i];
        for (guint j = 0; j < benchmarks->len; j++) {
            Walk walk = {
                {source->campaigns->pdata[i], benchmarks->pdata[j], 0}, visit, data, source->with_output};
            const Series *benchmark = walk.place.benchmark;
            if (!store_each_run(source->store, benchmark, place_run, &walk, error))
                return false;
            if (walk.place.number != benchmark->good_runs + benchmark->failed_runs)
                return error_set(error, ERROR_FAILED, _("%s: the campaign is no longer in the store"),
                                 store_path(source->store));
        }
    }
    return true;
}

size_t run_source_position(const RunSource *source, const Reading *reading)
{
    return GPOINTER_TO_SIZE(
        g_hash_table_lookup(source->positions, GSIZE_TO_POINTER((size_t)reading->metric)));
}

static void survey_run(const RunPlace *place, const Run *run, void *data)
{
    RunSource *source = data;
    Series *series = (Series *)place->benchmark; /* the source's own */
    if (series->failure && run->outcome > RUN_WARMUP && !source->with_output) {
        char *cause = withhold_quotation(series->failure, run->outcome == RUN_REPORTED);
        g_free(series->failure);
        series->failure = cause;
    }
    source->has_rounds |= run->round != RUN_NO_ROUND;
    source->has_processes |= run->process != 0;
    source->has_failures |= run->outcome > RUN_WARMUP;
    source->has_counted |= run->outcome == RUN_COUNTED;
    for (size_t i = 0; i < run->reading_count; i++) {
        void *metric = GSIZE_TO_POINTER((size_t)run->readings[i].metric);
        if (!g_hash_table_contains(source->positions, metric))
            g_hash_table_insert(source->positions, metric,
                                GUINT_TO_POINTER(g_hash_table_size(source->positions)));
    }
}

static bool describe_metrics(RunSource *source, GError **error)
{
    g_array_set_size(source->metrics, g_hash_table_size(source->positions));
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, source->positions);
    for (void *metric, *position; g_hash_table_iter_next(&entries, &metric, &position);) {
        MetricColumn *series = &g_array_index(source->metrics, MetricColumn, GPOINTER_TO_SIZE(position));
        if (!store_describe_metric(source->store, (StoreId)GPOINTER_TO_SIZE(metric), series, error))
            return false;
        if (!series->name)
            return error_set(error, ERROR_FAILED, _("%s: the store is damaged: a run has an unknown metric"),
                             store_path(source->store));
    }
    return true;
}

static void clear_metric(void *series)
{
    g_free(((MetricColumn *)series)->name);
    g_free(((MetricColumn *)series)->unit);
}

RunSource *run_source_new(Store *store, const GPtrArray *campaigns, bool with_output, GError **error)
{
    g_autoptr(RunSource) source = g_new(RunSource, 1);
    *source = (RunSource){store,
                          campaigns,
                          g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                          g_array_new(FALSE, TRUE, sizeof(MetricColumn)),
                          .positions = g_hash_table_new(NULL, NULL),
                          .with_output = with_output};
    g_array_set_clear_func(source->metrics, clear_metric);
    for (guint i = 0; i < campaigns->len; i++) {
        GPtrArray *benchmarks = store_series(store, ((const Campaign *)campaigns->pdata[i])->id, error);
        if (!benchmarks)
            return NULL;
        g_ptr_array_add(source->benchmarks, benchmarks);
    }
    const bool surveyed =
        run_source_each(source, survey_run, source, error) && describe_metrics(source, error);
    return surveyed ? g_steal_pointer(&source) : NULL;
}

void run_source_free(RunSource *source)
{
    g_ptr_array_unref(source->benchmarks);
    g_array_unref(source->metrics);
    g_hash_table_unref(source->positions);
    g_free(source);
}
