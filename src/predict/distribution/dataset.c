#include "predict/distribution/dataset.h"

#include "base/error.h"
#include "base/text.h"
#include "store/search.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>
#include <string.h>

static void example_clear(void *data)
{
    Example *example = data;
    g_free(example->name);
    g_free(example->system);
    run_table_unref(example->runs);
    g_free(example->truth);
}

void dataset_free(Dataset *dataset)
{
    if (!dataset)
        return;
    for (size_t i = 0; i < dataset->count; i++)
        g_atomic_rc_box_release_full((Example *)dataset->examples[i], example_clear);
    g_free(dataset->examples);
    g_free(dataset->from);
    g_free(dataset->to);
    g_free(dataset);
}

static Dataset *dataset_new(const char *from, const char *to, size_t most_examples)
{
    Dataset *dataset = g_new0(Dataset, 1);
    dataset->use = to ? USE_ACROSS_SYSTEMS : USE_FEW_RUNS;
    dataset->from = g_strdup(from);
    dataset->to = g_strdup(to);
    dataset->examples = g_new(const Example *, most_examples);
    return dataset;
}

Dataset *dataset_subset(const Dataset *dataset, const bool *keep)
{
    Dataset *subset = dataset_new(dataset->from, dataset->to, dataset->count);
    for (size_t i = 0; i < dataset->count; i++)
        if (keep[i])
            subset->examples[subset->count++] = g_atomic_rc_box_acquire((Example *)dataset->examples[i]);
    return subset;
}

/* Choosing benchmarks */

/* Where a dataset's benchmarks come from. */
typedef struct {
    Store *store;
    GPtrArray *named; /* the series of the query's campaigns, by name and then newest first; NULL for the
                         whole store */
    char **systems;   /* sorted */
} Origin;

static void origin_clear(Origin *origin)
{
    g_clear_pointer(&origin->named, g_ptr_array_unref);
    g_strfreev(origin->systems);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Origin, origin_clear)

static char **sorted_names(GPtrArray *names)
{
    text_sort(names);
    g_ptr_array_add(names, NULL);
    return (char **)g_ptr_array_free(names, FALSE);
}

char **dataset_systems(Store *store, GError **error)
{
    GPtrArray *systems = store_names(store, SERIES_BY_SYSTEM, G_MAXSIZE, error);
    return systems ? sorted_names(systems) : NULL;
}

bool dataset_check_system(char *const *systems, const char *system, GError **error)
{
    if (!system || g_strv_contains((const char *const *)systems, system))
        return true;
    if (!*systems)
        return error_set(error, ERROR_INPUT,
                         _("there are no runs yet; measure some with \"varscope run\", or load some with "
                           "\"varscope import\""));
    const char *similar = text_suggest(system, (const char *const *)systems);
    if (similar)
        return error_set(error, ERROR_INPUT,
                         _("there are no runs from a system \"%s\"; did you mean \"%s\"?"), system, similar);
    g_autofree char *known = g_strjoinv(", ", (char **)systems);
    return error_set(error, ERROR_INPUT,
                     _("there are no runs from a system \"%s\", only from: %s; import that system's "
                       "calibration with \"varscope import FILE --system NAME\""),
                     system, known);
}

static int compare_name_then_age(const void *a, const void *b)
{
    const Series *first = *(Series *const *)a, *second = *(Series *const *)b;
    const int order = strcmp(first->name, second->name);
    return order ? order : (first->campaign < second->campaign) - (first->campaign > second->campaign);
}

static bool origin_open(Origin *origin, const char *const *campaigns, GError **error)
{
    if (!campaigns || !*campaigns) {
        origin->systems = dataset_systems(origin->store, error);
        return origin->systems != NULL;
    }
    origin->named = g_ptr_array_new_with_free_func((GDestroyNotify)series_free);
    for (; *campaigns; campaigns++) {
        g_autoptr(Campaign) campaign = store_find_campaign(origin->store, *campaigns, error);
        GPtrArray *series = campaign ? store_series(origin->store, campaign->id, error) : NULL;
        if (!series)
            return false;
        g_ptr_array_extend_and_steal(origin->named, series);
    }
    g_ptr_array_sort(origin->named, compare_name_then_age);
    GPtrArray *systems = g_ptr_array_new();
    for (guint i = 0; i < origin->named->len; i++) {
        const char *system = ((const Series *)origin->named->pdata[i])->system;
        if (!g_ptr_array_find_with_equal_func(systems, system, g_str_equal, NULL))
            g_ptr_array_add(systems, g_strdup(system));
    }
    origin->systems = sorted_names(systems);
    return true;
}

/* Of each benchmark on `system`, the newest series that has enough runs, in the order of their names. */
static GPtrArray *newest_usable(const Origin *origin, const char *system, GError **error)
{
    if (!origin->named)
        return store_newest_series(origin->store, &(NewestQuery){system, .least_good_runs = DATASET_MIN_RUNS},
                                   error);
    GPtrArray *usable = g_ptr_array_new();
    const char *last_name = NULL;
    for (guint i = 0; i < origin->named->len; i++) {
        Series *series = origin->named->pdata[i];
        if (series->good_runs >= DATASET_MIN_RUNS && g_str_equal(series->system, system) &&
            g_strcmp0(series->name, last_name) != 0) {
            g_ptr_array_add(usable, series);
            last_name = series->name;
        }
    }
    return usable;
}

/* Loading them */

static RunTable *load_runs(Store *store, const Series *benchmark, RunLoad load, GError **error)
{
    g_autoptr(RunTable) runs = store_load_runs(store, benchmark->id, load, error);
    return runs ? runs_for_model(runs, ALL_RUNS) : NULL;
}

static bool shows_distribution(const RunTable *runs)
{
    return runs->count >= DATASET_MIN_RUNS && runs_mean_s(runs) > 0;
}

/* `target` is NULL for USE_FEW_RUNS. A benchmark whose times are missing or all 0 is passed over. */
static bool add_example(Dataset *dataset, Store *store, const Series *source, const Series *target,
                        GError **error)
{
    g_autoptr(RunTable) runs = load_runs(store, source, LOAD_ALL_METRICS, error);
    g_autoptr(RunTable) other = runs && target ? load_runs(store, target, LOAD_TIME_ONLY, error) : NULL;
    const RunTable *truth = target ? other : runs;
    if (!truth)
        return false;
    if (!shows_distribution(runs) || !shows_distribution(truth))
        return true;

    Example *example = g_atomic_rc_box_new0(Example);
    example->name = g_utf8_make_valid(source->name, -1);
    example->system = g_utf8_make_valid(source->system, -1);
    example->truth = sample_sort(runs_times(truth), truth->count);
    example->truth_mean_s = sample_mean(example->truth);
    example->runs = g_steal_pointer(&runs);
    dataset->examples[dataset->count++] = example;
    return true;
}

static int compare_name(const void *name, const void *benchmark)
{
    return strcmp(name, (*(Series *const *)benchmark)->name);
}

static Dataset *load_examples(const Origin *origin, const char *from, const char *to, GError **error)
{
    g_autoptr(Dataset) dataset = dataset_new(from, to, 0);
    g_autoptr(GPtrArray) targets = to ? newest_usable(origin, to, error) : NULL;
    if (to && !targets)
        return NULL;
    for (char **system = origin->systems; *system && (!to || targets->len > 0); system++) {
        if (from && !g_str_equal(*system, from))
            continue;
        g_autoptr(GPtrArray) sources = newest_usable(origin, *system, error);
        if (!sources)
            return NULL;
        dataset->examples = g_renew(const Example *, dataset->examples, dataset->count + sources->len);
        for (guint i = 0; i < sources->len; i++) {
            const Series *source = sources->pdata[i];
            Series *const *target =
                to ? bsearch(source->name, targets->pdata, targets->len, sizeof(void *), compare_name) : NULL;
            if ((!to || target) && !add_example(dataset, origin->store, source, to ? *target : NULL, error))
                return NULL;
        }
    }
    return g_steal_pointer(&dataset);
}

static bool check_size(const Dataset *dataset, GError **error)
{
    size_t benchmarks = 0;
    g_free(dataset_folds(dataset, &benchmarks, 0));
    if (benchmarks >= DATASET_MIN_BENCHMARKS)
        return true;
    if (!dataset->to)
        return error_set(
            error, ERROR_INPUT,
            _("too few benchmarks to learn from: it takes %d with at least %d runs each, and there "
              "are %zu; measure more, or run \"varscope calibrate\""),
            DATASET_MIN_BENCHMARKS, DATASET_MIN_RUNS, benchmarks);
    if (benchmarks == 0)
        return error_set(
            error, ERROR_INPUT,
            _("\"%s\" and \"%s\" have no benchmarks in common with at least %d runs on each; run "
              "\"varscope calibrate\" on both, export it there and import it here"),
            dataset->from, dataset->to, DATASET_MIN_RUNS);
    return error_set(
        error, ERROR_INPUT,
        _("\"%s\" and \"%s\" have too few benchmarks in common: it takes %d with at least %d runs "
          "on each, and there are %zu; run \"varscope calibrate\" on both, export it there and "
          "import it here"),
        dataset->from, dataset->to, DATASET_MIN_BENCHMARKS, DATASET_MIN_RUNS, benchmarks);
}

/* The system that is meant where the query names none: the only one, or the only one besides `to`. */
static const char *only_source(char *const *systems, const char *to)
{
    const char *found = NULL;
    for (; *systems; systems++)
        if (g_strcmp0(*systems, to) != 0) {
            if (found)
                return NULL;
            found = *systems;
        }
    return found;
}

Dataset *dataset_load(Store *store, const DatasetQuery *query, GError **error)
{
    g_auto(Origin) origin = {.store = store};
    if (!origin_open(&origin, query->campaigns, error))
        return NULL;
    char **systems = origin.systems;
    if (!dataset_check_system(systems, query->from, error) ||
        !dataset_check_system(systems, query->to, error))
        return NULL;
    const char *from = query->from ? query->from : only_source(systems, query->to);
    if (query->to && (!from || g_str_equal(from, query->to))) {
        error_set(error, ERROR_INPUT,
                  _("predicting for \"%s\" takes runs from another system; name it with --from"), query->to);
        return NULL;
    }

    g_autoptr(Dataset) dataset = load_examples(&origin, from, query->to, error);
    return dataset && check_size(dataset, error) ? g_steal_pointer(&dataset) : NULL;
}

GPtrArray *dataset_load_each(Store *store, const DatasetQuery *query, GPtrArray *notices, GError **error)
{
    g_auto(Origin) origin = {.store = store};
    if (!origin_open(&origin, query->campaigns, error))
        return NULL;
    char **systems = origin.systems;
    g_autoptr(GPtrArray) datasets = g_ptr_array_new_with_free_func((GDestroyNotify)dataset_free);
    if (query->from || query->to || g_strv_length(systems) < 2) {
        g_ptr_array_add(datasets, dataset_load(store, query, error));
        return datasets->pdata[0] ? g_steal_pointer(&datasets) : NULL;
    }

    for (char **system = systems; *system; system++) {
        g_autoptr(Dataset) dataset = load_examples(&origin, *system, NULL, error);
        if (!dataset)
            return NULL;
        const bool last_hope = !system[1] && datasets->len == 0;
        if (check_size(dataset, last_hope ? error : NULL))
            g_ptr_array_add(datasets, g_steal_pointer(&dataset));
        else
            g_ptr_array_add(notices,
                            g_strdup_printf(_("\"%s\" is left out: it has too few benchmarks"), *system));
    }
    return datasets->len > 0 ? g_steal_pointer(&datasets) : NULL;
}

/* Using them */

bool dataset_check_spread(const Dataset *dataset, GError **error)
{
    for (size_t i = 0; i < dataset->count; i++) {
        const SortedSample *truth = dataset->examples[i]->truth;
        if (truth->values[0] < truth->values[truth->count - 1])
            return true;
    }
    return error_set(
        error, ERROR_INPUT,
        _("every benchmark has constant times, so there is no spread to learn; measure with a finer "
          "clock, or keep more digits"));
}

size_t *dataset_folds(const Dataset *dataset, size_t *folds, guint64 seed)
{
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t *fold_of = g_new(size_t, dataset->count);
    for (size_t i = 0; i < dataset->count; i++) {
        /* Suites respell their names over the years: "lu.1024" is "lu_1024". */
        char *name = g_strdelimit(g_strdup(dataset->examples[i]->name), ".", '_');
        void *number;
        if (!g_hash_table_lookup_extended(numbers, name, NULL, &number))
            number = GSIZE_TO_POINTER(g_hash_table_size(numbers));
        g_hash_table_insert(numbers, name, number);
        fold_of[i] = GPOINTER_TO_SIZE(number);
    }

    const size_t benchmarks = g_hash_table_size(numbers);
    if (*folds == 0 || *folds >= benchmarks) {
        *folds = benchmarks;
        return fold_of;
    }
    g_autofree size_t *order = g_new(size_t, benchmarks);
    Random random = random_stream(seed, 0);
    random_permutation(&random, order, benchmarks);
    for (size_t i = 0; i < dataset->count; i++)
        fold_of[i] = order[fold_of[i]] % *folds;
    return fold_of;
}

const char **dataset_counters(const Dataset *dataset, double share)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    GPtrArray *keys = g_ptr_array_new();
    const size_t needed = MAX(1, (size_t)ceil(share * (double)dataset->count));
    for (size_t i = 0; i < dataset->count; i++) {
        const RunTable *runs = dataset->examples[i]->runs;
        for (size_t j = 1; j < runs->metric_count; j++) {
            char *key = (char *)g_intern_string(runs->metrics[j].name);
            const size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, key)) + 1;
            g_hash_table_insert(counts, key, GSIZE_TO_POINTER(count));
            if (count == needed)
                g_ptr_array_add(keys, key);
        }
    }
    text_sort(keys);
    g_ptr_array_add(keys, NULL);
    return (const char **)g_ptr_array_free(keys, FALSE);
}

double dataset_typical_ratio(const Dataset *dataset)
{
    if (dataset->use == USE_FEW_RUNS)
        return 1;
    g_autofree double *ratios = g_new(double, dataset->count);
    for (size_t i = 0; i < dataset->count; i++)
        ratios[i] = dataset->examples[i]->truth_mean_s / runs_mean_s(dataset->examples[i]->runs);
    return gsl_stats_median(ratios, 1, dataset->count);
}

size_t dataset_typical_runs(const Dataset *dataset)
{
    g_autofree double *counts = g_new(double, dataset->count);
    for (size_t i = 0; i < dataset->count; i++)
        counts[i] = (double)dataset->examples[i]->runs->count;
    return (size_t)gsl_stats_median(counts, 1, dataset->count);
}
