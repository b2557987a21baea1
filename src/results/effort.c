#include "results/effort.h"

#include "results/comparison.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* Shorter runs are noisier by their lengths' ratio to this power. A verdict must survive the worst case, in
 * which all noise averages out within a run. Most of it is the machine's or the process's, and does not. */
#define WORST_NOISE_POWER 0.5
#define USUAL_NOISE_POWER 0.25

/* A width from a few runs is itself uncertain, so a stable benchmark is planned this far below its limit. */
#define VERDICT_CAUTION 1.5

#define CHANCE_OF_FINDING 0.9

/* The standard error of a normal sample's median, over that of its mean. */
#define MEDIAN_INEFFICIENCY 1.2533

/* For a Go benchmark that is not stable. "go test -count 10" spends at least 12 s on each. */
#define MOST_SPENT_ON_NOISE_S 1.6

#define PROCESS_START_S 0.005

/* Go chooses b.N for this many benchtimes. */
#define AIM 1.2

enum { FEWEST_RUNS = 10, FEWEST_ITERATIONS = 10, MOST_GROWTH = 100, MOST_ITERATIONS = 1000000000 };

static const double benchtimes_s[] = {0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5};
static const size_t run_counts[] = {10, 12, 15, 20, 25, 30, 40, 50, 60, 80, 100, 150, 200, 300, 500, 1000};

double effort_pair_deviation(const double *times_s, size_t count)
{
    g_autofree double *gaps = g_new(double, count);
    for (size_t i = 1; i < count; i++)
        gaps[i - 1] = fabs(log(times_s[i] / times_s[i - 1]));
    g_autoptr(SortedSample) sample = sample_sort(gaps, count > 0 ? count - 1 : 0);
    /* The upper quartile sees a second mode that the median would miss. */
    return sample_quantile(sample, 0.75) / gsl_cdf_ugaussian_Pinv(0.875);
}

/* Go's loops take this long in all: it searches for b.N, which it grows a hundredfold at most. */
static double loops_s(double benchtime_s, double operation_s)
{
    double iterations = 1, total = 1;
    while (iterations * operation_s < benchtime_s && iterations < MOST_ITERATIONS) {
        const double aim = fmin(floor(AIM * benchtime_s / operation_s), MOST_GROWTH * iterations);
        iterations = fmin(fmax(aim, iterations + 1), MOST_ITERATIONS);
        total += iterations;
    }
    return total * operation_s;
}

static double run_cost_s(const EffortBasis *basis, double benchtime_s)
{
    if (!(benchtime_s < basis->benchtime_s))
        return basis->run_s;
    const double before_s = loops_s(basis->benchtime_s, basis->summary->median);
    const double search_s = fmax(before_s - AIM * basis->benchtime_s, 0);
    const double fixed_s = fmin(fmax(basis->untimed_s - search_s, PROCESS_START_S), basis->run_s);
    return fixed_s + (basis->run_s - fixed_s) * loops_s(benchtime_s, basis->summary->median) / before_s;
}

static double noise_growth(const EffortBasis *basis, double benchtime_s, double power)
{
    return benchtime_s < basis->benchtime_s ? pow(basis->benchtime_s / benchtime_s, power) : 1;
}

static double student(double risk, size_t runs)
{
    return gsl_cdf_tdist_Qinv(risk, (double)MAX(runs, 2) - 1);
}

static EffortChoice choice_of(const EffortBasis *basis, size_t runs, double benchtime_s)
{
    const double errors = student(COMPARISON_RISK / 2 / (double)MAX(basis->comparisons, 1), runs) +
                          student(1 - CHANCE_OF_FINDING, runs);
    const double deviation = basis->pair_deviation * noise_growth(basis, benchtime_s, USUAL_NOISE_POWER);
    return (EffortChoice){runs, benchtime_s, (double)runs * run_cost_s(basis, benchtime_s),
                          100 * expm1(errors * MEDIAN_INEFFICIENCY * deviation / sqrt((double)runs))};
}

static bool stays_stable(const EffortBasis *basis, const EffortChoice *choice)
{
    const Summary *summary = basis->summary;
    double percent =
        summary->variability_percent * noise_growth(basis, choice->benchtime_s, WORST_NOISE_POWER);
    if (summary->rule.measure != MEASURE_RMAD)
        percent *= sqrt((double)summary->runs / (double)choice->runs) *
                   student(COMPARISON_RISK / 2, choice->runs) / student(COMPARISON_RISK / 2, summary->runs);
    return VERDICT_CAUTION * percent < summary->rule.threshold_percent;
}

/* Of two that find the slowdown, the cheaper; else the one that comes nearer to finding it. */
static bool is_better(const EffortChoice *choice, const EffortChoice *other)
{
    if (choice->resolves_percent <= COMPARISON_DOUBT_PERCENT &&
        other->resolves_percent <= COMPARISON_DOUBT_PERCENT)
        return choice->cost_s < other->cost_s;
    return choice->resolves_percent < other->resolves_percent;
}

static void consider(const EffortBasis *basis, double benchtime_s, double most_s, EffortChoice *best)
{
    for (size_t i = 0; i < G_N_ELEMENTS(run_counts); i++) {
        const EffortChoice choice = choice_of(basis, run_counts[i], benchtime_s);
        if (choice.cost_s > most_s)
            return;
        if ((!basis->is_stable || stays_stable(basis, &choice)) &&
            (best->cost_s > most_s || is_better(&choice, best)))
            *best = choice;
    }
}

EffortChoice effort_choose(const EffortBasis *basis)
{
    const Summary *summary = basis->summary;
    EffortChoice best = choice_of(basis, summary->runs, basis->benchtime_s);
    if (summary->runs < SUMMARY_MIN_RUNS || !(summary->median > 0) || isnan(best.resolves_percent)) {
        best.resolves_percent = NAN;
        return best;
    }
    size_t first = 0;
    while (first < G_N_ELEMENTS(benchtimes_s) && benchtimes_s[first] < FEWEST_ITERATIONS * summary->median)
        first++;
    double most_s = best.cost_s;
    if (!basis->is_stable && !isnan(basis->benchtime_s)) {
        const double shortest_s = benchtimes_s[MIN(first, G_N_ELEMENTS(benchtimes_s) - 1)];
        most_s = fmin(most_s, fmax(MOST_SPENT_ON_NOISE_S, FEWEST_RUNS * run_cost_s(basis, shortest_s)));
    }
    for (size_t i = first; i < G_N_ELEMENTS(benchtimes_s) && benchtimes_s[i] < basis->benchtime_s; i++)
        consider(basis, benchtimes_s[i], most_s, &best);
    consider(basis, basis->benchtime_s, most_s, &best);
    return best;
}
