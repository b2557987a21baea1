#include "predict/instability/store.h"

#include "base/error.h"
#include "predict/instability/early.h"
#include "stats/variability.h"
#include "store/runs.h"
#include "store/search.h"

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

bool stability_find_source(Store *store, const Series *series, StoredSource **source, GError **error)
{
    *source = NULL;
    g_autofree char *package = stability_function_of(series->name);
    if (!package)
        return true;
    char *dot = strstr(package, ".Benchmark");
    *dot = '\0';
    const bool read = store_find_source(store, series->campaign, package, dot + 1, source, error);
    if (*source && (*source)->feature_count != FEATURE_COUNT)
        g_clear_pointer(source, stored_source_free);
    return read;
}

bool stability_keep_source(Store *store, StoreId campaign, const Scan *scan, GError **error)
{
    g_autoptr(GPtrArray) series = store_series(store, campaign, error);
    if (!series || !store_begin(store, error))
        return false;
    g_autoptr(GHashTable) measured = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < series->len; i++) {
        char *function = stability_function_of(((const Series *)series->pdata[i])->name);
        if (function)
            g_hash_table_add(measured, function);
    }
    bool written = true;
    for (size_t i = 0; i < scan->count && written; i++) {
        ScanBenchmark *benchmark = &scan->benchmarks[i];
        g_autofree char *function = g_strjoin(".", benchmark->package, benchmark->name, NULL);
        g_autofree char *file = g_path_get_basename(benchmark->file);
        const StoredSource source = {scan->project, (char *)benchmark->package, (char *)benchmark->name,
                                     file,          benchmark->features,        FEATURE_COUNT};
        written =
            !g_hash_table_contains(measured, function) || store_add_source(store, campaign, &source, error);
    }
    return store_end(store, written, error);
}

static int compare_newest_first(const void *a, const void *b)
{
    const Series *first = *(Series *const *)a, *second = *(Series *const *)b;
    if (first->campaign != second->campaign)
        return first->campaign > second->campaign ? -1 : 1;
    return (first->id > second->id) - (first->id < second->id);
}

GPtrArray *stability_measured_series(Store *store, GHashTable *packages, GError **error)
{
    g_autoptr(GPtrArray) systems = store_names(store, SERIES_BY_SYSTEM, G_MAXSIZE, error);
    if (!systems)
        return NULL;
    guint path_count = 1;
    g_autofree void **paths = packages ? g_hash_table_get_keys_as_array(packages, &path_count) : NULL;
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    for (guint system = 0; system < systems->len; system++)
        for (guint i = 0; i < path_count; i++) {
            g_autofree char *prefix = packages ? g_strconcat(paths[i], ".Benchmark", NULL) : NULL;
            const NewestQuery query = {systems->pdata[system], prefix, .is_prefix = true,
                                       .least_good_runs = EARLY_RUNS, .without_failed = true};
            GPtrArray *found = store_newest_series(store, &query, error);
            if (!found)
                return NULL;
            g_ptr_array_extend_and_steal(all, found);
        }
    g_ptr_array_sort(all, compare_newest_first);
    return g_steal_pointer(&all);
}

static bool add_rows(StabilityData *data, Store *store, const Series *benchmark, GError **error)
{
    g_autoptr(StoredSource) source = NULL;
    g_autoptr(Campaign) campaign = store_campaign(store, benchmark->campaign, error);
    g_autoptr(RunTable) runs = campaign ? store_load_runs(store, benchmark->id, LOAD_TIME_ONLY, error) : NULL;
    if (!runs || !stability_find_source(store, benchmark, &source, error))
        return false;
    g_autofree char *place = source ? stability_row_name(source->package, source->file,
                                                         benchmark->name + strlen(source->package) + 1)
                                    : g_strdup(benchmark->name);
    g_autofree char *name = g_strdup_printf("%s (%s)", place, benchmark->system);
    StabilityRow row = {.project = source ? source->project : campaign->name,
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
        row.percent[MEASURE_RCIW_BOOT] = variability_rciw_boot(sample, campaign->seed);
        row.percent[MEASURE_RMAD] = variability_rmad(sample);
        stability_data_add(data, row.time_count, store_path(store), &row);
    }
    return true;
}

StabilityData *stability_data_from_store(Store *store, GError **error)
{
    g_autoptr(StabilityData) data = stability_data_new();
    g_autoptr(GPtrArray) series = stability_measured_series(store, NULL, error);
    if (!series)
        return NULL;
    for (guint i = 0; i < series->len; i++)
        if (!add_rows(data, store, series->pdata[i], error))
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
