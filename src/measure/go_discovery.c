#include "measure/go_discovery.h"

#include "formats/go_output.h"
#include "golang/packages.h"
#include "measure/go_benchmark.h"

void go_discovery_clear(GoDiscovery *discovery)
{
    g_clear_pointer(&discovery->functions, g_ptr_array_unref);
    g_clear_pointer(&discovery->paths, g_ptr_array_unref);
    discovery->left_out = NULL;
}

/* GOMAXPROCS is as in the runs, since sub-benchmarks and their names may depend on it. */
char **go_discovery_words(const GoDiscovery *discovery, const BenchmarkSpec *spec, const char *binary)
{
    if (!discovery->functions)
        return g_strdupv((char *[]){(char *)binary, "-test.list", "^Benchmark", NULL});
    g_autofree char *pattern = go_narrow_match(spec->go.match, discovery->functions->pdata[0]);
    return go_benchmark_select(&spec->go, binary, pattern, "1x", true);
}

static void take_functions(GoDiscovery *discovery, const BenchmarkSpec *spec, char **lines)
{
    discovery->functions = g_ptr_array_new_with_free_func(g_free);
    discovery->paths = g_ptr_array_new_with_free_func(g_free);
    for (char **line = lines; *line; line++) {
        /* What the package prints as it starts may come first. */
        g_autofree char *pattern = g_regex_match_simple("^Benchmark\\w*$", *line, 0, 0)
                                       ? go_narrow_match(spec->go.match, *line)
                                       : NULL;
        const bool is_left_out = discovery->left_out && g_ptr_array_find_with_equal_func(
                                                            discovery->left_out, *line, g_str_equal, NULL);
        if (pattern && !is_left_out)
            g_ptr_array_add(discovery->functions, g_strdup(*line));
    }
}

/* Go appends GOMAXPROCS to a printed name unless it is 1, so `sha-256` could be either. With -test.v it first
 * prints the bare path, which is sought above `line`. NULL if the benchmark itself printed the name. */
static char *bare_path(const char *printed, char **first, char **line, bool output_was_cut)
{
    const char *dash = strrchr(printed, '-');
    const bool numbered = dash && dash[1] && !dash[1 + strspn(dash + 1, G_CSET_DIGITS)];
    g_autofree char *shorter = numbered ? g_strndup(printed, (size_t)(dash - printed)) : g_strdup(printed);
    while (line-- > first) {
        if (strstr(*line, "--- "))
            continue;
        if (g_str_has_suffix(*line, printed))
            return g_strdup(printed);
        if (g_str_has_suffix(*line, shorter))
            return g_steal_pointer(&shorter);
    }
    return output_was_cut ? g_steal_pointer(&shorter) : NULL;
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

static void take_paths(GoDiscovery *discovery, const LaunchResult *result, char **lines)
{
    GPtrArray *paths = discovery->paths;
    g_auto(GoOutput) output;
    go_output_init(&output);
    for (char **line = lines; *line; line++) {
        const GoLine kind = go_output_read(&output, *line);
        g_autofree char *path =
            kind == GO_LINE_OTHER ? NULL : bare_path(output.name->str, lines, line, result->stdout_cut);
        /* A failure is printed again for each parent. */
        if (path && !covers(paths, path, kind == GO_LINE_FAILURE))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    /* A function that crashes or hangs is kept whole, so that measuring it shows the failure. */
    g_autofree char *function = g_ptr_array_steal_index(discovery->functions, 0);
    const bool ended_properly =
        result->outcome == LAUNCH_EXITED && (result->status == 0 || strstr(result->stdout_text, "\nFAIL\n"));
    if (!ended_properly && !covers(paths, function, false))
        g_ptr_array_add(paths, g_steal_pointer(&function));
}

bool go_discovery_take(GoDiscovery *discovery, const BenchmarkSpec *spec, const LaunchResult *result)
{
    g_auto(GStrv) lines = g_strsplit(result->stdout_text, "\n", -1);
    if (discovery->functions)
        take_paths(discovery, result, lines);
    else if (launch_outcome(result, NULL) == RUN_GOOD)
        take_functions(discovery, spec, lines);
    return discovery->functions != NULL;
}
