#include "learn/network.h"

#include <string.h>

/* No size is a multiple of the vectors', so that the padding is tried too. */
static const NetworkShape shape = {.inputs = 2, .outputs = 3, .hidden_layers = 2, .hidden_units = 21};

static void draw_example(Random *random, float *x, float *y)
{
    x[0] = (float)(2 * random_uniform(random) - 1);
    x[1] = (float)(2 * random_uniform(random) - 1);
    y[0] = x[0] * x[1];
    y[1] = fabsf(x[0] - x[1]);
    y[2] = 1;
}

/* No linear model comes within 0.3 of the first two outputs. */
static void test_learns_and_survives_bytes(void)
{
    enum { STEPS = 1500, BATCH = 16 };
    Random random = random_stream(1, 0);
    g_autoptr(Network) network = network_new(&shape, NETWORK_START_AT_ZERO, &random);
    g_autoptr(NetworkTrainer) trainer = network_trainer_new(network, BATCH, ADAM_DEFAULT);
    float x[2], y[3], outputs[3];
    for (size_t step = 0; step < STEPS; step++) {
        float wanted[BATCH][3];
        for (size_t row = 0; row < BATCH; row++)
            draw_example(&random, network_inputs(trainer, row), wanted[row]);
        network_forward(trainer, BATCH);
        for (size_t row = 0; row < BATCH; row++)
            for (size_t i = 0; i < shape.outputs; i++)
                network_slopes(trainer, row)[i] = network_outputs(trainer, row)[i] - wanted[row][i];
        network_backward(trainer, BATCH);
        network_step(trainer, 0.02F * network_rate_share(step, STEPS), 0.01F);
    }

    g_autoptr(GByteArray) bytes = g_byte_array_new();
    network_write(network, bytes);
    ByteReader reader = bytes_reader(bytes->data, bytes->len - 1);
    g_assert_null(network_read(&reader, &shape));
    reader = bytes_reader(bytes->data, bytes->len);
    g_autoptr(Network) copy = network_read(&reader, &shape);
    for (size_t trial = 0; trial < 100; trial++) {
        draw_example(&random, x, y);
        network_predict(copy, x, outputs);
        memcpy(network_inputs(trainer, 0), x, sizeof x);
        network_forward(trainer, 1);
        g_assert_cmpmem(outputs, sizeof outputs, network_outputs(trainer, 0), sizeof outputs);
        for (size_t i = 0; i < shape.outputs; i++)
            g_assert_cmpfloat_with_epsilon(outputs[i], y[i], 0.08);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/network/learns", test_learns_and_survives_bytes);
    return g_test_run();
}
