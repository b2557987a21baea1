/* Predictions for all the benchmarks of a store or a campaign, each by the model that suits its system. */
#pragma once

#include "predict/distribution/prediction.h"

typedef struct {
    const char *campaign;  /* NULL for every one */
    const char *from, *to; /* NULL for every system; NULL for each benchmark's own */
    const Method *method;  /* NULL for the default */
    Model *model;          /* NULL to choose one for each system */
    size_t runs;           /* the first so many, or ALL_RUNS */
    guint64 seed;
} ForecastRequest;

typedef struct {
    char *campaign;
    Series *benchmark;
    Prediction *prediction;
    /* The distance from all the measured runs. NaN unless they are of the same system, and some went unused.
     */
    double ks, ks_seconds;
} ForecastEntry;

typedef struct {
    GPtrArray *entries; /* of ForecastEntry, by campaign and then system; never empty */
    GPtrArray *notices; /* of sentences, about what was left out */
} Forecast;

Forecast *forecast_make(Store *store, const ForecastRequest *request, Progress *progress, GError **error);
void forecast_free(Forecast *forecast);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Forecast, forecast_free)
