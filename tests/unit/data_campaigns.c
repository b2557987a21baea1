/* The bundled campaign files are sound, and each of their benchmarks runs in an empty scratch folder. */
#include "base/paths.h"
#include "spec/spec.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Returns the exit status. */
static int run(const BenchmarkSpec *benchmark, const char *const *argv, const char *folder, const char *input)
{
    g_auto(GStrv) environment = g_get_environ();
    for (char **variable = benchmark->env; *variable; variable++) {
        g_auto(GStrv) halves = g_strsplit(*variable, "=", 2);
        environment = g_environ_setenv(environment, halves[0], halves[1], TRUE);
    }
    g_autofree char *path = g_canonicalize_filename(input ? input : "/dev/null", folder);
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    g_assert_cmpint(descriptor, >=, 0);
    g_autoptr(GError) error = NULL;
    GPid child;
    g_spawn_async_with_fds(folder, (char **)argv, environment,
                           G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL | G_SPAWN_DO_NOT_REAP_CHILD, NULL,
                           NULL, &child, descriptor, -1, -1, &error);
    g_assert_no_error(error);
    close(descriptor);
    int status;
    g_assert_cmpint(waitpid(child, &status, 0), ==, child);
    g_assert_true(WIFEXITED(status));
    return WEXITSTATUS(status);
}

static CampaignSpec *load(const char *relative_path)
{
    g_autofree char *path = paths_data(relative_path);
    g_autoptr(GError) error = NULL;
    CampaignSpec *spec = spec_from_file(path, NULL, &error);
    g_assert_no_error(error);
    return spec;
}

static void test_runs(const void *relative_path)
{
    g_autoptr(CampaignSpec) spec = load(relative_path);
    g_autofree char *scratch = g_dir_make_tmp("varscope-test-XXXXXX", NULL);
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const BenchmarkSpec *benchmark = spec->benchmarks->pdata[i];
        g_test_message("%s", benchmark->name);
        g_assert_null(benchmark->cwd); /* the installed folder is read-only */
        if (benchmark->setup)
            g_assert_cmpint(
                run(benchmark, (const char *[]){"sh", "-c", benchmark->setup, NULL}, scratch, NULL), ==, 0);
        const int status =
            run(benchmark, (const char *const *)benchmark->argv, scratch, benchmark->stdin_path);
        g_assert_cmpint(status, ==, g_array_index(benchmark->expect_exit, int, 0));
    }
    g_assert_cmpint(run(spec->benchmarks->pdata[0], (const char *[]){"rm", "-r", scratch, NULL}, "/", NULL),
                    ==, 0);
}

static void test_suite_has_every_workload(void)
{
    g_autoptr(CampaignSpec) spec = load("calibration/suite.yaml");
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < spec->benchmarks->len; i++)
        g_hash_table_add(names, ((const BenchmarkSpec *)spec->benchmarks->pdata[i])->name);
    g_assert_cmpuint(g_hash_table_size(names), >=, 64);

    g_autofree char *usage = NULL;
    g_assert_true(g_spawn_command_line_sync("varscope-workload", NULL, &usage, NULL, NULL));
    g_autoptr(GRegex) entry = g_regex_new("^  (?!make-)(\\S+)", G_REGEX_MULTILINE, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_assert_true(g_regex_match(entry, usage, 0, &match));
    do {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_assert_cmpstr(g_hash_table_lookup(names, name), ==, name);
    } while (g_match_info_next(match, NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_autofree char *helper = paths_helper("varscope-workload");
    g_autofree char *folder = g_path_get_dirname(helper);
    g_autofree char *path = g_strjoin(":", folder, g_getenv("PATH"), NULL);
    g_setenv("PATH", path, TRUE);
    g_test_add_data_func("/data/suite-runs", "calibration/suite.yaml", test_runs);
    g_test_add_data_func("/data/tour-runs", "examples/tour.yaml", test_runs);
    g_test_add_data_func("/data/every-key-runs", "examples/every-key.yaml", test_runs);
    g_test_add_func("/data/suite-has-every-workload", test_suite_has_every_workload);
    return g_test_run();
}
