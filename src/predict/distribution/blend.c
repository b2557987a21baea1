#include "predict/distribution/blend.h"

#include <gsl/gsl_sort.h>
#include <stdlib.h>

bool log_prediction_from(LogPrediction *logs, const MethodOutput *estimate)
{
    const Distribution *distribution = &estimate->distribution;
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        logs->quantiles[i] = log(distribution->quantiles_s[i]);
    logs->mean = log(distribution->mean_s);
    bool finite = isfinite(logs->quantiles[0] + logs->mean);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const double at = logs->quantiles[percentile_indexes[i]];
        const double low = log(estimate->ranges[i].low_s), high = log(estimate->ranges[i].high_s);
        logs->reaches[i] = (Reach){fmax(0, at - low), fmax(0, high - at)};
        finite &= isfinite(low + high) != 0;
    }
    return finite;
}

void log_prediction_store(const LogPrediction *logs, MethodOutput *estimate)
{
    Distribution *distribution = &estimate->distribution;
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        distribution->quantiles_s[i] = exp(logs->quantiles[i]);
    gsl_sort(distribution->quantiles_s, 1, QUANTILE_COUNT);
    distribution->mean_s = exp(logs->mean);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const double time_s = distribution->quantiles_s[percentile_indexes[i]];
        estimate->ranges[i] =
            (Range){time_s * exp(-logs->reaches[i].below), time_s * exp(logs->reaches[i].above)};
    }
    reconcile_ranges(estimate, USE_FEW_RUNS);
}

void ranges_allow_for_drift(MethodOutput *estimate, const DriftAllowance *allowance)
{
    LogPrediction logs;
    if (!log_prediction_from(&logs, estimate))
        return;
    const Reach median = logs.reaches[PERCENTILE_50];
    const double drift = fmin(allowance->most, allowance->reaches * (median.below + median.above) / 2);
    for (size_t i = 0; i < (allowance->moves_tails ? PERCENTILE_COUNT : 1); i++) {
        const double below = logs.reaches[i].below * (i == PERCENTILE_50 ? allowance->median_factor : 1);
        const double above =
            logs.reaches[i].above * (i == PERCENTILE_50 ? allowance->median_factor : allowance->tail_factor);
        const double time_s = estimate->distribution.quantiles_s[percentile_indexes[i]];
        estimate->ranges[i] = (Range){time_s * exp(-hypot(below, drift)), time_s * exp(hypot(above, drift))};
    }
    reconcile_ranges(estimate, USE_FEW_RUNS);
}

double log_quantiles_mean(const double *quantiles)
{
    double sum = 0;
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        sum += exp(quantiles[i]);
    return log(sum / QUANTILE_COUNT);
}

static int compare_values(const void *a, const void *b)
{
    const double first = ((const Weighted *)a)->value, second = ((const Weighted *)b)->value;
    return (first > second) - (first < second);
}

void weighted_quantiles(Weighted *points, size_t count, const double *levels, size_t level_count,
                        double *quantiles)
{
    qsort(points, count, sizeof *points, compare_values);
    double total = 0, below = 0;
    for (size_t i = 0; i < count; i++)
        total += points[i].weight;
    size_t point = 0;
    for (size_t i = 0; i < level_count; i++) {
        while (point + 1 < count && below + points[point].weight < levels[i] * total)
            below += points[point++].weight;
        quantiles[i] = points[point].value;
    }
}
