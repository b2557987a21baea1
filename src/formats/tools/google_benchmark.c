/* Google Benchmark's JSON: each repetition is a run. */
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/json_file.h"
#include "formats/naming.h"

#include <math.h>

/* The instances that share a name, as they do where one function is registered twice. */
typedef struct {
    GHashTable *ordinals; /* from 1, by name, family and instance */
    GHashTable *counts;   /* by name */
} Families;

/* Files from before version 1.5 mark aggregates by name alone. */
static bool is_aggregate(const json_object *row)
{
    const char *kind = json_text(json_field(row, "run_type"));
    if (g_str_equal(kind, "iteration") || g_str_equal(kind, "aggregate"))
        return g_str_equal(kind, "aggregate");
    return g_regex_match_simple("_(mean|median|stddev|cv|BigO|RMS)$", json_text(json_field(row, "name")), 0,
                                0);
}

static bool add_counters(Importer *importer, json_object *row, double seconds_in_unit, GError **error)
{
    static const char *const bookkeeping[] = {"family_index", "per_family_instance_index",
                                              "repetitions",  "repetition_index",
                                              "threads",      "iterations",
                                              "real_time",    NULL};
    json_object_object_foreach(row, key, value)
    {
        const bool is_time = g_str_equal(key, "cpu_time");
        const Direction better = isnan(json_number(value)) ? BETTER_UNKNOWN : naming_direction(key, "");
        if (!g_strv_contains(bookkeeping, key) &&
            !importer_add_reading(importer, key, is_time ? UNIT_SECONDS : "", better,
                                  json_number(value) * (is_time ? seconds_in_unit : 1), 1, error))
            return false;
    }
    return true;
}

static guint find_ordinal(Families *families, const json_object *row)
{
    char *name = (char *)json_text(json_field(row, "name"));
    g_autofree char *key = g_strdup_printf("%g %g %s", json_number(json_field(row, "family_index")),
                                           json_number(json_field(row, "per_family_instance_index")), name);
    guint ordinal = GPOINTER_TO_UINT(g_hash_table_lookup(families->ordinals, key));
    if (ordinal == 0) {
        ordinal = GPOINTER_TO_UINT(g_hash_table_lookup(families->counts, name)) + 1;
        g_hash_table_insert(families->counts, name, GUINT_TO_POINTER(ordinal));
        g_hash_table_insert(families->ordinals, g_steal_pointer(&key), GUINT_TO_POINTER(ordinal));
    }
    return ordinal;
}

/* Levels such as /size:8 and /threads:2 are parameters. */
static char *name_row(Importer *importer, Families *families, const json_object *row, const char *host)
{
    const char *given = json_text(json_field(row, "name"));
    const bool shared = GPOINTER_TO_UINT(g_hash_table_lookup(families->counts, given)) > 1;
    const NumberText family = number_format(find_ordinal(families, row));
    char *name = shared ? g_strdup_printf("%s (family=%s)", given, family.text) : g_strdup(given);
    if (importer_has_benchmark(importer, &(RunOrigin){"", host, name}))
        return name;
    g_autoptr(GRegex) level = g_regex_new("(/\\w+):(?!:)", 0, 0, NULL);
    g_autofree char *as_in_go = g_regex_replace(level, given, -1, 0, "\\1=", 0, NULL);
    g_auto(Parameters) parameters = {0};
    g_autofree char *base_name =
        parameters_take_from_go_name(&parameters, as_in_go ? as_in_go : given, false);
    if (shared)
        parameters_set(&parameters, "family", family.text);
    importer_describe_benchmark(importer, name, base_name, &parameters);
    return name;
}

static bool read_row(Importer *importer, json_object *row, const char *host, const char *name, GError **error)
{
    const RunOrigin origin = {"", host, name};
    Run run = {.round = RUN_NO_ROUND};
    if (json_object_get_boolean(json_field(row, "error_occurred"))) {
        run.outcome = RUN_REPORTED;
        run.output = json_text(json_field(row, "error_message"));
        return importer_add_timed_run(importer, &origin, &run, error);
    }
    const double unit = units_seconds_in(json_text(json_field(row, "time_unit")));
    if (unit == 0)
        return error_set(error, ERROR_INPUT, _("%s: \"%s\" has no \"time_unit\" of ns, us, ms or s"),
                         importer->input->name, origin.benchmark);
    run.time_s = units_rescale(json_number(json_field(row, "real_time")), unit);
    return add_counters(importer, row, unit, error) && importer_add_timed_run(importer, &origin, &run, error);
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(json_object) root = json_file_read(importer->input, error);
    const json_object *rows = json_field(root, "benchmarks");
    const char *host = json_text(json_field(json_field(root, "context"), "host_name"));
    g_autoptr(GHashTable) ordinals = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    Families families = {ordinals, counts};
    for (size_t i = 0; i < json_length(rows); i++)
        if (!is_aggregate(json_item(rows, i)))
            find_ordinal(&families, json_item(rows, i));
    if (json_length(rows) > 0 && g_hash_table_size(counts) == 0)
        return importer_refuse_summaries(importer, "Google Benchmark",
                                         "--benchmark_report_aggregates_only=false", error);
    g_autoptr(GPtrArray) skipped = g_ptr_array_new(), summarised = g_ptr_array_new();
    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = json_item(rows, i);
        char *run_name = (char *)json_text(json_field(row, "run_name"));
        if (is_aggregate(row)) {
            if (*run_name && !g_hash_table_contains(counts, run_name) && !json_field(row, "big_o") &&
                !json_field(row, "rms"))
                g_ptr_array_add(summarised, run_name);
        } else if (json_object_get_boolean(json_field(row, "skipped"))) {
            g_ptr_array_add(skipped, (char *)json_text(json_field(row, "name")));
        } else {
            g_autofree char *name = name_row(importer, &families, row, host);
            if (!read_row(importer, row, host, name, error))
                return false;
        }
    }
    importer_list_in_notice(importer, _("Left out, as they were skipped: %s."), skipped);
    importer_list_in_notice(
        importer,
        _("Left out, as they have only aggregates: %s. For their runs, remove ReportAggregatesOnly."),
        summarised);
    return root != NULL;
}

static bool recognise(InputFile *input)
{
    return json_file_has_key(input, "benchmarks") &&
           (json_file_has_key(input, "real_time") || json_file_has_key(input, "context"));
}

const Format format_google_benchmark = {.name = "google-benchmark",
                                        .description =
                                            N_("Google Benchmark's JSON (--benchmark_format=json)"),
                                        .recognise = recognise,
                                        .read = read_runs};
