#include "formats/importer.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/paths.h"
#include "base/question.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

enum { RUNS_BETWEEN_REPORTS = 4096 };

/* Where the runs of one origin go. */
typedef struct {
    RunOrigin origin; /* first, so that a Target is its own key; it points into `names` */
    RunQueue *queue;
    char names[];
} Target;

static guint hash_origin(const void *key)
{
    const RunOrigin *origin = key;
    return (g_str_hash(origin->campaign) * 31 + g_str_hash(origin->system)) * 31 +
           g_str_hash(origin->benchmark);
}

static gboolean origins_equal(const void *first, const void *second)
{
    const RunOrigin *a = first, *b = second;
    return g_str_equal(a->benchmark, b->benchmark) && g_str_equal(a->system, b->system) &&
           g_str_equal(a->campaign, b->campaign);
}

void importer_init(Importer *importer, Store *store, InputFile *input, const ImportOptions *options,
                   Progress *progress)
{
    *importer = (Importer){
        .store = store,
        .input = input,
        .options = options,
        .described = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)series_free),
        .failed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .progress = progress,
        .loader = run_loader_new(store),
        .result = g_new0(ImportResult, 1),
        .campaigns = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .targets = g_hash_table_new_full(hash_origin, origins_equal, g_free, NULL),
        .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .readings = g_array_new(FALSE, FALSE, sizeof(Reading)),
    };
    importer->result->campaigns = g_array_new(FALSE, FALSE, sizeof(StoreId));
    importer->result->notices = g_ptr_array_new_with_free_func(g_free);
    progress_expect(progress, (size_t)input->end);
}

void importer_clear(Importer *importer)
{
    g_clear_pointer(&importer->result, import_result_free);
    g_hash_table_unref(importer->campaigns);
    g_hash_table_unref(importer->described);
    g_hash_table_unref(importer->failed);
    g_hash_table_unref(importer->targets);
    g_hash_table_unref(importer->names);
    g_array_unref(importer->readings);
    run_loader_free(importer->loader);
    g_free(importer->first_system);
}

static char *default_name(const Importer *importer)
{
    const char *given = importer->options->name;
    return given ? g_utf8_make_valid(given, -1) : paths_stem(importer->input->name);
}

StoreId importer_declare_campaign(Importer *importer, const char *name_in_file, bool is_alone,
                                  Campaign campaign, GError **error)
{
    g_autofree char *own_name = default_name(importer);
    g_autofree char *name = !*name_in_file || (is_alone && importer->options->name) ? g_strdup(own_name)
                            : importer->options->name ? g_strjoin("-", own_name, name_in_file, NULL)
                                                      : g_strdup(name_in_file);
    campaign.name = name;
    if (importer->options->name)
        campaign.given_name = NULL;
    campaign.state = CAMPAIGN_DONE;
    const StoreId id = store_add_campaign(importer->store, &campaign, "", error);
    if (id) {
        g_hash_table_insert(importer->campaigns, g_strdup(name_in_file), memory_copy(&id, sizeof id));
        g_array_append_val(importer->result->campaigns, id);
    }
    return id;
}

static StoreId find_campaign(Importer *importer, const char *name_in_file, GError **error)
{
    const StoreId *known = g_hash_table_lookup(importer->campaigns, name_in_file);
    return known ? *known
                 : importer_declare_campaign(importer, name_in_file, false,
                                             (Campaign){.rule = importer->options->rule,
                                                        .seed = 1,
                                                        .margin_percent = MARGIN_PERCENT_DEFAULT,
                                                        .against_first = importer->against_first},
                                             error);
}

static bool add_benchmark(Importer *importer, const RunOrigin *origin, Series *benchmark, GError **error)
{
    g_autofree char *name = *origin->benchmark ? g_strdup(origin->benchmark) : default_name(importer);
    g_autofree char *system = g_utf8_make_valid(origin->system, -1);
    benchmark->campaign = find_campaign(importer, origin->campaign, error);
    Series named = *benchmark;
    named.name = name;
    if (named.base_name && !*named.base_name)
        named.base_name = NULL;
    named.system = system;
    benchmark->id = named.campaign ? store_add_series(importer->store, &named, error) : 0;
    return benchmark->id != 0;
}

static Target *add_target(Importer *importer, const RunOrigin *origin, Series *benchmark, GError **error)
{
    const size_t size = strlen(origin->campaign) + strlen(origin->system) + strlen(origin->benchmark) + 3;
    if (g_hash_table_size(importer->targets) == IMPORT_MAX_BENCHMARKS) {
        error_set(error, ERROR_INPUT,
                  _("%s: there are more than %d benchmarks; give the runs of one benchmark the same name, or "
                    "split the file"),
                  importer->input->name, IMPORT_MAX_BENCHMARKS);
        return NULL;
    }
    if (!add_benchmark(importer, origin, benchmark, error))
        return NULL;
    Target *target = g_malloc(sizeof(Target) + size);
    char *system = g_stpcpy(target->names, origin->campaign) + 1;
    char *name = g_stpcpy(system, origin->system) + 1;
    g_stpcpy(name, origin->benchmark);
    target->origin = (RunOrigin){target->names, system, name};
    target->queue = run_loader_add_benchmark(importer->loader, benchmark->id);
    g_hash_table_add(importer->targets, target);
    return target;
}

static bool report_progress(Importer *importer, GError **error)
{
    const off_t position = ftello(importer->input->stream);
    if (position > importer->reported_bytes) {
        progress_advance(importer->progress, (size_t)(position - importer->reported_bytes));
        importer->reported_bytes = position;
    }
    return !progress_cancelled(importer->progress, error);
}

const char *importer_default_system(const ImportOptions *options)
{
    return options->system ? options->system : "imported";
}

const char *importer_system(const Importer *importer, const char *named)
{
    return *named && !importer->options->system ? named : importer_default_system(importer->options);
}

/* One name for the runs of two systems would mix them. */
static bool name_system(Importer *importer, RunOrigin *origin, GError **error)
{
    if (!importer->first_system)
        importer->first_system = g_strdup(origin->system);
    if (importer->options->system && !g_str_equal(origin->system, importer->first_system))
        return error_set(error, ERROR_INPUT,
                         _("%s: --system would give one name to the systems \"%s\" and \"%s\"; leave it out, "
                           "or export each by itself"),
                         importer->input->name, importer->first_system, origin->system);
    origin->system = importer_system(importer, origin->system);
    return true;
}

bool importer_declare_benchmark(Importer *importer, const RunOrigin *origin, Series *benchmark,
                                GError **error)
{
    RunOrigin named = *origin;
    if (!name_system(importer, &named, error))
        return false;
    if (g_hash_table_contains(importer->targets, &named))
        return error_set(error, ERROR_INPUT,
                         _("%s: two benchmarks on one system are named \"%s\"; rename one"),
                         importer->input->name, named.benchmark);
    return add_target(importer, &named, benchmark, error) != NULL;
}

bool importer_has_benchmark(const Importer *importer, const RunOrigin *origin)
{
    const RunOrigin named = {origin->campaign, importer_system(importer, origin->system), origin->benchmark};
    return g_hash_table_contains(importer->targets, &named);
}

void importer_describe_benchmark(Importer *importer, const char *name, const char *base_name,
                                 const Parameters *parameters)
{
    Series *series = g_new(Series, 1);
    *series = (Series){
        .name = g_strdup(name), .base_name = g_strdup(base_name), .parameters = parameters_copy(parameters)};
    g_hash_table_replace(importer->described, series->name, series);
}

static Target *add_undeclared_target(Importer *importer, const RunOrigin *origin, GError **error)
{
    const Series *described = g_hash_table_lookup(importer->described, origin->benchmark);
    g_autoptr(Series) series = g_new(Series, 1);
    *series = (Series){.name = g_strdup(origin->benchmark), .kind = SERIES_IMPORTED, .stop = STOP_IMPORTED};
    series_infer_from_name(series);
    if (described) {
        g_free(series->base_name);
        parameters_clear(&series->parameters);
        series->base_name = g_strdup(described->base_name);
        series->parameters = parameters_copy(&described->parameters);
    }
    return add_target(importer, origin, series, error);
}

bool importer_add_run(Importer *importer, const RunOrigin *origin, gint64 number, const Run *run,
                      GError **error)
{
    RunOrigin named = *origin;
    if (!name_system(importer, &named, error))
        return false;
    Target *target = g_hash_table_lookup(importer->targets, &named);
    if (!target)
        target = add_undeclared_target(importer, &named, error);
    return target && run_loader_add(importer->loader, target->queue, number, run, error) &&
           (++importer->run_count % RUNS_BETWEEN_REPORTS != 0 || report_progress(importer, error));
}

bool importer_add_reading(Importer *importer, const char *metric, const char *unit, Direction better,
                          double value, double coverage, GError **error)
{
    if (!isfinite(value))
        return true;
    /* A counter must not pass for the main metric. */
    const char *name = g_str_equal(metric, METRIC_TIME) ? "reported_time" : metric;
    const Reading reading = {store_metric(importer->store, name, unit, better, error), value,
                             coverage >= 0 && coverage <= 1 ? coverage : 1};
    g_array_append_val(importer->readings, reading);
    return reading.metric != 0;
}

bool importer_add_read_run(Importer *importer, const RunOrigin *origin, Run *run, GError **error)
{
    run->readings = (const void *)importer->readings->data;
    run->reading_count = importer->readings->len;
    const bool added = importer_add_run(importer, origin, 0, run, error);
    g_array_set_size(importer->readings, 0);
    return added;
}

bool importer_add_timed_run(Importer *importer, const RunOrigin *origin, Run *run, GError **error)
{
    if (run->outcome == RUN_GOOD && !(run->time_s >= 0 && isfinite(run->time_s)))
        return error_set(
            error, ERROR_INPUT,
            _("%s: the benchmark \"%s\" has a time that is not a number from 0 up; fix or remove it"),
            importer->input->name, origin->benchmark);
    return importer_add_read_run(importer, origin, run, error);
}

char *importer_unique_name(Importer *importer, const char *name)
{
    const size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(importer->names, name)) + 1;
    g_hash_table_insert(importer->names, g_strdup(name), GSIZE_TO_POINTER(count));
    return count == 1 ? g_strdup(name) : g_strdup_printf("%s #%zu", name, count);
}

char *importer_name_benchmark(Importer *importer, const char *base_name, const Parameters *parameters)
{
    g_autofree char *whole = parameters_name(base_name, parameters, NULL);
    char *name = importer_unique_name(importer, whole);
    if (parameters->count > 0)
        importer_describe_benchmark(importer, name, base_name, parameters);
    return name;
}

bool importer_refuse_summaries(const Importer *importer, const char *tool, const char *how, GError **error)
{
    return error_set(
        error, ERROR_INPUT,
        _("%s: this holds only means and other summaries from %s, not runs; for the runs, use %s"),
        importer->input->name, tool, how);
}

void importer_add_notice(Importer *importer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(importer->result->notices, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void importer_list_in_notice(Importer *importer, const char *format, const GPtrArray *names)
{
    g_autofree char *list = text_list(names, IMPORT_NAMES_LISTED);
    if (names->len > 0)
        importer_add_notice(importer, format, list);
}

bool importer_offer_units(GError **error)
{
    static const char *const units[] = {"s", "ms", "us", "ns"};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
        question_offer(error, "--unit", units[i], NULL);
    return false;
}

char *importer_digest(const char *content_digest, const ImportOptions *options)
{
    g_autofree char *names =
        options->benchmark_columns ? g_strjoinv("\n", (char **)options->benchmark_columns) : NULL;
    g_autoptr(GString) meaning = g_string_new(NULL);
    g_string_printf(meaning, "%s %g %d %s\n%s\n%s", content_digest,
                    options->time_unit ? units_seconds_in(options->time_unit) : 0, options->decimal,
                    options->system ? options->system : "", options->time_column ? options->time_column : "",
                    names ? names : "");
    const char *const *const lists[] = {options->ignored_columns, options->parameter_columns,
                                        options->counter_columns};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (const char *const *name = lists[i]; name && *name; name++)
            g_string_append_printf(meaning, "\n%zu %s", i, *name);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, meaning->str, -1);
}

bool importer_seal_campaign(Store *store, StoreId campaign, const char *digest, GHashTable *failed,
                            GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign, error);
    for (guint i = 0; benchmarks && i < benchmarks->len; i++) {
        Series *benchmark = benchmarks->pdata[i];
        const bool has_failed =
            benchmark->failed_runs > benchmark->good_runs ||
            (benchmark->failed_runs > 0 && g_hash_table_contains(failed, benchmark->name));
        if (!has_failed || benchmark->stop == STOP_FAILED)
            continue;
        g_autoptr(RunTable) runs = store_load_runs(store, benchmark->id, LOAD_TIME_ONLY, error);
        if (!runs)
            return false;
        benchmark->stop = STOP_FAILED;
        g_free(benchmark->failure);
        benchmark->failure = failure_describe(runs->last_failure);
        if (!store_update_series(store, benchmark, error))
            return false;
    }
    return benchmarks && store_set_digest(store, campaign, digest, error);
}

bool importer_store_notices(Store *store, StoreId campaign, const GPtrArray *notices, GError **error)
{
    for (guint i = 0; i < notices->len; i++) {
        g_autofree char *topic = g_strdup_printf("import-%u", i);
        if (!store_add_notice(store, campaign, 0, topic, notices->pdata[i], error))
            return false;
    }
    return true;
}

static bool finish_campaign(Importer *importer, StoreId campaign, const char *digest, GError **error)
{
    return importer_store_notices(importer->store, campaign, importer->result->notices, error) &&
           importer_seal_campaign(importer->store, campaign, digest, importer->failed, error);
}

ImportResult *importer_finish(Importer *importer, const char *digest, GError **error)
{
    if (importer->run_count == 0) {
        const GPtrArray *notices = importer->result->notices;
        error_set(error, ERROR_INPUT, _("%s: there are no runs in it%s%s"), importer->input->name,
                  notices->len ? ". " : "", notices->len ? (const char *)notices->pdata[0] : "");
        return NULL;
    }
    if (!run_loader_finish(importer->loader, error))
        return NULL;
    const GArray *campaigns = importer->result->campaigns;
    for (guint i = 0; i < campaigns->len; i++)
        if (!finish_campaign(importer, g_array_index(campaigns, StoreId, i), digest, error))
            return NULL;
    return g_steal_pointer(&importer->result);
}

void import_result_free(ImportResult *result)
{
    g_array_unref(result->campaigns);
    g_ptr_array_unref(result->notices);
    g_free(result);
}
