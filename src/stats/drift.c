#include "stats/drift.h"

#include "stats/dependence.h"
#include "stats/moments.h"
#include "stats/variability.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { DRIFT_MIN_RUNS = 10 };

typedef struct {
    const double *values; /* in run order, with none missing */
    const SortedSample *sample;
    Dependence dependence;
} Series;

/* The median of the runs from `first` up to `end`. */
static double level_between(const Series *series, size_t first, size_t end)
{
    g_autofree double *copy = g_memdup2(series->values + first, (end - first) * sizeof(double));
    return gsl_stats_median(copy, 1, end - first);
}

static double level_of_part(const Series *series, size_t part, size_t parts)
{
    const size_t count = series->sample->count;
    return level_between(series, count * part / parts, count * (part + 1) / parts);
}

static Interval interval_including(Interval interval, double one, double other)
{
    return (Interval){fmin(interval.low, fmin(one, other)), fmax(interval.high, fmax(one, other))};
}

/* Widens the plain interval to hold two others, for short and for long memory. */
static Interval dependent_interval(const Series *series, double median, Interval plain)
{
    const SortedSample *sample = series->sample;
    const double count = (double)sample->count;

    /* The quantiles that bracket the median in as many independent runs as an AR(1) series is worth. The
     * correlation is corrected for its bias in short series. */
    const double lag_one = series->dependence.lag_one;
    const double correlation = CLAMP(lag_one + (1 + 3 * lag_one) / count, 0, 0.999);
    const double worth = count * (1 - correlation) / (1 + correlation);
    const double reach = fmin(NORMAL_99 * 0.5 / sqrt(worth), 0.45);
    const Interval bracket =
        interval_including(plain, sample_quantile(sample, 0.5 - reach), sample_quantile(sample, 0.5 + reach));

    /* Student's interval from the medians of eight batches in a row. */
    enum { BATCHES = 8 };
    const double student_99 = 3.4995;
    double levels[BATCHES];
    for (size_t i = 0; i < BATCHES; i++)
        levels[i] = level_of_part(series, i, BATCHES);
    const double margin = student_99 * moments_of(levels, BATCHES).sd / sqrt(BATCHES - 1);
    return interval_including(bracket, fmax(median - margin, sample->values[0]),
                              fmin(median + margin, sample->values[sample->count - 1]));
}

/* A step or a trend is named only where it accounts for most of the correlation between successive runs. */
static DriftKind classify(const Series *series)
{
    const Dependence *dependence = &series->dependence;
    const size_t count = series->sample->count;
    const double unexplained = dependence->lag_one - fmax(dependence->step_share, dependence->trend_share);
    if (unexplained > fmax(0.3 * dependence->lag_one, 2.5 / sqrt((double)count) * (1 - dependence->lag_one)))
        return DRIFT_WANDER;
    if (dependence->trend_share > dependence->step_share)
        return DRIFT_TREND;
    /* A few slow runs at either end, such as a warm-up, cannot move the median. */
    const size_t shorter_side = MIN(dependence->step_after, count - dependence->step_after);
    return shorter_side >= MAX(3, count / 10) ? DRIFT_STEP : DRIFT_WANDER;
}

/* Each of these returns how far the level moves, in the values' unit. */

static double measure_step(const Series *series, Drift *drift)
{
    drift->step_after = series->dependence.step_after;
    const double before = level_between(series, 0, drift->step_after);
    const double after = level_between(series, drift->step_after, series->sample->count);
    drift->rising = after > before;
    drift->interval = interval_including(drift->interval, before, after);
    return fabs(after - before);
}

/* The middles of the first and last thirds are two thirds of the series apart. */
static double measure_trend(const Series *series, Drift *drift)
{
    const double change = 1.5 * (level_of_part(series, 2, 3) - level_of_part(series, 0, 3));
    drift->rising = change > 0;
    return fabs(change);
}

/* From the lowest to the highest fifth, which a spell of under a tenth of the runs does not move. Spells too
 * short to show there still count by the doubt that they cast on the median. */
static double measure_wander(const Series *series, const Drift *drift)
{
    enum { PARTS = 5 };
    double levels[PARTS];
    for (size_t i = 0; i < PARTS; i++)
        levels[i] = level_of_part(series, i, PARTS);
    const double range = gsl_stats_max(levels, 1, PARTS) - gsl_stats_min(levels, 1, PARTS);
    return fmax(range, drift->interval.high - drift->interval.low);
}

static double *without_missing(const double *values, size_t count)
{
    double *kept = g_new(double, count);
    for (size_t i = 0, used = 0; i < count; i++)
        if (isfinite(values[i]))
            kept[used++] = values[i];
    return kept;
}

Drift drift_find(const double *values, size_t count, const SortedSample *sample, double threshold_percent)
{
    Drift drift = {.size_percent = NAN, .interval = variability_median_interval(sample)};
    if (sample->count < DRIFT_MIN_RUNS || sample->values[0] == sample->values[sample->count - 1])
        return drift;
    g_autofree double *kept = without_missing(values, count);
    const Series series = {kept, sample, dependence_test(kept, sample)};
    if (!series.dependence.significant)
        return drift;

    const double median = variability_median(sample);
    drift.kind = classify(&series);
    drift.interval = dependent_interval(&series, median, drift.interval);
    const double size = drift.kind == DRIFT_STEP    ? measure_step(&series, &drift)
                        : drift.kind == DRIFT_TREND ? measure_trend(&series, &drift)
                                                    : measure_wander(&series, &drift);
    drift.size_percent = variability_percent(size, median, sample);
    drift.found = drift.size_percent > threshold_percent;
    return drift;
}

const char *drift_kind_name(DriftKind kind)
{
    static const char *const names[] = {"none", "step", "trend", "wander"};
    return names[kind];
}
