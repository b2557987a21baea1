/* A neural network with one hidden layer of ReLU units, trained on the log loss by Adam (Kingma and Ba,
 * 2015), in single precision. The constants and the rule for stopping are those of scikit-learn's
 * MLPClassifier, whose results it must match; network.h starts, penalises and stops differently. */
#include "base/error.h"
#include "base/random.h"
#include "learn/dense.h"
#include "learn/linear.h"

#include <string.h>

enum { UNITS = 100, BATCH_ROWS = 200, MAX_EPOCHS = 100000, PATIENCE_EPOCHS = 10 };

static const float penalty = 1e-4F, learning_rate = 1e-3F, epsilon = 1e-8F;
static const float mean_decay = 0.9F, square_decay = 0.999F;
static const double least_improvement = 1e-4;

/* The weights of idle units shrink without end. Stopping them here keeps denormal numbers, which many CPUs
 * take a hundred times as long over, out of the arithmetic. */
static const float negligible = 1e-10F;

/* Both layers share one matrix with a column for each unit, so that one loop updates everything. Its first
 * rows are the features' weights; these follow. The output's bias is the first number of its row. */
enum { ROW_BIASES, ROW_OUTPUT, ROW_OUTPUT_BIAS, EXTRA_ROWS };

static size_t feature_count(const Dense *weights)
{
    return weights->rows - EXTRA_ROWS;
}

static float *extra_row(const Dense *weights, size_t row)
{
    return dense_row(weights, feature_count(weights) + row);
}

/* Uniform, as Glorot and Bengio (2010) advise. */
static Dense *initial_weights(size_t features, Random *random)
{
    Dense *weights = dense_new(features + EXTRA_ROWS, UNITS);
    for (size_t row = 0; row < weights->rows; row++) {
        const double bound = sqrt(6 / (double)(UNITS + (row < features + ROW_OUTPUT ? features : 1)));
        for (size_t unit = 0; unit < (row < features + ROW_OUTPUT_BIAS ? UNITS : 1); unit++)
            dense_row(weights, row)[unit] = (float)(bound * (2 * random_uniform(random) - 1));
    }
    return weights;
}

/* Turns one example's weighted sums into activations, and returns its log-odds. */
DENSE_VECTORISED static double activate(const Dense *weights, float *restrict units)
{
    const float *restrict biases = extra_row(weights, ROW_BIASES), *restrict output =
                                                                       extra_row(weights, ROW_OUTPUT);
    float sums[DENSE_LANES] = {0};
    for (size_t start = 0; start < weights->stride; start += DENSE_LANES) {
        for (size_t lane = 0; lane < DENSE_LANES; lane++) {
            const float sum = units[start + lane] + biases[start + lane];
            units[start + lane] = (sum + fabsf(sum)) / 2;
            sums[lane] += units[start + lane] * output[start + lane];
        }
    }
    double log_odds = *extra_row(weights, ROW_OUTPUT_BIAS);
    for (size_t lane = 0; lane < DENSE_LANES; lane++)
        log_odds += sums[lane];
    return log_odds;
}

/* Turns one example's activations into the loss's slopes at the units, and adds to the slopes of the layers.
 */
DENSE_VECTORISED static void propagate(float error, const float *restrict output, float *restrict units,
                                       float *restrict output_slopes, float *restrict bias_slopes,
                                       size_t stride)
{
    for (size_t start = 0; start < stride; start += DENSE_LANES) {
        for (size_t i = start; i < start + DENSE_LANES; i++) {
            output_slopes[i] += error * units[i];
            units[i] = error * output[i] * (float)(units[i] != 0);
            bias_slopes[i] += units[i];
        }
    }
}

typedef struct {
    const Dense *features;
    const bool *labels;
    Dense *weights, *slopes, *means, *squares; /* all of one shape; the last two are Adam's */
    Dense *batch, *units;
    size_t steps;
} Trainer;

/* Sets the slopes of the batch's summed log loss, and returns that loss. */
static double find_slopes(const Trainer *trainer, const size_t *rows, size_t count)
{
    const Dense batch = dense_rows(trainer->batch, 0, count);
    for (size_t i = 0; i < count; i++)
        memcpy(dense_row(&batch, i), dense_row(trainer->features, rows[i]), batch.stride * sizeof(float));
    const Dense *weights = trainer->weights;
    Dense *slopes = trainer->slopes;
    dense_multiply(&batch, weights, trainer->units);
    memset(extra_row(slopes, 0), 0, EXTRA_ROWS * slopes->stride * sizeof(float));
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        float *units = dense_row(trainer->units, i);
        const double miss = logistic(activate(weights, units)) - trainer->labels[rows[i]];
        const float error = fabs(miss) < negligible ? 0 : (float)miss;
        loss -= log(fmax(1 - fabs(miss), negligible));
        propagate(error, extra_row(weights, ROW_OUTPUT), units, extra_row(slopes, ROW_OUTPUT),
                  extra_row(slopes, ROW_BIASES), slopes->stride);
        *extra_row(slopes, ROW_OUTPUT_BIAS) += error;
    }
    dense_multiply_transposed(&batch, trainer->units, slopes);
    return loss;
}

/* Returns the row's penalty before the step. */
static float update_row(const Trainer *trainer, size_t row, float rate, float batch_share)
{
    const size_t features = feature_count(trainer->weights);
    const float decay = row < features || row == features + ROW_OUTPUT ? penalty : 0;
    float *weights = dense_row(trainer->weights, row), *slopes = dense_row(trainer->slopes, row);
    float *means = dense_row(trainer->means, row), *squares = dense_row(trainer->squares, row);
    float sum = 0;
    for (size_t unit = 0; unit < UNITS; unit++) {
        sum += weights[unit] * weights[unit];
        const float slope = (slopes[unit] + decay * weights[unit]) * batch_share;
        if (slope == 0 && fabsf(means[unit]) < negligible * negligible)
            continue;
        means[unit] = mean_decay * means[unit] + (1 - mean_decay) * slope;
        squares[unit] = square_decay * squares[unit] + (1 - square_decay) * slope * slope;
        const float weight = weights[unit] - rate * means[unit] / (sqrtf(squares[unit]) + epsilon);
        weights[unit] = fabsf(weight) < negligible ? 0 : weight;
    }
    return decay * sum / 2;
}

/* Returns the mean loss, with the penalty. */
static double train_epoch(Trainer *trainer, const size_t *order)
{
    const size_t rows = trainer->features->rows;
    double loss = 0;
    for (size_t first = 0; first < rows; first += BATCH_ROWS) {
        const size_t count = MIN(BATCH_ROWS, rows - first);
        loss += find_slopes(trainer, order + first, count);
        const float steps = (float)++trainer->steps;
        const float rate =
            learning_rate * sqrtf(1 - powf(square_decay, steps)) / (1 - powf(mean_decay, steps));
        for (size_t row = 0; row < trainer->weights->rows; row++)
            loss += update_row(trainer, row, rate, 1 / (float)count);
    }
    return loss / (double)rows;
}

static void *fit(const Examples *examples, const FitOptions *options)
{
    Random random = random_stream(options->seed, 0);
    g_autoptr(Dense) features = dense_from_matrix(examples->features);
    Dense *weights = initial_weights(features->columns, &random);
    g_autoptr(Dense) slopes = dense_new(weights->rows, UNITS);
    g_autoptr(Dense) means = dense_new(weights->rows, UNITS);
    g_autoptr(Dense) squares = dense_new(weights->rows, UNITS);
    g_autoptr(Dense) batch = dense_new(BATCH_ROWS, features->columns);
    g_autoptr(Dense) units = dense_new(BATCH_ROWS, UNITS);
    Trainer trainer = {features, examples->labels, weights, slopes, means, squares, batch, units, 0};

    g_autofree size_t *order = g_new(size_t, features->rows);
    double best_loss = INFINITY;
    for (size_t epoch = 0, stalled = 0;
         epoch < MAX_EPOCHS && stalled <= PATIENCE_EPOCHS && !progress_cancelled(options->progress, NULL);
         epoch++) {
        random_permutation(&random, order, features->rows);
        const double loss = train_epoch(&trainer, order);
        stalled = loss <= best_loss - least_improvement ? 0 : stalled + 1;
        best_loss = fmin(best_loss, loss);
    }
    return weights;
}

static void predict(const void *model, const Matrix *features, double *chances)
{
    g_autoptr(Dense) rows = dense_from_matrix(features);
    g_autoptr(Dense) units = dense_new(features->rows, UNITS);
    dense_multiply(rows, model, units);
    for (size_t row = 0; row < features->rows; row++)
        chances[row] = logistic(activate(model, dense_row(units, row)));
}

static void free_model(void *model)
{
    dense_free(model);
}

const Classifier classifier_nn = {.name = "nn",
                                  .title = N_("neural network"),
                                  .typical_s = 0.46,
                                  .fit = fit,
                                  .predict = predict,
                                  .free = free_model};
