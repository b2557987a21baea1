/* The classifier `nn`: a network with one hidden layer, trained on the log loss. The constants and the rule
 * for stopping are those of scikit-learn's MLPClassifier, whose results it must match. */
#include "base/error.h"
#include "learn/dense.h"
#include "learn/linear.h"
#include "learn/network.h"

#include <string.h>

enum { UNITS = 100, BATCH_ROWS = 200, MAX_EPOCHS = 100000, PATIENCE_EPOCHS = 10 };

static const AdamOptions adam = {.square_keeps = 0.999F, .least_square = 1e-19F}; /* an epsilon of 1e-8 */
static const float penalty = 1e-4F, learning_rate = 1e-3F;
static const double least_improvement = 1e-4;

/* Smaller errors count as none, which keeps subnormal numbers out of the arithmetic. */
static const double negligible = 1e-10;

/* Takes one step on the listed rows, and returns their summed loss with the penalty. */
static double train_batch(NetworkTrainer *trainer, const Dense *features, const bool *labels,
                          const size_t *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(network_inputs(trainer, i), dense_row(features, rows[i]), features->columns * sizeof(float));
    network_forward(trainer, count);
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        const double miss = logistic(*network_outputs(trainer, i)) - labels[rows[i]];
        loss -= log(fmax(1 - fabs(miss), negligible));
        *network_slopes(trainer, i) = fabs(miss) < negligible ? 0 : (float)(miss / (double)count);
    }
    network_backward(trainer, count);
    loss += (double)count * network_penalise(trainer, penalty / (float)count);
    network_step(trainer, learning_rate, 0);
    return loss;
}

static void *fit(const Examples *examples, const FitOptions *options)
{
    Random random = random_stream(options->seed, 0);
    g_autoptr(Dense) features = dense_from_matrix(examples->features);
    const size_t rows = features->rows;
    Network *network =
        network_new(&(NetworkShape){features->columns, 1, 1, UNITS}, NETWORK_START_GLOROT, &random);
    g_autoptr(NetworkTrainer) trainer = network_trainer_new(network, BATCH_ROWS, adam);
    g_autofree size_t *order = g_new(size_t, rows);
    double best_loss = INFINITY;
    for (size_t epoch = 0, stalled = 0;
         epoch < MAX_EPOCHS && stalled <= PATIENCE_EPOCHS && !progress_cancelled(options->progress, NULL);
         epoch++) {
        random_permutation(&random, order, rows);
        double loss = 0;
        for (size_t first = 0; first < rows; first += BATCH_ROWS)
            loss += train_batch(trainer, features, examples->labels, order + first,
                                MIN(BATCH_ROWS, rows - first)) /
                    (double)rows;
        stalled = loss <= best_loss - least_improvement ? 0 : stalled + 1;
        best_loss = fmin(best_loss, loss);
    }
    return network;
}

static void predict(const void *model, const Matrix *features, double *chances)
{
    g_autoptr(Dense) rows = dense_from_matrix(features);
    for (size_t row = 0; row < rows->rows; row++) {
        float log_odds;
        network_predict(model, dense_row(rows, row), &log_odds);
        chances[row] = logistic(log_odds);
    }
}

const Classifier classifier_nn = {.name = "nn",
                                  .title = N_("neural network"),
                                  .typical_s = 0.46,
                                  .fit = fit,
                                  .predict = predict,
                                  .free = (GDestroyNotify)network_free};
