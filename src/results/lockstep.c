#include "results/lockstep.h"

#include <math.h>

enum { FEWEST_ROUNDS = 6 };

/* Of the values at each end. One disturbed round then moves nothing, and few rounds say more than a median.
 */
#define TRIMMED_SHARE 0.2

/* Beyond these, CPU time no longer stands for a side's time. */
#define MOST_WAITING_SHARE 0.05
#define MOST_CPUS 1.2
#define MOST_CPUS_APART 0.05

/* The two lengths of slice disagree if their ratios differ by more than this, and not by chance. */
#define SLICE_TOLERANCE 0.005
#define SLICE_RISK 0.002

/* Noise has not cancelled if the rounds' ratios deviate by more than this, and one side varies that many
 * times as much as the other. */
#define MOST_DEVIATION 0.06
#define UNEVEN_FACTOR 2.0

/* What lockstep may be off by, however many rounds there are: a floor, and a share of the change itself. */
#define LEAST_ALLOWANCE 0.0005
#define RELATIVE_ALLOWANCE 0.05

/* A larger change suggests unlike programs, which share the caches unevenly whatever the slice. Past
 * twice this, the ordinary rounds answer. */
#define LARGE_CHANGE 0.05
#define LARGE_CHANGE_ALLOWANCE 0.5

static const LockstepRound *round_at(const GArray *rounds, size_t index)
{
    return &g_array_index(rounds, LockstepRound, index);
}

/* Over the rounds whose slices lie in that range. */
static Estimate estimate_ratio(const GArray *rounds, double shortest_s, double longest_s)
{
    g_autofree double *logarithms = g_new(double, rounds->len);
    size_t count = 0;
    for (size_t i = 0; i < rounds->len; i++) {
        const LockstepRound *round = round_at(rounds, i);
        if (round->slice_s >= shortest_s && round->slice_s <= longest_s)
            logarithms[count++] = log(round->sides[1].time_s / round->sides[0].time_s);
    }
    return estimate_trimmed_mean(logarithms, count, TRIMMED_SHARE);
}

/* The median of a field of LockstepSide. On a busy machine any program now and then waits for a lock. */
static double typical(const GArray *rounds, size_t side, size_t offset)
{
    g_autofree double *values = g_new(double, rounds->len);
    for (size_t i = 0; i < rounds->len; i++)
        values[i] = G_STRUCT_MEMBER(const double, &round_at(rounds, i)->sides[side], offset);
    return quantile_of(values, rounds->len, 0.5);
}

static bool find_failure(const GArray *rounds, LockstepFinding *finding)
{
    for (size_t i = 0; i < rounds->len; i++) {
        const LockstepRound *round = round_at(rounds, i);
        if (round->sides[0].time_s > 0 && round->sides[1].time_s > 0)
            continue;
        finding->state = round->slice_s > 0 ? LOCKSTEP_FAILS : LOCKSTEP_COLLIDES;
        finding->side = round->sides[0].time_s >= 0;
        return true;
    }
    return false;
}

/* Sets the state if a side does more than compute on one CPU. Returns how far the little that the sides do of
 * that could move the ratio. */
static double check_sides(const GArray *rounds, LockstepFinding *finding)
{
    double waiting[2], cpus[2];
    for (size_t side = 0; side < 2; side++) {
        const double asleep = typical(rounds, side, offsetof(LockstepSide, asleep_share));
        const double in_io = typical(rounds, side, offsetof(LockstepSide, io_share));
        waiting[side] = asleep + in_io;
        cpus[side] = fmax(1, typical(rounds, side, offsetof(LockstepSide, cpus)));
        if (waiting[side] > MOST_WAITING_SHARE && (side == 0 || waiting[1] > waiting[0])) {
            finding->state = asleep > in_io ? LOCKSTEP_SLEEPS : LOCKSTEP_WAITS_FOR_IO;
            finding->side = side;
        }
    }
    const double cpus_apart = fabs(cpus[1] - cpus[0]);
    if (finding->state == LOCKSTEP_USED &&
        (fmax(cpus[0], cpus[1]) > MOST_CPUS || cpus_apart > MOST_CPUS_APART)) {
        finding->state = LOCKSTEP_SEVERAL_CPUS;
        finding->side = cpus[1] > cpus[0];
    }
    return fabs(waiting[1] - waiting[0]) + cpus_apart;
}

/* Each side must refill the caches that the other has emptied, which costs more where slices are short. Sets
 * the state if that moves the ratio. Returns how far it may still be off. */
static double check_slices(const GArray *rounds, LockstepFinding *finding)
{
    double shortest_s = INFINITY;
    for (size_t i = 0; i < rounds->len; i++)
        shortest_s = fmin(shortest_s, round_at(rounds, i)->slice_s);
    const Estimate brief = estimate_ratio(rounds, 0, shortest_s);
    const Estimate longer = estimate_ratio(rounds, nextafter(shortest_s, INFINITY), INFINITY);
    const Estimate effect = estimate_difference(&longer, &brief);
    const Interval interval = estimate_interval(&effect, SLICE_RISK);
    if (isnan(interval.low))
        finding->state = LOCKSTEP_TOO_FEW;
    else if ((interval.low > 0 || interval.high < 0) && fabs(effect.value) > SLICE_TOLERANCE)
        finding->state = LOCKSTEP_DEPENDS_ON_SLICE;
    return 2 * fmax(0, fabs(effect.value) - 2 * effect.above);
}

/* The ratio then depends on the state of the machine, and so on lockstep itself: a side that lives on the
 * cache finds less of its data there when it runs at half the pace. */
static bool is_uneven(const GArray *rounds, const Estimate *ratio)
{
    g_autofree double *logarithms = g_new(double, rounds->len);
    double errors[2];
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < rounds->len; i++)
            logarithms[i] = log(round_at(rounds, i)->sides[side].time_s);
        errors[side] = estimate_trimmed_mean(logarithms, rounds->len, TRIMMED_SHARE).above;
    }
    return ratio->above * sqrt(rounds->len) > MOST_DEVIATION &&
           fmax(errors[0], errors[1]) > UNEVEN_FACTOR * fmin(errors[0], errors[1]);
}

LockstepFinding lockstep_judge(const GArray *rounds, Interval ordinary)
{
    LockstepFinding finding = {.rounds = rounds ? rounds->len : 0};
    if (finding.rounds == 0 || find_failure(rounds, &finding))
        return finding;
    finding.state = finding.rounds < FEWEST_ROUNDS ? LOCKSTEP_TOO_FEW : LOCKSTEP_USED;
    if (finding.state != LOCKSTEP_USED)
        return finding;
    double allowance = check_sides(rounds, &finding);
    if (finding.state != LOCKSTEP_USED)
        return finding;
    allowance += check_slices(rounds, &finding);
    finding.estimate = estimate_ratio(rounds, 0, INFINITY);
    finding.estimate.allowance =
        LEAST_ALLOWANCE + allowance + RELATIVE_ALLOWANCE * fabs(finding.estimate.value);
    if (finding.state == LOCKSTEP_USED && is_uneven(rounds, &finding.estimate))
        finding.state = LOCKSTEP_UNEVEN;
    /* The ordinary interval is by far the wider, so the test is nearly at its risk. */
    const Interval likely = estimate_interval(&finding.estimate, 0.3);
    if (finding.state == LOCKSTEP_USED && isnan(ordinary.low))
        finding.state = LOCKSTEP_TOO_FEW;
    else if (finding.state == LOCKSTEP_USED && (likely.high < ordinary.low || likely.low > ordinary.high))
        finding.state = LOCKSTEP_CONTRADICTED;
    const double value = finding.estimate.value;
    if (finding.state == LOCKSTEP_USED && fabs(value) > 2 * LARGE_CHANGE)
        finding.state = LOCKSTEP_LARGE_CHANGE;
    const double unchecked = fmax(value - ordinary.low, ordinary.high - value) - finding.estimate.allowance;
    finding.estimate.allowance +=
        fmax(0, fmin(LARGE_CHANGE_ALLOWANCE * (fabs(value) - LARGE_CHANGE), unchecked));
    return finding;
}

/* For Go, that of the whole process. NaN if no run has it. */
static double typical_metric(const RunTable *runs, const char *name)
{
    g_autofree char *of_process = g_strconcat(METRIC_PROCESS_PREFIX, name, NULL);
    const MetricColumn *column = run_table_metric(runs, of_process);
    column = column ? column : run_table_metric(runs, name);
    return column ? estimate_trimmed_mean(column->values, runs->count, TRIMMED_SHARE).value : NAN;
}

bool lockstep_suits(const RunTable *runs)
{
    const double cpus = (typical_metric(runs, METRIC_USER_TIME) + typical_metric(runs, METRIC_SYSTEM_TIME)) /
                        typical_metric(runs, METRIC_TIME);
    /* On a busy machine such a program gets less, but it is pushed off the CPU far more often than it leaves.
     */
    const bool is_crowded_out = typical_metric(runs, METRIC_INVOLUNTARY_SWITCHES) >
                                3 * typical_metric(runs, METRIC_VOLUNTARY_SWITCHES);
    return runs->failed == 0 && cpus <= MOST_CPUS && (cpus >= 1 - MOST_WAITING_SHARE || is_crowded_out);
}
