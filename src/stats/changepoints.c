/* Seeded binary segmentation (Kovács, Bühlmann, Li and Munk, 2023) with a CUSUM of normal scores. Ranks make
 * the rate of false changes the same for any noise, and windows of several lengths find a change that another
 * soon undoes. */
#include "stats/changepoints.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

enum {
    SHORTEST_LEVEL = 2, /* one value alone is an outlier */
    SHORTEST_WINDOW = 24,
    WINDOW_GROWTH = 3,
    NEARBY = 40, /* the values on each side that give a change its size */
};

/* The tests at all places of a window are as good as this many independent ones, times the logarithm of its
 * length. Fitted to simulated noise. */
#define TESTS_PER_LOG 5.0

#define MEAN_DEVIATION_TO_SD 1.2533 /* for normal values */
#define MEDIAN_DEVIATION_TO_SD 1.4826
#define MOST_RISK 0.06
#define HUBER_LIMIT 1.5 /* standard deviations */
#define FAR_DEVIATIONS 4.0
#define TAIL_FREEDOM 6.0 /* of the Student's distribution by which a change is placed */

typedef struct {
    size_t from, to, at;
    double chance; /* of so clear a split somewhere in the window, were there no change */
} WindowSplit;

typedef struct {
    double value;
    size_t index;
} Ranked;

double changepoints_level(const double *values, size_t count)
{
    g_autofree double *known = g_new(double, count);
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            known[found++] = values[i];
    return found ? gsl_stats_median(known, 1, found) : NAN;
}

double changepoints_scatter(const double *residuals, size_t count)
{
    g_autofree double *sizes = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        sizes[i] = fabs(residuals[i]);
    const double typical = MEDIAN_DEVIATION_TO_SD * changepoints_level(sizes, count);
    const double limit = typical > 0 ? FAR_DEVIATIONS * typical : INFINITY;
    double squares = 0, known = 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(sizes[i])) {
            squares += pow(fmin(sizes[i], limit), 2);
            known++;
        }
    }
    return sqrt(squares / known);
}

static int compare_ranked(const void *first, const void *second)
{
    const Ranked *a = first, *b = second;
    return (a->value > b->value) - (a->value < b->value);
}

/* Van der Waerden's scores. Equal values share that of their middle rank. */
static double *normal_scores(const double *values, size_t count)
{
    g_autofree Ranked *ranked = g_new(Ranked, count);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (Ranked){values[i], i};
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    double *scores = g_new0(double, count);
    for (size_t first = 0, end = 1; first < count; end = first + 1) {
        while (end < count && ranked[end].value == ranked[first].value)
            end++;
        const double score = gsl_cdf_ugaussian_Pinv((double)(first + end) / 2 / (double)count);
        while (first < end)
            scores[ranked[first++].index] = score;
    }
    return scores;
}

/* The split of `values` that explains the most of their variance, by Student's test. */
static WindowSplit best_split(const double *values, size_t count)
{
    const double n = (double)count, mean = gsl_stats_mean(values, 1, count);
    double squares = 0, sum = 0, best = 0;
    WindowSplit split = {0, count, .chance = 1};
    for (size_t at = 1; at <= count; at++) {
        sum += values[at - 1] - mean;
        squares += pow(values[at - 1] - mean, 2);
        if (at < SHORTEST_LEVEL || at + SHORTEST_LEVEL > count)
            continue;
        const double explained = sum * sum * n / ((double)at * (n - (double)at));
        if (explained > best) {
            best = explained;
            split.at = at;
        }
    }
    if (split.at) {
        const double t = sqrt((n - 2) * best / fmax(squares - best, 1e-12 * squares));
        split.chance = 2 * gsl_cdf_tdist_Q(t, n - 2) * fmin(n - 3, TESTS_PER_LOG * log(n));
    }
    return split;
}

/* Whether the values on the two sides of `at` lie further apart than either side spreads. */
static bool sides_are_apart(const double *values, size_t count, size_t at)
{
    Interval a, b;
    gsl_stats_minmax(&a.low, &a.high, values, 1, at);
    gsl_stats_minmax(&b.low, &b.high, values + at, 1, count - at);
    return fmax(b.low - a.high, a.low - b.high) > fmax(a.high - a.low, b.high - b.low) / 2;
}

/* Ranks cannot tell a huge step from a small one, which leaves a few values no way to show either. So in a
 * whole stretch the values themselves count too, where a gap parts them. */
static WindowSplit test_window(const double *values, size_t from, size_t to, bool whole)
{
    const size_t count = to - from;
    if (count < CHANGEPOINTS_MIN_VALUES)
        return (WindowSplit){.chance = 1};
    g_autofree double *scores = normal_scores(values + from, count);
    WindowSplit split = best_split(scores, count);
    if (whole) {
        const WindowSplit plain = best_split(values + from, count);
        if (plain.chance < split.chance && sides_are_apart(values + from, count, plain.at))
            split = plain;
    }
    return (WindowSplit){from, to, from + split.at, split.chance};
}

/* Windows overlap by half. They share a risk as large as that of the whole series. */
static GArray *test_windows(const double *values, size_t count, double risk)
{
    GArray *splits = g_array_new(FALSE, FALSE, sizeof(WindowSplit));
    double lengths = 0;
    for (size_t length = SHORTEST_WINDOW; length < count; length *= WINDOW_GROWTH)
        lengths++;
    for (size_t length = SHORTEST_WINDOW; length < count; length *= WINDOW_GROWTH) {
        const size_t windows = (2 * count - 1) / length;
        for (size_t i = 0; i < windows; i++) {
            const size_t from = (count - length) * i / (windows - 1);
            WindowSplit split = test_window(values, from, from + length, false);
            split.chance *= lengths * (double)windows;
            if (split.chance < fmax(risk, MOST_RISK))
                g_array_append_val(splits, split);
        }
    }
    return splits;
}

/* Huber's estimates of the two levels, in one step from their medians, and the reach of their difference.
 * Returns the standard deviation around them. */
static double estimate_levels(const double *values, size_t count, size_t at, ChangePoint *change)
{
    const double medians[2] = {changepoints_level(values, at), changepoints_level(values + at, count - at)};
    const double counts[2] = {(double)at, (double)(count - at)}, freedom = (double)count - 2;
    double deviation = 0, sums[2] = {0}, squares = 0, within = 0;
    double residuals[2 * NEARBY] = {0};
    for (size_t i = 0; i < count; i++) {
        residuals[i] = values[i] - medians[i >= at];
        deviation += MEAN_DEVIATION_TO_SD * fabs(residuals[i]) / freedom;
    }
    /* One wild value must not widen the limit. */
    const double limit = HUBER_LIMIT * fmin(deviation, 2 * changepoints_scatter(residuals, count));
    for (size_t i = 0; i < count; i++) {
        const double residual = residuals[i], clipped = CLAMP(residual, -limit, limit);
        sums[i >= at] += clipped;
        squares += clipped * clipped;
        within += fabs(residual) <= limit;
    }
    const double sd = sqrt(squares / freedom) * (double)count / within;
    change->before = medians[0] + sums[0] / counts[0];
    change->after = medians[1] + sums[1] / counts[1];
    change->reach = gsl_cdf_tdist_Qinv(0.005, freedom) * sd * sqrt(1 / counts[0] + 1 / counts[1]);
    return sd;
}

/* The place near `at` that fits best, and the range in which it may lie. */
static ChangePoint place(const double *values, size_t from, size_t to, size_t at)
{
    from = MAX(from + NEARBY, at) - NEARBY;
    to = MIN(to, at + NEARBY);
    ChangePoint change;
    const double sd = estimate_levels(values + from, to - from, at - from, &change);
    const double scale = fmax(sd * sqrt((TAIL_FREEDOM - 2) / TAIL_FREEDOM),
                              1e-6 * fabs(change.after - change.before) + 1e-100);

    double weights[2 * NEARBY], fit = 0, best = -INFINITY, total = 0;
    const size_t first = from + SHORTEST_LEVEL, last = to - SHORTEST_LEVEL;
    for (size_t i = from; i < last; i++) {
        const double old = (values[i] - change.before) / scale, new = (values[i] - change.after) / scale;
        fit += (TAIL_FREEDOM + 1) / 2 * log((TAIL_FREEDOM + new *new) / (TAIL_FREEDOM + old * old));
        weights[i + 1 - from] = fit;
        best = i + 1 >= first ? fmax(best, fit) : best;
    }
    for (size_t i = first; i <= last; i++)
        weights[i - from] = total += exp(weights[i - from] - best);
    /* The weights are now sums. The best place is the likeliest, with its neighbours counted in. */
    change.earliest = change.at = change.latest = first;
    double likeliest = 0;
    for (size_t i = first; i <= last; i++) {
        const double own = weights[i - from] - (i > first ? weights[i - 1 - from] : 0);
        const double around = weights[MIN(i + 1, last) - from] - (i > first + 1 ? weights[i - 2 - from] : 0);
        if (around + own / 2 > likeliest) {
            likeliest = around + own / 2;
            change.at = i;
        }
        change.earliest += weights[i - from] < 0.05 * total;
        change.latest += weights[i - from] < 0.95 * total;
    }
    change.earliest = MIN(change.earliest, change.at);
    change.latest = MAX(change.latest, change.at);
    return change;
}

/* Appends the changes from `from` to `to`, in order. */
static void divide(const double *values, size_t from, size_t to, const GArray *windows, double risk,
                   GArray *changes)
{
    WindowSplit best = test_window(values, from, to, true);
    for (guint i = 0; i < windows->len; i++) {
        const WindowSplit *split = &g_array_index(windows, WindowSplit, i);
        if (split->from >= from && split->to <= to && split->chance < best.chance)
            best = *split;
    }
    if (best.chance >= risk)
        return;
    const ChangePoint change = place(values, best.from, best.to, best.at);
    /* As in a control of false discoveries: where there are changes, more are likely. */
    risk = fmax(risk, fmin(2 * risk, MOST_RISK));
    divide(values, from, change.at, windows, risk, changes);
    g_array_append_val(changes, change);
    divide(values, change.at, to, windows, risk, changes);
}

static size_t start_of(const GArray *changes, guint level, size_t count)
{
    return level == 0 ? 0 : level > changes->len ? count : g_array_index(changes, ChangePoint, level - 1).at;
}

/* Places each change anew between its neighbours, and drops those that prove small or doubtful. */
static void refine(const double *values, size_t count, double least_size, GArray *changes)
{
    for (guint i = 0; i < changes->len;) {
        ChangePoint *change = &g_array_index(changes, ChangePoint, i);
        const size_t from = start_of(changes, i, count), to = start_of(changes, i + 2, count);
        *change = place(values, from, to, place(values, from, to, change->at).at);
        const double size = fabs(change->after - change->before);
        if (size >= least_size && size > change->reach) {
            i++;
        } else {
            g_array_remove_index(changes, i);
            i -= i > 0;
        }
    }
}

GArray *changepoints_find(const double *values, size_t count, double risk, double least_size)
{
    g_autofree double *known = g_new0(double, count);
    g_autofree size_t *indices = g_new0(size_t, count);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (isfinite(values[i])) {
            indices[found] = i;
            known[found++] = values[i];
        }
    }
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(ChangePoint));
    g_autoptr(GArray) windows = test_windows(known, found, risk / 2);
    divide(known, 0, found, windows, risk / 2, changes);
    refine(known, found, least_size, changes);
    for (guint i = 0; i < changes->len; i++) {
        ChangePoint *change = &g_array_index(changes, ChangePoint, i);
        change->at = indices[change->at];
        change->earliest = indices[change->earliest];
        change->latest = indices[change->latest];
    }
    return changes;
}

double *changepoints_residuals(const double *values, size_t count, const GArray *changes)
{
    double *residuals = g_new(double, count);
    for (guint level = 0; level <= changes->len; level++) {
        const size_t from = start_of(changes, level, count), to = start_of(changes, level + 1, count);
        const double median = changepoints_level(values + from, to - from);
        for (size_t i = from; i < to; i++)
            residuals[i] = values[i] - median;
    }
    return residuals;
}
