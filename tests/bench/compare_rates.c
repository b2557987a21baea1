/* How often a comparison names a winner, rightly and wrongly: on simulated machines, and between the halves
 * of real drifting series. */
#include "formats/import.h"
#include "results/summary.h"
#include "store/campaigns.h"
#include "tests/bench/target.h"
#include "tests/compared.h"
#include "tests/support.h"

#include <gsl/gsl_errno.h>
#include <gsl/gsl_statistics_double.h>

enum { TRIALS = 1000, SEQUENTIAL_TRIALS = 300, MOST_SEQUENTIAL_RUNS = 300 };

static const ComparisonOptions usual = {.margin_percent = MARGIN_PERCENT_DEFAULT, .skip_shifts = true};

static const Machine steady[] = {
    {"3% noise", MACHINE_STEADY, 0, 0.03},
    {"30% noise", MACHINE_STEADY, 0, 0.3},
    {"two equal modes", MACHINE_STEADY, 0, 0.01, .slow_share = 0.5},
    {"a coarse clock", MACHINE_STEADY, 0, 0.05, .tick = 0.095},
};
static const Machine drifting[] = {
    {"a 20% ramp", MACHINE_RAMP, 0.2, 0.03},    {"AR(1) wander", MACHINE_AR1, 0.08, 0.03},
    {"a random walk", MACHINE_WALK, 0.2, 0.03}, {"slow spells", MACHINE_SPELLS, 0.08, 0.03},
    {"waves", MACHINE_WAVE, 0.08, 0.03},
};

/* With a ratio of 1 the percentage that name a winner, and otherwise of those that say "slower". */
static double rate(Machine machine, size_t count, double ratio, bool interleaved)
{
    double hits = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        g_auto(Duel) duel = duel_new(machine, count, ratio, interleaved, seed);
        g_autoptr(Comparison) comparison = duel_compare(&duel, count, usual);
        hits += ratio == 1 ? names_a_winner(comparison->outcome) : comparison->outcome == OUTCOME_SLOWER;
    }
    return 100 * hits / TRIALS;
}

/* The same for hyperfine's summary, "1.05 ± 0.04 times faster", read as a winner where that leaves out 1. Its
 * runs are never interleaved. */
static double hyperfine_rate(Machine machine, size_t count, double ratio)
{
    double hits = 0;
    for (uint64_t seed = 0; seed < TRIALS; seed++) {
        g_auto(Duel) duel = duel_new(machine, count, ratio, false, seed);
        const double a = gsl_stats_mean(duel.a, 1, count), b = gsl_stats_mean(duel.b, 1, count);
        const double spread = hypot(gsl_stats_sd(duel.a, 1, count) / a, gsl_stats_sd(duel.b, 1, count) / b);
        hits += fmax(a / b, b / a) * (1 - spread) > 1 && (ratio == 1 || b > a);
    }
    return 100 * hits / TRIALS;
}

static bool check_same(Machine machine, bool interleaved)
{
    static const size_t counts[] = {4, 6, 10, 30, 100};
    double worst = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        worst = fmax(worst, rate(machine, counts[i], 1, interleaved));
    g_autofree char *label = g_strdup_printf("%% false winners, %s, worst of 4-100 runs: %s",
                                             interleaved ? "paired" : "apart", machine.name);
    return target_at_most(label, worst, 2);
}

/* Looks as --until-decided does. Also adds up the runs that it took. */
static double sequential_rate(Machine machine, double ratio, bool corrected, double *mean_runs)
{
    ComparisonOptions options = usual;
    options.sequential = corrected;
    double winners = 0;
    *mean_runs = 0;
    for (uint64_t seed = 0; seed < SEQUENTIAL_TRIALS; seed++) {
        g_auto(Duel) duel = duel_new(machine, MOST_SEQUENTIAL_RUNS, ratio, true, seed);
        Outcome outcome = OUTCOME_UNDECIDED;
        size_t count = 9;
        while (outcome == OUTCOME_UNDECIDED && count < duel.count) {
            count = MIN(count + 1 + count / 20, duel.count);
            g_autoptr(Comparison) comparison = duel_compare(&duel, count, options);
            outcome = comparison->outcome;
        }
        winners += names_a_winner(outcome);
        *mean_runs += (double)count / SEQUENTIAL_TRIALS;
    }
    return 100 * winners / SEQUENTIAL_TRIALS;
}

static bool check_sequential(void)
{
    const Machine machines[] = {steady[0], steady[1], drifting[1], drifting[3]};
    double runs;
    bool met = true;
    for (size_t i = 0; i < G_N_ELEMENTS(machines); i++) {
        g_autofree char *label = g_strdup_printf("%% false winners, until decided: %s", machines[i].name);
        met &= target_at_most(label, sequential_rate(machines[i], 1, true, &runs), 2);
    }
    printf("%% false winners if the plain interval were used at every look, 30%% noise: %.1f\n",
           sequential_rate(steady[1], 1, false, &runs));
    met &= target_at_least("% found until decided, 5% slower under 3% noise",
                           sequential_rate(steady[0], 1.05, true, &runs), 95);
    printf("Runs of each that this took, on average: %.0f\n", runs);
    return met;
}

static bool check_halves(Machine machine, size_t count)
{
    g_autofree char *label =
        g_strdup_printf("%% winners between halves of %zu runs: %s", 2 * count, machine.name);
    return target_at_most(label, rate(machine, count, 1, false), 20);
}

typedef struct {
    double drifting, winners, found;
} Halves;

static Outcome compare_halves(const RunTable *runs, double ratio)
{
    const size_t half = runs->count / 2;
    g_autofree double *later = g_new(double, half);
    for (size_t i = 0; i < half; i++)
        later[i] = ratio * runs->metrics->values[half + i];
    g_autoptr(Comparison) comparison =
        comparison_new(TIMES(runs->metrics->values, half, ), TIMES(later, half, ), &usual);
    return comparison->outcome;
}

/* Each series whose runs depend on their order is one comparison, with no correction for their number. */
static Halves count_real_halves(const char *name, const char *path)
{
    if (!path) {
        printf("%s: skipped, as the data is absent\n", name);
        return (Halves){0};
    }
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    g_assert_true(runs_file_import(store, path, NULL, NULL));
    g_autoptr(GPtrArray) campaigns = store_campaigns(store, NULL);
    g_autoptr(GPtrArray) benchmarks = store_series(store, ((Campaign *)campaigns->pdata[0])->id, NULL);
    Halves halves = {0};
    for (guint i = 0; i < benchmarks->len; i++) {
        g_autoptr(RunTable) runs =
            store_load_runs(store, ((Series *)benchmarks->pdata[i])->id, LOAD_TIME_ONLY, NULL);
        g_autoptr(Summary) summary = summary_new(runs->metrics->values, runs->count,
                                                 &(SummaryOptions){.rule = STABILITY_RULE_DEFAULT});
        if (summary->drift.kind == DRIFT_NONE)
            continue;
        halves.drifting++;
        halves.winners += names_a_winner(compare_halves(runs, 1));
        halves.found += compare_halves(runs, 1.5) == OUTCOME_SLOWER;
    }
    printf("%s, %.0f series: %.1f%% name a winner; %.0f%% find a second half made 50%% slower\n", name,
           halves.drifting, 100 * halves.winners / halves.drifting, 100 * halves.found / halves.drifting);
    return halves;
}

/* In Sandmark 4.12, one machine's level really steps at the middle run, which no method can tell from a
 * change. */
static bool check_real_halves(void)
{
    g_autofree char *path =
        g_build_filename(g_getenv("VARSCOPE_SOURCE"), "data/calibration/runs.csv.xz", NULL);
    g_autofree char *trunk_path = shared_file("data/sandmark/trunk.csv.xz");
    g_autofree char *stock_path = shared_file("data/sandmark/stock-4.12.csv.xz");
    const Halves own = count_real_halves("Calibration suite", path);
    const Halves trunk = count_real_halves("Sandmark trunk", trunk_path);
    const Halves stock = count_real_halves("Sandmark 4.12", stock_path);
    const bool met = target_at_most("% winners between real halves: calibration suite",
                                    100 * own.winners / own.drifting, 20);
    return target_at_most("% winners between real halves: all of these",
                          100 * (own.winners + trunk.winners + stock.winners) /
                              (own.drifting + trunk.drifting + stock.drifting),
                          20) &&
           met;
}

int main(void)
{
    gsl_set_error_handler_off();
    bool met = true;
    for (size_t i = 0; i < G_N_ELEMENTS(steady); i++) {
        met &= check_same(steady[i], true);
        met &= check_same(steady[i], false);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(drifting); i++)
        met &= check_same(drifting[i], true);

    met &= target_at_least("% found, 5% slower under 3% noise, 30 runs, paired",
                           rate(steady[0], 30, 1.05, true), 95);
    met &= target_at_least("% found, the same, apart", rate(steady[0], 30, 1.05, false), 95);
    met &= target_at_least("% found, the same, paired on a 20% ramp", rate(drifting[0], 30, 1.05, true), 95);
    printf("%% false winners from 3 runs of two equal modes: %.1f\n", rate(steady[2], 3, 1, false));
    printf("hyperfine's summary, 30 runs: %.1f%% found; %.1f%% false winners on a random walk, %.1f%% on the "
           "ramp\n",
           hyperfine_rate(steady[0], 30, 1.05), hyperfine_rate(drifting[2], 30, 1),
           hyperfine_rate(drifting[0], 30, 1));
    met &= check_sequential();

    for (size_t i = 0; i < G_N_ELEMENTS(drifting); i++) {
        met &= check_halves(drifting[i], 30);
        met &= check_halves(drifting[i], 250);
    }
    met &= check_real_halves();
    return !met;
}
