/* JMH's JSON: each measured iteration is a run, and its fork is its process. */
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/json_file.h"

#include <math.h>

typedef struct {
    Importer *importer;
    const json_object *result;
    const char *name;
    bool is_rate;
    double unit_s; /* of the time in the score */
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

/* The method, then what tells its results apart: the parameters, and the mode if the file has several for it.
 */
static char *name_result(const json_object *result, GHashTable *modes)
{
    const char *method = json_text(json_field(result, "benchmark")),
               *mode = json_text(json_field(result, "mode"));
    g_autoptr(GPtrArray) labels = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    json_object *parameters = json_field(result, "params");
    if (json_object_is_type(parameters, json_type_object)) {
        json_object_object_foreach(parameters, key, value)
        {
            g_ptr_array_add(labels,
                            g_strdup_printf("%s=%s", key, value ? json_object_get_string(value) : ""));
        }
    }
    text_sort(labels);
    if (!g_hash_table_lookup(modes, method))
        g_ptr_array_add(labels, g_strdup(mode));
    g_autofree char *joined = g_strjoinv(", ", (char **)labels->pdata);
    return *joined ? g_strdup_printf("%s (%s)", method, joined) : g_strdup(method);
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

static bool add_secondary_metrics(const Reader *reader, size_t fork, size_t iteration, GError **error)
{
    json_object *metrics = json_field(reader->result, "secondaryMetrics");
    if (!json_object_is_type(metrics, json_type_object))
        return true;
    json_object_object_foreach(metrics, name, metric)
    {
        const char *unit = json_text(json_field(metric, "scoreUnit"));
        const double value =
            json_number(json_item(json_item(json_field(metric, "rawData"), fork), iteration));
        if (!importer_add_reading(reader->importer, name, unit,
                                  g_str_has_prefix(unit, "ops/") ? BETTER_HIGHER : BETTER_LOWER, value, 1,
                                  error))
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
                   .time_s = reader->is_rate ? reader->unit_s / score : score * reader->unit_s};
        if (reader->is_rate && score == 0) /* no operation ended within the iteration */
            run.outcome = RUN_TIMED_OUT;
        const double rate = reader->is_rate ? score / reader->unit_s : NAN;
        if (!importer_add_reading(reader->importer, "throughput", "ops/s", BETTER_HIGHER, rate, 1, error) ||
            !add_secondary_metrics(reader, fork, i, error) ||
            !importer_add_timed_run(reader->importer, &(RunOrigin){"", "", reader->name}, &run, error))
            return false;
    }
    return true;
}

static bool read_result(Importer *importer, const json_object *result, const char *name, GError **error)
{
    const json_object *metric = json_field(result, "primaryMetric");
    const char *unit = json_text(json_field(metric, "scoreUnit"));
    Reader reader = {
        .importer = importer, .result = result, .name = name, .is_rate = g_str_has_prefix(unit, "ops/")};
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
    for (size_t i = 0; i < json_length(results); i++) {
        g_autofree char *wanted = name_result(json_item(results, i), modes);
        g_autofree char *name = importer_unique_name(importer, wanted);
        if (!read_result(importer, json_item(results, i), name, error))
            return false;
    }
    return results != NULL;
}

static bool recognise(InputFile *input)
{
    return json_file_has_key(input, "primaryMetric");
}

const Format format_jmh = {
    .name = "jmh", .description = N_("JMH's JSON (-rf json)"), .recognise = recognise, .read = read_runs};
