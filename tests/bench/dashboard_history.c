/* The first visit to each screen with 2,000 campaigns of 200 benchmarks in the store, against that with 20.
 * It counts the dashboard's processor time until it falls idle, since most visits take only milliseconds. */
#include "tests/bench/dashboard.h"

#include "base/random.h"

#include <time.h>

enum { FEW = 20, MANY = 2000, BENCHMARKS = 200, RUNS = 10, REPEATS = 5 };

/* Screen 1 is what opens, and "c" lists the campaigns. */
static const char keys[] = "1234567c";
enum { VISITS = sizeof keys - 1 };

/* All have the same runs, so that the newest costs the same to analyse in both stores. */
static void add_campaigns(Store *store, int first, int end)
{
    g_assert_true(store_begin(store, NULL));
    for (int number = first; number < end; number++) {
        g_autofree char *name = g_strdup_printf("nightly%04d", number);
        const Campaign campaign = {.name = name,
                                   .state = CAMPAIGN_DONE,
                                   .host = "lab",
                                   .rule = STABILITY_RULE_DEFAULT,
                                   .margin_percent = MARGIN_PERCENT_DEFAULT};
        Series benchmark = {.campaign = store_add_campaign(store, &campaign, "", NULL),
                            .system = "lab",
                            .stop = STOP_EXACT_RUNS};
        Random random = {1};
        for (int i = 1; i <= BENCHMARKS; i++) {
            g_autofree char *benchmark_name = benchmark.name = g_strdup_printf("pkg.Bench%03d", i);
            const StoreId id = store_add_series(store, &benchmark, NULL);
            for (int round = 0; round < RUNS; round++) {
                const Run run = {.round = round, .time_s = 0.001 * i * (1 + 0.01 * random_normal(&random))};
                g_assert_true(store_add_run(store, id, &run, NULL));
            }
        }
    }
    g_assert_true(store_end(store, true, NULL));
}

/* Waits until it has been idle for a while, and returns all the processor time that it has used. */
static double settle_s(Dashboard *dashboard)
{
    clockid_t clock;
    g_assert_cmpint(clock_getcpuclockid(dashboard->pid, &clock), ==, 0);
    for (double before_s = -1;;) {
        const double bytes = dashboard_watch(dashboard, 0.2);
        struct timespec used;
        clock_gettime(clock, &used);
        const double used_s = (double)used.tv_sec + (double)used.tv_nsec / 1e9;
        if (bytes == 0 && used_s - before_s < 0.001)
            return used_s;
        before_s = used_s;
    }
}

static void time_visits(double least_s[VISITS])
{
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        Dashboard dashboard = dashboard_open();
        /* So low that 20 campaigns fill their list too: its cost is that of the rows on show. */
        ioctl(dashboard.terminal, TIOCSWINSZ, &(struct winsize){.ws_row = 24, .ws_col = 120});
        double before_s = 0;
        for (size_t i = 0; i < VISITS; i++) {
            if (i > 0)
                g_assert_cmpint(write(dashboard.terminal, &keys[i], 1), ==, 1);
            const double used_s = settle_s(&dashboard);
            least_s[i] = repeat == 0 ? used_s - before_s : fmin(least_s[i], used_s - before_s);
            before_s = used_s;
        }
        dashboard_close(&dashboard);
    }
}

int main(void)
{
    Store *store = scratch_store_new();
    double few_s[VISITS], many_s[VISITS];
    add_campaigns(store, 0, FEW);
    time_visits(few_s);
    add_campaigns(store, FEW, MANY);
    time_visits(many_s);
    bool met = true;
    for (size_t i = 0; i < VISITS; i++) {
        g_autofree char *label = g_strdup_printf("key %c: %.1f ms with %d campaigns over %.1f ms with %d",
                                                 keys[i], 1000 * many_s[i], MANY, 1000 * few_s[i], FEW);
        met &= target_at_most(label, many_s[i] / few_s[i], 1.5);
    }
    scratch_store_free(store);
    return !met;
}
