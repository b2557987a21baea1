/* Learning a system's own model from a campaign, and deciding whether it should replace the default. */
#pragma once

#include "predict/model.h"

/* Mean KS over the campaign's benchmarks, predicted from `from_runs` runs in a row. */
typedef struct {
    double ks, ks_seconds;
} CalibrationScore;

typedef struct {
    char *campaign, *system;
    const Method *method;
    size_t benchmark_count, typical_runs, from_runs;
    CalibrationScore calibrated; /* each benchmark held out from training */
    CalibrationScore by_default, normal_fit;
    bool adopted;
} Calibration;

/* Trains and scores, and keeps the new model in the store if it does better than the default. */
Calibration *calibration_judge(Store *store, StoreId campaign, guint64 seed, Progress *progress,
                               GError **error);

void calibration_free(Calibration *calibration);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Calibration, calibration_free)

/* A translated sentence on which model is now used. */
const char *calibration_decision(const Calibration *calibration);

/* The campaign's benchmarks, which must be of one system. */
Dataset *calibration_dataset(Store *store, StoreId campaign, GError **error);

/* The caller frees it. */
char *calibration_model_name(const char *system);
