#include "learn/network.h"

#include "learn/dense.h"

#include <string.h>

/* The compiler's vectors, which every 64-bit processor has at this size. */
typedef float Vector __attribute__((vector_size(16), may_alias));
typedef int Mask __attribute__((vector_size(16)));
enum { LANES = 4, MOST_LAYERS = 4 };

struct Network {
    size_t layer_count;
    Dense *layers[MOST_LAYERS]; /* a row for each input, then a row of biases; a column for each output */
};

struct NetworkTrainer {
    Network *network;
    AdamOptions adam;
    Dense *values[MOST_LAYERS + 1]; /* what enters each layer, with a last column of ones; then the outputs */
    Dense *slopes[MOST_LAYERS];     /* of the loss, by each layer's outputs */
    Dense *gradients[MOST_LAYERS], *means[MOST_LAYERS], *squares[MOST_LAYERS]; /* shaped like the layers */
    float mean_unfilled, square_unfilled; /* the share of each running mean that is still its initial 0 */
};

static Network *network_allocate(const NetworkShape *shape)
{
    g_assert(shape->hidden_layers < MOST_LAYERS);
    Network *network = g_new0(Network, 1);
    network->layer_count = shape->hidden_layers + 1;
    for (size_t i = 0; i < network->layer_count; i++)
        network->layers[i] = dense_new((i == 0 ? shape->inputs : shape->hidden_units) + 1,
                                       i == shape->hidden_layers ? shape->outputs : shape->hidden_units);
    return network;
}

Network *network_new(const NetworkShape *shape, NetworkStart start, Random *random)
{
    Network *network = network_allocate(shape);
    for (size_t index = 0; index < network->layer_count; index++) {
        const Dense *layer = network->layers[index];
        const size_t inputs = layer->rows - 1;
        const double bound = sqrt(6 / (double)(inputs + layer->columns));
        for (size_t row = 0; row <= inputs; row++)
            for (size_t i = 0; i < layer->columns; i++) {
                if (start == NETWORK_START_GLOROT)
                    dense_row(layer, row)[i] = (float)(bound * (2 * random_uniform(random) - 1));
                else if (row < inputs && index < shape->hidden_layers)
                    dense_row(layer, row)[i] = (float)(random_normal(random) / sqrt((double)inputs));
            }
    }
    return network;
}

void network_free(Network *network)
{
    for (size_t i = 0; network && i < network->layer_count; i++)
        dense_free(network->layers[i]);
    g_free(network);
}

static void allocate_values(const Network *network, size_t rows, Dense **values)
{
    values[0] = dense_new(rows, network->layers[0]->rows);
    for (size_t i = 0; i < network->layer_count; i++)
        values[i + 1] = dense_new(rows, network->layers[i]->columns + 1);
}

DENSE_VECTORISED static void rectify(const Dense *values)
{
    for (float *block = values->values; block < dense_row(values, values->rows); block += DENSE_LANES)
        for (size_t lane = 0; lane < DENSE_LANES; lane++)
            block[lane] = (block[lane] + fabsf(block[lane])) / 2;
}

static void run_forward(const Network *network, Dense *const *values, size_t rows)
{
    for (size_t index = 0; index < network->layer_count; index++) {
        const Dense inputs = dense_rows(values[index], 0, rows);
        if (index > 0)
            rectify(&inputs);
        for (size_t row = 0; row < rows; row++)
            dense_row(&inputs, row)[inputs.columns - 1] = 1;
        dense_multiply(&inputs, network->layers[index], values[index + 1]);
    }
}

void network_predict(const Network *network, const float *inputs, float *outputs)
{
    Dense *values[MOST_LAYERS + 1];
    allocate_values(network, 1, values);
    memcpy(values[0]->values, inputs, (values[0]->columns - 1) * sizeof(float));
    run_forward(network, values, 1);
    const Dense *last = values[network->layer_count];
    memcpy(outputs, last->values, (last->columns - 1) * sizeof(float));
    for (size_t i = 0; i <= network->layer_count; i++)
        dense_free(values[i]);
}

void network_write(const Network *network, GByteArray *bytes)
{
    for (Dense *const *layer = network->layers; layer < network->layers + network->layer_count; layer++)
        for (size_t row = 0; row < (*layer)->rows; row++)
            for (size_t i = 0; i < (*layer)->columns; i++)
                bytes_put_float(bytes, dense_row(*layer, row)[i]);
}

Network *network_read(ByteReader *reader, const NetworkShape *shape)
{
    g_autoptr(Network) network = network_allocate(shape);
    for (Dense **layer = network->layers; layer < network->layers + network->layer_count; layer++)
        for (size_t row = 0; row < (*layer)->rows; row++)
            for (size_t i = 0; i < (*layer)->columns; i++) {
                dense_row(*layer, row)[i] = bytes_get_float(reader);
                reader->failed |= !isfinite(dense_row(*layer, row)[i]);
            }
    return reader->failed ? NULL : g_steal_pointer(&network);
}

NetworkTrainer *network_trainer_new(Network *network, size_t batch_rows, AdamOptions adam)
{
    NetworkTrainer *trainer = g_new(NetworkTrainer, 1);
    *trainer = (NetworkTrainer){network, adam, .mean_unfilled = 1, .square_unfilled = 1};
    allocate_values(network, batch_rows, trainer->values);
    for (size_t i = 0; i < network->layer_count; i++) {
        const Dense *layer = network->layers[i];
        trainer->slopes[i] = dense_new(batch_rows, layer->columns);
        trainer->gradients[i] = dense_new(layer->rows, layer->columns);
        trainer->means[i] = dense_new(layer->rows, layer->columns);
        trainer->squares[i] = dense_new(layer->rows, layer->columns);
    }
    return trainer;
}

void network_trainer_free(NetworkTrainer *trainer)
{
    dense_free(trainer->values[0]);
    for (size_t i = 0; i < MOST_LAYERS; i++) {
        dense_free(trainer->values[i + 1]);
        dense_free(trainer->slopes[i]);
        dense_free(trainer->gradients[i]);
        dense_free(trainer->means[i]);
        dense_free(trainer->squares[i]);
    }
    g_free(trainer);
}

float *network_inputs(NetworkTrainer *trainer, size_t row)
{
    return dense_row(trainer->values[0], row);
}

void network_forward(NetworkTrainer *trainer, size_t rows)
{
    run_forward(trainer->network, trainer->values, rows);
}

const float *network_outputs(const NetworkTrainer *trainer, size_t row)
{
    return dense_row(trainer->values[trainer->network->layer_count], row);
}

float *network_slopes(NetworkTrainer *trainer, size_t row)
{
    return dense_row(trainer->slopes[trainer->network->layer_count - 1], row);
}

/* From the slopes at a layer's outputs to those at the units that feed it. */
static void propagate(const Dense *layer, const Dense *slopes, const Dense *units, Dense *earlier)
{
    /* A single output would waste all but one lane of each vector, unless its weights are laid in a row. */
    g_autoptr(Dense) only_output = layer->columns == 1 ? dense_new(1, earlier->columns) : NULL;
    for (size_t unit = 0; only_output && unit < earlier->columns; unit++)
        only_output->values[unit] = *dense_row(layer, unit);
    if (only_output) {
        const Dense batch = dense_rows(slopes, 0, units->rows);
        dense_multiply(&batch, only_output, earlier);
    }
    for (size_t row = 0; row < units->rows; row++) {
        for (size_t unit = 0; !only_output && unit < earlier->columns; unit++) {
            const Vector *a = (const Vector *)dense_row(layer, unit),
                         *b = (const Vector *)dense_row(slopes, row);
            float total = 0;
            for (size_t i = 0; i < layer->stride / LANES; i += DENSE_LANES / LANES) {
                const Vector sum =
                    (a[i] * b[i] + a[i + 1] * b[i + 1]) + (a[i + 2] * b[i + 2] + a[i + 3] * b[i + 3]);
                total += (sum[0] + sum[2]) + (sum[1] + sum[3]);
            }
            dense_row(earlier, row)[unit] = total;
        }
        Vector *totals = (Vector *)dense_row(earlier, row);
        const Vector *values = (const Vector *)dense_row(units, row);
        for (size_t i = 0; i < earlier->stride / LANES; i++)
            totals[i] = (Vector)((Mask)totals[i] & (values[i] > 0));
    }
}

void network_backward(NetworkTrainer *trainer, size_t rows)
{
    for (size_t index = trainer->network->layer_count; index-- > 0;) {
        const Dense inputs = dense_rows(trainer->values[index], 0, rows);
        dense_multiply_transposed(&inputs, trainer->slopes[index], trainer->gradients[index]);
        if (index > 0)
            propagate(trainer->network->layers[index], trainer->slopes[index], &inputs,
                      trainer->slopes[index - 1]);
    }
}

float network_penalise(NetworkTrainer *trainer, float penalty)
{
    /* The weights of idle units would shrink until they are subnormal, which is very slow. */
    const float negligible_square = 1e-20F;
    Vector sum = {0};
    for (size_t index = 0; index < trainer->network->layer_count; index++) {
        const Dense *layer = trainer->network->layers[index];
        const Vector *weights = (const Vector *)layer->values;
        Vector *gradient = (Vector *)trainer->gradients[index]->values;
        for (size_t i = 0; i < (layer->rows - 1) * layer->stride / LANES; i++) {
            const Vector square = weights[i] * weights[i];
            sum += square;
            gradient[i] += penalty * (Vector)((Mask)weights[i] & (square > negligible_square));
        }
    }
    return penalty * (sum[0] + sum[1] + sum[2] + sum[3]) / 2;
}

void network_step(NetworkTrainer *trainer, float rate, float decay)
{
    /* `tiny` keeps the running means of an idle unit from becoming subnormal. */
    const float mean_keeps = 0.9F, square_keeps = trainer->adam.square_keeps, tiny = 1e-12F;
    const float least_square = trainer->adam.least_square;
    trainer->mean_unfilled *= trainer->mean_unfilled > tiny ? mean_keeps : 0;
    trainer->square_unfilled *= trainer->square_unfilled > tiny ? square_keeps : 0;
    const float stride = rate * sqrtf(1 - trainer->square_unfilled) / (1 - trainer->mean_unfilled);
    for (size_t index = 0; index < trainer->network->layer_count; index++) {
        const Dense *layer = trainer->network->layers[index];
        for (size_t row = 0; row < layer->rows; row++) {
            Vector *weights = (Vector *)dense_row(layer, row),
                   *mean = (Vector *)dense_row(trainer->means[index], row);
            Vector *square = (Vector *)dense_row(trainer->squares[index], row);
            const Vector *gradient = (const Vector *)dense_row(trainer->gradients[index], row);
            for (size_t i = 0; i * LANES < layer->columns; i++) {
                mean[i] = mean_keeps * mean[i] + (1 - mean_keeps) * gradient[i] + tiny * tiny;
                square[i] =
                    square_keeps * square[i] + (1 - square_keeps) * gradient[i] * gradient[i] + least_square;
                const Vector root = {sqrtf(square[i][0]), sqrtf(square[i][1]), sqrtf(square[i][2]),
                                     sqrtf(square[i][3])};
                weights[i] -= stride * mean[i] / root + rate * decay * weights[i];
            }
        }
    }
}

float network_rate_share(size_t step, size_t steps)
{
    const float done = ((float)step + 0.5F) / (float)steps;
    return MIN(20 * done, 1 - done);
}
