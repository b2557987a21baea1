/* Baydoun et al.'s three models, with their settings, behind one interface. */
#pragma once

#include "learn/matrix.h"
#include "predict/distribution/method.h"

/* Features and targets are standardised, and only features may be missing. */
typedef struct {
    void *(*fit)(const Matrix *features, const Matrix *targets, const TrainOptions *options,
                 const Progress *progress, GError **error);
    void (*predict)(const void *fitted, const double *features, double *outputs);
    void (*write)(const void *fitted, GByteArray *bytes);
    void *(*read)(ByteReader *reader, size_t feature_count, size_t output_count);
    void (*free)(void *fitted);
} Regressor;

extern const Regressor regressor_knn, regressor_rf, regressor_xgboost;
