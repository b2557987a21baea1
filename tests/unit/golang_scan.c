/* Scans tests/gosource/rules. Expected values are counted from its source, by the rules in
 * doc/methods/features.md.
 */
#include "base/error.h"
#include "golang/scan.h"
#include "golang/toolchain.h"
#include "tests/support.h"

#include <string.h>

static char *project;
static Scan *scan; /* NULL without Go */

static const ScanBenchmark *benchmark_named(const char *name)
{
    for (size_t i = 0; i < scan->count; i++)
        if (g_str_equal(scan->benchmarks[i].name, name))
            return &scan->benchmarks[i];
    g_error("%s was not found", name);
}

static double feature_of(const char *benchmark, const char *feature)
{
    g_assert_cmpuint(features_find(feature), <, FEATURE_COUNT);
    return benchmark_named(benchmark)->features[features_find(feature)];
}

static bool skipped(void)
{
    if (!scan)
        g_test_skip("skipped: Go 1.18 or later is not installed");
    return !scan;
}

static void test_published_names(void)
{
    g_autofree char *path = shared_file("data/go-stability/variabilities_5_iterations.csv");
    if (!path) {
        g_test_skip("skipped: the published data is absent");
        return;
    }
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    text[strcspn(text, "\r\n")] = '\0';
    g_auto(GStrv) names = g_strsplit(strstr(text, "code_"), ",", -1);
    size_t feature = 0;
    for (char **name = names; *name; name++)
        if (!g_str_has_suffix(*name, "/httptrace"))
            g_assert_cmpstr(features_name(feature++), ==, *name);
    g_assert_cmpuint(feature, ==, FEATURE_COUNT);
}

/* Lists every count that is not 0, from loc on. */
static void expect_counts(const char *name, const char *expected)
{
    g_autoptr(GString) counts = g_string_new(NULL);
    for (size_t feature = features_find("bench_loc"); feature < FEATURE_COUNT; feature++) {
        const double value = benchmark_named(name)->features[feature];
        if (value != 0)
            g_string_append_printf(counts, "%s=%g ", features_name(feature) + strlen("bench_"), value);
    }
    g_assert_cmpstr(g_strchomp(counts->str), ==, expected);
}

static void test_counts(void)
{
    if (skipped())
        return;
    expect_counts("Benchmark", "cyclomaticcomplexity=1");
    expect_counts("BenchmarkBranches", "loc=22 funccalls=2 loops=3 nestedloops=2 variables=1 ifelses=2 "
                                       "switches=1 switchcases=2 cyclomaticcomplexity=13");
    expect_counts("BenchmarkDeclarations",
                  "loc=12 funccalls=2 variables=5 pointers=1 slices=4 maps=1 cyclomaticcomplexity=1");
    expect_counts("BenchmarkChannels",
                  "loc=19 funccalls=5 loops=3 channels=2 sends=2 receives=2 closes=1 gos=1 concrranges=1 "
                  "selects=1 selectcases=3 variables=2 panics=1 recovers=1 defers=1 cyclomaticcomplexity=7");
    expect_counts("BenchmarkLibraries",
                  "loc=10 funccalls=11 variables=1 cyclomaticcomplexity=1 bytes=1 crypto=1 "
                  "io=1 math=1 net=1 net/http=1 net/http/httptest=1 os=2 sort=1 sync=2");
}

static void test_sizes(void)
{
    if (skipped())
        return;
    g_assert_cmpuint(scan->count, ==, 15); /* neither Benchmarking nor BenchmarkHelper */
    g_assert_null(scan->warnings[0]);
    g_assert_cmpfloat(feature_of("Benchmark", "bench_fileloc"), ==, 90);
    g_assert_cmpfloat(feature_of("BenchmarkRecursion", "bench_pkgfiles"), ==, 3);
    g_assert_cmpfloat(feature_of("BenchmarkRecursion", "code_pkgfiles"), ==, 3 * 3);
    g_assert_cmpfloat(feature_of("BenchmarkRecursion", "code_fileloc"), ==, 34 + 2 * 38);
    g_assert_cmpfloat(feature_of("BenchmarkRecursion", "code_loc"), ==, 4);
    g_assert_cmpfloat(feature_of("BenchmarkRecursion", "code_namelength"), ==, 18);
    g_assert_cmpfloat(feature_of("BenchmarkRecursion", "code_parameters"), ==, 1);
    g_assert_cmpfloat(feature_of("BenchmarkInterface", "code_returns"), ==, 3);
}

static void expect_reach(const char *name, size_t others)
{
    g_assert_cmpuint(benchmark_named(name)->functions - 1, ==, others);
}

static void test_graphs(void)
{
    if (skipped())
        return;
    expect_reach("BenchmarkRecursion", 2);
    expect_reach("BenchmarkAsValue", 1);
    expect_reach("BenchmarkCallback", 3);
    expect_reach("BenchmarkGeneric", 3);
    expect_reach("BenchmarkInterface", 3); /* Twice, Square.Area and Circle.Area, but not Field.Area */
    expect_reach("BenchmarkOtherParallel", 3);
    expect_reach("BenchmarkParallel", 3);    /* what the other's literal calls, but not that benchmark */
    expect_reach("BenchmarkCallValue", 2);   /* double, and triple but not makeTriple */
    expect_reach("BenchmarkInitialiser", 1); /* loadTable */
    expect_reach("BenchmarkPrinting", 1);    /* Circle.String */
}

static void cancel_on_output(const char *line, void *progress)
{
    g_assert_cmpstr(line, ==, "started");
    progress_cancel(progress);
}

static void test_cancelling(void)
{
    if (skipped())
        return;
    Progress progress = {0};
    g_autoptr(GError) error = NULL;
    g_autoptr(Toolchain) toolchain = toolchain_find(NULL);
    const ToolchainCommand endless = {.program = "/bin/sh",
                                      .arguments =
                                          (const char *[]){"-c", "echo started; exec sleep 1000", NULL},
                                      .read_line = cancel_on_output,
                                      .data = &progress};
    g_assert_false(toolchain_run(toolchain, &endless, &progress, &error));
    g_assert_error(error, VARSCOPE_ERROR, ERROR_CANCELLED);
    g_clear_error(&error);
    g_assert_null(scan_project(&(ScanRequest){.folder = project}, &progress, &error));
    g_assert_error(error, VARSCOPE_ERROR, ERROR_CANCELLED);
}

static void test_offline_environment(void)
{
    if (skipped())
        return;
    g_setenv("GOFLAGS", "-mod=mod -tags=x", TRUE);
    g_setenv("GOTOOLCHAIN", "auto", TRUE);
    g_autoptr(Toolchain) toolchain = toolchain_find(NULL);
    g_unsetenv("GOFLAGS");
    g_assert_cmpstr(g_environ_getenv(toolchain->environment, "GOFLAGS"), ==, "-mod=readonly -tags=x");
    g_assert_cmpstr(g_environ_getenv(toolchain->environment, "GOTOOLCHAIN"), ==, "local");
    g_assert_cmpstr(g_environ_getenv(toolchain->environment, "GOPROXY"), ==, "off");
}

int main(int argc, char **argv)
{
    /* Shared with tests/cli/scan.sh, so that the parser is built once. */
    g_autofree char *cache = g_build_filename(g_getenv("VARSCOPE_BUILD"), "tests", "go-cache", NULL);
    g_setenv("XDG_CACHE_HOME", cache, TRUE);
    g_test_init(&argc, &argv, NULL);
    project = g_build_filename(g_getenv("VARSCOPE_SOURCE"), "tests", "gosource", "rules", NULL);
    g_autoptr(Toolchain) go = toolchain_find(NULL);
    if (go) {
        g_autoptr(GError) error = NULL;
        scan = scan_project(&(ScanRequest){.folder = project}, NULL, &error);
        g_assert_no_error(error);
    }
    g_test_add_func("/gosource/published-names", test_published_names);
    g_test_add_func("/gosource/counts", test_counts);
    g_test_add_func("/gosource/sizes", test_sizes);
    g_test_add_func("/gosource/graphs", test_graphs);
    g_test_add_func("/gosource/cancelling", test_cancelling);
    g_test_add_func("/gosource/offline-environment", test_offline_environment);
    const int status = g_test_run();
    scan_free(scan);
    g_free(project);
    return status;
}
