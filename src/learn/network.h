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

/* The last layer starts at zero, so an untrained network gives 0 for every output. */
Network *network_new(const NetworkShape *shape, Random *random);
void network_free(Network *network);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Network, network_free)

/* Many threads may call this at once. */
void network_predict(const Network *network, const float *inputs, float *outputs);

void network_write(const Network *network, GByteArray *bytes);

/* NULL, with the reader failed, unless it holds finite weights for this shape. */
Network *network_read(ByteReader *reader, const NetworkShape *shape);

typedef struct NetworkTrainer NetworkTrainer;

/* The network must outlive it. */
NetworkTrainer *network_trainer_new(Network *network);
void network_trainer_free(NetworkTrainer *trainer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(NetworkTrainer, network_trainer_free)

/* The outputs for one example, valid until the next call. */
const float *network_forward(NetworkTrainer *trainer, const float *inputs);

/* Adds that example to the batch. `slopes` has the derivative of its loss by each output. */
void network_backward(NetworkTrainer *trainer, const float *slopes);

/* Learns from the batch and empties it. Each weight also shrinks by the share rate * decay. */
void network_step(NetworkTrainer *trainer, float rate, float decay);

/* The share of the peak rate to use at a step: it rises quickly, then falls evenly to nothing. */
float network_rate_share(size_t step, size_t steps);
