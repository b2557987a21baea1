/* A change point by Page's cumulative sum (1954), against the level at the end of the series. It works on the
 * clipped medians of blocks, so that outliers do not steer it, and a test keeps a steady series whole. */
#include "stats/warm_up.h"

#include "stats/sample.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

/* In deviations of the last values. */
#define ALLOWANCE 0.75
#define PHASE_ALLOWANCE 1.75
#define CLIP 3.0
#define FAR_OUT 5.0

/* In standard errors. It is high because the cut is chosen to make the difference large. */
#define EVIDENCE 4.0

/* Shares of the level: a difference that is worth a cut, and one that a steady state does not have. */
#define WORTH_CUTTING 0.005
#define UNSTEADY 0.03

enum { BLOCKS = 100, FEWEST_KEPT = 5, FEWEST_SHARING = 3, NEAR_FOR_EACH_FAR = 2 };

/* A normal's deviation, from the 10th and 90th percentiles, which see a second mode where quartiles do not.
 * It is above 0 even for a constant. */
static double deviation_of(const SortedSample *sample)
{
    const double least = fmax(fabs(sample_quantile(sample, 0.5)) * WORTH_CUTTING / FAR_OUT, G_MINDOUBLE);
    return fmax((sample_quantile(sample, 0.9) - sample_quantile(sample, 0.1)) / 2.563, least);
}

/* The start, of at most `most` values, that lies furthest beyond the allowance in all, on either side of 0.
 */
static size_t furthest_start(const double *values, size_t most, double allowance)
{
    double sum = 0, furthest = 0;
    size_t best = 0;
    for (size_t length = 1; length <= most; length++) {
        sum += values[length - 1];
        const double excess = fabs(sum) - allowance * (double)length;
        if (excess > furthest) {
            furthest = excess;
            best = length;
        }
    }
    return best;
}

/* Whether the values before `split` lie apart from the others by more than chance, allowing for the
 * dependence of neighbours. */
static bool parts_differ(const double *values, size_t split, size_t count)
{
    const double *later = values + split;
    const size_t rest = count - split;
    const double lag_one = gsl_stats_lag1_autocorrelation(later, 1, rest);
    const double correlation = lag_one > 0 ? fmin(lag_one, 0.6) : 0;
    const double error = gsl_stats_sd(later, 1, rest) *
                         sqrt((1 / (double)split + 1 / (double)rest) * (1 + correlation) / (1 - correlation));
    return fabs(gsl_stats_mean(values, 1, split) - gsl_stats_mean(later, 1, rest)) > EVIDENCE * error;
}

static double relative_gap(const double *values, size_t split, size_t count)
{
    const double later = quantile_of(values + split, count - split, 0.5);
    return fabs(quantile_of(values, split, 0.5) - later) / fabs(later);
}

/* Whether the level still moves, from the first third to the last. */
static bool keeps_moving(const double *values, size_t count)
{
    const size_t third = count / 3;
    if (third < 2)
        return false;
    g_autoptr(SortedSample) first = sample_sort(values, third);
    g_autoptr(SortedSample) last = sample_sort(values + count - third, third);
    const double gap = fabs(sample_quantile(first, 0.5) - sample_quantile(last, 0.5));
    const double error = 1.253 * hypot(deviation_of(first), deviation_of(last)) / sqrt((double)third);
    /* A few values tell their deviation poorly. */
    return gap > UNSTEADY * fabs(sample_quantile(last, 0.5)) &&
           gap > EVIDENCE * (1 + 4 / (double)third) * error;
}

/* A compiler's tiers can lie above the steady level and below it, and would cancel in a sum with signs. */
static size_t end_of_far_phases(const double *clipped, size_t most, size_t count)
{
    g_autofree double *distances = g_new0(double, count);
    for (size_t i = 0; i < count; i++)
        distances[i] = fabs(clipped[i]);
    const size_t length = furthest_start(distances, most, PHASE_ALLOWANCE);
    return length > 0 && parts_differ(distances, length, count) ? length : 0;
}

/* A brief spell after a long time at the level, such as a collection of garbage, is part of the steady state,
 * and its tail. Returns where that time began, or else `cut`. */
static size_t start_of_settled_stretch(const double *clipped, size_t cut, size_t count)
{
    double score = 0, best_score = 0;
    size_t start = cut;
    for (size_t i = cut; i-- > 0;) {
        score += fabs(clipped[i]) < CLIP ? 1 : -NEAR_FOR_EACH_FAR;
        if (score > best_score) {
            best_score = score;
            start = i;
        }
    }
    bool has_spell = false;
    for (size_t i = start + count / 10; i + 1 < cut; i++)
        has_spell |= fabs(clipped[i] + clipped[i + 1]) >= 2 * CLIP;
    if (!has_spell)
        return cut;
    return fabs(quantile_of(clipped + start, cut - start, 0.5)) < PHASE_ALLOWANCE ? start : cut;
}

/* The few values after `cut` that a block's median hid, and that lie far from all but the rarest later ones.
 */
static size_t skip_far_values(const double *values, size_t cut, size_t count)
{
    const size_t middle = (cut + count) / 2;
    g_autoptr(SortedSample) later = sample_sort(values + middle, count - middle);
    const double level = sample_quantile(later, 0.5), reach = FAR_OUT * deviation_of(later);
    const double low = fmin(level - reach, sample_quantile(later, 0.01)),
                 high = fmax(level + reach, sample_quantile(later, 0.99));
    while (cut < middle && count - cut > FEWEST_KEPT && (values[cut] < low || values[cut] > high))
        cut++;
    return cut;
}

WarmUp warm_up_find(const double *values, size_t count)
{
    if (count < WARM_UP_MIN_VALUES)
        return (WarmUp){0, true};
    const size_t size = MAX(1, count / BLOCKS), blocks = count / size;
    g_autofree double *levels = g_new(double, blocks), *clipped = g_new0(double, blocks);
    for (size_t i = 0; i < blocks; i++)
        levels[i] = quantile_of(values + i * size, size, 0.5);

    const size_t last = MAX(FEWEST_KEPT, blocks / 4);
    g_autoptr(SortedSample) end = sample_sort(levels + blocks - last, last);
    const double level = sample_quantile(end, 0.5), deviation = deviation_of(end);
    for (size_t i = 0; i < blocks; i++)
        clipped[i] = fmax(-CLIP, fmin(CLIP, (levels[i] - level) / deviation));

    /* A warm-up may pass the steady level, and come back from the other side. */
    size_t cut = 0;
    for (int pass = 0; pass < 2; pass++) {
        const size_t more = furthest_start(clipped + cut, blocks - last - cut, ALLOWANCE);
        if (more > 0 && parts_differ(clipped + cut, more, blocks - cut) &&
            relative_gap(levels + cut, more, blocks - cut) > WORTH_CUTTING)
            cut += more;
    }
    if (blocks >= BLOCKS)
        cut += end_of_far_phases(clipped + cut, blocks - last - cut, blocks - cut);
    /* Any trend looks level over a short enough end. */
    const size_t judged = 3 * cut > 2 * blocks ? blocks / 2 : cut;
    if (keeps_moving(levels + judged, blocks - judged))
        return (WarmUp){0, false};
    if (blocks >= BLOCKS)
        cut = start_of_settled_stretch(clipped, cut, blocks);
    return (WarmUp){skip_far_values(values, cut * size, count), true};
}

size_t warm_up_find_shared(const double *const *series, size_t series_count, size_t length,
                           bool higher_is_better)
{
    if (series_count < FEWEST_SHARING)
        return 0;
    g_autofree double *typical = g_new0(double, length), *across = g_new(double, series_count);
    /* A slow spell only ever makes a value worse, so the better quartile is the one that it spares. */
    const size_t rank = higher_is_better ? series_count - 1 - series_count / 4 : series_count / 4;
    for (size_t i = 0; i < length; i++) {
        for (size_t j = 0; j < series_count; j++)
            across[j] = series[j][i];
        typical[i] = gsl_stats_select(across, 1, series_count, rank);
    }
    return warm_up_find(typical, length).length;
}
