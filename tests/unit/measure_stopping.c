/* The stopping rules, on simulated runs with a simulated clock. */
#include "base/random.h"
#include "measure/stop_rules.h"

typedef struct {
    CampaignSpec *spec;
    Store *store;
    Schedule *schedule;
    Entry *entry;
} Simulation;

static void simulation_clear(Simulation *simulation)
{
    schedule_free(simulation->schedule);
    store_close(simulation->store);
    spec_free(simulation->spec);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Simulation, simulation_clear)

static Simulation simulate(size_t min_runs, size_t max_runs)
{
    CampaignSpec *spec = spec_from_text("{benchmarks: [{command: x}]}", NULL);
    Store *store = store_open(STORE_IN_MEMORY, NULL);
    const Series series = {
        .campaign = store_add_campaign(store, &(Campaign){.name = "simulated", .rule = spec->rule}, "", NULL),
        .name = "x",
        .system = "here",
        .min_runs = min_runs,
        .max_runs = max_runs};
    g_assert_true(store_add_series(store, &series, NULL));
    Schedule *schedule = schedule_load(store, series.campaign, NULL, spec, NULL);
    return (Simulation){spec, store, schedule, schedule->entries->pdata[0]};
}

static StopReason add(const Simulation *simulation, Run run)
{
    g_assert_true(stop_rules_add_run(simulation->schedule, simulation->entry, &run, NULL));
    return simulation->entry->benchmark->stop;
}

typedef struct {
    StopReason reason;
    size_t runs;
    double last_guess; /* of the runs left, ten before the maximum */
} Ending;

/* Feeds normal times around `time_s`, which rise by `slope` with each run, until a rule says stop. */
static Ending measure(size_t min_runs, size_t max_runs, double time_s, double noise, double slope,
                      guint64 seed)
{
    g_auto(Simulation) simulation = simulate(min_runs, max_runs);
    const Series *benchmark = simulation.entry->benchmark;
    Random random = random_stream(seed, 0);
    double clock_s = 0, last_guess = NAN;
    for (;;) {
        const double run_s =
            time_s * (1 + slope * (double)benchmark->good_runs) * exp(noise * random_normal(&random));
        const StopReason reason =
            add(&simulation, (Run){.started_us = (gint64)(clock_s * G_USEC_PER_SEC), .time_s = run_s});
        clock_s += run_s;
        if (reason != STOP_NONE)
            return (Ending){reason, benchmark->good_runs, last_guess};
        const double left = stop_rules_runs_left(simulation.entry);
        if (benchmark->good_runs + 10 == max_runs)
            last_guess = left;
        g_assert_cmpfloat(left, >=, 1);
        g_assert_cmpfloat(left, <=, max_runs - benchmark->good_runs);
    }
}

static void expect(Ending ending, StopReason reason, size_t fewest, size_t most)
{
    g_assert_cmpint(ending.reason, ==, reason);
    g_assert_cmpuint(ending.runs, >=, fewest);
    g_assert_cmpuint(ending.runs, <=, most);
}

static void test_stable_needs_minimum_time_and_a_streak(void)
{
    for (guint64 seed = 0; seed < 10; seed++) {
        expect(measure(20, 1000, 1, 0.001, 0, seed), STOP_STABLE, 20, 20);
        expect(measure(10, 1000, 0.01, 0.001, 0, seed), STOP_STABLE, 300, 310);
        /* The first verdict comes at five runs, and must hold for five. */
        expect(measure(1, 1000, 10, 0.001, 0, seed), STOP_STABLE, 9, 9);
    }
}

static void test_exact_runs_ignore_the_verdict(void)
{
    expect(measure(50, 50, 1, 0.001, 0, 1), STOP_EXACT_RUNS, 50, 50);
    expect(measure(50, 50, 1, 1, 0, 1), STOP_EXACT_RUNS, 50, 50);
}

static void test_unstable_goes_on_unless_hopeless(void)
{
    for (guint64 seed = 0; seed < 10; seed++) {
        /* These need about (215 × noise)² runs: 115, 460 and 46,000. */
        expect(measure(10, 1000, 1, 0.05, 0, seed), STOP_STABLE, 10, 300);
        expect(measure(60, 200, 0.001, 0.1, 0, seed), STOP_MAX_RUNS, 200, 200);
        expect(measure(10, 1000, 1, 1, 0, seed), STOP_OUT_OF_REACH, 30, 60);
    }
}

static void test_drift_never_ends_early(void)
{
    expect(measure(50, 200, 1, 0.002, 0.004, 1), STOP_MAX_RUNS, 200, 200);
    const Ending ending = measure(100, 200, 1, 0.001, 0.0005, 1);
    expect(ending, STOP_MAX_RUNS, 200, 200);
    g_assert_cmpfloat(ending.last_guess, ==, 10);
}

static size_t count_failures_until_stopped(size_t good_runs)
{
    g_auto(Simulation) simulation = simulate(100, 100);
    for (size_t i = 0; i < good_runs; i++)
        add(&simulation, (Run){.time_s = 1});
    while (add(&simulation, (Run){.outcome = RUN_BAD_EXIT, .status = 1, .time_s = 1}) == STOP_NONE)
        continue;
    g_assert_cmpint(simulation.entry->benchmark->stop, ==, STOP_FAILED);
    return simulation.entry->benchmark->failed_runs;
}

static void test_failures(void)
{
    g_assert_cmpuint(count_failures_until_stopped(0), ==, 3);
    g_assert_cmpuint(count_failures_until_stopped(1), ==, 10);
    g_assert_cmpuint(count_failures_until_stopped(20), ==, 10);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stopping/stable-needs-minimum-time-and-a-streak",
                    test_stable_needs_minimum_time_and_a_streak);
    g_test_add_func("/stopping/exact-runs-ignore-the-verdict", test_exact_runs_ignore_the_verdict);
    g_test_add_func("/stopping/unstable-goes-on-unless-hopeless", test_unstable_goes_on_unless_hopeless);
    g_test_add_func("/stopping/drift-never-ends-early", test_drift_never_ends_early);
    g_test_add_func("/stopping/failures", test_failures);
    return g_test_run();
}
