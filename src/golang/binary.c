#include "golang/binary.h"

#include "base/error.h"
#include "base/text.h"

/* Go appends GOMAXPROCS to a name unless it is 1, so `sha-256` could be either. A probe sets it, and so
 * knows. */
#define PROBE_CPUS "2"

char *go_benchmark_name(const BenchmarkSpec *spec, const char *path)
{
    return g_strdup_printf("%s.%s%s", spec->go.package, path, spec->name + strlen(spec->go.package));
}

char *go_benchmark_path(const BenchmarkSpec *spec, const Series *benchmark)
{
    if (g_str_equal(benchmark->name, spec->name))
        return NULL;
    const char *path = benchmark->name + strlen(spec->go.package) + 1;
    return g_strndup(path, strcspn(path, " "));
}

/* Selects that benchmark alone. */
static char *exact_pattern(const char *path)
{
    g_autofree char *escaped = g_regex_escape_string(path, -1);
    g_auto(GStrv) parts = g_strsplit(escaped, "/", -1);
    g_autofree char *joined = g_strjoinv("$/^", parts);
    return g_strconcat("^", joined, "$", NULL);
}

char *go_benchmark_command(const BenchmarkSpec *spec, const char *path)
{
    g_autofree char *pattern = exact_pattern(path);
    g_autofree char *quoted = text_quote_word(pattern);
    return g_strdup_printf("go test -bench %s %s", quoted, spec->go.package);
}

static char **words(const char *const *list)
{
    return g_strdupv((char **)list);
}

char **go_build_words(const BenchmarkSpec *spec, const char *binary)
{
    g_autofree char *tags = spec->go.tags ? g_strconcat("-tags=", spec->go.tags, NULL) : NULL;
    return words((const char *[]){"go", "test", "-c", "-vet=off", "-o", binary, tags, NULL});
}

char **go_list_words(const char *binary)
{
    return words((const char *[]){binary, "-test.list", "^Benchmark", NULL});
}

char **go_measure_words(const BenchmarkSpec *spec, const char *binary, const char *path)
{
    g_autofree char *pattern = exact_pattern(path);
    return words((const char *[]){binary, "-test.run", "^$", "-test.bench", pattern, "-test.benchmem",
                                  "-test.paniconexit0", spec->go.benchtime ? "-test.benchtime" : NULL,
                                  spec->go.benchtime, NULL});
}

char **go_probe_words(const char *binary, const char *pattern)
{
    return words((const char *[]){binary, "-test.run", "^$", "-test.bench", pattern, "-test.benchmem",
                                  "-test.paniconexit0", "-test.benchtime", "1x", "-test.cpu", PROBE_CPUS,
                                  NULL});
}

/* Whether one of `paths` is `path`, or lies below it. */
static bool covers(const GPtrArray *paths, const char *path, bool or_below)
{
    const size_t length = strlen(path);
    for (guint i = 0; i < paths->len; i++) {
        const char *known = paths->pdata[i];
        if (strncmp(known, path, length) == 0 && (!known[length] || (or_below && known[length] == '/')))
            return true;
    }
    return false;
}

void go_read_probe(const LaunchResult *result, GPtrArray *paths)
{
    g_auto(GoOutput) output;
    go_output_init(&output);
    g_auto(GStrv) lines = g_strsplit(result->stdout_text, "\n", -1);
    for (char **line = lines; *line; line++) {
        const GoLine kind = go_output_read(&output, *line);
        if (kind == GO_LINE_OTHER)
            continue;
        /* A failure in the first iteration is printed without the suffix, and then again for each parent. */
        if (output.announced && g_str_has_suffix(output.name->str, "-" PROBE_CPUS))
            g_string_truncate(output.name, output.name->len - strlen("-" PROBE_CPUS));
        else if (kind == GO_LINE_RESULT)
            continue;
        if (!covers(paths, output.name->str, kind == GO_LINE_FAILURE))
            g_ptr_array_add(paths, g_strdup(output.name->str));
    }
}

static bool is_named(const char *printed, const char *path)
{
    if (!g_str_has_prefix(printed, path))
        return false;
    const char *suffix = printed + strlen(path);
    return !*suffix || (*suffix == '-' && !suffix[1 + strspn(suffix + 1, G_CSET_DIGITS)]);
}

bool go_read_measurement(const LaunchResult *result, const char *path, GoOutput *output)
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

char *go_explain_failure(const char *printed)
{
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
