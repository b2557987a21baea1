/* Source features against those that Laaber et al. published, and the time to scan net/http.
 * $VARSCOPE_GO_PROJECTS names a folder that holds OWNER/NAME for each project, at the commits in
 * doc/methods/features.md.
 */
#include "golang/scan.h"
#include "golang/toolchain.h"
#include "tests/bench/target.h"
#include "tests/support.h"

#include <gsl/gsl_statistics_double.h>
#include <stdlib.h>

/* The counting rules and the wide graph were worked out on the first list, and not on the second. */
static const char *const tuned[] = {"google/uuid", "tidwall/buntdb", "patrickmn/go-cache",
                                    "gobwas/glob", "golang/snappy",  "valyala/fasthttp",
                                    NULL};
static const char *const held_out[] = {"deckarep/golang-set", "robertkrimen/otto", "miekg/dns", NULL};

typedef struct {
    char **lines;
    size_t columns[FEATURE_COUNT];
} Published;

typedef struct {
    size_t cells, equal_cells;
    GArray *published_loc, *code_loc, *bench_loc;
} Agreement;

static Scan *scan_or_exit(const char *folder)
{
    g_autoptr(GError) error = NULL;
    Scan *scan = scan_project(&(ScanRequest){.folder = folder}, NULL, &error);
    if (!scan) {
        fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
    return scan;
}

/* The file quotes nothing. */
static Published read_published(const char *path)
{
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        g_error("cannot read %s", path);
    Published published = {.lines = g_strsplit(text, "\n", -1)};
    g_auto(GStrv) names = g_strsplit(g_strchomp(published.lines[0]), ",", -1);
    for (size_t i = 0; names[i]; i++)
        if (features_find(names[i]) < FEATURE_COUNT)
            published.columns[features_find(names[i])] = i;
    return published;
}

/* Published names are FILE/NAME, some with a slash in front. */
static const ScanBenchmark *find_benchmark(const Scan *scan, const char *published_name)
{
    for (size_t i = 0; i < scan->count; i++) {
        g_autofree char *name = g_strjoin("/", scan->benchmarks[i].file, scan->benchmarks[i].name, NULL);
        if (g_str_equal(name, published_name + (published_name[0] == '/')))
            return &scan->benchmarks[i];
    }
    return NULL;
}

/* Every cell of a benchmark that was not found counts as wrong. */
static void compare_row(const Published *published, char **cells, const Scan *scan, Agreement *agreement)
{
    const ScanBenchmark *benchmark = find_benchmark(scan, cells[1]);
    agreement->cells += FEATURE_KINDS;
    if (!benchmark) {
        printf("%s: %s was not found\n", cells[0], cells[1]);
        return;
    }
    for (size_t feature = FEATURE_KINDS; feature < FEATURE_COUNT; feature++) {
        const char *cell = cells[published->columns[feature]];
        if (g_ascii_strtod(cell, NULL) == benchmark->features[feature])
            agreement->equal_cells++;
        else
            printf("%s: %s has %s %g, published %s\n", cells[0], cells[1], features_name(feature),
                   benchmark->features[feature], cell);
    }
    const size_t code_loc = features_find("code_loc");
    const double published_loc = g_ascii_strtod(cells[published->columns[code_loc]], NULL);
    g_array_append_val(agreement->published_loc, published_loc);
    g_array_append_val(agreement->code_loc, benchmark->features[code_loc]);
    g_array_append_val(agreement->bench_loc, benchmark->features[features_find("bench_loc")]);
}

/* Over the values from `first` on. */
static double spearman(const GArray *a, const GArray *b, size_t first)
{
    const size_t count = a->len - first;
    g_autofree double *work = g_new(double, 2 * count);
    return gsl_stats_spearman(&g_array_index(a, double, first), 1, &g_array_index(b, double, first), 1, count,
                              work);
}

static void compare_project(const Published *published, const char *project, const char *folder,
                            Agreement *agreement)
{
    g_autoptr(Scan) scan = scan_or_exit(folder);
    g_autofree char *prefix = g_strconcat(project, ",", NULL);
    const size_t first = agreement->code_loc->len;
    for (char **line = published->lines; *line; line++) {
        if (!g_str_has_prefix(*line, prefix))
            continue;
        g_auto(GStrv) cells = g_strsplit(*line, ",", -1);
        compare_row(published, cells, scan, agreement);
    }
    printf("  %-22s %3zu benchmarks, rho within the project %.2f\n", project,
           agreement->code_loc->len - first, spearman(agreement->published_loc, agreement->code_loc, first));
}

static bool compare_projects(const Published *published, const char *root, const char *const *projects)
{
    g_autoptr(GArray) published_loc = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) code_loc = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) bench_loc = g_array_new(FALSE, FALSE, sizeof(double));
    Agreement agreement = {.published_loc = published_loc, .code_loc = code_loc, .bench_loc = bench_loc};
    for (const char *const *project = projects; *project; project++) {
        g_autofree char *folder = g_build_filename(root, *project, NULL);
        if (!g_file_test(folder, G_FILE_TEST_IS_DIR)) {
            printf("skipped: there is no %s\n", folder);
            return true;
        }
        compare_project(published, *project, folder, &agreement);
    }
    const double equal_percent = 100.0 * (double)agreement.equal_cells / (double)agreement.cells;
    const double rho = spearman(published_loc, code_loc, 0);
    printf("  %zu of %zu bench_* cells equal; pooled rho %.3f, and %.3f with no call graph\n",
           agreement.equal_cells, agreement.cells, rho, spearman(published_loc, bench_loc, 0));
    if (projects != tuned)
        return true;
    const bool cells_met =
        target_at_least("bench_* cells equal to the published ones (%)", equal_percent, 99.5);
    return target_at_least("Spearman's rho for code_loc", rho, 0.9) && cells_met;
}

static bool check_agreement(void)
{
    const char *root = g_getenv("VARSCOPE_GO_PROJECTS");
    g_autofree char *path = shared_file("data/go-stability/variabilities_5_iterations.csv");
    if (!root || !path) {
        puts("skipped: comparing features needs the published data and $VARSCOPE_GO_PROJECTS (see "
             "doc/methods/features.md)");
        return true;
    }
    const Published published = read_published(path);
    puts("Projects that the rules were tuned on:");
    const bool met = compare_projects(&published, root, tuned);
    puts("Projects that they were not:");
    compare_projects(&published, root, held_out);
    g_strfreev(published.lines);
    return met;
}

static bool check_speed(const Toolchain *toolchain)
{
    g_autofree char *small = g_build_filename(toolchain->root, "src", "unicode", "utf8", NULL);
    scan_free(scan_or_exit(small)); /* builds the parser, if need be */

    g_autofree char *folder = g_build_filename(toolchain->root, "src", "net", "http", NULL);
    g_autoptr(GTimer) timer = g_timer_new();
    g_autoptr(Scan) scan = scan_or_exit(folder);
    g_autofree char *label =
        g_strdup_printf("Scan of net/http, %zu benchmarks, %s (s)", scan->count, scan->go_version);
    return target_at_most(label, g_timer_elapsed(timer, NULL), 1.5);
}

int main(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Toolchain) toolchain = toolchain_find(&error);
    if (!toolchain) {
        printf("skipped: %s\n", error->message);
        return 0;
    }
    const bool fast = check_speed(toolchain);
    return check_agreement() && fast ? 0 : 1;
}
