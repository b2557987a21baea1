#include "measure/go_benchmark.h"

#include "base/error.h"
#include "base/strv.h"
#include "base/text.h"
#include "base/units.h"
#include "formats/go_output.h"

#include <math.h>

/* Selects that benchmark alone. */
static char *exact_pattern(const char *path)
{
    g_autofree char *escaped = g_regex_escape_string(path, -1);
    g_auto(GStrv) parts = g_strsplit(escaped, "/", -1);
    g_autofree char *joined = g_strjoinv("$/^", parts);
    return g_strconcat("^", joined, "$", NULL);
}

Series *go_benchmark_series(const BenchmarkSpec *spec, const Series *package, const char *path)
{
    const size_t label_at = strlen(spec->go.package);
    g_autofree char *pattern = exact_pattern(path), *quoted = text_quote_word(pattern);
    g_autofree char *labelled =
        g_strdup_printf("%s.%s%s", spec->go.package, path, package->base_name + label_at);
    Series *series = g_new0(Series, 1);
    series->name = g_strdup_printf("%s.%s%s", spec->go.package, path, spec->name + label_at);
    series->command = g_strdup_printf("go test -bench %s %s", quoted, spec->go.package);
    series->parameters = parameters_copy(&package->parameters);
    series->base_name = parameters_take_from_go_name(&series->parameters, labelled, false);
    series->min_runs = series->max_runs = go_spec_setting(&spec->go, path).runs;
    return series;
}

char *go_benchmark_path(const BenchmarkSpec *spec, const Series *series)
{
    if (g_str_equal(series->name, spec->name))
        return NULL;
    const char *path = series->name + strlen(spec->go.package) + 1;
    return g_strndup(path, strcspn(path, " "));
}

char **go_benchmark_words(const BenchmarkSpec *spec, const Series *series, const char *binary)
{
    g_autofree char *path = go_benchmark_path(spec, series), *pattern = exact_pattern(path);
    return go_benchmark_select(&spec->go, binary, pattern, go_spec_setting(&spec->go, path).benchtime, false);
}

char **go_benchmark_select(const GoSpec *go, const char *binary, const char *pattern, const char *benchtime,
                           bool verbose)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    strv_add(words, binary, "-test.run", "^$", "-test.bench", pattern, "-test.benchmem", "-test.paniconexit0",
             NULL);
    if (go->cpu)
        strv_add(words, "-test.cpu", go->cpu, NULL);
    if (benchtime)
        strv_add(words, "-test.benchtime", benchtime, NULL);
    if (verbose)
        strv_add(words, "-test.v", NULL);
    return strv_from_array(words);
}

size_t go_benchmark_planned_runs(const BenchmarkSpec *spec, const Series *series)
{
    g_autofree char *path = spec->go.plan ? go_benchmark_path(spec, series) : NULL;
    return path ? go_spec_setting(&spec->go, path).runs : 0;
}

double go_benchmark_guess_cost_s(const BenchmarkSpec *spec, const Series *series)
{
    const double start_s = 0.02, overshoot = 2; /* of the search for b.N */
    g_autofree char *path = go_benchmark_path(spec, series);
    return path ? start_s + overshoot * go_benchtime_s(go_spec_setting(&spec->go, path).benchtime) : NAN;
}

double go_benchmark_count_iterations(const BenchmarkSpec *spec, double time_s)
{
    const double usual_s = 0.2; /* long beside the process's start, and short enough for many rounds */
    if (spec->go.benchtime && g_str_has_suffix(spec->go.benchtime, "x"))
        return g_ascii_strtod(spec->go.benchtime, NULL);
    return fmin(ceil(usual_s / time_s), 1e9);
}

char **go_benchmark_fix_iterations(char **words, double iterations)
{
    const guint count = g_strv_length(words);
    words = g_renew(char *, words, count + 2);
    words[count] = g_strdup_printf("-test.benchtime=%.0fx", iterations); /* the last such flag wins */
    words[count + 1] = NULL;
    return words;
}

static bool is_named(const char *printed, const char *path)
{
    if (!g_str_has_prefix(printed, path))
        return false;
    const char *suffix = printed + strlen(path);
    return !*suffix || (*suffix == '-' && !suffix[1 + strspn(suffix + 1, G_CSET_DIGITS)]);
}

/* Leaves the result for `path` in `output`. False if there is none, or if the benchmark failed. */
static bool find_result(const LaunchResult *result, const char *path, GoOutput *output)
{
    if (strstr(result->stdout_text, "--- FAIL: Benchmark"))
        return false;
    if (result->stdout_cut) /* the benchmark printed so much that its name is lost */
        g_string_assign(output->awaited, path);
    g_auto(GStrv) lines = g_strsplit(result->stdout_text, "\n", -1);
    for (char **line = lines; *line; line++)
        if (go_output_read(output, *line) == GO_LINE_RESULT && is_named(output->name->str, path))
            return true;
    return false;
}

/* A benchmark may hide its ns/op, and report a time for its own unit of work, such as ns/item. */
static const char *take_time(const GoOutput *output, double *time_s)
{
    *time_s = output->time_s;
    for (guint i = 0; isnan(*time_s) && i < output->values->len; i++) {
        const GoValue *value = &g_array_index(output->values, GoValue, i);
        g_autofree char *numerator = g_strndup(value->unit, strcspn(value->unit, "/"));
        if (strchr(value->unit, '/') && units_seconds_in(numerator) > 0 && value->value >= 0) {
            *time_s = value->value * units_seconds_in(numerator);
            return value->unit;
        }
    }
    return "ns/op";
}

bool go_benchmark_parse(const BenchmarkSpec *spec, const Series *series, const LaunchResult *result,
                        Store *store, Run *run, GArray *readings, char **note, GError **error)
{
    g_autofree char *path = go_benchmark_path(spec, series);
    g_auto(GoOutput) output;
    go_output_init(&output);
    run->time_s = NAN;
    if (run->outcome == RUN_BAD_EXIT || (run->outcome == RUN_GOOD && !find_result(result, path, &output))) {
        run->outcome = RUN_REPORTED;
        *note = go_explain_failure(result);
    }
    if (run->outcome != RUN_GOOD)
        return true;
    *note = g_strdup_printf(
        _("Its time is Go's %s. Peak memory and the metrics named process_… cover the whole test "
          "process, not one operation."),
        take_time(&output, &run->time_s));
    const Reading wall = {
        store_metric(store, METRIC_PROCESS_PREFIX METRIC_TIME, UNIT_SECONDS, BETTER_LOWER, error),
        result->time_s, 1};
    if (!wall.metric || !go_output_readings(&output, store, readings, error))
        return false;
    g_array_append_val(readings, wall);
    return true;
}

double go_benchmark_time_s(const BenchmarkSpec *spec, const Series *series, const LaunchResult *result)
{
    g_autofree char *path = go_benchmark_path(spec, series);
    g_auto(GoOutput) output;
    go_output_init(&output);
    if (launch_outcome(result, NULL) != RUN_GOOD || !find_result(result, path, &output))
        return NAN;
    return output.time_s;
}

char *go_explain_failure(const LaunchResult *result)
{
    g_autofree char *printed = launch_output(result);
    /* In this order: a crash, what the benchmark logged as it failed, a compiler's message, the go command's.
     */
    static const char *const telling[] = {"((?:panic|fatal error): .*)", "--- FAIL: .*\n\\s+(\\S.*)",
                                          "^(\\S+\\.go:\\d+.*)",
                                          "^(?:go: )?((?!#|goos:|goarch:|pkg:|cpu:|PASS|FAIL)\\S.*)"};
    /* What a binary prints on its way to a PASS is no cause. */
    const bool passed =
        !strstr(printed, "--- FAIL") && g_regex_match_simple("^PASS$", printed, G_REGEX_MULTILINE, 0);
    for (size_t i = 0; !passed && i < G_N_ELEMENTS(telling); i++) {
        g_autoptr(GRegex) pattern = g_regex_new(telling[i], G_REGEX_MULTILINE, 0, NULL);
        g_autoptr(GMatchInfo) found = NULL;
        if (g_regex_match(pattern, printed, 0, &found)) {
            g_autofree char *line = g_match_info_fetch(found, 1);
            return g_strconcat(line, "\n", printed, NULL);
        }
    }
    return g_strconcat(
        passed ? _("it printed no result; it may have skipped itself, or its name changes from run to run")
               : _("it printed no result"),
        "\n", printed, NULL);
}
