#include "results/comparison_shifts.h"

#include "stats/estimate.h"

#include <gsl/gsl_cdf.h>
#include <math.h>

/* The last three of these, or the first three where higher is better, are the tail. */
static const double probabilities[SHIFT_COUNT] = {0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99};
enum { TAIL_SHIFTS = 3, RUNS_BEYOND_FOR_INTERVAL = 3 };

/* Values of one process may say no more than one of them does. */
static double independent_share(const Comparison *comparison, SideName side)
{
    const size_t processes = comparison->processes[side];
    return processes ? (double)processes / (double)comparison->samples[side]->count : 1;
}

bool comparison_is_bound(const Comparison *comparison, SideName side, double probability)
{
    const size_t hidden = comparison->timed_out[side];
    return hidden && (double)hidden >= (1 - probability) * (double)comparison->samples[side]->count;
}

/* The share of the runs that lies below a true quantile is binomial, which says how far up it may be. */
Interval comparison_open_interval(const Comparison *comparison, double probability, Interval gap)
{
    const double reach = gsl_cdf_ugaussian_Qinv(comparison->risk / 2) * sqrt(probability * (1 - probability));
    bool open[SIDE_COUNT];
    for (SideName side = 0; side < SIDE_COUNT; side++)
        open[side] = comparison_is_bound(
            comparison, side, probability + reach / sqrt((double)comparison->samples[side]->count));
    return (Interval){open[SIDE_A] ? -INFINITY : gap.low, open[SIDE_B] ? INFINITY : gap.high};
}

/* Whether each side's processes are enough, and have enough values, for each to have that quantile. */
static bool processes_have_quantile(const Comparison *comparison, double probability)
{
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const Groups *groups = comparison->groups[side];
        const SortedSample *sample = comparison->samples[side];
        if (!groups || groups->count < FEWEST_PROCESSES || sample->values[0] <= 0 ||
            (double)sample->count * fmin(probability, 1 - probability) < (double)groups->count - 0.5)
            return false;
    }
    return true;
}

/* Welch's, of the logarithm of each process's own quantile, or of that over its median. */
static Estimate shift_by_process(const Comparison *comparison, double probability, bool over_median)
{
    Estimate sides[SIDE_COUNT];
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const Groups *groups = comparison->groups[side];
        g_autofree double *logs = g_new(double, groups->count);
        for (size_t i = 0; i < groups->count; i++)
            logs[i] = log(groups_quantile(groups, i, probability) / (over_median ? groups->medians[i] : 1));
        sides[side] = estimate_mean(logs, groups->count);
    }
    return estimate_difference(&sides[SIDE_A], &sides[SIDE_B]);
}

static bool has_too_few_runs(const Comparison *comparison)
{
    return comparison->of_samples && isnan(comparison->interval.low);
}

static Interval shift_interval(const Comparison *comparison, double probability)
{
    Estimate sides[SIDE_COUNT];
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        if (comparison->samples[side]->values[0] <= 0)
            return (Interval){NAN, NAN};
        sides[side] = estimate_quantile(comparison->samples[side], probability, true);
        sides[side].below /= sqrt(independent_share(comparison, side));
        sides[side].above /= sqrt(independent_share(comparison, side));
    }
    Estimate shift = processes_have_quantile(comparison, probability)
                         ? shift_by_process(comparison, probability, false)
                         : estimate_difference(&sides[SIDE_A], &sides[SIDE_B]);
    shift.allowance = comparison->drift_percent / 100;
    const Interval interval =
        comparison_open_interval(comparison, probability, estimate_interval(&shift, comparison->risk));
    return (Interval){exp(interval.low), exp(interval.high)};
}

static QuantileShift measure_shift(const Comparison *comparison, double probability)
{
    const SortedSample *a = comparison->samples[SIDE_A], *b = comparison->samples[SIDE_B];
    QuantileShift shift = {probability, {NAN, NAN}, .ratio = NAN, .interval = {NAN, NAN}};
    const size_t count = MIN(a->count, b->count);
    if (!estimate_has_quantile(count, probability))
        return shift;
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        shift.values[side] =
            estimate_level(comparison->samples[side], probability, comparison->timed_out[side] > 0);
        shift.at_least[side] = comparison_is_bound(comparison, side, probability);
    }
    if (sample_quantile(a, probability) > 0)
        shift.ratio = shift.values[SIDE_B] / shift.values[SIDE_A];
    const double runs_beyond = ((double)count + 0.5) * fmin(probability, 1 - probability);
    if (runs_beyond < RUNS_BEYOND_FOR_INTERVAL || has_too_few_runs(comparison))
        return shift;
    /* The interval is around smoothed quantiles, so it may have to stretch to the ratio that is shown. */
    shift.interval = shift_interval(comparison, probability);
    if (shift.interval.low > shift.ratio)
        shift.interval.low = shift.ratio;
    if (shift.interval.high < shift.ratio)
        shift.interval.high = shift.ratio;
    return shift;
}

/* Both sides' values on A's scale, so that a shift of the whole distribution is no change in its tail. */
static SortedSample *pool_aligned(const SortedSample *a, const SortedSample *b, double ratio)
{
    g_autofree double *values = g_new(double, a->count + b->count);
    for (size_t i = 0; i < a->count + b->count; i++)
        values[i] = i < a->count ? a->values[i] : b->values[i - a->count] / ratio;
    return sample_sort(values, a->count + b->count);
}

/* The quantile test: Fisher's exact, two-sided, of how the runs beyond a pooled quantile fall to the sides.
 */
static double tail_p_value(const Comparison *comparison, const SortedSample *pooled, double probability)
{
    const SortedSample *a = comparison->samples[SIDE_A];
    const double limit = sample_quantile(pooled, probability);
    const bool upper = probability > 0.5;
    const size_t of_all =
        upper ? pooled->count - sample_count_up_to(pooled, limit) : sample_count_below(pooled, limit);
    const size_t of_a = upper ? a->count - sample_count_up_to(a, limit) : sample_count_below(a, limit);

    const double share = fmin(independent_share(comparison, SIDE_A), independent_share(comparison, SIDE_B));
    const unsigned hits = (unsigned)lround((double)of_a * share),
                   draws = (unsigned)lround((double)of_all * share);
    const unsigned runs_a = (unsigned)lround((double)a->count * share);
    const unsigned runs_b = (unsigned)lround((double)(pooled->count - a->count) * share);
    const double at_most = gsl_cdf_hypergeometric_P(hits, runs_a, runs_b, draws);
    const double at_least = hits ? gsl_cdf_hypergeometric_Q(hits - 1, runs_a, runs_b, draws) : 1;
    return 2 * fmin(at_most, at_least);
}

/* Whether the quantile moved against the median by more than chance, in the direction of its ratio. */
static bool tail_moved(const Comparison *comparison, const QuantileShift *shift, double ratio)
{
    const double risk = comparison->risk / TAIL_SHIFTS;
    if (processes_have_quantile(comparison, shift->probability)) {
        const Estimate stretch = shift_by_process(comparison, shift->probability, true);
        const Interval interval = estimate_interval(&stretch, risk);
        return shift->ratio > 1 ? interval.low > 0 : interval.high < 0;
    }
    g_autoptr(SortedSample) pooled =
        pool_aligned(comparison->samples[SIDE_A], comparison->samples[SIDE_B], ratio);
    return tail_p_value(comparison, pooled, shift->probability) < risk;
}

static void find_tail(Comparison *comparison)
{
    const double ratio = comparison->medians[SIDE_B] / comparison->medians[SIDE_A];
    if (!(comparison->ratio > 0 && ratio > 0) || comparison->better == BETTER_UNKNOWN)
        return;
    const bool lower_is_better = comparison->better == BETTER_LOWER;
    double largest = (comparison->options.margin_percent + comparison->drift_percent) / 100;
    for (size_t step = 0; step < TAIL_SHIFTS; step++) {
        const size_t index = lower_is_better ? SHIFT_COUNT - 1 - step : step;
        const QuantileShift *shift = &comparison->shifts[index];
        /* It must differ both from A's tail and from what the medians' ratio would make of that. */
        const double size = fmin(fabs(log(shift->ratio)), fabs(log(shift->ratio / ratio)));
        const bool lower_is_known = !shift->at_least[shift->ratio > 1 ? SIDE_A : SIDE_B];
        if (size > largest && lower_is_known && tail_moved(comparison, shift, ratio) &&
            (shift->ratio > 1) == (shift->ratio > ratio)) {
            largest = size;
            comparison->tail = (shift->ratio > 1) == lower_is_better ? OUTCOME_SLOWER : OUTCOME_FASTER;
            comparison->tail_shift = index;
        }
    }
}

void comparison_find_shifts(Comparison *comparison)
{
    for (size_t i = 0; i < SHIFT_COUNT; i++)
        comparison->shifts[i] = measure_shift(comparison, probabilities[i]);
    find_tail(comparison);
}
