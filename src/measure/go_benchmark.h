/* One benchmark of a Go test binary: its name, the words that run it, and what its output means.
 * A `path` names it within its package, such as "BenchmarkSort/size=100". */
#pragma once

#include "remote/launch.h"
#include "store/campaigns.h"

/* The series for `path`, in the place of the one that stands for its whole package. Its name is the package's
 * import path, a dot, the path, and any label of the spec's. Only the names, command and parameters are set,
 * and any runs of a plan.
 */
Series *go_benchmark_series(const BenchmarkSpec *spec, const Series *package, const char *path);

/* NULL for the series that stands for a whole package until its benchmarks have been found. */
char *go_benchmark_path(const BenchmarkSpec *spec, const Series *series);

/* The words that measure it once. The caller frees them with g_strfreev. */
char **go_benchmark_words(const BenchmarkSpec *spec, const Series *series, const char *binary);

/* Those that run all that `pattern` selects. `benchtime` may be NULL. */
char **go_benchmark_select(const GoSpec *go, const char *binary, const char *pattern, const char *benchtime,
                           bool verbose);

/* What the key `plan` gives it; 0 if nothing, and for a command. */
size_t go_benchmark_planned_runs(const BenchmarkSpec *spec, const Series *series);

/* A generous guess at the wall time of a run, from its benchtime; or NaN. */
double go_benchmark_guess_cost_s(const BenchmarkSpec *spec, const Series *series);

/* The b.N for a lockstep round, where an operation takes `time_s`. */
double go_benchmark_count_iterations(const BenchmarkSpec *spec, double time_s);

/* Takes those words, and returns them with that b.N. */
char **go_benchmark_fix_iterations(char **words, double iterations);

/* A Go benchmark times itself, and says whether it failed, which it can do and still exit with 0. This
 * changes the run's time and outcome to match, and appends what else it reported to an array of Reading.
 * `note` is set to a sentence on what the time is, or with RUN_REPORTED to the output; the caller frees it.
 */
bool go_benchmark_parse(const BenchmarkSpec *spec, const Series *series, const LaunchResult *result,
                        Store *store, Run *run, GArray *readings, char **note, GError **error);

/* Go's own ns/op in seconds; NaN if the run failed or gave none. */
double go_benchmark_time_s(const BenchmarkSpec *spec, const Series *series, const LaunchResult *result);

/* The telling line of a failed build or benchmark, and below it all that it printed: see RUN_REPORTED. */
char *go_explain_failure(const LaunchResult *result);
