/* How long the default method of prediction takes, and how large its shipped model is. */
#include "base/paths.h"
#include "predict/distribution/method.h"
#include "tests/bench/target.h"
#include "tests/suite.h"

#include <glib/gstdio.h>

static double seconds_since(gint64 start)
{
    return (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
}

static double prediction_ms(const void *state, const Dataset *dataset, size_t count)
{
    Random random = random_stream(1, count);
    const gint64 start = g_get_monotonic_time();
    for (size_t i = 0; i < dataset->count; i++) {
        g_autoptr(RunTable) runs = runs_draw(dataset->examples[i]->runs, count, DRAW_IN_A_ROW, &random);
        MethodOutput estimate;
        method_estimate(&method_quantiles, state, runs, &estimate);
    }
    return 1000 * seconds_since(start) / (double)dataset->count;
}

int main(void)
{
    g_autoptr(Dataset) dataset =
        suite_dataset((Suite){.benchmarks = 60, .runs = 1000, .counters = 16}, USE_FEW_RUNS);
    const gint64 start = g_get_monotonic_time();
    void *state =
        method_quantiles.train(&method_quantiles, dataset, &(TrainOptions){.threads = 1}, NULL, NULL);
    bool met = target_at_most("Training on 60 x 1,000 runs with 16 counters, one thread, s",
                              seconds_since(start), 10);
    met &= target_at_most("One prediction from 10 runs, ms", prediction_ms(state, dataset, 10), 5);
    met &= target_at_most("One prediction from 1,000 runs, ms", prediction_ms(state, dataset, 1000), 5);
    method_quantiles.free(state);

    g_autofree char *path = paths_data("models/distribution.model");
    GStatBuf file;
    met &= target_at_most("The default model, MB",
                          g_stat(path, &file) == 0 ? (double)file.st_size / 1e6 : NAN, 2);
    return met ? 0 : 1;
}
