/* BenchmarkDotNet's JSON: each iteration of the stage "Result" is a run, and its launch is its process. */
#include "base/error.h"
#include "formats/format.h"
#include "formats/json_file.h"

#include <math.h>

/* DisplayInfo is "Type.Method: Job(Runtime=…) [N=10]". A job's own name is random where it starts with
 * "Job-". */
static char *name_job(const json_object *benchmark)
{
    g_auto(GStrv) parts = g_regex_split_simple("^.*?: (?:Job-[A-Z]{6}\\((.*?)\\)|(.*?))(?: \\[.*)?$",
                                               json_text(json_field(benchmark, "DisplayInfo")), 0, 0);
    return g_strjoinv("", parts);
}

static bool has_several_jobs(const json_object *benchmarks)
{
    g_autofree char *first = name_job(json_item(benchmarks, 0));
    for (size_t i = 1; i < json_length(benchmarks); i++) {
        g_autofree char *job = name_job(json_item(benchmarks, i));
        if (!g_str_equal(job, first))
            return true;
    }
    return false;
}

static char *name_benchmark(Importer *importer, const json_object *benchmark, bool with_job)
{
    const char *space = json_text(json_field(benchmark, "Namespace")),
               *type = json_text(json_field(benchmark, "Type"));
    const char *full = json_text(json_field(benchmark, "FullName"));
    g_autofree char *method = *full ? g_strndup(full, strcspn(full, "("))
                                    : g_strconcat(space, *space ? "." : "", type, *type ? "." : "",
                                                  json_text(json_field(benchmark, "Method")), NULL);
    g_auto(Parameters) parameters = {0};
    g_auto(GStrv) settings =
        g_strsplit(json_text(json_field(benchmark, "Parameters")), "&", IMPORT_MAX_PARAMETERS);
    for (char **setting = settings; *setting; setting++) {
        g_auto(GStrv) parts = g_strsplit(*setting, "=", 2);
        if (parts[0] && parts[1])
            parameters_set(&parameters, parts[0], parts[1]);
    }
    const char *base_name = parameters.count == 0 && *full ? full : method;
    g_autofree char *job = name_job(benchmark);
    if (with_job)
        parameters_set(&parameters, "job", job);
    return importer_name_benchmark(importer, base_name, &parameters);
}

/* The "Result" iterations have their overhead taken off. Files from before version 0.11 have no stage. */
static bool is_result(const json_object *iteration)
{
    const char *mode = json_text(json_field(iteration, "IterationMode"));
    return g_str_equal(mode, "Result") ||
           (g_str_equal(mode, "Workload") &&
            g_str_equal(json_text(json_field(iteration, "IterationStage")), "Result"));
}

static bool read_benchmark(Importer *importer, const json_object *benchmark, const char *name, GError **error)
{
    const RunOrigin origin = {"", "", name};
    const json_object *iterations = json_field(benchmark, "Measurements");
    for (size_t i = 0; i < json_length(iterations); i++) {
        const json_object *iteration = json_item(iterations, i);
        Run run = {.round = RUN_NO_ROUND,
                   .process = MAX(json_object_get_int(json_field(iteration, "LaunchIndex")), 0),
                   .time_s = json_number(json_field(iteration, "Nanoseconds")) /
                             json_number(json_field(iteration, "Operations")) / 1e9};
        if (is_result(iteration) && !importer_add_timed_run(importer, &origin, &run, error))
            return false;
    }
    if (importer_has_benchmark(importer, &origin))
        return true;
    if (json_field(benchmark, "Statistics"))
        return importer_refuse_summaries(importer, "BenchmarkDotNet", "--exporters fulljson", error);
    /* One that threw has neither. */
    return importer_add_read_run(
        importer, &origin, &(Run){.round = RUN_NO_ROUND, .outcome = RUN_REPORTED, .time_s = NAN}, error);
}

static bool read_runs(Importer *importer, GError **error)
{
    g_autoptr(json_object) root = json_file_read(importer->input, error);
    const json_object *benchmarks = json_field(root, "Benchmarks");
    const bool with_job = has_several_jobs(benchmarks);
    for (size_t i = 0; i < json_length(benchmarks); i++) {
        g_autofree char *name = name_benchmark(importer, json_item(benchmarks, i), with_job);
        if (!read_benchmark(importer, json_item(benchmarks, i), name, error))
            return false;
    }
    return root != NULL;
}

static bool recognise(InputFile *input)
{
    return json_file_has_key(input, "Benchmarks");
}

const Format format_benchmark_dotnet = {.name = "benchmarkdotnet",
                                        .description = N_("BenchmarkDotNet's JSON (--exporters fulljson)"),
                                        .recognise = recognise,
                                        .read = read_runs};
