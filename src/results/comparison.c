#include "results/comparison.h"

#include "results/comparison_shifts.h"
#include "results/summary.h"
#include "stats/dependence.h"
#include "stats/estimate.h"
#include "stats/groups.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* A forecast stops here, and says only that it takes at least as many. */
#define MOST_RUNS_FORECAST 1e6

/* Errors this much larger turn an even chance of deciding into four in five: (2.58 + 0.84) / 2.58. */
#define FORECAST_CAUTION 1.33

/* In standard errors; steady runs pass it by chance one time in 370. */
#define TREND_EVIDENCE 3.0

/* A mean whose error is more than this many times the median's has met an outlier. */
#define MEAN_SLACK 1.5

/* Lockstep is asked for to see small changes. So it names one from this share of the margin up, and goes on
 * until twice that is ruled out. */
#define LOCKSTEP_MARGIN_SHARE 0.25

/* With fewer rounds a median's error is itself so uncertain that the mean decides sooner. */
enum { FEW_ROUNDS = 20 };

/* One metric of one side, in run order. */
typedef struct {
    const RunTable *table;
    const double *values; /* NaN for a missing one */
    size_t count;
    const bool *timed_out; /* NULL unless the values are times */
} Side;

/* The values that count as one observation each: runs, rounds or processes. */
typedef struct {
    GArray *values; /* in order, with none missing */
    SortedSample *sample;
} Levels;

static void levels_clear(Levels *levels)
{
    g_array_unref(levels->values);
    g_free(levels->sample);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Levels, levels_clear)

static Levels levels_new(const double *values, size_t count)
{
    GArray *kept = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            g_array_append_val(kept, values[i]);
    return (Levels){kept, sample_sort(values, count)};
}

static const double *levels_in_order(const Levels *levels)
{
    return (const double *)(const void *)levels->values->data;
}

static bool levels_vary(const Levels *levels)
{
    const SortedSample *sample = levels->sample;
    return sample->count > 1 && sample->values[0] < sample->values[sample->count - 1];
}

static Drift levels_drift(const Levels *levels)
{
    const Variability variability = variability_of(levels->sample);
    return drift_find(levels_in_order(levels), levels->sample->count, levels->sample, &variability, 0);
}

/* B less A, with what is needed to turn it into a ratio and a forecast. */
typedef struct {
    Estimate estimate;
    bool logarithm;      /* as it is unless some value is 0 or less */
    size_t observations; /* on the side with fewer */
} SideGap;

/* A level that moved so far within one side may move as far again between the sides. */
static double drift_allowance(const Levels *levels, bool logarithm)
{
    const Drift drift = levels_drift(levels);
    if (drift.kind == DRIFT_NONE)
        return 0;
    const double median = fabs(variability_median(levels->sample));
    const double moved =
        fmax(median * drift.size_percent / 100, (drift.interval.high - drift.interval.low) / 2);
    return logarithm ? moved / median : moved;
}

/* Dependence too faint to prove in a short series still widens the error, as it would for an AR(1) series
 * whose correlation is one standard error less than the one seen. */
static double faint_dependence_factor(const Levels *levels)
{
    if (!levels_vary(levels))
        return 1;
    const double count = (double)levels->sample->count;
    const Dependence dependence = dependence_test(levels_in_order(levels), levels->sample);
    const double correlation = CLAMP(dependence.lag_one + 1 / count - 1 / sqrt(count), 0, 0.9);
    return sqrt((1 + correlation) / (1 - correlation));
}

/* Spearman's correlation of two series of one length; 0 if either is constant. */
static double rank_correlation(const double *one, const double *other, size_t count)
{
    g_autofree double *work = g_new(double, 2 * count);
    const double correlation = count > 1 ? gsl_stats_spearman(one, 1, other, 1, count, work) : 0;
    return isfinite(correlation) ? correlation : 0;
}

/* A trend through both sides, which may be too faint to prove in either. Returns the allowance for it. */
static double shared_trend(const Levels levels[SIDE_COUNT], bool logarithm)
{
    double evidence = 0, change = 0;
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const SortedSample *sample = levels[side].sample;
        g_autofree double *order = g_new(double, sample->count);
        for (size_t i = 0; i < sample->count; i++)
            order[i] = (double)i;
        const double correlation = rank_correlation(order, levels_in_order(&levels[side]), sample->count);
        evidence += correlation * sqrt((double)sample->count - 1) / M_SQRT2;
        /* A line rises by sqrt(12) of its deviations, and a normal's quartiles are 1.349 of them apart. */
        const double deviation = (sample_quantile(sample, 0.75) - sample_quantile(sample, 0.25)) / 1.349;
        change += correlation * sqrt(12) * deviation / (logarithm ? sample_quantile(sample, 0.5) : 1);
    }
    return fabs(evidence) > TREND_EVIDENCE ? fabs(change) / M_SQRT2 : 0;
}

static Levels levels_apart(const Side *runs, Comparison *comparison, SideName side)
{
    Groups *processes = runs->table->of_samples
                            ? groups_of_any_processes(runs->values, runs->table->processes, runs->count)
                            : groups_of_processes(runs->values, runs->table->processes, runs->count);
    comparison->groups[side] = processes;
    comparison->processes[side] = processes ? processes->count : 0;
    return processes ? levels_new(processes->medians, processes->count)
                     : levels_new(runs->values, runs->count);
}

static Estimate estimate_apart(const SortedSample *sample, const Levels *levels, bool logarithm)
{
    Estimate estimate = estimate_quantile(sample, 0.5, logarithm);
    if (levels->sample->count < sample->count) {
        const Estimate between = estimate_quantile(levels->sample, 0.5, logarithm);
        if (isnan(between.below))
            return (Estimate){estimate.value, NAN, NAN, NAN, 0};
        estimate.below = fmax(estimate.below, between.below);
        estimate.above = fmax(estimate.above, between.above);
        estimate.freedom = between.freedom;
    }
    const double factor = faint_dependence_factor(levels);
    estimate.below *= factor;
    estimate.above *= factor;
    estimate.allowance = drift_allowance(levels, logarithm);
    return estimate;
}

static bool all_positive(const Comparison *comparison)
{
    return sample_quantile(comparison->samples[SIDE_A], 0) > 0 &&
           sample_quantile(comparison->samples[SIDE_B], 0) > 0;
}

/* `rounds` are the only ones to take, or NULL for all. */
static void take_sample(Comparison *comparison, SideName side, const Side *runs, const Groups *rounds)
{
    g_autofree double *values = g_new(double, runs->count);
    size_t count = 0;
    for (size_t i = 0; i < runs->count; i++) {
        if (rounds && !groups_contain(rounds, runs->table->rounds[i]))
            continue;
        values[count++] = runs->values[i];
        comparison->timed_out[side] += runs->timed_out && runs->timed_out[i];
    }
    comparison->samples[side] = sample_sort(values, count);
}

static SideGap gap_apart(const Side runs[SIDE_COUNT], Comparison *comparison)
{
    for (SideName side = 0; side < SIDE_COUNT; side++)
        take_sample(comparison, side, &runs[side], NULL);
    const bool logarithm = all_positive(comparison);
    Levels levels[SIDE_COUNT];
    Estimate sides[SIDE_COUNT];
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        levels[side] = levels_apart(&runs[side], comparison, side);
        sides[side] = estimate_apart(comparison->samples[side], &levels[side], logarithm);
    }
    SideGap gap = {estimate_difference(&sides[SIDE_A], &sides[SIDE_B]), logarithm,
                   MIN(levels[SIDE_A].sample->count, levels[SIDE_B].sample->count)};
    gap.estimate.allowance = fmax(gap.estimate.allowance, shared_trend(levels, logarithm));
    levels_clear(&levels[SIDE_A]);
    levels_clear(&levels[SIDE_B]);
    return gap;
}

/* Whether the sides rise and fall together, by Spearman's correlation at 5%, or either of them drifts. */
static bool level_moves(const Levels *a, const Levels *b)
{
    const size_t count = a->sample->count;
    const double correlation = rank_correlation(levels_in_order(a), levels_in_order(b), count);
    return correlation * sqrt((double)count - 1) > 1.645 || levels_drift(a).kind != DRIFT_NONE ||
           levels_drift(b).kind != DRIFT_NONE;
}

/* B less A in each round. Free with g_free. */
static double *round_gaps(const double *a, const double *b, size_t count, bool logarithm)
{
    double *gaps = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        gaps[i] = logarithm ? log(b[i] / a[i]) : b[i] - a[i];
    return gaps;
}

/* The median of the rounds' own gaps. Their mean is sharper where the rounds are few or hold several values
 * each. It is over the better half of a round's values, as a disturbance only makes a value worse. It stands
 * in for the median unless an odd round has blown up its error, or it lies outside the median's interval. */
static Estimate estimate_by_round(const Groups *a, const Groups *b, const Comparison *comparison,
                                  bool logarithm)
{
    const size_t count = a->count;
    g_autofree double *gaps = round_gaps(a->medians, b->medians, count, logarithm);
    g_auto(Levels) levels = levels_new(gaps, count);
    Estimate median = estimate_quantile(levels.sample, 0.5, false);
    /* What the machine does to one side alone does not cancel. */
    const Drift drift = levels_drift(&levels);
    if (drift.kind != DRIFT_NONE) {
        median.below = fmax(median.below, (median.value - drift.interval.low) / NORMAL_99);
        median.above = fmax(median.above, (drift.interval.high - median.value) / NORMAL_99);
        return median;
    }
    const bool few = count >= SUMMARY_MIN_RUNS && count < FEW_ROUNDS;
    const bool nested = comparison->processes[SIDE_A] || comparison->processes[SIDE_B];
    if (!(nested || few) || comparison->timed_out[SIDE_A] || comparison->timed_out[SIDE_B])
        return median;

    g_autofree double *sharp_gaps = comparison->better == BETTER_LOWER
                                        ? round_gaps(a->lower_means, b->lower_means, count, logarithm)
                                        : round_gaps(a->upper_means, b->upper_means, count, logarithm);
    const Estimate mean = estimate_mean(sharp_gaps, count);
    const Interval plausible = estimate_interval(&median, COMPARISON_RISK);
    const bool agrees = mean.value >= plausible.low && mean.value <= plausible.high;
    return agrees && mean.above <= (median.below + median.above) / 2 * MEAN_SLACK ? mean : median;
}

/* Returns false, with nothing changed, if the sides share too few of their rounds. */
static bool gap_paired(const Side runs[SIDE_COUNT], Comparison *comparison, SideGap *gap)
{
    if (!comparison->options.together || !runs[SIDE_A].table->rounds || !runs[SIDE_B].table->rounds)
        return false;
    g_autoptr(Groups) a = groups_new(runs[SIDE_A].values, runs[SIDE_A].table->rounds, runs[SIDE_A].count, 0);
    g_autoptr(Groups) b = groups_new(runs[SIDE_B].values, runs[SIDE_B].table->rounds, runs[SIDE_B].count, 0);
    const size_t fewer_rounds = MIN(a->count, b->count);
    groups_keep_common(a, b);
    if (2 * a->count <= fewer_rounds ||
        a->count < MIN(ESTIMATE_MIN_VALUES, MIN(runs[SIDE_A].count, runs[SIDE_B].count)))
        return false;

    for (SideName side = 0; side < SIDE_COUNT; side++) {
        take_sample(comparison, side, &runs[side], a);
        comparison->processes[side] = comparison->samples[side]->count > a->count ? a->count : 0;
    }
    g_auto(Levels) levels_a = levels_new(a->medians, a->count);
    g_auto(Levels) levels_b = levels_new(b->medians, b->count);
    comparison->method = METHOD_PAIRED;
    comparison->rounds = a->count;
    comparison->by_round =
        comparison->processes[SIDE_A] || comparison->processes[SIDE_B] || level_moves(&levels_a, &levels_b);
    *gap = (SideGap){.logarithm = all_positive(comparison), .observations = a->count};
    const Estimate first = estimate_quantile(levels_a.sample, 0.5, gap->logarithm);
    const Estimate second = estimate_quantile(levels_b.sample, 0.5, gap->logarithm);
    gap->estimate = comparison->by_round ? estimate_by_round(a, b, comparison, gap->logarithm)
                                         : estimate_difference(&first, &second);
    if (comparison->processes[SIDE_A] && comparison->processes[SIDE_B]) {
        comparison->groups[SIDE_A] = g_steal_pointer(&a);
        comparison->groups[SIDE_B] = g_steal_pointer(&b);
    }
    return true;
}

static double risk_after(const ComparisonOptions *options, double observations)
{
    const double risk = COMPARISON_RISK / (double)MAX(options->tests, 1); /* Bonferroni's correction */
    return options->sequential ? estimate_risk_of_look(risk, fmax(observations, 1)) : risk;
}

/* The interval of the gap, or NaN where a few equal values would pass for certainty. */
static Interval gap_interval(const Comparison *comparison, const SideGap *gap)
{
    if (gap->estimate.below + gap->estimate.above == 0 && gap->observations < SUMMARY_MIN_RUNS)
        return (Interval){NAN, NAN};
    Interval interval = estimate_interval(&gap->estimate, comparison->risk);
    /* Where the middle runs are tied, the weighted medians differ only by a trace of the other runs. */
    if (!comparison->by_round && !isnan(interval.low) &&
        sample_quantile(comparison->samples[SIDE_A], 0.5) ==
            sample_quantile(comparison->samples[SIDE_B], 0.5))
        interval = (Interval){fmin(interval.low, 0), fmax(interval.high, 0)};
    return isnan(interval.low) ? interval : comparison_open_interval(comparison, 0.5, interval);
}

/* What a gap that is no logarithm is relative to; NaN where most of A's values are 0 or less. */
static double gap_scale(const Comparison *comparison, const SideGap *gap)
{
    if (gap->logarithm)
        return 1;
    return sample_quantile(comparison->samples[SIDE_A], 0.5) > 0 ? comparison->medians[SIDE_A] : NAN;
}

static double ratio_of(const Comparison *comparison, const SideGap *gap, double difference)
{
    if (gap->logarithm)
        return exp(difference);
    const double ratio = difference == 0 ? 1 : 1 + difference / gap_scale(comparison, gap);
    return ratio < 0 && sample_quantile(comparison->samples[SIDE_B], 0) >= 0 ? 0 : ratio;
}

static Outcome judge(const Comparison *comparison, Interval gap)
{
    const double margin = comparison->options.margin_percent / 100;
    const bool differs = gap.low > 0 || gap.high < 0;
    const bool is_named = differs && comparison->method == METHOD_LOCKSTEP &&
                          fabs(comparison->ratio - 1) > LOCKSTEP_MARGIN_SHARE * margin;
    if (comparison->interval.low >= 1 - margin && comparison->interval.high <= 1 + margin && !is_named)
        return OUTCOME_EQUIVALENT;
    if (!differs)
        return OUTCOME_UNDECIDED;
    if (comparison->better == BETTER_UNKNOWN)
        return OUTCOME_CHANGED;
    return (gap.low > 0) == (comparison->better == BETTER_LOWER) ? OUTCOME_SLOWER : OUTCOME_FASTER;
}

/* The runs at which the interval would exclude 1 or fit the margin, if the ratio stayed where it is. */
static double forecast_runs(const Comparison *comparison, const SideGap *gap, Interval now)
{
    const size_t values = MIN(comparison->samples[SIDE_A]->count, comparison->samples[SIDE_B]->count);
    const double runs = (double)(comparison->of_samples ? gap->observations : values);
    if (comparison->at_least[SIDE_A] || comparison->at_least[SIDE_B])
        return NAN;
    if (isnan(now.low))
        return fmax(SUMMARY_MIN_RUNS, ceil(runs * SUMMARY_MIN_RUNS / (double)MAX(gap->observations, 1)));
    const double margin = gap_scale(comparison, gap) * log1p(comparison->options.margin_percent / 100);
    const double size = fabs(gap->estimate.value);
    if (gap->estimate.allowance >= fmax(size, margin - size))
        return NAN;
    size_t total = (size_t)runs + 1;
    for (; (double)total < MOST_RUNS_FORECAST; total += 1 + total / 20) {
        const double growth = (double)total / runs;
        Estimate later = gap->estimate;
        later.below *= FORECAST_CAUTION / sqrt(growth);
        later.above *= FORECAST_CAUTION / sqrt(growth);
        later.freedom *= growth;
        const Interval interval =
            estimate_interval(&later, risk_after(&comparison->options, growth * (double)gap->observations));
        if (interval.low > 0 || interval.high < 0 || (interval.low >= -margin && interval.high <= margin))
            break;
    }
    /* It is rough, so it is given to two digits. */
    const double step = fmax(1, pow(10, floor(log10((double)total)) - 1));
    return ceil((double)total / step) * step;
}

/* Fisher's exact test, one-sided, of how the failed runs fall to the sides. */
static FailureOutcome judge_failures(const Comparison *comparison)
{
    const unsigned failed_a = (unsigned)comparison->failed[SIDE_A],
                   runs_a = (unsigned)comparison->attempts[SIDE_A];
    const unsigned failed_b = (unsigned)comparison->failed[SIDE_B],
                   runs_b = (unsigned)comparison->attempts[SIDE_B];
    if (!runs_a || !failed_b || (double)failed_b / runs_b <= (double)failed_a / runs_a)
        return FAILURES_NO_MORE;
    if (gsl_cdf_hypergeometric_Q(failed_b - 1, runs_b, runs_a, failed_a + failed_b) < comparison->risk / 2)
        return FAILURES_MORE;
    /* Agresti and Caffo's interval (2000) for the difference of two shares. */
    const double a = (failed_a + 1.0) / (runs_a + 2), b = (failed_b + 1.0) / (runs_b + 2);
    const double most = b - a + NORMAL_99 * sqrt(a * (1 - a) / (runs_a + 2) + b * (1 - b) / (runs_b + 2));
    return 100 * most >= COMPARISON_DOUBT_PERCENT ? FAILURES_IN_DOUBT : FAILURES_NO_MORE;
}

/* Puts the lockstep rounds' gap in the place of the ordinary one, if they pass their checks. */
static void try_lockstep(Comparison *comparison, const GArray *rounds, SideGap *gap)
{
    LockstepFinding *finding = &comparison->lockstep;
    /* Three or four rounds agree by chance too often to overrule it at the usual risk. */
    const double risk = gap->observations < SUMMARY_MIN_RUNS ? COMPARISON_RISK / 20 : COMPARISON_RISK;
    *finding = lockstep_judge(rounds, gap->logarithm ? estimate_interval(&gap->estimate, risk)
                                                     : (Interval){NAN, NAN});
    if (finding->state != LOCKSTEP_NONE && comparison->failed[SIDE_A] + comparison->failed[SIDE_B] > 0) {
        finding->state = LOCKSTEP_FAILS;
        finding->side = comparison->failed[SIDE_B] > 0;
    }
    if (finding->state != LOCKSTEP_USED)
        return;
    comparison->method = METHOD_LOCKSTEP;
    comparison->by_round = true;
    *gap = (SideGap){finding->estimate, .logarithm = true, .observations = finding->rounds};
}

Comparison *comparison_new(const RunTable *a, const RunTable *b, const ComparisonOptions *options)
{
    Comparison *comparison = g_new0(Comparison, 1);
    comparison->options = *options;
    comparison->options.metric = NULL;
    comparison->options.lockstep = NULL;
    Side runs[SIDE_COUNT] = {{.table = a}, {.table = b}};
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const RunTable *table =
            options->metric ? run_table_holding(runs[side].table, options->metric) : runs[side].table;
        const MetricColumn *column =
            options->metric ? run_table_metric(table, options->metric) : table->metrics;
        if (column) {
            runs[side] = (Side){table, column->values, table->count,
                                column == table->metrics && table->timed_out ? table->censored : NULL};
            comparison->better = options->better ? *options->better : column->better;
            comparison->of_samples |= table->of_samples;
        }
        comparison->failed[side] = table->failed;
        comparison->attempts[side] = table->good + table->failed;
    }
    SideGap gap;
    if (!gap_paired(runs, comparison, &gap))
        gap = gap_apart(runs, comparison);
    try_lockstep(comparison, options->lockstep, &gap);
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        comparison->medians[side] =
            estimate_level(comparison->samples[side], 0.5, comparison->timed_out[side] > 0);
        comparison->at_least[side] = comparison_is_bound(comparison, side, 0.5);
    }

    comparison->risk = risk_after(options, (double)gap.observations);
    const Interval interval = gap_interval(comparison, &gap);
    const double *medians = comparison->medians;
    if (comparison->by_round)
        comparison->ratio = ratio_of(comparison, &gap, gap.estimate.value);
    else if (gap.logarithm)
        comparison->ratio = medians[SIDE_B] / medians[SIDE_A];
    else
        comparison->ratio = ratio_of(comparison, &gap, medians[SIDE_B] - medians[SIDE_A]);
    comparison->interval =
        (Interval){ratio_of(comparison, &gap, interval.low), ratio_of(comparison, &gap, interval.high)};
    if (interval.low == interval.high) /* exp and log must not move it off the ratio */
        comparison->interval = (Interval){comparison->ratio, comparison->ratio};
    comparison->drift_percent = gap.estimate.allowance > 0 && comparison->method != METHOD_LOCKSTEP
                                    ? 100 * gap.estimate.allowance / gap_scale(comparison, &gap)
                                    : 0;
    comparison->outcome = judge(comparison, interval);
    comparison->failures = judge_failures(comparison);
    if (comparison->method == METHOD_LOCKSTEP) /* that is no drift, and mostly shrinks with more rounds */
        gap.estimate.allowance = 0;
    comparison->runs_needed =
        comparison->outcome == OUTCOME_UNDECIDED ? forecast_runs(comparison, &gap, interval) : NAN;

    const double a12 = hypothesis_a12(comparison->samples[SIDE_B], comparison->samples[SIDE_A]);
    comparison->cliffs_delta = 2 * a12 - 1;
    comparison->effect = hypothesis_effect_size(a12);
    if (!options->skip_shifts)
        comparison_find_shifts(comparison);
    return comparison;
}

void comparison_free(Comparison *comparison)
{
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        g_free(comparison->samples[side]);
        g_clear_pointer(&comparison->groups[side], groups_free);
    }
    g_free(comparison);
}

double comparison_worse_percent(const Comparison *comparison, double ratio)
{
    return 100 * (comparison->better == BETTER_LOWER ? ratio - 1 : 1 - ratio);
}

bool comparison_is_decided(const RunTable *a, const RunTable *b, const ComparisonOptions *options)
{
    ComparisonOptions quick = *options;
    quick.skip_shifts = true;
    g_autoptr(Comparison) comparison = comparison_new(a, b, &quick);
    const double worse_percent = comparison_worse_percent(comparison, comparison->ratio);
    if (comparison->outcome == OUTCOME_UNDECIDED)
        return comparison->failures == FAILURES_MORE;
    if (comparison->failures == FAILURES_MORE ||
        (comparison->outcome == OUTCOME_SLOWER && !(worse_percent <= options->margin_percent)))
        return true;
    const double reach = fmax(comparison->interval.high - 1, 1 - comparison->interval.low);
    if (comparison->failures == FAILURES_IN_DOUBT ||
        (comparison->method == METHOD_LOCKSTEP && comparison->outcome == OUTCOME_EQUIVALENT &&
         100 * reach > 2 * LOCKSTEP_MARGIN_SHARE * options->margin_percent))
        return false;
    comparison_find_shifts(comparison);
    const QuantileShift *tail =
        &comparison->shifts[comparison->better == BETTER_LOWER ? SHIFT_P90 : SHIFT_P10];
    return comparison->tail == OUTCOME_SLOWER || !(comparison_worse_percent(comparison, tail->ratio) >
                                                   fmax(COMPARISON_DOUBT_PERCENT, options->margin_percent));
}
