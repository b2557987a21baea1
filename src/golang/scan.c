#include "golang/scan.h"

#include "base/error.h"
#include "golang/graph.h"
#include "golang/parser.h"

#include <stdlib.h>
#include <string.h>

/* "DIR/..." and "..." are how Go writes a folder with all below it. */
static char *folder_of(const char *pattern)
{
    if (g_str_equal(pattern, "...") || g_str_has_suffix(pattern, "/..."))
        return g_path_get_dirname(pattern);
    return g_strdup(pattern);
}

static bool check_folder(const char *folder, GError **error)
{
    if (g_file_test(folder, G_FILE_TEST_IS_REGULAR))
        return error_set(error, ERROR_INPUT,
                         _("%s is a file; name its folder, and choose benchmarks with --match"), folder);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) entries = g_dir_open(folder, 0, &cause);
    return entries || error_set(error, ERROR_INPUT, _("%s; name a Go project's folder"), cause->message);
}

static GRegex *compile_match(const char *match, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autofree char *pattern = g_utf8_make_valid(match ? match : "", -1);
    GRegex *regex = g_regex_new(pattern, 0, 0, &cause);
    if (!regex)
        error_set(error, ERROR_INPUT, _("benchmarks are matched by a regular expression: %s"),
                  cause->message);
    return regex;
}

ScanBenchmark scan_measure(const CallGraph *graph, size_t node)
{
    const GraphFunction *own = graph_function(graph, node);
    g_autoptr(GPtrArray) reached = graph_reach(graph, own->node);
    guint64 sums[FEATURE_KINDS] = {0};
    for (size_t i = 0; i < reached->len; i++) {
        const GraphFunction *function = reached->pdata[i];
        for (size_t kind = 0; kind < FEATURE_KINDS; kind++)
            sums[kind] += function->counts[kind];
    }
    ScanBenchmark benchmark = {.package = own->package,
                               .file = own->file,
                               .name = own->name,
                               .line = own->line,
                               .functions = reached->len,
                               .review = own->review,
                               .node = own->node};
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++) {
        const size_t kind = features_kind(feature);
        benchmark.features[feature] = (double)(features_summed(feature) ? sums[kind] : own->counts[kind]);
    }
    return benchmark;
}

static int compare_places(const char *file_a, size_t line_a, const char *file_b, size_t line_b)
{
    const int order = strcmp(file_a, file_b);
    return order ? order : (line_a > line_b) - (line_a < line_b);
}

static int compare_benchmarks(const void *first, const void *second)
{
    const ScanBenchmark *a = first, *b = second;
    const int order = strcmp(a->package, b->package);
    return order ? order : compare_places(a->file, a->line, b->file, b->line);
}

static bool measure_benchmarks(Scan *scan, const GRegex *match, const Progress *progress, GError **error)
{
    GArray *benchmarks = g_array_new(FALSE, FALSE, sizeof(ScanBenchmark));
    g_autoptr(GArray) others = g_array_new(FALSE, FALSE, sizeof(ScanBenchmark));
    for (size_t node = 0; node < graph_size(scan->graph) && !progress_cancelled(progress, NULL); node++) {
        const GraphFunction *function = graph_function(scan->graph, node);
        if (function && function->review) {
            const ScanBenchmark benchmark = scan_measure(scan->graph, node);
            g_array_append_vals(g_regex_match(match, function->name, 0, NULL) ? benchmarks : others,
                                &benchmark, 1);
        }
    }
    g_array_sort(benchmarks, compare_benchmarks);
    scan->count = benchmarks->len;
    scan->total = g_array_append_vals(benchmarks, others->data, others->len)->len;
    scan->benchmarks = (ScanBenchmark *)g_array_free(benchmarks, FALSE);
    return !progress_cancelled(progress, error);
}

Scan *scan_project(const ScanRequest *request, Progress *progress, GError **error)
{
    g_autoptr(Scan) scan = g_new0(Scan, 1);
    scan->folder = folder_of(request->folder);
    g_autoptr(GRegex) match = compile_match(request->match, error);
    if (!match || !check_folder(scan->folder, error) ||
        !go_parser_run(scan, request->tags, progress, error) ||
        !measure_benchmarks(scan, match, progress, error))
        return NULL;
    return g_steal_pointer(&scan);
}

void scan_free(Scan *scan)
{
    if (!scan)
        return;
    g_free(scan->folder);
    g_free(scan->go_version);
    g_free(scan->project);
    g_free(scan->benchmarks);
    g_strfreev(scan->warnings);
    graph_free(scan->graph);
    g_free(scan);
}

const ScanBenchmark *scan_find(const Scan *scan, const char *package, const char *path)
{
    g_autofree char *name = g_strndup(path, strcspn(path, "/"));
    for (const ScanBenchmark *each = scan->benchmarks; each < scan->benchmarks + scan->total; each++)
        if (g_str_equal(each->name, name) && g_str_equal(each->package, package))
            return each;
    return NULL;
}

void scan_select(const Scan *scan, const GPtrArray *benchmarks, GStrv *folders, GStrv *matches)
{
    *folders = g_new0(char *, benchmarks->len + 1);
    *matches = g_new0(char *, benchmarks->len + 1);
    for (guint i = 0; i < benchmarks->len; i++) {
        const ScanBenchmark *benchmark = benchmarks->pdata[i];
        g_autofree char *above = g_build_filename(scan->folder, benchmark->file, "..", NULL);
        g_autofree char *folder = g_canonicalize_filename(above, NULL);
        size_t place = 0;
        while ((*folders)[place] && !g_str_equal((*folders)[place], folder))
            place++;
        if (!(*folders)[place])
            (*folders)[place] = g_steal_pointer(&folder);
        g_autofree char *before = (*matches)[place];
        /* Go's names need no escaping. */
        (*matches)[place] =
            g_strdup_printf("%s%s^%s$", before ? before : "", before ? "|" : "", benchmark->name);
    }
}
