/* Learning a system's own model from a campaign, and deciding whether it should replace the default. */
#pragma once

#include "predict/distribution/choice.h"

/* Over the campaign's benchmarks, predicted from `from_runs` runs in a row. */
typedef struct {
    double ks, ks_seconds;                          /* means */
    double typical_error_percent[PERCENTILE_COUNT]; /* medians */
} CalibrationScore;

typedef struct {
    char *campaign, *system;
    char *to; /* for a model across systems, which predicts from all the runs; else NULL */
    const Method *method;
    size_t benchmark_count, typical_runs, from_runs;
    CalibrationScore calibrated;             /* each benchmark held out from training */
    CalibrationScore by_default, normal_fit; /* these three are of one system */
    bool adopted;
    CalibrationScore unchanged, scaled, typical; /* the baselines across systems */
} Calibration;

/* A Calibration for each of the campaign's systems that has enough runs, and then one from the first of those
 * to each other. A system's new model is kept in the store if it does better than the default. */
GPtrArray *calibration_judge(Store *store, StoreId campaign, guint64 seed, Progress *progress,
                             GError **error);

/* The mean of the KS of the shape and that in seconds, which decides between two models. */
double calibration_ks(const CalibrationScore *score);

/* Translated sentences on how well it predicts, and on which model is now used. The caller frees them. */
char *calibration_describe(const Calibration *calibration);
