/* The dashboard on a million runs over 1,000 benchmarks. */
#include "tests/bench/dashboard.h"

#include "base/random.h"

enum { BENCHMARKS = 1000, RUNS = 1000, METRICS = 7 };

/* Round by round, as a campaign writes them. */
static void fill(Store *store)
{
    g_assert_true(store_begin(store, NULL));
    const Campaign campaign = {
        .name = "large", .state = CAMPAIGN_DONE, .host = "lab", .rule = STABILITY_RULE_DEFAULT};
    Series benchmark = {
        .campaign = store_add_campaign(store, &campaign, "", NULL), .system = "lab", .stop = STOP_EXACT_RUNS};
    StoreId ids[BENCHMARKS];
    for (int i = 0; i < BENCHMARKS; i++) {
        g_autofree char *name = benchmark.name = g_strdup_printf("benchmark-%d", i);
        ids[i] = store_add_series(store, &benchmark, NULL);
    }
    Reading readings[METRICS];
    for (int i = 0; i < METRICS; i++) {
        g_autofree char *name = g_strdup_printf("counter-%d", i);
        readings[i] = (Reading){store_metric(store, name, "", BETTER_LOWER, NULL), 1000 + i, 1};
    }
    Random random = {1};
    for (int i = 0; i < BENCHMARKS * RUNS; i++) {
        const Run run = {.round = i / BENCHMARKS,
                         .time_s = 0.02 * exp(0.05 * random_normal(&random)),
                         .readings = readings,
                         .reading_count = METRICS};
        g_assert_true(store_add_run(store, ids[i % BENCHMARKS], &run, NULL));
    }
    g_assert_true(store_end(store, true, NULL));
}

static double peak_megabytes(pid_t pid)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/status", pid), *status = NULL;
    g_assert_true(g_file_get_contents(path, &status, NULL, NULL));
    return g_ascii_strtod(strstr(status, "VmHWM:") + strlen("VmHWM:"), NULL) * 1024 / 1e6;
}

int main(void)
{
    Store *store = scratch_store_new();
    fill(store);
    const double opened_s = now_s();
    Dashboard dashboard = dashboard_open();
    while (!strstr(dashboard.output->str, "stable") || !strstr(dashboard.output->str, "measured"))
        g_assert_true(dashboard_read(&dashboard, 10));
    const double first_screen_s = now_s() - opened_s;
    dashboard_watch(&dashboard, 0.5);

    static const char *const keys[] = {"j", "j", "\033[6~", "\033[6~", "G", "2", "k",  "v", "l", "4",
                                       "]", "k", "v",       "1",       "/", "7", "\n", "c", "?"};
    double slowest_s = 0, slowest_whole_s = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const double pressed_s = now_s();
        g_assert_cmpint(write(dashboard.terminal, keys[i], strlen(keys[i])), >, 0);
        g_assert_true(dashboard_read(&dashboard, 10));
        slowest_s = fmax(slowest_s, now_s() - pressed_s);
        do
            slowest_whole_s = fmax(slowest_whole_s, now_s() - pressed_s);
        while (dashboard_read(&dashboard, 0.2));
    }
    bool met = target_at_most("first screen, with verdicts and the plot, ms", 1000 * first_screen_s, 300);
    met &= target_at_most("slowest answer to a key, ms", 1000 * slowest_s, 50);
    printf("  with all its analysis: %.0f ms\n", 1000 * slowest_whole_s);
    met &= target_at_most("peak memory, MB", peak_megabytes(dashboard.pid), 200);
    dashboard_close(&dashboard);
    scratch_store_free(store);
    return !met;
}
