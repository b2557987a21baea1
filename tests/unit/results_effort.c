#include "results/effort.h"
#include "results/verdict.h"

#include <math.h>

enum { RUNS = 30 };

/* Of a Go benchmark that was measured at 1 s a run. */
static EffortChoice choose(double operation_s, double deviation, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    double times_s[RUNS];
    for (size_t i = 0; i < RUNS; i++)
        times_s[i] = operation_s * exp(deviation * sqrt(3) * g_rand_double_range(random, -1, 1));
    g_autoptr(Summary) summary =
        summary_new(times_s, RUNS, &(SummaryOptions){.rule = STABILITY_RULE_DEFAULT});
    return effort_choose(&(EffortBasis){.summary = summary,
                                        .is_stable = verdict_of_summary(summary) == VERDICT_STABLE,
                                        .pair_deviation = effort_pair_deviation(times_s, RUNS),
                                        .run_s = 1.3,
                                        .benchtime_s = 1,
                                        .comparisons = 10});
}

static void test_a_steady_benchmark_gets_the_least(void)
{
    const EffortChoice choice = choose(1e-6, 1e-4, 1);
    g_assert_cmpuint(choice.runs, ==, 10);
    g_assert_cmpfloat(choice.benchtime_s, ==, 0.01);
}

static void test_a_slow_operation_is_repeated(void)
{
    g_assert_cmpfloat(choose(0.015, 1e-4, 1).benchtime_s, ==, 0.2);
}

static void test_noise_gets_little_time_and_a_warning(void)
{
    const EffortChoice choice = choose(1e-6, 0.3, 1);
    g_assert_cmpfloat(choice.cost_s, <, 2);
    g_assert_cmpfloat(choice.resolves_percent, >, 10);
}

/* In the worst case, where a run that is shorter is noisier by the square root. */
static void test_stable_stays_stable(void)
{
    enum { TRIALS = 100 };
    const double deviation = 0.003;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    size_t kept = 0;
    for (guint32 seed = 0; seed < TRIALS; seed++) {
        const EffortChoice choice = choose(1e-6, deviation, seed);
        g_autofree double *times_s = g_new(double, choice.runs);
        for (size_t i = 0; i < choice.runs; i++)
            times_s[i] = exp(deviation * sqrt(3 / choice.benchtime_s) * g_rand_double_range(random, -1, 1));
        g_autoptr(Summary) summary =
            summary_new(times_s, choice.runs, &(SummaryOptions){.rule = STABILITY_RULE_DEFAULT});
        kept += verdict_of_summary(summary) == VERDICT_STABLE;
        g_assert_cmpfloat(choice.cost_s, <, RUNS * 1.3 / 2);
    }
    g_assert_cmpuint(kept, >=, 85);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/effort/steady", test_a_steady_benchmark_gets_the_least);
    g_test_add_func("/effort/slow", test_a_slow_operation_is_repeated);
    g_test_add_func("/effort/noisy", test_noise_gets_little_time_and_a_warning);
    g_test_add_func("/effort/stays-stable", test_stable_stays_stable);
    return g_test_run();
}
