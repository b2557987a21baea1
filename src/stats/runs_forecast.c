#include "stats/runs_forecast.h"

#include "stats/moments.h"

#include <math.h>

const RunsForecast runs_forecast_published = {
    .early_bias = 1.94, .doubt = 0.198, .loose_power = 0.38, .tail_power = 0.175};

/* Runs that tie give a spread of 0, which promises no more than a small one does. The first floor is a share
 * of the threshold. */
#define WIDTH_FLOOR 0.07
#define SPREAD_FLOOR_PERCENT 0.2

/* After about this many normal runs, the interval is as wide as the interquartile range. */
#define REFERENCE_RUNS 30.0

/* Each at least halves the error. */
enum { SOLVING_STEPS = 24 };

static double log_ratio(double percent, double other_percent)
{
    return log((percent + SPREAD_FLOOR_PERCENT) / (other_percent + SPREAD_FLOOR_PERCENT));
}

RunsSoFar runs_so_far(const SortedSample *sample, double percent)
{
    const size_t half = sample->count / 2;
    double tightest = INFINITY;
    for (size_t i = 0; i + half < sample->count; i++)
        tightest = fmin(tightest, sample->values[i + half] - sample->values[i]);
    const double runs = (double)sample->count, median = fabs(sample_quantile(sample, 0.5));
    const double to_percent = median > 0 ? 100 / median : 0;
    const double quartiles = sample_quantile(sample, 0.75) - sample_quantile(sample, 0.25);
    return (RunsSoFar){
        .runs = runs,
        .percent = percent,
        .loose = log_ratio(percent * sqrt(runs / REFERENCE_RUNS), tightest * to_percent),
        .tail = log_ratio(moments_of(sample->values, sample->count).sd * to_percent, quartiles * to_percent)};
}

double runs_forecast_percent(const RunsForecast *forecast, const RunsSoFar *so_far, double total_runs)
{
    return so_far->percent * sqrt(so_far->runs / total_runs) *
           exp(-forecast->early_bias * (1 / so_far->runs - 1 / total_runs));
}

double runs_forecast_log_odds(const RunsForecast *forecast, const RunsSoFar *so_far, double total_runs,
                              double threshold_percent)
{
    const double runs = so_far->runs;
    if (total_runs <= runs)
        return so_far->percent < threshold_percent ? INFINITY : -INFINITY;
    const double excess = runs_forecast_percent(forecast, so_far, total_runs) / threshold_percent;
    const double variance = forecast->doubt * (1 / sqrt(runs) - 1 / sqrt(total_runs));
    const double scale =
        sqrt(variance) * exp(forecast->loose_power * so_far->loose + forecast->tail_power * so_far->tail);
    return log((1 + WIDTH_FLOOR) / (excess + WIDTH_FLOOR)) / scale;
}

double runs_forecast_needed(const RunsForecast *forecast, const RunsSoFar *so_far, double threshold_percent)
{
    if (so_far->percent < threshold_percent)
        return so_far->runs;
    double total_runs = so_far->runs;
    for (size_t step = 0; step < SOLVING_STEPS; step++) {
        const double excess = runs_forecast_percent(forecast, so_far, total_runs) / threshold_percent;
        total_runs = fmax(so_far->runs, total_runs * pow(excess, 1.5));
    }
    return floor(total_runs) + 1;
}
