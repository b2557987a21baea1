/* Using a Go package's test binary: the commands that build and run it, and what their output means.
 * A `path` names one benchmark within its package, such as "BenchmarkSort/size=100". */
#pragma once

#include "formats/go_output.h"
#include "remote/launch.h"
#include "store/campaigns.h"

/* A benchmark's name is its package's import path, a dot, its path, and any label of the spec's. */
char *go_benchmark_name(const BenchmarkSpec *spec, const char *path);

/* NULL for the benchmark that stands for a whole package until its own have been found. */
char *go_benchmark_path(const BenchmarkSpec *spec, const Series *benchmark);

/* The `go test` line that runs the same, for people to read. */
char *go_benchmark_command(const BenchmarkSpec *spec, const char *path);

/* Each returns words to launch, which the caller frees with g_strfreev. */
char **go_build_words(const BenchmarkSpec *spec, const char *binary);
char **go_list_words(const char *binary);
char **go_measure_words(const BenchmarkSpec *spec, const char *binary, const char *path);

/* Runs one iteration of all that `pattern` selects, since only running reveals sub-benchmarks. */
char **go_probe_words(const char *binary, const char *pattern);

/* Adds to `paths` those that a probe printed a result or a failure for. */
void go_read_probe(const LaunchResult *result, GPtrArray *paths);

/* Leaves the result for `path` in `output`. False if there is none, or if the benchmark failed: Go can do
 * that and still exit with 0. */
bool go_read_measurement(const LaunchResult *result, const char *path, GoOutput *output);

/* The telling line of a failed build or benchmark, and below it all of `printed`: see RUN_REPORTED. */
char *go_explain_failure(const char *printed);
