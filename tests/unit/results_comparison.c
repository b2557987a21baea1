#include "results/gates.h"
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
    g_assert_cmpfloat_with_epsilon(comparison->shifts[6].ratio, 11.57 / 10.49, 1e-7); /* numpy.percentile */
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
    g_assert_true(comparison->method == METHOD_PAIRED && comparison->rounds == 4);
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
    g_assert_cmpint(gate_judge_comparison(spiky), ==, GATE_TAIL_SLOWER);
    g_assert_cmpint(gate_judge_comparison(same), ==, GATE_PASSED);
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

/* All that is said of a comparison of two benchmarks "old" and "new". */
static char *words_of(Comparison *comparison)
{
    const MetricColumn time = {.unit = UNIT_SECONDS};
    const Result a = {.series = &(Series){.name = "old"}, .metric = &time};
    const Result b = {.series = &(Series){.name = "new"}, .metric = &time};
    const ComparisonRow row = {"new", {&a, &b}, comparison};
    g_autofree char *answer = comparison_answer(&(Comparisons){.pairing = PAIRING_FIRST}, &row);
    g_autofree char *basis = comparison_basis(comparison), *phrase = comparison_phrase(&row);
    return g_strjoin(" ", answer, basis, phrase, NULL);
}

static void test_sentences(void)
{
    const struct {
        Outcome outcome;
        double ratio;
        Interval interval;
        const char *sentence, *change, *range;
    } cases[] = {
        {OUTCOME_SLOWER,
         1.02,
         {1.002, 1.042},
         "new is 2.0% slower than old (0.2% to 4.2%).",
         "+2.0%",
         "+0.2% to +4.2%"},
        {OUTCOME_FASTER,
         0.8,
         {0.76, 0.84},
         "new is 20.0% faster than old (16.0% to 24.0%).",
         "-20.0%",
         "-24.0% to -16.0%"},
        {OUTCOME_SLOWER,
         12.5,
         {9, 14},
         "new is 12.5 times slower than old (9.0 to 14.0).",
         "×12.5",
         "×9.0 to ×14.0"},
        {OUTCOME_FASTER,
         0.25,
         {0.2, 0.4},
         "new is 4.0 times faster than old (2.5 to 5.0).",
         "÷4.0",
         "÷2.5 to ÷5.0"},
        {OUTCOME_SLOWER,
         2.34,
         {2.21, 2.48},
         "new is 2.34 times slower than old (2.21 to 2.48).",
         "×2.34",
         "×2.21 to ×2.48"},
        {OUTCOME_SLOWER,
         1.243,
         {1.004, 1.538},
         "new is 24% slower than old (0.4% to 54%).",
         "+24%",
         "+0.4% to +54%"},
        {OUTCOME_SLOWER,
         1.5,
         {1.4, INFINITY},
         "new is 50% slower than old (40% or more).",
         "+50%",
         "+40% or more"},
        {OUTCOME_FASTER, 0.6, {0, 0.7}, "new is 40% faster than old (30% or more).", "-40%", "-30% or less"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *words = words_of(&(Comparison){
            .outcome = cases[i].outcome, .ratio = cases[i].ratio, .interval = cases[i].interval});
        g_test_message("%s", words);
        g_assert_true(g_str_has_prefix(words, cases[i].sentence));
        const UnitText change = ratio_format_within(cases[i].ratio, cases[i].interval);
        const UnitText range = ratio_format_interval(cases[i].ratio, cases[i].interval);
        g_assert_cmpstr(change.text, ==, cases[i].change);
        g_assert_cmpstr(range.text, ==, cases[i].range);
    }
    const UnitText without_interval = ratio_format_within(0.547, (Interval){NAN, NAN});
    g_assert_cmpstr(without_interval.text, ==, "-45%");
}

/* `count` runs near `time_s`, of which `odd` in every ten end with `outcome` after 100 s. */
static RunTable *runs_with(size_t count, double time_s, size_t odd, RunOutcome outcome)
{
    RunTable *table = run_table_new(LOAD_TIME_ONLY);
    for (size_t i = 0; i < count; i++) {
        const bool is_odd = i * 3 % 10 < odd;
        run_table_append(table, &(Run){.round = RUN_NO_ROUND,
                                       .outcome = is_odd ? outcome : RUN_GOOD,
                                       .time_s = is_odd ? 100 : time_s * (1 + (double)(i * 7 % 11) / 1e4)});
    }
    return table;
}

static void test_timeouts_are_bounds(void)
{
    g_autoptr(RunTable) plain = runs_with(100, 30, 0, RUN_GOOD), most = runs_with(100, 10, 7, RUN_TIMED_OUT);
    g_autoptr(Comparison) slower = compare(plain, most);
    g_assert_true(slower->outcome == OUTCOME_SLOWER && slower->at_least[SIDE_B] && !slower->at_least[SIDE_A]);
    g_assert_cmpfloat_with_epsilon(slower->ratio, 100.0 / 30, 0.01);
    g_assert_true(slower->interval.low > 1 && slower->interval.high == INFINITY);
    g_autoptr(Comparison) faster = compare(most, plain);
    g_assert_true(faster->outcome == OUTCOME_FASTER && faster->interval.low == 0);

    /* Two that both hit the limit are not known to be alike. */
    g_autoptr(Comparison) hidden = compare(most, most);
    g_assert_true(hidden->outcome == OUTCOME_UNDECIDED && isnan(hidden->runs_needed));
    g_assert_cmpint(gate_judge_comparison(hidden), ==, GATE_MAY_BE_SLOWER);

    g_autoptr(RunTable) few = runs_with(100, 30, 2, RUN_TIMED_OUT);
    g_autoptr(Comparison) tail = compare(plain, few);
    g_assert_true(tail->outcome == OUTCOME_EQUIVALENT && tail->tail == OUTCOME_SLOWER);
    g_assert_true(tail->shifts[SHIFT_P90].at_least[SIDE_B] && !tail->shifts[SHIFT_MEDIAN].at_least[SIDE_B]);
}

/* Fisher's one-sided p is C(n, k) / C(2n, k) for k failures in n against none: 0.0101 for 6 in 20, and
 * 0.00097 for 9 in 30. The limit is 0.005. */
static void test_failures(void)
{
    const struct {
        size_t count, of_a, of_b; /* in ten */
        GateFinding finding;
    } cases[] = {{30, 0, 3, GATE_FAILS_MORE},
                 {20, 0, 3, GATE_MAY_FAIL_MORE},
                 {30, 3, 3, GATE_PASSED},
                 {30, 3, 0, GATE_PASSED}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(RunTable) a = runs_with(cases[i].count, 1, cases[i].of_a, RUN_SIGNALLED);
        g_autoptr(RunTable) b = runs_with(cases[i].count, 1, cases[i].of_b, RUN_SIGNALLED);
        g_autoptr(Comparison) comparison = compare(a, b);
        g_assert_cmpint(comparison->outcome, ==, OUTCOME_EQUIVALENT);
        g_assert_cmpint(gate_judge_comparison(comparison), ==, cases[i].finding);
        g_assert_cmpint(comparison_is_decided(a, b, &COMPARISON_OPTIONS_DEFAULT), ==,
                        cases[i].finding != GATE_MAY_FAIL_MORE);
    }
}

static void test_the_gate(void)
{
    const struct {
        Outcome outcome;
        Direction better;
        double margin, ratio;
        Interval interval;
        GateFinding finding;
    } cases[] = {
        {OUTCOME_SLOWER, BETTER_LOWER, 2, 1.021, {1.001, 1.04}, GATE_SLOWER},
        {OUTCOME_SLOWER, BETTER_LOWER, 2, 1.019, {1.001, 1.04}, GATE_PASSED},
        {OUTCOME_SLOWER, BETTER_LOWER, 2, NAN, {NAN, NAN}, GATE_SLOWER},
        {OUTCOME_SLOWER, BETTER_HIGHER, 2, 0.95, {0.9, 0.99}, GATE_SLOWER},
        {OUTCOME_UNDECIDED, BETTER_LOWER, 2, 1.03, {0.97, 1.099}, GATE_PASSED},
        {OUTCOME_UNDECIDED, BETTER_LOWER, 2, 1.03, {0.97, 1.101}, GATE_MAY_BE_SLOWER},
        {OUTCOME_UNDECIDED, BETTER_LOWER, 15, 1, {0.8, 1.14}, GATE_PASSED},
        {OUTCOME_UNDECIDED, BETTER_HIGHER, 2, 1, {0.95, 1.5}, GATE_PASSED},
        {OUTCOME_UNDECIDED, BETTER_HIGHER, 2, 1, {0.85, 1.05}, GATE_MAY_BE_SLOWER},
        {OUTCOME_UNDECIDED, BETTER_LOWER, 2, 10, {NAN, NAN}, GATE_MAY_BE_SLOWER},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Comparison comparison = {.options.margin_percent = cases[i].margin,
                                       .better = cases[i].better,
                                       .ratio = cases[i].ratio,
                                       .interval = cases[i].interval,
                                       .outcome = cases[i].outcome};
        g_assert_cmpint(gate_judge_comparison(&comparison), ==, cases[i].finding);
    }
}

/* Each round is a process of three values, one of them disturbed. The rounds' better halves differ by 3% +
 * 0.2% times -2 to 2, so Student's t with 4 degrees of freedom (4.604) gives the interval. */
static void test_few_rounds_of_several_values(void)
{
    double a[15], b[15];
    gint64 rounds[15];
    for (size_t i = 0; i < 15; i++) {
        const size_t round = i / 3;
        rounds[i] = (gint64)round + 1;
        a[i] = (double)(1 + round * 3 % 5) * (i % 3 ? 1 : 1.5);
        b[i] = a[i] * exp(0.03 + 0.002 * ((double)(round * 2 % 5) - 2)) * (i % 3 ? 1 : 2);
    }
    g_autoptr(Comparison) comparison =
        duel_compare(&(Duel){15, a, b, rounds}, 15, COMPARISON_OPTIONS_DEFAULT);
    g_assert_true(comparison->by_round && comparison->processes[SIDE_B] == 5 &&
                  comparison->samples[SIDE_B]->count == 15);
    g_assert_cmpfloat_with_epsilon(log(comparison->ratio), 0.03, 1e-9);
    g_assert_cmpfloat_with_epsilon(log(comparison->interval.high), 0.03 + 4.604 * 0.002 * sqrt(2.5 / 5),
                                   1e-5);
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
        g_autofree char *words = words_of(comparison);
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
    g_test_add_func("/comparison/sentences", test_sentences);
    g_test_add_func("/comparison/timeouts-are-bounds", test_timeouts_are_bounds);
    g_test_add_func("/comparison/failures", test_failures);
    g_test_add_func("/comparison/the-gate", test_the_gate);
    g_test_add_func("/comparison/few-rounds-of-several-values", test_few_rounds_of_several_values);
    g_test_add_func("/comparison/awkward-values", test_awkward_values);
    return g_test_run();
}
