/* The queries for a prediction from a benchmark's first runs, and for how well it matches the rest. The
 * question's option is how many runs to predict from, or ALL_RUNS. */
#pragma once

#include "predict/prediction.h"
#include "ui/data/queries.h"
#include "ui/draw/plot.h"
#include "ui/draw/shape.h"

typedef struct {
    Prediction *prediction;
    SortedSample *quantiles;
    Shape *shape;
    bool tested;                    /* there are runs that it did not see; the rest is set only then */
    Gap gap;                        /* to all the runs, in seconds */
    double ks_shape, ks_baseline;   /* the baseline is the first runs as they are */
    GArray *trail, *baseline_trail; /* Points: KS by runs measured; empty except from traced_forecast_query */
} Forecast;

extern const QueryType forecast_query, traced_forecast_query;
