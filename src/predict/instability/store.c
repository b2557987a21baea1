#include "predict/instability/store.h"

#include "base/error.h"
#include "results/summary.h"
#include "stats/variability.h"
#include "store/runs.h"

#include <math.h>

/* Those of the published data. */
static const size_t table_iterations[] = {5, 10, 20, 30};

char *stability_function_of(const char *benchmark_name)
{
    const char *function = strstr(benchmark_name, ".Benchmark");
    return function ? g_strndup(benchmark_name, (gsize)(function - benchmark_name) + strcspn(function, "/- "))
                    : NULL;
}

char *stability_row_name(const char *package, const char *file, const char *function)
{
    g_autofree char *base = g_path_get_basename(file);
    return g_strjoin("/", package, base, function, NULL);
}

GHashTable *stability_sources(Store *store, StoreId campaign, GError **error)
{
    g_autoptr(GPtrArray) sources = store_sources(store, campaign, error);
    if (!sources)
        return NULL;
    GHashTable *by_name =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)stored_source_free);
    while (sources->len > 0) {
        StoredSource *source = g_ptr_array_steal_index(sources, sources->len - 1);
        if (source->feature_count == FEATURE_COUNT)
            g_hash_table_insert(by_name, g_strjoin(".", source->package, source->function, NULL), source);
        else
            stored_source_free(source);
    }
    return by_name;
}

/* The functions that the campaign measures and has no features of. */
static GHashTable *functions_wanted(Store *store, StoreId campaign, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign, error);
    g_autoptr(GHashTable) kept = benchmarks ? stability_sources(store, campaign, error) : NULL;
    if (!kept)
        return NULL;
    GHashTable *wanted = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < benchmarks->len; i++) {
        g_autofree char *function = stability_function_of(((const Series *)benchmarks->pdata[i])->name);
        if (function && !g_hash_table_contains(kept, function))
            g_hash_table_add(wanted, g_steal_pointer(&function));
    }
    return wanted;
}

static bool add_sources(Store *store, StoreId campaign, const Scan *scan, GHashTable *wanted, GError **error)
{
    for (ScanBenchmark *benchmark = scan->benchmarks; benchmark < scan->benchmarks + scan->count;
         benchmark++) {
        g_autofree char *function = g_strjoin(".", benchmark->package, benchmark->name, NULL);
        g_autofree char *file = g_path_get_basename(benchmark->file);
        const StoredSource source = {scan->project, (char *)benchmark->package, (char *)benchmark->name,
                                     file,          benchmark->features,        FEATURE_COUNT};
        if (g_hash_table_contains(wanted, function) && !store_add_source(store, campaign, &source, error))
            return false;
    }
    return true;
}

bool stability_keep_source(Store *store, StoreId campaign, const Scan *scan, GError **error)
{
    g_autoptr(GHashTable) wanted = functions_wanted(store, campaign, error);
    return wanted && store_begin(store, error) &&
           store_end(store, add_sources(store, campaign, scan, wanted, error), error);
}

static bool visit_campaign(Store *store, const Campaign *campaign, GHashTable *seen, StoredVisitor visit,
                           void *data, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
    g_autoptr(GHashTable) sources = benchmarks ? stability_sources(store, campaign->id, error) : NULL;
    if (!sources)
        return false;
    for (guint i = 0; i < benchmarks->len; i++) {
        const Series *benchmark = benchmarks->pdata[i];
        if (benchmark->good_runs < SUMMARY_MIN_RUNS || benchmark->stop == STOP_FAILED ||
            !g_hash_table_add(seen, g_strjoin("\n", benchmark->system, benchmark->name, NULL)))
            continue;
        g_autofree char *function = stability_function_of(benchmark->name);
        const StoredBenchmark stored = {campaign, benchmark, function,
                                        function ? g_hash_table_lookup(sources, function) : NULL};
        if (!visit(&stored, data, error))
            return false;
    }
    return true;
}

bool stability_visit_store(Store *store, StoredVisitor visit, void *data, GError **error)
{
    g_autoptr(GPtrArray) campaigns = store_campaigns(store, error);
    if (!campaigns)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = campaigns->len; i-- > 0;)
        if (!visit_campaign(store, campaigns->pdata[i], seen, visit, data, error))
            return false;
    return true;
}

typedef struct {
    Store *store;
    StabilityData *data;
} Gathering;

static bool add_rows(const StoredBenchmark *stored, void *data, GError **error)
{
    const Gathering *gathering = data;
    const StoredSource *source = stored->source;
    const Series *benchmark = stored->benchmark;
    g_autoptr(RunTable) runs = store_load_runs(gathering->store, benchmark->id, LOAD_TIME_ONLY, error);
    if (!runs)
        return false;
    g_autofree char *place = source ? stability_row_name(source->package, source->file,
                                                         benchmark->name + strlen(source->package) + 1)
                                    : g_strdup(benchmark->name);
    g_autofree char *name = g_strdup_printf("%s (%s)", place, benchmark->system);
    StabilityRow row = {.project = source ? source->project : stored->campaign->name,
                        .name = name,
                        .times_s = runs->metrics[0].values};
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        row.features[i] = source ? source->features[i] : NAN;

    for (size_t i = 0; i < G_N_ELEMENTS(table_iterations) && table_iterations[i] <= runs->count; i++) {
        row.time_count = table_iterations[i];
        g_autoptr(SortedSample) sample = sample_sort(row.times_s, row.time_count);
        if (sample->count < row.time_count)
            break;
        row.percent[MEASURE_RCIW_MJ] = variability_rciw_mj(sample);
        row.percent[MEASURE_RCIW_BOOT] = variability_rciw_boot(sample, stored->campaign->seed);
        row.percent[MEASURE_RMAD] = variability_rmad(sample);
        stability_data_add(gathering->data, row.time_count, store_path(gathering->store), &row);
    }
    return true;
}

StabilityData *stability_data_from_store(Store *store, GError **error)
{
    g_autoptr(StabilityData) data = stability_data_new();
    if (!stability_visit_store(store, add_rows, &(Gathering){store, data}, error))
        return NULL;
    if (stability_data_table_count(data) == 0) {
        error_set(error, ERROR_INPUT,
                  _("%s: no benchmark has five runs yet; measure some with \"varscope run --runs 30\", or "
                    "name a CSV file in the published layout"),
                  store_path(store));
        return NULL;
    }
    return g_steal_pointer(&data);
}
