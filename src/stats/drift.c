#include "stats/drift.h"

#include "base/memory.h"
#include "stats/dependence.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

enum { DRIFT_MIN_RUNS = 10, BATCHES = 8 };

typedef struct {
    const double *values; /* in run order, with none missing */
    const SortedSample *sample;
    Dependence dependence;
    double median;
    double batch_levels[BATCHES]; /* the medians of equal parts, in order */
} OrderedRuns;

/* The median of the runs from `first` up to `end`. */
static double level_between(const OrderedRuns *series, size_t first, size_t end)
{
    g_autofree double *copy = memory_copy(series->values + first, (end - first) * sizeof(double));
    return gsl_stats_median(copy, 1, end - first);
}

static double level_of_part(const OrderedRuns *series, size_t part, size_t parts)
{
    const size_t count = series->sample->count;
    return level_between(series, count * part / parts, count * (part + 1) / parts);
}

/* A burst of under a tenth of the runs can fill a batch, but its height says nothing about the median. */
static void measure_batches(OrderedRuns *series)
{
    const double lowest = sample_quantile(series->sample, 0.1),
                 highest = sample_quantile(series->sample, 0.9);
    for (size_t i = 0; i < BATCHES; i++)
        series->batch_levels[i] = fmax(lowest, fmin(level_of_part(series, i, BATCHES), highest));
}

static Interval interval_including(Interval interval, double one, double other)
{
    return (Interval){fmin(interval.low, fmin(one, other)), fmax(interval.high, fmax(one, other))};
}

/* How many independent values an AR(1) series is worth. A short series understates its correlation, by about
 * (1 + 3r) / n. */
static double independent_worth(double count, double lag_one)
{
    const double correlation = CLAMP(lag_one + (1 + 3 * lag_one) / count, 0, 0.999);
    return count * (1 - correlation) / (1 + correlation);
}

/* For short memory: includes the quantiles that would bracket the median in that many independent runs. */
static Interval widen_for_correlation(const OrderedRuns *series, Interval interval)
{
    const double worth = independent_worth((double)series->sample->count, series->dependence.lag_one);
    const double reach = fmin(NORMAL_99 * 0.5 / sqrt(worth), 0.45);
    return interval_including(interval, sample_quantile(series->sample, 0.5 - reach),
                              sample_quantile(series->sample, 0.5 + reach));
}

/* For long memory: includes Student's interval from the batches' medians, of which `worth` are independent.
 */
static Interval widen_for_batches(const OrderedRuns *series, Interval interval, double worth)
{
    const double student_99 = 3.4995; /* for BATCHES - 1 degrees of freedom */
    const double margin = student_99 * gsl_stats_sd(series->batch_levels, 1, BATCHES) / sqrt(worth);
    return interval_including(interval, fmax(series->median - margin, sample_quantile(series->sample, 0.01)),
                              fmin(series->median + margin, sample_quantile(series->sample, 0.99)));
}

/* A step or a trend is named only where it accounts for most of the correlation between successive runs. */
static DriftKind classify(const OrderedRuns *series)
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

static double measure_step(const OrderedRuns *series, Drift *drift)
{
    drift->step_after = series->dependence.step_after;
    drift->from = level_between(series, 0, drift->step_after);
    drift->to = level_between(series, drift->step_after, series->sample->count);
    drift->rising = drift->to > drift->from;
    drift->interval = interval_including(drift->interval, drift->from, drift->to);
    return fabs(drift->to - drift->from);
}

/* The middles of the first and last thirds are two thirds of the series apart. */
static double measure_trend(const OrderedRuns *series, Drift *drift)
{
    const double first = level_of_part(series, 0, 3), last = level_of_part(series, 2, 3);
    const double change = 1.5 * (last - first);
    const double lowest = sample_quantile(series->sample, 0), highest = sample_quantile(series->sample, 1);
    drift->from = CLAMP(first - change / 6, lowest, highest);
    drift->to = CLAMP(last + change / 6, lowest, highest);
    drift->rising = change > 0;
    return fabs(change);
}

/* From the lowest to the highest fifth, which a spell of under a tenth of the runs does not move. Spells too
 * short to show there still count by the doubt that they cast on the median. */
static double measure_wander(const OrderedRuns *series, const Drift *drift)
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

Drift drift_find(const double *values, size_t count, const SortedSample *sample,
                 const Variability *variability, double threshold_percent)
{
    Drift drift = {.size_percent = NAN, .interval = variability->interval};
    if (sample->count < DRIFT_MIN_RUNS || sample->values[0] == sample->values[sample->count - 1])
        return drift;
    g_autofree double *kept = without_missing(values, count);
    OrderedRuns series = {.values = kept, .sample = sample, .dependence = dependence_test(kept, sample)};
    if (!series.dependence.significant)
        return drift;

    series.median = variability->median;
    measure_batches(&series);
    drift.interval = widen_for_batches(&series, widen_for_correlation(&series, drift.interval), BATCHES);
    drift.kind = classify(&series);
    const double size = drift.kind == DRIFT_STEP    ? measure_step(&series, &drift)
                        : drift.kind == DRIFT_TREND ? measure_trend(&series, &drift)
                                                    : measure_wander(&series, &drift);
    drift.size_percent = isnan(variability->rciw_mj) ? NAN : 100 * size / fabs(series.median);
    drift.found = drift.size_percent > threshold_percent;

    /* Where the level really moves, even the batches may follow one another. */
    const double batch_lag_one = gsl_stats_lag1_autocorrelation(series.batch_levels, 1, BATCHES);
    if (drift.found && isfinite(batch_lag_one))
        drift.interval =
            widen_for_batches(&series, drift.interval, independent_worth(BATCHES, batch_lag_one));
    return drift;
}

const char *drift_kind_name(DriftKind kind)
{
    static const char *const names[] = {"none", "step", "trend", "wander"};
    return names[kind];
}
