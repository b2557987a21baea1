/* What more runs will do to the width of a benchmark's interval, from its runs so far. A forecast takes
 * microseconds. doc/methods/models.md has the model and how it is checked. */
#pragma once

#include "stats/sample.h"

/* The logarithm of the later width has a logistic distribution around the square-root law. */
typedef struct {
    double early_bias; /* a few runs overstate the width: each outlier weighs too much */
    double doubt; /* the squared scale fades with the square root of the runs, as the error of any estimate of
                     a median's spread does */
    double loose_power, tail_power; /* how the doubt grows with each of RunsSoFar's two ratios */
} RunsForecast;

/* Fitted to the runs that Laaber, Basmaci and Salza (2021) published, by tests/bench/runs_forecast. */
extern const RunsForecast runs_forecast_published;

typedef struct {
    double runs;
    double percent;
    /* A width that a few stray runs have caused may vanish, or may be the first sign of another mode. These
     * logarithms show it. */
    double loose; /* the width, over that of the tightest half of the runs */
    double tail;  /* the standard deviation, over the interquartile range */
} RunsSoFar;

/* `percent` is the sample's rciw_mj or rciw_boot. It has at least five values. */
RunsSoFar runs_so_far(const SortedSample *sample, double percent);

/* The median forecast of the measure after `total_runs`. */
double runs_forecast_percent(const RunsForecast *forecast, const RunsSoFar *so_far, double total_runs);

/* The log-odds that it will then be under the threshold; infinite if there are no more runs. */
double runs_forecast_log_odds(const RunsForecast *forecast, const RunsSoFar *so_far, double total_runs,
                              double threshold_percent);

/* The fewest runs in all that give even odds: the runs so far, if it is under the threshold already. */
double runs_forecast_needed(const RunsForecast *forecast, const RunsSoFar *so_far, double threshold_percent);
