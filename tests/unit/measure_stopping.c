#include "base/random.h"
#include "measure/stop_stable.h"

typedef struct {
    StopReason reason;
    size_t runs;
    double last_guess; /* of the runs left, ten before the maximum */
} Ending;

/* Feeds normal times around `time_s`, which rise by `slope` with each run, until the rule says stop. */
static Ending measure(size_t min_runs, size_t max_runs, double time_s, double noise, double slope,
                      guint64 seed)
{
    g_auto(Stopping) stopping;
    stopping_init(&stopping);
    Series benchmark = {.min_runs = min_runs, .max_runs = max_runs};
    Random random = random_stream(seed, 0);
    double clock_s = 0, last_guess = NAN;
    for (;;) {
        const double run_s = time_s * (1 + slope * benchmark.good_runs) * exp(noise * random_normal(&random));
        stopping_add_run(&stopping, run_s, (gint64)(clock_s * G_USEC_PER_SEC));
        clock_s += run_s;
        benchmark.good_runs++;
        const StopReason reason = stopping_decide(&stopping, &benchmark, STABILITY_RULE_DEFAULT, seed);
        if (reason != STOP_NONE)
            return (Ending){reason, benchmark.good_runs, last_guess};
        if (benchmark.good_runs + 10 == max_runs)
            last_guess = stopping_runs_left(&stopping, &benchmark);
        g_assert_cmpfloat(stopping_runs_left(&stopping, &benchmark), >=, 1);
        g_assert_cmpfloat(stopping_runs_left(&stopping, &benchmark), <=, max_runs - benchmark.good_runs);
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

static void test_failures(void)
{
    g_auto(Stopping) stopping;
    stopping_init(&stopping);
    const Series benchmark = {.min_runs = 10, .max_runs = 100};
    stopping.failures_in_row = 3;
    g_assert_cmpint(stopping_decide(&stopping, &benchmark, STABILITY_RULE_DEFAULT, 1), ==, STOP_FAILED);
    stopping_add_run(&stopping, 1, 0);
    stopping.failures_in_row = 9;
    g_assert_cmpint(stopping_decide(&stopping, &benchmark, STABILITY_RULE_DEFAULT, 1), ==, STOP_NONE);
    stopping.failures_in_row = 10;
    g_assert_cmpint(stopping_decide(&stopping, &benchmark, STABILITY_RULE_DEFAULT, 1), ==, STOP_FAILED);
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
