#include "predict/distribution/past.h"

#include "predict/distribution/blend.h"

#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics_double.h>

enum { FEWEST_IN_CAMPAIGN = 5, FEWEST_RUNS = 10, FEWEST_RECENT = 40, MOST_WINDOWS = 300 };

/* A window is summed up by five quantiles, and the doubt about the place by so many. */
enum { MARKS = 5, MIDDLE_MARK = MARKS / 2, PLACES = 15 };

/* These settings were chosen on the development data that doc/methods/models.md names. */
static const double least_gap = 1e-5, least_likeness = 1e-3;
static const double tolerated_excess = 0.55; /* of a spread beyond the past's, as a logarithm */
static const double bulk_share = 0.5, mean_share = 0.2;
static const double runs_with_full_weight = 3;

/* For the ranges: shares of the range from the new runs alone, of the places' reach, and of the tail. */
static const double place_doubt_left = 0.58, doubt_above_left = 0.15, window_doubt = 0.5;
static const double tail_loss[PERCENTILE_COUNT] = {0, 0.65, 1}, tail_gain = 0.35;

/* Some runs in a row: how they lie around their median, and where that is. */
typedef struct {
    double marks[MARKS];
} Window;

void past_add(Past *past, const double *times_s, size_t count)
{
    const size_t taken = MIN(count, PAST_ENOUGH_RUNS - past->count);
    if (taken < FEWEST_IN_CAMPAIGN || !(gsl_stats_min(times_s + count - taken, 1, taken) > 0))
        return;
    double *logs = past->logs + past->count;
    for (size_t i = 0; i < taken; i++)
        logs[i] = log(times_s[count - 1 - i]);
    g_autoptr(SortedSample) sorted = sample_sort(logs, taken);
    const double centre = gsl_stats_trmean_from_sorted_data(0.25, sorted->values, 1, taken);
    for (size_t i = 0; i < taken; i++)
        logs[i] -= centre;
    past->count += taken;
    past->campaigns++;
}

static Window window_of(const double *logs, size_t count)
{
    g_autoptr(SortedSample) sorted = sample_sort(logs, count);
    Window window;
    for (size_t i = 0; i < MARKS; i++)
        window.marks[i] = sample_quantile(sorted, ((double)i + 0.5) / MARKS);
    return window;
}

/* The new runs beside every stretch of as many runs in the past. */
typedef struct {
    Window now, then[MOST_WINDOWS];
    size_t count;    /* of `then` */
    size_t length;   /* of each; less than the new runs only where the past is short */
    double fine_gap; /* gaps below this are all alike */
} Windows;

static void find_windows(const Past *past, const double *logs, size_t count, Windows *windows)
{
    const size_t length = windows->length = MIN(count, past->count / 2), starts = past->count - length + 1;
    windows->now = window_of(logs + count - length, length);
    windows->count = MIN(starts, MOST_WINDOWS);
    double spreads[MOST_WINDOWS];
    for (size_t i = 0; i < windows->count; i++) {
        windows->then[i] = window_of(past->logs + i * starts / windows->count, length);
        spreads[i] = windows->then[i].marks[MARKS - 1] - windows->then[i].marks[0];
    }
    /* The mean allows for a coarse timer, which leaves most spreads at 0; but a wild run must not set it. */
    gsl_sort(spreads, 1, windows->count);
    const double usual = gsl_stats_mean(spreads, 1, windows->count - windows->count / 10);
    windows->fine_gap = fmax(0.1 * usual / (MARKS - 1), least_gap);
}

static double log_gap(const Windows *windows, const Window *window, size_t low, size_t high)
{
    return log(window->marks[high] - window->marks[low] + (double)(high - low) * windows->fine_gap);
}

/* 1 while the whole spread, the inner one and that of the slower half are such as the past had, and 0 once
 * one of them is far beyond. A short past has shown less of what can happen. */
static double find_agreement(const Past *past, const Windows *windows)
{
    static const size_t spans[][2] = {{0, MARKS - 1}, {1, MARKS - 2}, {MIDDLE_MARK, MARKS - 1}};
    double excess = 0;
    for (size_t span = 0; span < G_N_ELEMENTS(spans); span++) {
        double gaps[MOST_WINDOWS];
        for (size_t i = 0; i < windows->count; i++)
            gaps[i] = log_gap(windows, &windows->then[i], spans[span][0], spans[span][1]);
        g_autoptr(SortedSample) then = sample_sort(gaps, windows->count);
        const double now = log_gap(windows, &windows->now, spans[span][0], spans[span][1]);
        excess = fmax(excess, fmax(now - sample_quantile(then, 0.99), sample_quantile(then, 0.01) - now));
    }
    const double tolerance = tolerated_excess * (1 + 4 * (double)windows->length / (double)past->count);
    return fmax(0, 1 - pow(excess / tolerance, 2));
}

/* Where the past's centre may now lie, as PLACES equally likely values. Each window tells how far the median
 * of such runs lay from the centre, and counts as far as it looks like the new runs. */
static void find_places(const Windows *windows, const double *logs, size_t count, double *places)
{
    const double median = window_of(logs, count).marks[MIDDLE_MARK];
    Weighted points[MOST_WINDOWS];
    for (size_t i = 0; i < windows->count; i++) {
        double distance = 0;
        for (size_t mark = 1; mark < MARKS; mark++)
            distance += pow(log_gap(windows, &windows->then[i], mark - 1, mark) -
                                log_gap(windows, &windows->now, mark - 1, mark),
                            2);
        points[i] =
            (Weighted){median - windows->then[i].marks[MIDDLE_MARK], exp(-distance / 2) + least_likeness};
    }
    double levels[PLACES];
    for (size_t i = 0; i < PLACES; i++)
        levels[i] = ((double)i + 0.5) / PLACES;
    weighted_quantiles(points, windows->count, levels, PLACES, places);
}

/* The newest third counts as much as all of it does. */
static void find_shape(const Past *past, double *shape)
{
    g_autoptr(SortedSample) all = sample_sort(past->logs, past->count);
    g_autoptr(SortedSample) recent =
        sample_sort(past->logs, MIN(past->count, MAX(FEWEST_RECENT, past->count / 3)));
    const double shift = sample_quantile(all, 0.5) - sample_quantile(recent, 0.5);
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        shape[i] = (sample_quantile(all, distribution_level(i)) +
                    sample_quantile(recent, distribution_level(i)) + shift) /
                   2;
}

/* The doubt about the place is as wide as the bulk, so there the shape is blurred by it, and mixed with what
 * the new runs alone gave. */
static void mix_bulk(const double *shape, const double *places, double share, double *quantiles)
{
    enum { POINTS = (PLACES + 1) * QUANTILE_COUNT };
    g_autofree Weighted *points = g_new(Weighted, POINTS);
    Weighted *next = points;
    for (size_t i = 0; i < QUANTILE_COUNT; i++) {
        *next++ = (Weighted){quantiles[i], 1 - share};
        for (size_t place = 0; place < PLACES; place++)
            *next++ = (Weighted){places[place] + shape[i], share / PLACES};
    }
    double levels[QUANTILE_COUNT];
    distribution_levels(levels);
    weighted_quantiles(points, POINTS, levels, QUANTILE_COUNT, quantiles);
}

/* The unblurred shape takes over between 80% and 95%, and likewise below, as far as the past has runs beyond
 * the level. The tails' lengths are blended as ratios, since the one from a few runs can be a hundred times
 * too long. */
static void take_tails(const Past *past, const double *shape, double place, double weight, double *quantiles)
{
    const size_t middle = percentile_indexes[PERCENTILE_50];
    const double median = quantiles[middle], past_median = place + shape[middle];
    for (size_t i = 0; i < QUANTILE_COUNT; i++) {
        const double outside = fmin(distribution_level(i), 1 - distribution_level(i));
        const double beyond = pow((double)past->count * outside, 2), share = weight * beyond / (beyond + 0.3);
        const double length = exp(between(log(fabs(quantiles[i] - median) + least_gap),
                                          log(fabs(shape[i] - shape[middle]) + least_gap), share)) -
                              least_gap;
        const double tail = between(median, past_median, share) + (i < middle ? -length : length);
        quantiles[i] = between(quantiles[i], tail, CLAMP((0.2 - outside) / 0.15, 0, 1));
    }
    gsl_sort(quantiles, 1, QUANTILE_COUNT);
}

/* A percentile is off by as much as the place is, and its tail may have gone, or grown. */
static void narrow_ranges(const double *places, double weight, LogPrediction *prediction)
{
    const Reach alone = prediction->reaches[PERCENTILE_50];
    const double below =
        hypot(place_doubt_left * alone.below, window_doubt * (places[PLACES / 2] - places[0]));
    const double above =
        hypot(place_doubt_left * alone.above, window_doubt * (places[PLACES - 1] - places[PLACES / 2]));
    const double median = prediction->quantiles[percentile_indexes[PERCENTILE_50]];
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const double tail = prediction->quantiles[percentile_indexes[i]] - median;
        Reach *reach = &prediction->reaches[i];
        const double growth =
            i == PERCENTILE_50 ? 0 : hypot(tail_gain * tail, doubt_above_left * reach->above);
        *reach = (Reach){between(reach->below, hypot(below, tail_loss[i] * tail), weight),
                         between(reach->above, hypot(above, growth), weight)};
    }
}

PastFit past_apply(const Past *past, const double *times_s, size_t count, double rival_runs,
                   MethodOutput *estimate)
{
    LogPrediction prediction;
    if (past->count < FEWEST_RUNS || count >= ENOUGH_OWN_RUNS || !(gsl_stats_min(times_s, 1, count) > 0) ||
        !log_prediction_from(&prediction, estimate))
        return (PastFit){0};
    double logs[ENOUGH_OWN_RUNS];
    for (size_t i = 0; i < count; i++)
        logs[i] = log(times_s[i]);
    g_autofree Windows *windows = g_new(Windows, 1);
    find_windows(past, logs, count, windows);
    const double agreement = find_agreement(past, windows);
    if (agreement == 0)
        return (PastFit){.compared = true, .differs = true};

    const double weight = agreement * share_still_unknown(count, runs_with_full_weight) *
                          (double)past->count / ((double)(past->count + count) + rival_runs);
    double shape[QUANTILE_COUNT], places[PLACES];
    find_shape(past, shape);
    find_places(windows, logs, count, places);

    const size_t middle = percentile_indexes[PERCENTILE_50];
    const double mean_over_median = between(prediction.mean - prediction.quantiles[middle],
                                            log_quantiles_mean(shape) - shape[middle], mean_share * weight);
    mix_bulk(shape, places, bulk_share * weight, prediction.quantiles);
    take_tails(past, shape, places[PLACES / 2], weight, prediction.quantiles);
    prediction.mean = prediction.quantiles[middle] + mean_over_median;
    narrow_ranges(places, weight, &prediction);
    log_prediction_store(&prediction, estimate);
    return (PastFit){.weight = weight, .compared = true};
}
