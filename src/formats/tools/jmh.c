/* JMH's JSON: each measured iteration is a run, and its fork is its process. */
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/json_file.h"
#include "formats/naming.h"

#include <math.h>

typedef struct {
    Importer *importer;
    const json_object *result;
    const char *name;
    bool is_rate;
    double unit_s; /* of the time in the score */
    double threads;
    GPtrArray *uneven; /* the names of the metrics that were left out */
} Reader;

/* For each method, its one mode, or NULL if it has several. The strings belong to `results`. */
static GHashTable *sole_modes(const json_object *results)
{
    GHashTable *modes = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < json_length(results); i++) {
        const char *method = json_text(json_field(json_item(results, i), "benchmark"));
        const char *mode = json_text(json_field(json_item(results, i), "mode"));
        const bool alike =
            !g_hash_table_contains(modes, method) || g_strcmp0(g_hash_table_lookup(modes, method), mode) == 0;
        g_hash_table_insert(modes, (char *)method, alike ? (char *)mode : NULL);
    }
    return modes;
}

static double count_threads(const json_object *result)
{
    return fmax(json_number(json_field(result, "threads")), 1);
}

/* The method, then what tells its results apart: the parameters, the threads if there are several, and the
 * mode if the file has several for it. */
static char *name_result(Importer *importer, const json_object *result, GHashTable *modes, bool has_threads)
{
    const char *method = json_text(json_field(result, "benchmark")),
               *mode = json_text(json_field(result, "mode"));
    g_auto(Parameters) parameters = {0};
    json_take_parameters(json_field(result, "params"), &parameters);
    const char *threads_key = parameters_get(&parameters, "threads") ? "jmh_threads" : "threads";
    if (has_threads)
        parameters_set(&parameters, threads_key, number_format(count_threads(result)).text);
    g_autofree char *plain =
        parameters_name(method, &parameters, count_threads(result) > 1 ? NULL : threads_key);
    g_autoptr(GString) whole = g_string_new(plain);
    if (!g_hash_table_lookup(modes, method)) {
        const bool has_list = whole->len > strlen(method);
        g_string_append_printf(g_string_truncate(whole, whole->len - has_list), has_list ? ", %s)" : " (%s)",
                               mode);
        parameters_set(&parameters, parameters_get(&parameters, "mode") ? "jmh_mode" : "mode", mode);
    }
    char *name = importer_unique_name(importer, whole->str);
    importer_describe_benchmark(importer, name, method, &parameters);
    return name;
}

/* A number, or in sample mode pairs of a time and a count, whose mean is taken. */
static double iteration_score(const json_object *iteration)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < json_length(iteration); i++) {
        const json_object *pair = json_item(iteration, i);
        sum += json_number(json_item(pair, 0)) * json_number(json_item(pair, 1));
        count += json_number(json_item(pair, 1));
    }
    return count > 0 ? sum / count : json_number(iteration);
}

static bool add_secondary_metrics(const Reader *reader, size_t fork, size_t iteration, size_t count,
                                  GError **error)
{
    json_object *metrics = json_field(reader->result, "secondaryMetrics");
    if (!json_object_is_type(metrics, json_type_object))
        return true;
    json_object_object_foreach(metrics, name, metric)
    {
        const char *unit = json_text(json_field(metric, "scoreUnit"));
        const json_object *values = json_item(json_field(metric, "rawData"), fork);
        /* A profiler may write nothing for an iteration, and then no value can be placed. */
        if (json_length(values) != count) {
            if (iteration == 0 && json_field(metric, "rawData"))
                g_ptr_array_add(reader->uneven, name);
            continue;
        }
        if (!importer_add_reading(reader->importer, name, unit, naming_direction(name, unit),
                                  json_number(json_item(values, iteration)), 1, error))
            return false;
    }
    return true;
}

static bool read_fork(const Reader *reader, const json_object *iterations, size_t fork, GError **error)
{
    for (size_t i = 0; i < json_length(iterations); i++) {
        const double score = iteration_score(json_item(iterations, i));
        Run run = {.round = RUN_NO_ROUND,
                   .process = (gint64)fork + 1,
                   /* A throughput is the sum over the threads. */
                   .time_s =
                       reader->is_rate ? reader->threads * reader->unit_s / score : score * reader->unit_s};
        if (reader->is_rate && score == 0) /* no operation ended within the iteration */
            run.outcome = RUN_TIMED_OUT;
        const double rate = reader->is_rate ? score / reader->unit_s : NAN;
        if (!importer_add_reading(reader->importer, "throughput", "ops/s", BETTER_HIGHER, rate, 1, error) ||
            !add_secondary_metrics(reader, fork, i, json_length(iterations), error) ||
            !importer_add_timed_run(reader->importer, &(RunOrigin){"", "", reader->name}, &run, error))
            return false;
    }
    return true;
}

static bool read_result(Importer *importer, const json_object *result, const char *name, GPtrArray *uneven,
                        GError **error)
{
    const json_object *metric = json_field(result, "primaryMetric");
    const char *unit = json_text(json_field(metric, "scoreUnit"));
    Reader reader = {.importer = importer,
                     .result = result,
                     .name = name,
                     .is_rate = g_str_has_prefix(unit, "ops/"),
                     .threads = count_threads(result),
                     .uneven = uneven};
    g_autofree char *time_unit =
        reader.is_rate ? g_strdup(unit + strlen("ops/")) : g_strndup(unit, strcspn(unit, "/"));
    reader.unit_s = units_seconds_in(time_unit);
    const json_object *forks =
        json_field(metric, json_field(metric, "rawData") ? "rawData" : "rawDataHistogram");
    if (reader.unit_s == 0 || json_length(forks) == 0)
        return error_set(
            error, ERROR_INPUT,
            _("%s: \"%s\" has no \"rawData\" in a unit such as ms/op or ops/s; write the file with -rf json"),
            importer->input->name, name);
    for (size_t fork = 0; fork < json_length(forks); fork++)
        if (!read_fork(&reader, json_item(forks, fork), fork, error))
            return false;
    return true;
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(json_object) results = json_file_read(importer->input, error);
    g_autoptr(GHashTable) modes = sole_modes(results);
    g_autoptr(GPtrArray) uneven = g_ptr_array_new();
    bool has_threads = false;
    for (size_t i = 0; i < json_length(results); i++)
        has_threads |= count_threads(json_item(results, i)) > 1;
    for (size_t i = 0; i < json_length(results); i++) {
        g_autofree char *name = name_result(importer, json_item(results, i), modes, has_threads);
        if (!read_result(importer, json_item(results, i), name, uneven, error))
            return false;
    }
    importer_list_in_notice(importer, _("Left out where they lack a value for some iteration: %s."), uneven);
    return results != NULL;
}

static bool recognise(InputFile *input)
{
    return json_file_has_key(input, "primaryMetric");
}

const Format format_jmh = {
    .name = "jmh", .description = N_("JMH's JSON (-rf json)"), .recognise = recognise, .read = read_runs};
