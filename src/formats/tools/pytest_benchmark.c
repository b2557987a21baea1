/* pytest-benchmark's JSON: each round is a run, and its time is already that of one call. */
#include "base/error.h"
#include "formats/format.h"
#include "formats/json_file.h"

/* "test_sort[10]" with the parameter size is "test_sort" with size=10. */
static char *name_benchmark(Importer *importer, const json_object *benchmark)
{
    const char *whole =
        json_text(json_field(benchmark, json_field(benchmark, "fullname") ? "fullname" : "name"));
    char *name = importer_unique_name(importer, whole);
    g_auto(Parameters) parameters = {0};
    json_take_parameters(json_field(benchmark, "params"), &parameters);
    for (size_t i = 0; i < parameters.count; i++)
        if (strstr(parameters.items[i].value, " at 0x")) /* an object's address differs each time */
            parameters_set(&parameters, parameters.items[i].name, json_text(json_field(benchmark, "param")));
    g_autofree char *base_name = g_strndup(whole, strcspn(whole, "["));
    if (parameters.count > 0)
        importer_describe_benchmark(importer, name, base_name, &parameters);
    return name;
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(json_object) root = json_file_read(importer->input, error);
    const json_object *benchmarks = json_field(root, "benchmarks");
    const char *host = json_text(json_field(json_field(root, "machine_info"), "node"));
    for (size_t i = 0; i < json_length(benchmarks); i++) {
        g_autofree char *name = name_benchmark(importer, json_item(benchmarks, i));
        const json_object *times = json_field(json_field(json_item(benchmarks, i), "stats"), "data");
        if (json_length(times) == 0)
            return importer_refuse_summaries(importer, "pytest-benchmark", "--benchmark-json FILE", error);
        for (size_t j = 0; j < json_length(times); j++) {
            Run run = {.round = RUN_NO_ROUND, .time_s = json_number(json_item(times, j))};
            if (!importer_add_timed_run(importer, &(RunOrigin){"", host, name}, &run, error))
                return false;
        }
    }
    return root != NULL;
}

static bool recognise(InputFile *input)
{
    return json_file_has_key(input, "machine_info") ||
           (json_file_has_key(input, "fullname") && json_file_has_key(input, "stats"));
}

const Format format_pytest_benchmark = {.name = "pytest-benchmark",
                                        .description = N_("pytest-benchmark's JSON (--benchmark-json)"),
                                        .recognise = recognise,
                                        .read = read_runs};
