/* How often --fail-on-regression fails identical commands on evidence (as slower, with a slower tail, or
 * failing more often), and how often it catches real faults: on simulated machines, with fixed runs and until
 * decided. */
#include "results/gates.h"
#include "tests/bench/target.h"
#include "tests/compared.h"

#include <gsl/gsl_errno.h>

enum { TRIALS = 500, SEQUENTIAL_TRIALS = 300, FEWEST_RUNS = 10, MOST_RUNS = 300, UNTIL_DECIDED = 0 };

typedef struct {
    Machine machine;
    double crashes[SIDE_COUNT]; /* shares of the runs */
    double limit;               /* the timeout, or 0 */
    double ratio, spikes; /* B takes that many times as long, and this share of its runs 20 times more */
} Case;

static void append(RunTable *table, const Case *test, SideName side, double time_s, gint64 round,
                   Random *random)
{
    Run run = {.round = round, .time_s = time_s};
    if (side == SIDE_B && random_uniform(random) < test->spikes)
        run.time_s *= 20;
    if (random_uniform(random) < test->crashes[side])
        run.outcome = RUN_SIGNALLED;
    else if (test->limit > 0 && run.time_s > test->limit)
        run = (Run){.round = round, .outcome = RUN_TIMED_OUT, .time_s = test->limit};
    run_table_append(table, &run);
}

/* Looks as often as a campaign does. */
static GateFinding trial(const Case *test, size_t runs, uint64_t seed)
{
    const ComparisonOptions options = {
        .margin_percent = MARGIN_PERCENT_DEFAULT, .together = true, .sequential = runs == UNTIL_DECIDED};
    g_auto(Duel) duel = duel_new(test->machine, runs ? runs : MOST_RUNS, test->ratio, true, seed);
    Random random = random_stream(seed, 1);
    g_autoptr(RunTable) a = run_table_new(LOAD_TIME_ONLY), b = run_table_new(LOAD_TIME_ONLY);
    for (size_t round = 1; round <= duel.count; round++) {
        append(a, test, SIDE_A, duel.a[round - 1], (gint64)round, &random);
        append(b, test, SIDE_B, duel.b[round - 1], (gint64)round, &random);
        if (options.sequential && MIN(a->good, b->good) >= FEWEST_RUNS && round % (1 + round / 20) == 0 &&
            comparison_is_decided(a, b, &options))
            break;
    }
    g_autoptr(Comparison) comparison = comparison_new(a, b, &options);
    return gate_judge_comparison(comparison);
}

typedef struct {
    double on_evidence, in_all; /* in percent */
} Rates;

static Rates rates(const Case *test, size_t runs)
{
    const uint64_t trials = runs == UNTIL_DECIDED ? SEQUENTIAL_TRIALS : TRIALS;
    Rates failed = {0};
    for (uint64_t seed = 0; seed < trials; seed++) {
        const GateFinding finding = trial(test, runs, seed);
        failed.in_all += finding != GATE_PASSED;
        failed.on_evidence += finding != GATE_PASSED && !gate_cannot_judge(finding);
    }
    return (Rates){100 * failed.on_evidence / (double)trials, 100 * failed.in_all / (double)trials};
}

int main(void)
{
    static const Case identical[] = {
        {{"3% noise", MACHINE_STEADY, 0, 0.03}, .ratio = 1},
        {{"10% noise, a slow tenth", MACHINE_STEADY, 0, 0.1, .slow_share = 0.1}, .ratio = 1},
        {{"two equal modes", MACHINE_STEADY, 0, 0.01, .slow_share = 0.5}, .ratio = 1},
        {{"slow spells", MACHINE_SPELLS, 0.08, 0.03}, .ratio = 1},
        {{"a fifth crash", MACHINE_STEADY, 0, 0.03}, .crashes = {0.2, 0.2}, .ratio = 1},
        {{"a fifth time out", MACHINE_STEADY, 0, 0.03, .slow_share = 0.2}, .limit = 1.3, .ratio = 1},
    };
    static const Case faulty[] = {
        {{"5% slower", MACHINE_STEADY, 0, 0.03}, .ratio = 1.05},
        {{"30% of B's runs crash", MACHINE_STEADY, 0, 0.03}, .crashes = {0, 0.3}, .ratio = 1},
        {{"20% of B's runs take 20 times as long", MACHINE_STEADY, 0, 0.03}, .ratio = 1, .spikes = 0.2},
    };
    static const size_t counts[] = {10, 30, 100};
    gsl_set_error_handler_off();
    bool met = true;
    for (const Case *test = identical; test < identical + G_N_ELEMENTS(identical); test++) {
        double worst = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
            worst = fmax(worst, rates(test, counts[i]).on_evidence);
        const Rates watched = rates(test, UNTIL_DECIDED);
        g_autofree char *fixed = g_strdup_printf("%% failed, worst of 10-100 runs: %s", test->machine.name);
        g_autofree char *until = g_strdup_printf("%% failed, until decided (%.0f%% not judged): %s",
                                                 watched.in_all - watched.on_evidence, test->machine.name);
        met &= target_at_most(fixed, worst, 2);
        met &= target_at_most(until, watched.on_evidence, 2);
    }
    for (const Case *test = faulty; test < faulty + G_N_ELEMENTS(faulty); test++) {
        g_autofree char *label = g_strdup_printf("%% caught, until decided: %s", test->machine.name);
        met &= target_at_least(label, rates(test, UNTIL_DECIDED).in_all, 95);
    }
    return !met;
}
