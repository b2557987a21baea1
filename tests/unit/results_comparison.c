#include "results/summary.h"
#include "tests/compared.h"
#include "view/comparison_words.h"

#include <gsl/gsl_errno.h>

#define RUNS(...) TIMES(((double[]){__VA_ARGS__}), sizeof((double[]){__VA_ARGS__}) / sizeof(double), )

static const Machine steady = {"", MACHINE_STEADY, 0, 0.03}, ramp = {"", MACHINE_RAMP, 0.4, 0.01};

static Comparison *compare(const RunTable *a, const RunTable *b)
{
    return comparison_new(a, b, &COMPARISON_OPTIONS_DEFAULT);
}

static Comparison *simulate(Machine machine, size_t count, double ratio, bool interleaved,
                            ComparisonOptions options)
{
    g_auto(Duel) duel = duel_new(machine, count, ratio, interleaved, 1);
    return duel_compare(&duel, count, options);
}

static double width(const Comparison *comparison)
{
    return comparison->interval.high - comparison->interval.low;
}

/* The expected values follow doc/guide/compare.md with SciPy 1.10's hdquantiles, t and mannwhitneyu. */
static void test_reference(void)
{
    g_autoptr(Comparison) comparison =
        compare(RUNS(10.2, 9.8, 10.5, 10.1, 9.6, 10.9, 10.0, 9.9, 10.3, 10.4, 9.7, 10.15),
                RUNS(11.0, 10.7, 11.6, 10.3, 11.2, 10.9, 12.4, 10.8, 11.1, 10.6, 11.3, 10.95));
    g_assert_cmpfloat_with_epsilon(comparison->ratio, 1.08686527, 1e-7);
    g_assert_cmpfloat_with_epsilon(comparison->interval.low, 1.02738385, 1e-7);
    g_assert_cmpfloat_with_epsilon(comparison->interval.high, 1.16168578, 1e-7);
    g_assert_cmpfloat_with_epsilon(comparison->shifts[6].ratio, 1.11900019, 1e-7);
    g_assert_cmpfloat_with_epsilon(comparison->cliffs_delta, 0.90277778, 1e-7);
    g_assert_true(isnan(comparison->shifts[7].ratio));
    g_assert_cmpint(comparison->outcome, ==, OUTCOME_SLOWER);
}

static void test_the_rule(void)
{
    ComparisonOptions options = COMPARISON_OPTIONS_DEFAULT;
    g_autoptr(Comparison) slight = simulate(steady, 2000, 1.01, true, options);
    g_assert_true(slight->outcome == OUTCOME_EQUIVALENT && slight->interval.low > 1);
    options.margin_percent = 0.5;
    g_autoptr(Comparison) strict = simulate(steady, 2000, 1.01, true, options);
    g_assert_cmpint(strict->outcome, ==, OUTCOME_SLOWER);
    const RunTable *low = RUNS(1, 1, 1, 1, 1), *high = RUNS(2, 2, 2, 2, 2);
    low->metrics->better = high->metrics->better = BETTER_HIGHER;
    g_autoptr(Comparison) rate = compare(low, high);
    g_assert_cmpint(rate->outcome, ==, OUTCOME_FASTER);
}

static void test_swapping_inverts(void)
{
    for (uint64_t seed = 0; seed < 20; seed++) {
        g_auto(Duel) duel = duel_new(seed % 4 < 2 ? steady : ramp, 25, 1.03, seed % 2, seed);
        const Duel swapped = {duel.count, duel.b, duel.a, duel.rounds};
        g_autoptr(Comparison) one = duel_compare(&duel, duel.count, COMPARISON_OPTIONS_DEFAULT);
        g_autoptr(Comparison) other = duel_compare(&swapped, duel.count, COMPARISON_OPTIONS_DEFAULT);
        g_assert_cmpfloat_with_epsilon(one->ratio * other->ratio, 1, 1e-9);
        g_assert_cmpfloat_with_epsilon(one->interval.low * other->interval.high, 1, 1e-9);
        g_assert_true(one->interval.low < one->ratio && one->ratio < one->interval.high);
    }
}

static void test_drift(void)
{
    g_autoptr(Comparison) paired = simulate(ramp, 40, 1.04, true, COMPARISON_OPTIONS_DEFAULT);
    g_assert_true(paired->by_round && paired->outcome == OUTCOME_SLOWER && width(paired) < 0.025);
    g_autoptr(Comparison) halves = simulate(ramp, 40, 1, false, COMPARISON_OPTIONS_DEFAULT);
    g_assert_true(halves->ratio > 1.15 && halves->outcome == OUTCOME_UNDECIDED && isnan(halves->runs_needed));
    g_autoptr(Comparison) doubled = simulate(ramp, 40, 2, false, COMPARISON_OPTIONS_DEFAULT);
    g_assert_cmpint(doubled->outcome, ==, OUTCOME_SLOWER);
}

static void test_only_common_rounds_are_paired(void)
{
    RunTable a = *RUNS(1, 2, 3, 4, 5, 99), b = *RUNS(10, 8, 8, 4, 2, NAN);
    a.rounds = (gint64[]){1, 2, 3, 4, 5, 6};
    b.rounds = (gint64[]){5, 4, 4, 2, 1, 6};
    g_autoptr(Comparison) comparison = comparison_new(&a, &b, &(ComparisonOptions){.together = true});
    g_assert_true(comparison->method == METHOD_PAIRED && comparison->samples[SIDE_A]->count == 4);
    g_assert_cmpfloat_with_epsilon(comparison->ratio, 2, 1e-12);
    b.rounds = (gint64[]){7, 8, 9, 10, 11, 12};
    g_autoptr(Comparison) apart = comparison_new(&a, &b, &(ComparisonOptions){.together = true});
    g_assert_cmpint(apart->method, ==, METHOD_APART);
}

static void test_corrections_widen(void)
{
    g_autoptr(Comparison) plain = simulate(steady, 30, 1, true, (ComparisonOptions){0});
    g_autoptr(Comparison) many = simulate(steady, 30, 1, true, (ComparisonOptions){.tests = 100});
    g_autoptr(Comparison) watched = simulate(steady, 30, 1, true, (ComparisonOptions){.sequential = true});
    g_assert_cmpfloat_with_epsilon(many->risk, 1e-4, 1e-12);
    g_assert_cmpfloat(width(many), >, 1.4 * width(plain));
    g_assert_cmpfloat(width(watched), >, 1.3 * width(plain));
}

static void test_the_forecast_is_about_right(void)
{
    size_t undecided = 0, decided_later = 0;
    for (uint64_t seed = 0; seed < 40; seed++) {
        g_auto(Duel) duel = duel_new(steady, 1000, 1.015, false, seed);
        g_autoptr(Comparison) early = duel_compare(&duel, 15, COMPARISON_OPTIONS_DEFAULT);
        if (early->outcome != OUTCOME_UNDECIDED || isnan(early->runs_needed))
            continue;
        g_assert_true(early->runs_needed > 15 && early->runs_needed < 1000);
        g_autoptr(Comparison) later =
            duel_compare(&duel, (size_t)early->runs_needed, COMPARISON_OPTIONS_DEFAULT);
        undecided++;
        decided_later += later->outcome != OUTCOME_UNDECIDED;
    }
    g_assert_true(undecided > 30 && decided_later > undecided / 2);
}

static void test_tail(void)
{
    g_auto(Duel) duel = duel_new(steady, 300, 1, true, 2);
    g_autoptr(Comparison) same = duel_compare(&duel, duel.count, COMPARISON_OPTIONS_DEFAULT);
    g_autoptr(Comparison) shifted = simulate(steady, 300, 1.3, true, COMPARISON_OPTIONS_DEFAULT);
    g_assert_true(same->tail == OUTCOME_UNDECIDED && shifted->tail == OUTCOME_UNDECIDED);
    for (size_t i = 0; i < duel.count; i += 12)
        duel.b[i] *= 2;
    g_autoptr(Comparison) spiky = duel_compare(&duel, duel.count, COMPARISON_OPTIONS_DEFAULT);
    g_assert_true(spiky->outcome == OUTCOME_EQUIVALENT && spiky->tail == OUTCOME_SLOWER);
    g_autofree char *answer = comparison_answer(spiky, true);
    g_assert_nonnull(strstr(answer, "in the tail alone"));
}

/* Five forks of 20 values each, where the forks differ by far more than the values within one. */
static void test_processes(void)
{
    static const double levels[] = {1.03, 0.94, 1.06, 1.0, 0.97};
    g_auto(Duel) duel = duel_new((Machine){.noise = 0.002}, 100, 1.04, false, 3);
    gint64 processes[100];
    for (size_t i = 0; i < duel.count; i++) {
        processes[i] = (gint64)i % 5 + 1;
        duel.a[i] *= levels[i % 5];
        duel.b[i] *= levels[i % 5];
    }
    g_autoptr(Comparison) flat = duel_compare(&duel, duel.count, COMPARISON_OPTIONS_DEFAULT);
    g_autoptr(Comparison) nested =
        compare(TIMES(duel.a, 100, .processes = processes), TIMES(duel.b, 100, .processes = processes));
    g_assert_true(flat->outcome == OUTCOME_SLOWER && nested->outcome == OUTCOME_UNDECIDED);
    g_assert_cmpuint(nested->processes[SIDE_B], ==, 5);

    g_autoptr(Summary) plain = summary_new(duel.a, 100, &(SummaryOptions){.rule = STABILITY_RULE_DEFAULT});
    g_autoptr(Summary) wider =
        summary_new(duel.a, 100, &(SummaryOptions){.rule = STABILITY_RULE_DEFAULT, .processes = processes});
    g_assert_cmpfloat(wider->variability_percent, >, 2 * plain->variability_percent);
    g_assert_cmpfloat(wider->interval.high, >, plain->interval.high);
}

static void test_awkward_values(void)
{
    const struct {
        const RunTable *a, *b;
        Outcome outcome;
    } cases[] = {
        {TIMES(NULL, 0, ), RUNS(1, 2, 3), OUTCOME_UNDECIDED},
        {RUNS(1), RUNS(100), OUTCOME_UNDECIDED},
        {RUNS(0), RUNS(0), OUTCOME_UNDECIDED},
        {RUNS(1, 1.1), RUNS(9, 9.1), OUTCOME_UNDECIDED},
        {RUNS(10, 10, 10), RUNS(11, 11, 11), OUTCOME_UNDECIDED},
        {RUNS(3, 3, 3, 3, 3), RUNS(4, 4, 4, 4, 4), OUTCOME_SLOWER},
        {RUNS(3, 3, 3, 3, 3), RUNS(3, 3, 3, 3, 3), OUTCOME_EQUIVALENT},
        {RUNS(0, 0, 0, 0, 0), RUNS(0, 0, 0, 0, 0), OUTCOME_EQUIVALENT},
        {RUNS(0, 0, 0, 0, 0), RUNS(2, 2, 2, 2, 2), OUTCOME_SLOWER},
        {RUNS(2, 2, 2, 2, 2), RUNS(0, 0, 0, 0, 0), OUTCOME_FASTER},
        {RUNS(0, 0, 0, 0, 0, 0, 0, 0), RUNS(0, 0, 1, 0, 0, 2, 0, 0), OUTCOME_UNDECIDED},
        {RUNS(-5, -5.1, -4.9, -5, -5.05), RUNS(-2, -2.1, -1.9, -2, -2.05), OUTCOME_SLOWER},
        {RUNS(1e-300, 2e-300, 3e-300), RUNS(1e300, 2e300, 3e300), OUTCOME_SLOWER},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Comparison) comparison = compare(cases[i].a, cases[i].b);
        g_autofree char *answer = comparison_answer(comparison, true), *basis = comparison_basis(comparison);
        g_autofree char *phrase = comparison_phrase(comparison, true);
        g_autofree char *words = g_strjoin(" ", answer, basis, phrase, NULL);
        g_test_message("%zu: %s", i, words);
        g_assert_cmpint(comparison->outcome, ==, cases[i].outcome);
        g_assert_false(g_regex_match_simple("\\b(nan|inf|drifting)\\b", words, 0, 0));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    gsl_set_error_handler_off();
    g_test_add_func("/comparison/reference", test_reference);
    g_test_add_func("/comparison/the-rule", test_the_rule);
    g_test_add_func("/comparison/swapping-inverts", test_swapping_inverts);
    g_test_add_func("/comparison/drift", test_drift);
    g_test_add_func("/comparison/only-common-rounds-are-paired", test_only_common_rounds_are_paired);
    g_test_add_func("/comparison/corrections-widen", test_corrections_widen);
    g_test_add_func("/comparison/the-forecast-is-about-right", test_the_forecast_is_about_right);
    g_test_add_func("/comparison/tail", test_tail);
    g_test_add_func("/comparison/processes", test_processes);
    g_test_add_func("/comparison/awkward-values", test_awkward_values);
    return g_test_run();
}
