/* A fully connected neural network of rectified linear units with a linear last layer, trained by AdamW
 * (Loshchilov and Hutter, 2019). The caller owns the loss: it reads the outputs and hands back their slopes.
 */
#pragma once

#include "base/bytes.h"
#include "base/random.h"

typedef struct {
    size_t inputs, outputs;
    size_t hidden_layers, hidden_units; /* at least 1 of each */
} NetworkShape;

typedef struct Network Network;

typedef enum {
    NETWORK_START_AT_ZERO, /* the last layer is zero, so an untrained network gives 0 for every output */
    NETWORK_START_GLOROT,  /* uniform in every layer, as Glorot and Bengio (2010) advise */
} NetworkStart;

Network *network_new(const NetworkShape *shape, NetworkStart start, Random *random);
void network_free(Network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)

/* Many threads may call this at once. */
void network_predict(const Network *network, const float *inputs, float *outputs);

void network_write(const Network *network, GByteArray *bytes);

/* NULL, with the reader failed, unless it holds finite weights for this shape. */
Network *network_read(ByteReader *reader, const NetworkShape *shape);

/* A batch of examples on its way through a network, and what Adam remembers of earlier batches. */
typedef struct NetworkTrainer NetworkTrainer;

typedef struct {
    float square_keeps; /* Adam's second beta; its first is 0.9 */
    float least_square; /* is added to each running square at each step, in place of Adam's epsilon */
} AdamOptions;

#define ADAM_DEFAULT ((AdamOptions){0.99F, 1e-12F})

/* The network must outlive it. */
NetworkTrainer *network_trainer_new(Network *network, size_t batch_rows, AdamOptions adam);
void network_trainer_free(NetworkTrainer *trainer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NetworkTrainer, network_trainer_free)

/* A step goes in this order: fill the inputs of each row, go forward, set the derivative of each row's loss
 * by each of its outputs, go backward, penalise if wanted, and step. */
float *network_inputs(NetworkTrainer *trainer, size_t row);
void network_forward(NetworkTrainer *trainer, size_t rows);
const float *network_outputs(const NetworkTrainer *trainer, size_t row);
float *network_slopes(NetworkTrainer *trainer, size_t row);
void network_backward(NetworkTrainer *trainer, size_t rows);

/* Adds `penalty` × half the squared weights, biases aside, to the loss. Returns what it added. */
float network_penalise(NetworkTrainer *trainer, float penalty);

/* Each weight also shrinks by the share rate * decay. */
void network_step(NetworkTrainer *trainer, float rate, float decay);

/* The share of the peak rate to use at a step: it rises quickly, then falls evenly to nothing. */
float network_rate_share(size_t step, size_t steps);
