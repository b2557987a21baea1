#include "predict/instability/thresholds.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

size_t thresholds_nearest(double threshold_percent)
{
    size_t threshold = 0;
    while (threshold + 1 < THRESHOLD_COUNT &&
           threshold_percent > sqrt(threshold_percents[threshold] * threshold_percents[threshold + 1]))
        threshold++;
    return threshold;
}

Thresholds thresholds_sorted(Thresholds by_threshold)
{
    Thresholds sorted;
    gsl_sort_largest(sorted.of, THRESHOLD_COUNT, by_threshold.of, 1, THRESHOLD_COUNT);
    return sorted;
}

double thresholds_chance(const Thresholds *by_threshold, double threshold_percent)
{
    if (!thresholds_covers(threshold_percent))
        return NAN;
    size_t upper = 1;
    while (upper + 1 < THRESHOLD_COUNT && threshold_percent > threshold_percents[upper])
        upper++;
    const double low = threshold_percents[upper - 1];
    const double share = log(threshold_percent / low) / log(threshold_percents[upper] / low);
    return (1 - share) * by_threshold->of[upper - 1] + share * by_threshold->of[upper];
}

double thresholds_soft_label(double percent, size_t threshold, double sharpness)
{
    return percent > 0 ? 1 / (1 + pow(threshold_percents[threshold] / percent, sharpness)) : 0;
}

/* No fit comes near this, and sums of such weights cannot overflow. */
#define LARGEST_WEIGHT 1e6

Linear *threshold_model_fit(const Matrix *inputs, const double *percents, size_t threshold, double prior_rows)
{
    g_autofree bool *labels = g_new(bool, inputs->rows);
    size_t unstable = 0;
    for (size_t row = 0; row < inputs->rows; row++) {
        labels[row] = percents[row] >= threshold_percents[threshold];
        unstable += labels[row];
    }
    const double rate = ((double)unstable + 1) / ((double)inputs->rows + 2); /* Laplace's rule */
    if (unstable > 0 && unstable < inputs->rows)
        return logistic_fit(&(Examples){inputs, labels}, 1 / (prior_rows * rate * (1 - rate)));
    Linear *constant = linear_new(inputs->columns);
    constant->intercept = log(rate / (1 - rate));
    return constant;
}

void threshold_models_free(ThresholdModels *models)
{
    for (size_t threshold = 0; models && threshold < THRESHOLD_COUNT; threshold++)
        g_free(models->of[threshold]);
    g_free(models);
}

void threshold_models_write(const ThresholdModels *models, GByteArray *bytes)
{
    for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++) {
        bytes_put_double(bytes, models->of[threshold]->intercept);
        bytes_put_doubles(bytes, models->of[threshold]->weights, models->of[threshold]->columns);
    }
}

ThresholdModels *threshold_models_read(ByteReader *reader, size_t columns)
{
    ThresholdModels *models = g_new(ThresholdModels, 1);
    for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++) {
        Linear *linear = models->of[threshold] = linear_new(columns);
        for (size_t i = 0; i <= columns; i++) {
            double *weight = i == 0 ? &linear->intercept : &linear->weights[i - 1];
            *weight = bytes_get_double(reader);
            reader->failed |= !(fabs(*weight) < LARGEST_WEIGHT);
        }
    }
    return models;
}
