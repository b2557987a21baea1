/* Google Benchmark's JSON: each repetition is a run. */
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/json_file.h"

/* Files from before version 1.5 mark aggregates by name alone. */
static bool is_aggregate(const json_object *row)
{
    const char *kind = json_text(json_field(row, "run_type"));
    return *kind ? !g_str_equal(kind, "iteration")
                 : g_regex_match_simple("_(mean|median|stddev|BigO|RMS)$", json_text(json_field(row, "name")),
                                        0, 0);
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
        const Direction better = g_str_has_suffix(key, "_per_second") ? BETTER_HIGHER : BETTER_LOWER;
        if (!g_strv_contains(bookkeeping, key) &&
            !importer_add_reading(importer, key, is_time ? UNIT_SECONDS : "", better,
                                  json_number(value) * (is_time ? seconds_in_unit : 1), 1, error))
            return false;
    }
    return true;
}

static bool read_row(Importer *importer, json_object *row, const char *host, GError **error)
{
    const RunOrigin origin = {"", host, json_text(json_field(row, "name"))};
    Run run = {.round = RUN_NO_ROUND};
    if (json_object_get_boolean(json_field(row, "error_occurred"))) {
        run.outcome = RUN_REPORTED;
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
    size_t aggregates = 0;
    for (size_t i = 0; i < json_length(rows); i++) {
        json_object *row = json_item(rows, i);
        if (is_aggregate(row))
            aggregates++;
        else if (!json_object_get_boolean(json_field(row, "skipped")) &&
                 !read_row(importer, row, host, error))
            return false;
    }
    if (aggregates > 0 && aggregates == json_length(rows))
        return error_set(error, ERROR_INPUT,
                         _("%s: it holds only means and other aggregates, not runs; record it again with "
                           "--benchmark_report_aggregates_only=false"),
                         importer->input->name);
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
