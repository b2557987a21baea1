/* The queries for a prediction from a benchmark's first runs. */
#pragma once

#include "ui/core/queries.h"
#include "view/prediction_figures.h"

typedef struct {
    size_t method;      /* in `methods` */
    const char *target; /* the system to predict for, interned; NULL for the benchmark's own */
    size_t runs;        /* to predict from, or ALL_RUNS */
    bool with_trail;
} PredictionChoice;

/* The value is a PredictionPlots. Until its model is there, `*training` is set and the answer is the model's.
 */
Answer prediction_ask(Queries *queries, Snapshot *snapshot, const Series *benchmark, PredictionChoice choice,
                      bool *training);

/* The names of the store's systems, ending in NULL; or NULL until they are known. */
char *const *prediction_ask_systems(Queries *queries, Snapshot *snapshot);
