/* Stability models learn at the four thresholds of Laaber, Basmaci and Salza (2021), and interpolate between
 * them. */
#pragma once

#include "base/bytes.h"
#include "learn/linear.h"
#include "stats/measure.h"

/* The chance of being unstable at each threshold. */
typedef struct {
    double of[THRESHOLD_COUNT];
} Thresholds;

/* On a logarithmic scale. */
size_t thresholds_nearest(double threshold_percent);

/* Sorts the chances so that none rises with the threshold, which never adds to their error (Chernozhukov,
 * Fernández-Val and Galichon, 2009). */
Thresholds thresholds_sorted(Thresholds by_threshold);

/* NaN for a threshold that is not covered. */
double thresholds_chance(const Thresholds *by_threshold, double threshold_percent);

/* A label from 0 to 1 that is one half at the threshold, and nearer a step as `sharpness` grows. It lets a
 * model learn from near misses. */
double thresholds_soft_label(double percent, size_t threshold, double sharpness);

/* A logistic regression for one threshold. `percents` has a variability for each row of `inputs`. The penalty
 * on the weights is as strong as the evidence of `prior_rows` rows. Where all rows fall on one side of the
 * threshold, the result is a constant.
 */
Linear *threshold_model_fit(const Matrix *inputs, const double *percents, size_t threshold,
                            double prior_rows);

typedef struct {
    Linear *of[THRESHOLD_COUNT];
} ThresholdModels;

void threshold_models_free(ThresholdModels *models);

void threshold_models_write(const ThresholdModels *models, GByteArray *bytes);

/* Fails the reader unless the weights are sound. */
ThresholdModels *threshold_models_read(ByteReader *reader, size_t columns);
