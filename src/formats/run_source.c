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
    walk->place.number += run->outcome >= RUN_GOOD;
    Run shown = *run;
    if (run->output && !walk->with_output)
        shown.output = withhold_output(run->outcome, run->output);
    walk->visit(&walk->place, &shown, walk->data);
}

/* What may change in a series while it is exported. */
typedef struct {
    StoreId id;
    size_t good_runs, failed_runs;
    StopReason stop;
    char *failure;
} SeriesState;

static void clear_state(void *state)
{
    g_free(((SeriesState *)state)->failure);
}

static bool fail_as_deleted(const RunSource *source, GError **error)
{
    return error_set(error, ERROR_FAILED, _("%s: the campaign is no longer in the store"),
                     store_path(source->store));
}

GPtrArray *run_source_series(const RunSource *source, guint index, GError **error)
{
    const GArray *states = source->states->pdata[index];
    g_autoptr(GPtrArray) all =
        store_series(source->store, ((const Campaign *)source->campaigns->pdata[index])->id, error);
    if (!all)
        return NULL;
    guint kept = 0;
    for (guint i = 0; i < states->len; i++) {
        const SeriesState *state = &g_array_index(states, SeriesState, i);
        Series *series = kept < all->len ? all->pdata[kept] : NULL;
        if (series && series->id == state->id) {
            series->good_runs = state->good_runs;
            series->failed_runs = state->failed_runs;
            series->stop = state->stop;
            g_free(series->failure);
            series->failure = g_strdup(state->failure);
            kept++;
        } else if (state->good_runs + state->failed_runs > 0) { /* a Go package gives way to its benchmarks */
            fail_as_deleted(source, error);
            return NULL;
        }
    }
    g_ptr_array_set_size(all, (int)kept);
    return g_steal_pointer(&all);
}

static bool visit_runs(const RunSource *source, const Campaign *campaign, const GPtrArray *all,
                       PlacedRunVisitor visit, void *data, GError **error)
{
    for (guint i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        Walk walk = {{campaign, series, 0}, visit, data, source->with_output};
        if (!store_each_run(source->store, series, place_run, &walk, error))
            return false;
        if (walk.place.number != series->good_runs + series->failed_runs)
            return fail_as_deleted(source, error);
    }
    return true;
}

bool run_source_each(const RunSource *source, PlacedRunVisitor visit, void *data, GError **error)
{
    for (guint i = 0; i < source->campaigns->len; i++) {
        g_autoptr(GPtrArray) all = run_source_series(source, i, error);
        if (!all || !visit_runs(source, source->campaigns->pdata[i], all, visit, data, error))
            return false;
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

static bool survey_campaign(RunSource *source, const Campaign *campaign, GHashTable *parameters,
                            GError **error)
{
    g_autoptr(GPtrArray) all = store_series(source->store, campaign->id, error);
    if (!all || !visit_runs(source, campaign, all, survey_run, source, error))
        return false;
    source->spans_systems |= series_span_systems(all);
    GArray *states = g_array_sized_new(FALSE, FALSE, sizeof(SeriesState), all->len);
    g_array_set_clear_func(states, clear_state);
    g_ptr_array_add(source->states, states);
    for (guint i = 0; i < all->len; i++) {
        const Series *series = all->pdata[i];
        const SeriesState state = {series->id, series->good_runs, series->failed_runs, series->stop,
                                   g_strdup(series->failure)};
        g_array_append_val(states, state);
        for (size_t j = 0; j < series->parameters.count; j++) {
            if (g_hash_table_contains(parameters, series->parameters.items[j].name))
                continue;
            char *name = g_strdup(series->parameters.items[j].name);
            g_hash_table_add(parameters, name);
            g_ptr_array_add(source->parameters, name);
        }
    }
    return true;
}

RunSource *run_source_new(Store *store, const GPtrArray *campaigns, bool with_output, GError **error)
{
    g_autoptr(RunSource) source = g_new(RunSource, 1);
    *source = (RunSource){.store = store,
                          .campaigns = campaigns,
                          .states = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref),
                          .parameters = g_ptr_array_new_with_free_func(g_free),
                          .metrics = g_array_new(FALSE, TRUE, sizeof(MetricColumn)),
                          .positions = g_hash_table_new(NULL, NULL),
                          .with_output = with_output};
    g_array_set_clear_func(source->metrics, clear_metric);
    g_autoptr(GHashTable) parameters = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < campaigns->len; i++)
        if (!survey_campaign(source, campaigns->pdata[i], parameters, error))
            return NULL;
    return describe_metrics(source, error) ? g_steal_pointer(&source) : NULL;
}

void run_source_free(RunSource *source)
{
    g_ptr_array_unref(source->states);
    g_ptr_array_unref(source->parameters);
    g_array_unref(source->metrics);
    g_hash_table_unref(source->positions);
    g_free(source);
}
