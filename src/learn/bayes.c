/* Gaussian naive Bayes (John and Langley, 1995). */
#include "base/error.h"
#include "learn/linear.h"

/* Every variance is widened by this share of the greatest variance of a feature. */
static const double smoothing = 1e-9;

typedef struct {
    double mean[2], variance[2]; /* by label */
} Feature;

typedef struct {
    double log_odds; /* the terms that do not depend on the example */
    Feature features[];
} Bayes;

static void fit_moments(const Examples *examples, const double *class_rows, Feature *features)
{
    const Matrix *matrix = examples->features;
    for (size_t row = 0; row < matrix->rows; row++) {
        const bool label = examples->labels[row];
        for (size_t i = 0; i < matrix->columns; i++)
            features[i].mean[label] += matrix_row(matrix, row)[i] / class_rows[label];
    }
    for (size_t row = 0; row < matrix->rows; row++) {
        const bool label = examples->labels[row];
        for (size_t i = 0; i < matrix->columns; i++) {
            const double deviation = matrix_row(matrix, row)[i] - features[i].mean[label];
            features[i].variance[label] += deviation * deviation / class_rows[label];
        }
    }
}

static double overall_variance(const Feature *feature, double prior)
{
    const double gap = feature->mean[1] - feature->mean[0];
    return prior * feature->variance[1] + (1 - prior) * (feature->variance[0] + prior * gap * gap);
}

static void *fit(const Examples *examples, const FitOptions *options G_GNUC_UNUSED)
{
    const size_t columns = examples->features->columns;
    const double prior = examples_prior(examples), rows = (double)examples->features->rows;
    Bayes *model = g_malloc0(sizeof *model + columns * sizeof(Feature));
    fit_moments(examples, (double[]){(1 - prior) * rows, prior * rows}, model->features);
    double widest = smoothing; /* not 0, even if no feature varies */
    for (size_t i = 0; i < columns; i++)
        widest = fmax(widest, overall_variance(&model->features[i], prior));
    model->log_odds = log(prior / (1 - prior));
    for (Feature *feature = model->features; feature < model->features + columns; feature++) {
        feature->variance[0] += smoothing * widest;
        feature->variance[1] += smoothing * widest;
        model->log_odds += log(feature->variance[0] / feature->variance[1]) / 2;
    }
    return model;
}

static double surprise(const Feature *feature, bool label, double value)
{
    const double deviation = value - feature->mean[label];
    return deviation * deviation / feature->variance[label] / 2;
}

static void predict(const void *state, const Matrix *features, double *chances)
{
    const Bayes *model = state;
    for (size_t row = 0; row < features->rows; row++) {
        double log_odds = model->log_odds;
        for (size_t i = 0; i < features->columns; i++) {
            const double value = matrix_row(features, row)[i];
            log_odds +=
                surprise(&model->features[i], false, value) - surprise(&model->features[i], true, value);
        }
        chances[row] = logistic(log_odds);
    }
}

const Classifier classifier_nb = {.name = "nb",
                                  .title = N_("naive Bayes"),
                                  .typical_s = 0.001,
                                  .fit = fit,
                                  .predict = predict,
                                  .free = g_free};
