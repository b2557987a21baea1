/* pyperf's JSON: each value is a run, and what pyperf calls a run is its process. */
#include "base/error.h"
#include "base/units.h"
#include "formats/format.h"
#include "formats/json_file.h"

#include <math.h>

/* What all benchmarks of a file share is written once, at its top. */
static const char *metadata(const json_object *root, const json_object *benchmark, const char *key)
{
    const char *own = json_text(json_field(json_field(benchmark, "metadata"), key));
    return *own ? own : json_text(json_field(json_field(root, "metadata"), key));
}

static bool add_value(Importer *importer, const RunOrigin *origin, const char *unit, size_t process,
                      double value, GError **error)
{
    Run run = {.round = RUN_NO_ROUND, .process = (gint64)process + 1, .time_s = value};
    if (!*unit || g_str_equal(unit, "second"))
        return importer_add_timed_run(importer, origin, &run, error);
    const bool bytes = g_str_equal(unit, "byte");
    run.time_s = NAN;
    return importer_add_reading(importer, bytes ? "memory" : "count", bytes ? UNIT_BYTES : "", BETTER_LOWER,
                                value, 1, error) &&
           importer_add_read_run(importer, origin, &run, error);
}

static bool read_benchmark(Importer *importer, const json_object *root, const json_object *benchmark,
                           GError **error)
{
    g_autofree char *name = importer_unique_name(importer, metadata(root, benchmark, "name"));
    const RunOrigin origin = {"", metadata(root, benchmark, "hostname"), name};
    const json_object *processes = json_field(benchmark, "runs");
    for (size_t process = 0; process < json_length(processes); process++) {
        const json_object *values =
            json_field(json_item(processes, process), "values"); /* a calibration has none */
        for (size_t i = 0; i < json_length(values); i++)
            if (!add_value(importer, &origin, metadata(root, benchmark, "unit"), process,
                           json_number(json_item(values, i)), error))
                return false;
    }
    return true;
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(json_object) root = json_file_read(importer->input, error);
    const json_object *benchmarks = json_field(root, "benchmarks");
    for (size_t i = 0; i < json_length(benchmarks); i++)
        if (!read_benchmark(importer, root, json_item(benchmarks, i), error))
            return false;
    return root != NULL;
}

static bool recognise(InputFile *input)
{
    return json_file_has_key(input, "benchmarks") && json_file_has_key(input, "runs") &&
           (json_file_has_key(input, "values") || json_file_has_key(input, "warmups"));
}

const Format format_pyperf = {
    .name = "pyperf", .description = N_("pyperf's JSON (-o)"), .recognise = recognise, .read = read_runs};
