/* The queries for a prediction from a benchmark's first runs, and for how well it matches what was measured.
 */
#pragma once

#include "predict/distribution/prediction.h"
#include "results/summary.h"
#include "ui/core/queries.h"
#include "ui/widgets/plot.h"
#include "ui/widgets/shape.h"

typedef struct {
    Prediction *prediction;
    SortedSample *quantiles;
    Shape *shape;
    Summary *there;                 /* for another system: what was measured on it, or NULL */
    Shape *there_shape;             /* likewise */
    bool tested;                    /* there are runs that it did not see; the rest is set only then */
    Gap gap;                        /* to all the runs, in seconds */
    double ks_shape, ks_baseline;   /* the baseline is the first runs as they are */
    GArray *trail, *baseline_trail; /* Points: KS by runs measured; empty except if traced */
} Forecast;

typedef struct {
    size_t method;      /* in `methods` */
    const char *target; /* the system to predict for, interned; NULL for the benchmark's own */
    size_t runs;        /* to predict from, or ALL_RUNS */
    bool traced;
} ForecastChoice;

/* The value is a Forecast. Until its model is there, `*training` is set and the answer is the model's. */
Answer forecast_ask(Queries *queries, Snapshot *snapshot, const Series *benchmark, ForecastChoice choice,
                    bool *training);

/* The names of the store's systems, ending in NULL; or NULL until they are known. */
char *const *forecast_ask_systems(Queries *queries, Snapshot *snapshot);
