#include "predict/instability/source.h"

#include "learn/percentiles.h"
#include "predict/instability/thresholds.h"

#include <string.h>

/* The inputs are the features, then the density of each code_ feature. */
enum { INPUT_COUNT = FEATURE_COUNT + FEATURE_KINDS, TOP_THRESHOLD = THRESHOLD_COUNT - 1 };

/* Keeps a density from soaring in a benchmark of a few lines. */
#define EXTRA_LINES 10.0

/* Benchmarks of one project are far from independent, hence so much. At 1% the source says least. */
static const double full_prior_rows[THRESHOLD_COUNT] = {6000, 1200, 1200, 1200};

/* A smaller table gets a smaller penalty, or nothing would be learned from it. */
#define FULL_TABLE_ROWS 2500.0

static Linear *fit_threshold(const Matrix *inputs, const double *percents, size_t threshold)
{
    return threshold_model_fit(inputs, percents, threshold,
                               full_prior_rows[threshold] * fmin(1, (double)inputs->rows / FULL_TABLE_ROWS));
}

struct SourceModel {
    Percentiles *percentiles;
    ThresholdModels *regressions;
};

static void raw_inputs(const double *features, double *inputs)
{
    const double lines = features[features_find("code_loc")] + EXTRA_LINES;
    memcpy(inputs, features, FEATURE_COUNT * sizeof *features);
    for (size_t i = 0; i < FEATURE_KINDS; i++)
        inputs[FEATURE_COUNT + i] = features_summed(i) ? features[i] / lines : 0;
}

static void scaled_inputs(const SourceModel *model, const double *features, double *inputs)
{
    raw_inputs(features, inputs);
    percentiles_apply(model->percentiles, inputs);
}

/* So few benchmarks pass 10% that this threshold does without the densities, which it erases, and takes half
 * its weights from those that pass 5%. */
static Linear *fit_top_threshold(Matrix *inputs, const double *percents)
{
    for (size_t row = 0; row < inputs->rows; row++)
        memset(matrix_edit_row(inputs, row) + FEATURE_COUNT, 0, FEATURE_KINDS * sizeof(double));
    Linear *top = fit_threshold(inputs, percents, TOP_THRESHOLD);
    g_autoptr(Linear) below = fit_threshold(inputs, percents, TOP_THRESHOLD - 1);
    for (size_t i = 0; i < INPUT_COUNT; i++)
        top->weights[i] = (top->weights[i] + below->weights[i]) / 2;
    return top;
}

SourceModel *source_model_fit(const StabilityTable *table, Measure measure)
{
    g_autoptr(Matrix) inputs = matrix_new(table->count, INPUT_COUNT);
    g_autofree double *percents = g_new(double, table->count);
    for (size_t row = 0; row < table->count; row++) {
        raw_inputs(table->rows[row].features, matrix_edit_row(inputs, row));
        percents[row] = table->rows[row].percent[measure];
    }
    SourceModel *model = g_new(SourceModel, 1);
    model->regressions = g_new(ThresholdModels, 1);
    model->percentiles = percentiles_fit(inputs);
    for (size_t row = 0; row < table->count; row++)
        percentiles_apply(model->percentiles, matrix_edit_row(inputs, row));
    for (size_t threshold = 0; threshold < TOP_THRESHOLD; threshold++)
        model->regressions->of[threshold] = fit_threshold(inputs, percents, threshold);
    model->regressions->of[TOP_THRESHOLD] = fit_top_threshold(inputs, percents);
    return model;
}

void source_model_free(SourceModel *model)
{
    if (!model)
        return;
    threshold_models_free(model->regressions);
    g_free(model->percentiles);
    g_free(model);
}

Thresholds source_model_predict(const SourceModel *model, const double *features)
{
    double inputs[INPUT_COUNT];
    scaled_inputs(model, features, inputs);
    Thresholds by_threshold;
    for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++)
        by_threshold.of[threshold] = logistic(linear_log_odds(model->regressions->of[threshold], inputs));
    return thresholds_sorted(by_threshold);
}

double source_model_usual(const SourceModel *model, size_t threshold)
{
    return logistic(model->regressions->of[threshold]->intercept);
}

void source_model_write(const SourceModel *model, GByteArray *bytes)
{
    percentiles_write(model->percentiles, bytes);
    threshold_models_write(model->regressions, bytes);
}

SourceModel *source_model_read(ByteReader *reader)
{
    SourceModel *model = g_new(SourceModel, 1);
    model->percentiles = percentiles_read(reader, INPUT_COUNT);
    model->regressions = threshold_models_read(reader, INPUT_COUNT);
    return model;
}
