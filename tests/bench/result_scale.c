/* A Result of five million runs: its preview, the whole, and how soon it can be cancelled. */
#include "tests/bench/dashboard.h"

#include "base/random.h"
#include "results/result.h"

#include <time.h>

enum { RUNS = 5000000, CANCELLATIONS = 8 };

/* The work is done on one thread, so this is its duration on an idle machine. */
static double cpu_s(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

typedef struct {
    Progress progress;
    double due_s, cancelled_s;
} Canceller;

static void *cancel_later(void *data)
{
    Canceller *canceller = data;
    while (cpu_s() < canceller->due_s && !progress_cancelled(&canceller->progress, NULL))
        g_usleep(2000);
    canceller->cancelled_s = cpu_s();
    progress_cancel(&canceller->progress);
    return NULL;
}

static double load_s(Store *store, const Campaign *campaign, const Series *series, bool preview, size_t runs)
{
    const double started_s = cpu_s();
    g_autoptr(Result) result =
        result_load(store, campaign, series, &(ResultOptions){.preview = preview}, NULL, NULL);
    g_assert_cmpuint(result->summary->n, ==, runs);
    g_assert_cmpuint(result->summary->modes.count, ==, 2);
    return cpu_s() - started_s;
}

int main(void)
{
    Store *store = scratch_store_new();
    g_assert_true(store_begin(store, NULL));
    const Campaign campaign = {.name = "long", .state = CAMPAIGN_DONE, .rule = STABILITY_RULE_DEFAULT};
    Series series = {.campaign = store_add_campaign(store, &campaign, NULL, NULL),
                     .name = "one",
                     .system = "lab",
                     .stop = STOP_IMPORTED};
    series.id = store_add_series(store, &series, NULL);
    Random random = {1};
    for (int i = 0; i < RUNS; i++) {
        const double mode_s = random_below(&random, 5) == 0 ? 0.013 : 0.01;
        const Run run = {.round = RUN_NO_ROUND, .time_s = mode_s * exp(0.01 * random_normal(&random))};
        g_assert_true(store_add_run(store, series.id, &run, NULL));
    }
    g_assert_true(store_end(store, true, NULL));

    bool met = target_at_most("preview of five million runs, CPU ms",
                              1000 * load_s(store, &campaign, &series, true, PREVIEW_RUNS), 300);
    const double whole_s = load_s(store, &campaign, &series, false, RUNS);
    met &= target_at_most("their whole result, CPU s", whole_s, 4);
    double slowest_s = 0;
    for (int i = 0; i < CANCELLATIONS; i++) {
        Canceller canceller = {.due_s = cpu_s() + whole_s * (i + 0.5) / CANCELLATIONS};
        GThread *thread = g_thread_new("canceller", cancel_later, &canceller);
        result_free(result_load(store, &campaign, &series, NULL, &canceller.progress, NULL));
        const double ended_s = cpu_s();
        progress_cancel(&canceller.progress);
        g_thread_join(thread);
        slowest_s = fmax(slowest_s, ended_s - canceller.cancelled_s);
    }
    met &= target_at_most("slowest end after a cancellation, CPU ms", 1000 * slowest_s, 1000);
    scratch_store_free(store);
    return !met;
}
