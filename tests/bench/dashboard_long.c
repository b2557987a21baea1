/* The dashboard on five million runs of one benchmark, which has two modes. */
#include "tests/bench/dashboard.h"

#include "base/random.h"

enum { RUNS = 5000000, QUITS = 8 };

static void fill(Store *store)
{
    g_assert_true(store_begin(store, NULL));
    const Campaign campaign = {
        .name = "long", .state = CAMPAIGN_DONE, .host = "lab", .rule = STABILITY_RULE_DEFAULT};
    const Series benchmark = {.campaign = store_add_campaign(store, &campaign, "", NULL),
                              .name = "one",
                              .system = "lab",
                              .stop = STOP_EXACT_RUNS};
    const StoreId id = store_add_series(store, &benchmark, NULL);
    Random random = {1};
    for (int i = 0; i < RUNS; i++) {
        const double level_s = random_normal(&random) > 0.84 ? 0.013 : 0.010;
        const Run run = {.round = i, .time_s = level_s * (1 + 0.01 * random_normal(&random))};
        g_assert_true(store_add_run(store, id, &run, NULL));
    }
    g_assert_true(store_end(store, true, NULL));
}

static void wait_for_text(Dashboard *dashboard, const char *text)
{
    while (!strstr(dashboard->output->str, text))
        g_assert_true(dashboard_read(dashboard, 60));
}

/* Until the process has ended, with what it prints on its way out. */
static double time_quitting_s(Dashboard *dashboard)
{
    const double pressed_s = now_s();
    g_assert_cmpint(write(dashboard->terminal, "q", 1), ==, 1);
    char bytes[4096];
    while (read(dashboard->terminal, bytes, sizeof bytes) > 0)
        continue;
    int status;
    waitpid(dashboard->pid, &status, 0);
    const double taken_s = now_s() - pressed_s;
    g_assert_cmpint(status, ==, 0);
    close(dashboard->terminal);
    g_string_free(dashboard->output, TRUE);
    return taken_s;
}

int main(void)
{
    Store *store = scratch_store_new();
    fill(store);
    const double opened_s = now_s();
    Dashboard dashboard = dashboard_open();
    wait_for_text(&dashboard, "measured");
    const double first_picture_s = now_s() - opened_s;
    wait_for_text(&dashboard, "modes");
    wait_for_text(&dashboard, "stable");
    const double whole_s = now_s() - opened_s;

    /* At every stage of the analysis. */
    double slowest_quit_s = time_quitting_s(&dashboard);
    for (int i = 0; i < QUITS; i++) {
        dashboard = dashboard_open();
        wait_for_text(&dashboard, "measured");
        dashboard_watch(&dashboard, whole_s * i / QUITS);
        slowest_quit_s = fmax(slowest_quit_s, time_quitting_s(&dashboard));
    }
    bool met = target_at_most("first picture of five million runs, ms", 1000 * first_picture_s, 1000);
    printf("  with the verdict on all of them: %.1f s\n", whole_s);
    met &= target_at_most("slowest return from q, ms", 1000 * slowest_quit_s, 200);
    scratch_store_free(store);
    return !met;
}
