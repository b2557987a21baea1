#include "base/error.h"
#include "store/campaigns.h"
#include "store/locks.h"
#include "store/requests.h"
#include "store/runs.h"
#include "tests/unit/fake_root.h"

#include <math.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

static char *scratch_path(void)
{
    if (fake_root)
        fake_root_remove();
    put("empty", "");
    return g_build_filename(fake_root, "new", "store.db", NULL);
}

static StoreId add_campaign(Store *store, const char *name, CampaignState state)
{
    const Campaign campaign = {
        .name = (char *)name, .state = state, .host = "lab", .rule = {MEASURE_RMAD, 5}, .seed = 7};
    return store_add_campaign(store, &campaign, "text", NULL);
}

static StoreId add_benchmark(Store *store, StoreId campaign, const char *name)
{
    return store_add_series(store, &(Series){.campaign = campaign, .name = (char *)name, .system = "lab"},
                            NULL);
}

/* Three benchmarks, whose times count their runs. Returns the machine. */
static StoreId add_probed_campaign(Store *store, const char *name, const char *node, int runs)
{
    const StoreId campaign = add_campaign(store, name, CAMPAIGN_DONE);
    const StoreId machine = store_add_machine(store, campaign, "lab", node, "{}", NULL);
    Probes probes = probes_unknown();
    probes.values[PROBE_AFTER] = 1e-5F;
    for (const char *const *each = (const char *[]){"a", "b", "c", NULL}; *each; each++) {
        const StoreId benchmark = add_benchmark(store, campaign, *each);
        for (int i = 1; i <= runs; i++)
            g_assert_true(store_add_run(store, benchmark,
                                        &(Run){.machine = machine, .time_s = i, .probes = &probes}, NULL));
    }
    return machine;
}

static void test_probes_are_sampled_evenly(void)
{
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    const StoreId small = add_probed_campaign(store, "small", "here", 5);
    add_probed_campaign(store, "far", "there", 5);
    const StoreId large = add_probed_campaign(store, "large", "here", 200);
    g_autoptr(GArray) early = store_node_probes(store, small, 120, NULL);
    g_assert_cmpuint(early->len, ==, 15);

    g_autoptr(GArray) sample = store_node_probes(store, large, 120, NULL);
    const ProbedRun *runs = (const ProbedRun *)sample->data;
    g_assert_cmpuint(sample->len, ==, 60 + 15);
    for (size_t i = 0; i < 60; i++) {
        g_assert_cmpint(runs[i].benchmark, ==, runs[0].benchmark + (StoreId)i / 20);
        g_assert_cmpfloat_with_epsilon(runs[i].time_s, i % 20 < 10 ? 50 : 150, 7);
    }
    g_assert_cmpint(runs[60].campaign, ==, g_array_index(early, ProbedRun, 0).campaign);
}

static void test_runs_come_back(void)
{
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    const StoreId campaign = add_campaign(store, "c", CAMPAIGN_DONE);
    const StoreId benchmark = add_benchmark(store, campaign, "'); DROP TABLE runs; --");
    const StoreId other = add_benchmark(store, campaign, "other");
    const StoreId rate = store_metric(store, "rate", "ops/s", BETTER_HIGHER, NULL);
    g_assert_cmpint(store_metric(store, "rate", "ops/s", BETTER_HIGHER, NULL), ==, rate);
    const Reading reading = {rate, 0.1, 0.25};
    const Run runs[] = {
        {.outcome = RUN_WARMUP, .time_s = 9, .round = RUN_NO_ROUND},
        {.outcome = RUN_GOOD, .time_s = 1.5, .round = 1, .started_us = 42},
        {.outcome = RUN_BAD_EXIT, .status = 2, .round = 2, .output = "usage\nno such file\033[2J\n\n"},
        {.outcome = RUN_GOOD, .time_s = NAN, .round = RUN_NO_ROUND, .readings = &reading, .reading_count = 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        g_assert_true(store_add_run(store, benchmark, &runs[i], NULL));
        g_assert_true(store_add_run(store, other, &runs[1], NULL));
    }

    g_autoptr(RunTable) table = store_load_runs(store, benchmark, LOAD_ALL_METRICS, NULL);
    g_assert_cmpuint(table->count, ==, 2);
    g_assert_cmpuint(table->failed, ==, 1);
    g_assert_cmpfloat(table->metrics[0].values[0], ==, 1.5);
    g_assert_true(isnan(table->metrics[0].values[1]));
    g_assert_cmpint(table->started_us[0], ==, 42);
    g_assert_cmpint(table->rounds[1], ==, RUN_NO_ROUND);
    const MetricColumn *series = run_table_metric(table, "rate");
    g_assert_true(isnan(series->values[0]));
    g_assert_cmpfloat(series->values[1], ==, 0.1);
    g_assert_cmpfloat(series->coverage, ==, 0.25);
    g_assert_cmpint(series->better, ==, BETTER_HIGHER);
    g_autofree char *cause = failure_describe(table->last_failure);
    g_assert_cmpstr(cause, ==, "exit 2, \"no such file\\x1b[2J\"");

    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign, NULL);
    const Series *first = benchmarks->pdata[0], *second = benchmarks->pdata[1];
    g_assert_cmpstr(first->name, ==, "'); DROP TABLE runs; --");
    g_assert_cmpuint(first->good_runs, ==, 2);
    g_assert_cmpuint(first->failed_runs, ==, 1);
    g_assert_cmpuint(second->good_runs, ==, 4);
}

static void test_undone_runs_are_not_counted(void)
{
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    const StoreId campaign = add_campaign(store, "c", CAMPAIGN_DONE);
    const StoreId benchmark = add_benchmark(store, campaign, "b");
    store_begin(store, NULL);
    store_add_run(store, benchmark, &(Run){.time_s = 1}, NULL);
    store_begin(store, NULL);
    store_add_run(store, benchmark, &(Run){.time_s = 2}, NULL);
    g_assert_false(store_end(store, false, NULL));
    store_add_run(store, benchmark, &(Run){.time_s = 3}, NULL);
    g_assert_true(store_end(store, true, NULL));

    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign, NULL);
    g_assert_cmpuint(((Series *)benchmarks->pdata[0])->good_runs, ==, 2);
    g_autoptr(RunTable) table = store_load_runs(store, benchmark, LOAD_TIME_ONLY, NULL);
    g_assert_cmpfloat(table->metrics[0].values[1], ==, 3);
}

static void test_undone_metrics_are_forgotten(void)
{
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    g_assert_true(store_begin(store, NULL));
    store_metric(store, "undone", "", BETTER_LOWER, NULL);
    store_end(store, false, NULL);
    const StoreId next = store_metric(store, "next", "", BETTER_LOWER, NULL);
    g_assert_cmpint(store_metric(store, "undone", "", BETTER_LOWER, NULL), !=, next);
    g_assert_cmpint(store_metric(store, "next", "B", BETTER_LOWER, NULL), !=, next);
    g_assert_cmpint(store_metric(store, "next", "", BETTER_LOWER, NULL), ==, next);
}

static void test_repeated_names_get_numbers(void)
{
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    add_campaign(store, "sorting", CAMPAIGN_DONE);
    const StoreId second = add_campaign(store, "sorting", CAMPAIGN_STOPPED);
    g_autoptr(Campaign) found = store_find_campaign(store, "campaign:sorting-2", NULL);
    g_assert_cmpint(found->id, ==, second);
    g_assert_cmpint(found->state, ==, CAMPAIGN_STOPPED);
    g_assert_cmpint(found->rule.measure, ==, MEASURE_RMAD);

    g_autoptr(GError) error = NULL;
    g_assert_null(store_find_campaign(store, "sortign", &error));
    g_assert_nonnull(strstr(error->message, "did you mean \"sorting\""));
}

static void test_lock_shows_life(void)
{
    g_autofree char *path = scratch_path();
    g_autoptr(Store) store = store_open(path, NULL);
    const StoreId id = add_campaign(store, "c", CAMPAIGN_RUNNING);
    const int lock = store_lock_campaign(store, id, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_cmpint(store_lock_campaign(store, id, &error), ==, -1);
    g_assert_no_error(error);
    g_autoptr(Campaign) alive = store_campaign(store, id, NULL);
    g_assert_cmpint(alive->state, ==, CAMPAIGN_RUNNING);
    close(lock);
    g_autoptr(GPtrArray) all = store_campaigns(store, NULL);
    g_assert_cmpint(((Campaign *)all->pdata[0])->state, ==, CAMPAIGN_INTERRUPTED);
}

static void test_other_handles_see_writes(void)
{
    g_autofree char *path = scratch_path();
    g_autoptr(Store) reader = store_open(path, NULL);
    g_autoptr(Store) writer = store_open(path, NULL);
    const StoreId id = add_campaign(writer, "c", CAMPAIGN_DONE);
    const gint64 before = store_version(reader);
    g_assert_cmpint(store_version(reader), ==, before);
    store_add_request(writer, id, &(Request){.kind = REQUEST_MORE_RUNS, .count = 5}, NULL);
    g_assert_cmpint(store_version(reader), !=, before);
    g_autoptr(GArray) requests = store_requests(reader, id, NULL);
    g_assert_cmpuint(g_array_index(requests, Request, 0).count, ==, 5);

    struct stat file;
    g_assert_cmpint(stat(path, &file), ==, 0);
    g_assert_cmpint(file.st_mode & 0777, ==, 0600);
}

static void expect_refusal(const char *path, const char *cause)
{
    g_autofree char *before = NULL, *after = NULL;
    size_t before_size, after_size;
    g_file_get_contents(path, &before, &before_size, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_null(store_open(path, &error));
    g_assert_nonnull(strstr(error->message, cause));
    g_file_get_contents(path, &after, &after_size, NULL);
    g_assert_cmpmem(before, before_size, after, after_size);
}

static void execute(const char *path, const char *sql)
{
    sqlite3 *database;
    sqlite3_open(path, &database);
    g_assert_cmpint(sqlite3_exec(database, sql, NULL, NULL, NULL), ==, SQLITE_OK);
    sqlite3_close(database);
}

static void test_strange_files_are_left_alone(void)
{
    g_autofree char *path = scratch_path();
    store_close(store_open(path, NULL));
    execute(path, "PRAGMA user_version = 99");
    expect_refusal(path, "a newer varscope");
    unlink(path);
    execute(path, "CREATE TABLE notes (text)");
    expect_refusal(path, "another program's database");
    g_file_set_contents(path, "benchmarks: [these are the user's notes]\n", -1, NULL);
    expect_refusal(path, "not a varscope store");
}

static void test_a_locked_store_says_so(void)
{
    g_autofree char *path = scratch_path();
    g_autoptr(Store) holder = store_open(path, NULL);
    g_autoptr(Store) store = store_open(path, NULL);
    g_autoptr(GError) error = NULL;
    store_set_patience(store, 0);
    g_assert_true(store_begin(holder, NULL));
    g_assert_false(store_begin(store, &error));
    g_assert_nonnull(strstr(error->message, "keeps the store locked; try again"));
    g_assert_true(store_end(holder, true, NULL));
    g_assert_cmpint(add_campaign(store, "c", CAMPAIGN_DONE), ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/store/probes-are-sampled-evenly", test_probes_are_sampled_evenly);
    g_test_add_func("/store/runs-come-back", test_runs_come_back);
    g_test_add_func("/store/undone-runs-are-not-counted", test_undone_runs_are_not_counted);
    g_test_add_func("/store/undone-metrics-are-forgotten", test_undone_metrics_are_forgotten);
    g_test_add_func("/store/repeated-names-get-numbers", test_repeated_names_get_numbers);
    g_test_add_func("/store/lock-shows-life", test_lock_shows_life);
    g_test_add_func("/store/other-handles-see-writes", test_other_handles_see_writes);
    g_test_add_func("/store/strange-files-are-left-alone", test_strange_files_are_left_alone);
    g_test_add_func("/store/a-locked-store-says-so", test_a_locked_store_says_so);
    const int status = g_test_run();
    if (fake_root)
        fake_root_remove();
    return status;
}
