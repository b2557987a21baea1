#include "results/gates.h"
#include "spec/collisions.h"
#include "tests/compared.h"

static const Machine noisy = {"", MACHINE_STEADY, 0, 0.08};

static LockstepRound round_of(size_t number, double ratio)
{
    return (LockstepRound){number % 2 ? 0.004 : 0.001,
                           {{.time_s = 1, .cpus = 1}, {.time_s = ratio, .cpus = 1}}};
}

/* The ratio is `with_short` with short slices, and each round deviates by 0.6%. */
static GArray *rounds_new(size_t count, double with_short, double with_long, uint64_t seed)
{
    GArray *rounds = g_array_new(FALSE, FALSE, sizeof(LockstepRound));
    Random random = random_stream(seed, 0);
    for (size_t i = 0; i < count; i++) {
        const LockstepRound round =
            round_of(i, (i % 2 ? with_long : with_short) * exp(0.006 * random_normal(&random)));
        g_array_append_val(rounds, round);
    }
    return rounds;
}

static Comparison *compare(const GArray *rounds, double ordinary_ratio, double margin_percent)
{
    g_auto(Duel) duel = duel_new(noisy, 20, ordinary_ratio, true, 1);
    return duel_compare(
        &duel, 20,
        (ComparisonOptions){.margin_percent = margin_percent, .together = true, .lockstep = rounds});
}

/* SciPy 1.10: trim_mean(x, 0.2), and the winsorized sum of squares over h (h - 1), with h = 6. */
static void test_reference(void)
{
    static const double percents[] = {1.2, 0.4, 0.9, 1.6, 9, 0.7, -3, 1.1, 1.3, 0.8};
    g_autoptr(GArray) rounds = g_array_new(FALSE, FALSE, sizeof(LockstepRound));
    for (size_t i = 0; i < G_N_ELEMENTS(percents); i++) {
        const LockstepRound round = round_of(i, exp(percents[i] / 100));
        g_array_append_val(rounds, round);
    }
    const LockstepFinding finding = lockstep_judge(rounds, (Interval){-1, 1});
    g_assert_cmpint(finding.state, ==, LOCKSTEP_USED);
    g_assert_cmpfloat_with_epsilon(finding.estimate.value, 0.01, 1e-12);
    g_assert_cmpfloat_with_epsilon(finding.estimate.above, 0.00146059349, 1e-10);
    g_assert_cmpfloat(finding.estimate.freedom, ==, 5);
}

static void test_a_small_change_is_named(void)
{
    g_autoptr(GArray) rounds = rounds_new(40, 1.01, 1.01, 1);
    g_autoptr(Comparison) ordinary = compare(NULL, 1.01, 2), usual = compare(rounds, 1.01, 2),
                          lenient = compare(rounds, 1.01, 10);
    g_assert_cmpint(ordinary->outcome, ==, OUTCOME_UNDECIDED);
    g_assert_cmpint(usual->method, ==, METHOD_LOCKSTEP);
    g_assert_cmpint(usual->outcome, ==, OUTCOME_SLOWER);
    g_assert_cmpint(gate_judge_comparison(usual), ==, GATE_PASSED);
    g_assert_cmpfloat(usual->medians[SIDE_B], ==, ordinary->medians[SIDE_B]);
    g_assert_cmpint(lenient->outcome, ==, OUTCOME_EQUIVALENT);
}

static void expect_fallback(const GArray *rounds, double ordinary_ratio, LockstepState state)
{
    g_autoptr(Comparison) with = compare(rounds, ordinary_ratio, 2),
                          without = compare(NULL, ordinary_ratio, 2);
    g_assert_cmpint(with->lockstep.state, ==, state);
    g_assert_cmpint(with->method, ==, METHOD_PAIRED);
    g_assert_cmpfloat(with->interval.low, ==, without->interval.low);
}

static void test_checks_of_the_ratio(void)
{
    g_autoptr(GArray) few = rounds_new(5, 1, 1, 1), by_slice = rounds_new(30, 1.05, 1.02, 1),
                      steady = rounds_new(30, 1.3, 1.3, 1);
    expect_fallback(few, 1, LOCKSTEP_TOO_FEW);
    expect_fallback(by_slice, 1.03, LOCKSTEP_DEPENDS_ON_SLICE);
    expect_fallback(steady, 1, LOCKSTEP_CONTRADICTED);
    expect_fallback(steady, 1.3, LOCKSTEP_LARGE_CHANGE);
    g_assert_cmpint(lockstep_judge(steady, (Interval){-0.1, 0.5}).state, ==, LOCKSTEP_LARGE_CHANGE);
    for (guint i = 0; i < steady->len; i++)
        g_array_index(steady, LockstepRound, i).sides[SIDE_B].time_s = 0.8 + i / 2 % 5 * 0.1;
    expect_fallback(steady, 1, LOCKSTEP_UNEVEN);
}

static GArray *rounds_with_b(LockstepSide side)
{
    GArray *rounds = rounds_new(30, 1, 1, 1);
    for (guint i = 0; i < rounds->len; i++)
        g_array_index(rounds, LockstepRound, i).sides[SIDE_B] = side;
    return rounds;
}

static void test_checks_of_a_side(void)
{
    static const struct {
        LockstepSide side;
        LockstepState state;
    } cases[] = {{{1, 0.1, 0, 1}, LOCKSTEP_SLEEPS},
                 {{1, 0.01, 0.1, 1}, LOCKSTEP_WAITS_FOR_IO},
                 {{1, 0, 0, 1.1}, LOCKSTEP_SEVERAL_CPUS},
                 {{NAN, 0, 0, 1}, LOCKSTEP_FAILS}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) rounds = rounds_with_b(cases[i].side);
        expect_fallback(rounds, 1, cases[i].state);
        g_assert_cmpuint(lockstep_judge(rounds, (Interval){-1, 1}).side, ==, SIDE_B);
    }
    /* A sleep too short to give lockstep up for still lies within its interval. */
    g_autoptr(GArray) napping = rounds_with_b((LockstepSide){1, 0.02, 0, 1});
    g_autoptr(Comparison) comparison = compare(napping, 1.02, 2);
    g_assert_cmpint(comparison->method, ==, METHOD_LOCKSTEP);
    g_assert_cmpfloat(comparison->interval.high, >=, 1.02);
}

static void test_equal_sides(void)
{
    enum { TRIALS = 1000 };
    size_t winners = 0, doubted = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        g_autoptr(GArray) rounds = rounds_new(6 + seed % 40, 1, 1, seed);
        const LockstepFinding finding = lockstep_judge(rounds, (Interval){-1, 1});
        const Interval interval = estimate_interval(&finding.estimate, COMPARISON_RISK);
        doubted += finding.state != LOCKSTEP_USED;
        winners += interval.low > 0 || interval.high < 0;
    }
    g_assert_cmpuint(winners, <=, TRIALS / 50);
    g_assert_cmpuint(doubted, <=, TRIALS / 100);
}

static void test_collisions(void)
{
    static const struct {
        const char *a, *b;
        bool collide;
    } cases[] = {
        {"shell: sort a > out", "shell: sort b >./out", true},
        {"shell: sort a > 'out'", "shell: sort b 2> out", true},
        {"shell: a >> log", "shell: b >>log", false},
        {"command: cc a.c -o prog", "command: cc -O2 a.c -o prog", true},
        {"command: dd if=a of=x", "command: a --output=x", true},
        {"command: a, output: x", "shell: b > x", true},
        {"shell: a > out1", "shell: b > out2", false},
        {"shell: a >/dev/null 2>&1", "shell: b >/dev/null 2>&1", false},
        {"shell: a > out, cwd: /one", "shell: a > out, cwd: /other", false},
        {"command: grep -o word a", "command: grep -o word b", false},
        {"shell: awk '$1 > 5' a", "shell: awk '$1 > 5' b", false},
        {"command: a, prepare: rm -f x", "command: b, prepare: rm -f x", true},
        {"command: ./prog, prepare: cp old prog", "command: ./prog, prepare: cp new prog", true},
        {"command: gzip x, prepare: cp in x", "command: wc x", true},
        {"command: gzip -f a, prepare: cp -f in a", "command: gzip -f b, prepare: cp -f in b", false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text =
            g_strdup_printf("name: c\nbenchmarks: [{name: a, %s}, {name: b, %s}]", cases[i].a, cases[i].b);
        g_autoptr(GError) error = NULL;
        g_autoptr(CampaignSpec) spec = spec_from_text(text, &error);
        g_assert_no_error(error);
        g_autofree char *cause = collision_between(spec->benchmarks->pdata[0], spec->benchmarks->pdata[1]);
        g_test_message("%s", text);
        g_assert_cmpint(cause != NULL, ==, cases[i].collide);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/lockstep/reference", test_reference);
    g_test_add_func("/lockstep/a-small-change-is-named", test_a_small_change_is_named);
    g_test_add_func("/lockstep/checks-of-the-ratio", test_checks_of_the_ratio);
    g_test_add_func("/lockstep/checks-of-a-side", test_checks_of_a_side);
    g_test_add_func("/lockstep/equal-sides", test_equal_sides);
    g_test_add_func("/lockstep/collisions", test_collisions);
    return g_test_run();
}
