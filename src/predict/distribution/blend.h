/* Arithmetic on predictions, in the logarithms of time, for what is added to a method's answer. */
#pragma once

#include "predict/distribution/method.h"

/* From this many runs on, a prediction is what was measured, and nothing is added to it. */
enum { ENOUGH_OWN_RUNS = 200 };

/* How much is left for something else to tell after `count` runs: all of it up to `few`. */
static inline double share_still_unknown(size_t count, double few)
{
    return fmin(1, log(ENOUGH_OWN_RUNS / (double)count) / log(ENOUGH_OWN_RUNS / few));
}

static inline double between(double from, double to, double share)
{
    return from + share * (to - from);
}

/* How far a range reaches on either side of its percentile; neither is negative. */
typedef struct {
    double below, above;
} Reach;

typedef struct {
    double quantiles[QUANTILE_COUNT], mean;
    Reach reaches[PERCENTILE_COUNT];
} LogPrediction;

/* False if the estimate has a time of 0, or no ranges. */
bool log_prediction_from(LogPrediction *logs, const MethodOutput *estimate);

/* Replaces the estimate's distribution and ranges. The quantiles need not be in order. */
void log_prediction_store(const LogPrediction *logs, MethodOutput *estimate);

/* Runs in a row cannot show how the machine's level moves. A range allows for so many times the reach of the
 * median's, but at most for `most`: ten runs that are nearly equal come from a quiet machine. */
typedef struct {
    double reaches, most;
    double median_factor, tail_factor; /* first widen the median's range, and the upper end of the others */
    bool moves_tails;
} DriftAllowance;

void ranges_allow_for_drift(MethodOutput *estimate, const DriftAllowance *allowance);

/* The logarithm of the mean of the times whose logarithms are these QUANTILE_COUNT quantiles. */
double log_quantiles_mean(const double *quantiles);

typedef struct {
    double value, weight;
} Weighted;

/* Sorts `points`, and sets a quantile for each of the ascending `levels`. Some weight must be above 0. */
void weighted_quantiles(Weighted *points, size_t count, const double *levels, size_t level_count,
                        double *quantiles);
