#include "learn/network.h"

#include <string.h>

/* The compiler's vectors, which every 64-bit processor has at this size. Rows are padded to whole blocks, so
 * that a block's four sums stay in registers. */
typedef float Vector __attribute__((vector_size(16), aligned(4), may_alias));
enum { LANES = 4, BLOCK_VECTORS = 4, BLOCK = LANES * BLOCK_VECTORS };

typedef struct {
    size_t inputs, outputs;
    size_t width; /* the outputs, padded */
    size_t start; /* in `weights`: a row for each input, then a row of biases */
} Layer;

struct Network {
    size_t weight_count;
    float *weights;
    size_t widest; /* of the inputs and the layers, with room for a bias */
    size_t layer_count;
    Layer layers[];
};

/* What enters a layer and is not zero: half of all rectified units are. */
typedef struct {
    float value;
    uint32_t row;
} Signal;

typedef struct {
    Signal *signals;       /* `widest` for each layer */
    size_t *signal_counts; /* for each layer; the last signal is the bias */
    float *values;         /* of the layer in hand, and in the end the outputs */
} Pass;

struct NetworkTrainer {
    Network *network;
    Pass pass;
    float *slopes, *earlier_slopes;       /* of the layer in hand, and of the one before it */
    float *gradient, *mean, *mean_square; /* for each weight */
    float mean_unfilled,
        mean_square_unfilled; /* the share of each running mean that is still its initial 0 */
};

static Network *network_allocate(const NetworkShape *shape)
{
    Network *network = g_malloc0(sizeof *network + (shape->hidden_layers + 1) * sizeof(Layer));
    network->layer_count = shape->hidden_layers + 1;
    for (size_t i = 0; i < network->layer_count; i++) {
        Layer *layer = &network->layers[i];
        layer->inputs = i == 0 ? shape->inputs : shape->hidden_units;
        layer->outputs = i == shape->hidden_layers ? shape->outputs : shape->hidden_units;
        layer->width = (layer->outputs + BLOCK - 1) / BLOCK * BLOCK;
        layer->start = network->weight_count;
        network->weight_count += (layer->inputs + 1) * layer->width;
        network->widest = MAX(network->widest, MAX(layer->inputs + 1, layer->width));
    }
    network->weights = g_new0(float, network->weight_count);
    return network;
}

static size_t row_start(const Layer *layer, size_t row)
{
    return layer->start + row * layer->width;
}

Network *network_new(const NetworkShape *shape, Random *random)
{
    Network *network = network_allocate(shape);
    for (const Layer *layer = network->layers; layer < network->layers + shape->hidden_layers; layer++)
        for (size_t row = 0; row < layer->inputs; row++)
            for (size_t i = 0; i < layer->outputs; i++)
                network->weights[row_start(layer, row) + i] =
                    (float)(random_normal(random) / sqrt((double)layer->inputs));
    return network;
}

void network_free(Network *network)
{
    if (network)
        g_free(network->weights);
    g_free(network);
}

static Pass pass_new(const Network *network)
{
    return (Pass){g_new(Signal, network->layer_count * network->widest), g_new(size_t, network->layer_count),
                  g_new0(float, network->widest)};
}

static void pass_clear(Pass *pass)
{
    g_free(pass->signals);
    g_free(pass->signal_counts);
    g_free(pass->values);
}

static void layer_forward(const Network *network, const Layer *layer, const Signal *signals, size_t count,
                          float *values)
{
    for (size_t block = 0; block < layer->width; block += BLOCK) {
        Vector sums[BLOCK_VECTORS] = {0};
        for (size_t i = 0; i < count; i++) {
            const Vector *weights =
                (const Vector *)(network->weights + row_start(layer, signals[i].row) + block);
#pragma GCC unroll 4
            for (size_t k = 0; k < BLOCK_VECTORS; k++)
                sums[k] += signals[i].value * weights[k];
        }
        memcpy(values + block, sums, sizeof sums);
    }
}

static void run_forward(const Network *network, const float *inputs, const Pass *pass)
{
    for (size_t index = 0; index < network->layer_count; index++) {
        const Layer *layer = &network->layers[index];
        const float *values = index == 0 ? inputs : pass->values;
        Signal *signals = pass->signals + index * network->widest;
        size_t count = 0;
        for (size_t row = 0; row < layer->inputs; row++) {
            signals[count] = (Signal){values[row], (uint32_t)row};
            count += index == 0 ? values[row] != 0 : values[row] > 0;
        }
        signals[count++] = (Signal){1, (uint32_t)layer->inputs};
        pass->signal_counts[index] = count;
        layer_forward(network, layer, signals, count, pass->values);
    }
}

static size_t output_count(const Network *network)
{
    return network->layers[network->layer_count - 1].outputs;
}

void network_predict(const Network *network, const float *inputs, float *outputs)
{
    Pass pass = pass_new(network);
    run_forward(network, inputs, &pass);
    memcpy(outputs, pass.values, output_count(network) * sizeof(float));
    pass_clear(&pass);
}

void network_write(const Network *network, GByteArray *bytes)
{
    for (const Layer *layer = network->layers; layer < network->layers + network->layer_count; layer++)
        for (size_t row = 0; row <= layer->inputs; row++)
            for (size_t i = 0; i < layer->outputs; i++)
                bytes_put_float(bytes, network->weights[row_start(layer, row) + i]);
}

Network *network_read(ByteReader *reader, const NetworkShape *shape)
{
    g_autoptr(Network) network = network_allocate(shape);
    for (const Layer *layer = network->layers; layer < network->layers + network->layer_count; layer++) {
        for (size_t row = 0; row <= layer->inputs; row++) {
            float *weights = network->weights + row_start(layer, row);
            for (size_t i = 0; i < layer->outputs; i++) {
                weights[i] = bytes_get_float(reader);
                reader->failed |= !isfinite(weights[i]);
            }
        }
    }
    return reader->failed ? NULL : g_steal_pointer(&network);
}

NetworkTrainer *network_trainer_new(Network *network)
{
    NetworkTrainer *trainer = g_new(NetworkTrainer, 1);
    *trainer = (NetworkTrainer){
        .network = network,
        .pass = pass_new(network),
        .slopes = g_new(float, network->widest),
        .earlier_slopes = g_new(float, network->widest),
        .gradient = g_new0(float, network->weight_count),
        .mean = g_new0(float, network->weight_count),
        .mean_square = g_new0(float, network->weight_count),
        .mean_unfilled = 1,
        .mean_square_unfilled = 1,
    };
    return trainer;
}

void network_trainer_free(NetworkTrainer *trainer)
{
    pass_clear(&trainer->pass);
    g_free(trainer->slopes);
    g_free(trainer->earlier_slopes);
    g_free(trainer->gradient);
    g_free(trainer->mean);
    g_free(trainer->mean_square);
    g_free(trainer);
}

const float *network_forward(NetworkTrainer *trainer, const float *inputs)
{
    run_forward(trainer->network, inputs, &trainer->pass);
    return trainer->pass.values;
}

/* Adds to the layer's gradient, and to `earlier_slopes` unless that is NULL. */
static void layer_backward(const NetworkTrainer *trainer, const Layer *layer, const Signal *signals,
                           size_t count, float *earlier_slopes)
{
    for (size_t block = 0; block < layer->width; block += BLOCK) {
        Vector slopes[BLOCK_VECTORS];
        memcpy(slopes, trainer->slopes + block, sizeof slopes);
        for (size_t i = 0; i < count; i++) {
            const size_t start = row_start(layer, signals[i].row) + block;
            const float value = signals[i].value;
            const Vector *weights = (const Vector *)(trainer->network->weights + start);
            Vector *gradient = (Vector *)(trainer->gradient + start);
#pragma GCC unroll 4
            for (size_t k = 0; k < BLOCK_VECTORS; k++)
                gradient[k] += value * slopes[k];
            if (!earlier_slopes || i + 1 == count)
                continue;
            const Vector sum = (weights[0] * slopes[0] + weights[1] * slopes[1]) +
                               (weights[2] * slopes[2] + weights[3] * slopes[3]);
            earlier_slopes[signals[i].row] += (sum[0] + sum[2]) + (sum[1] + sum[3]);
        }
    }
}

void network_backward(NetworkTrainer *trainer, const float *slopes)
{
    const Network *network = trainer->network;
    const size_t size = network->widest * sizeof(float);
    memset(trainer->slopes, 0, size);
    memcpy(trainer->slopes, slopes, output_count(network) * sizeof(float));
    for (size_t index = network->layer_count; index-- > 0;) {
        memset(trainer->earlier_slopes, 0, size);
        layer_backward(trainer, &network->layers[index], trainer->pass.signals + index * network->widest,
                       trainer->pass.signal_counts[index], index > 0 ? trainer->earlier_slopes : NULL);
        memcpy(trainer->slopes, trainer->earlier_slopes, size);
    }
}

void network_step(NetworkTrainer *trainer, float rate, float decay)
{
    /* `tiny` keeps the running means of an idle unit from becoming subnormal, which is very slow. */
    const float mean_keeps = 0.9F, square_keeps = 0.99F, tiny = 1e-12F;
    trainer->mean_unfilled *= trainer->mean_unfilled > tiny ? mean_keeps : 0;
    trainer->mean_square_unfilled *= trainer->mean_square_unfilled > tiny ? square_keeps : 0;
    const float stride = rate * sqrtf(1 - trainer->mean_square_unfilled) / (1 - trainer->mean_unfilled);
    for (size_t i = 0; i < trainer->network->weight_count; i += LANES) {
        Vector *weights = (Vector *)(trainer->network->weights + i),
               *gradient = (Vector *)(trainer->gradient + i);
        Vector *mean = (Vector *)(trainer->mean + i), *square = (Vector *)(trainer->mean_square + i);
        *mean = mean_keeps * *mean + (1 - mean_keeps) * *gradient + tiny * tiny;
        *square = square_keeps * *square + (1 - square_keeps) * *gradient * *gradient + tiny;
        const Vector root = {sqrtf((*square)[0]), sqrtf((*square)[1]), sqrtf((*square)[2]),
                             sqrtf((*square)[3])};
        *weights -= stride * *mean / root + rate * decay * *weights;
        *gradient = (Vector){0};
    }
}

float network_rate_share(size_t step, size_t steps)
{
    const float done = ((float)step + 0.5F) / (float)steps;
    return MIN(20 * done, 1 - done);
}
