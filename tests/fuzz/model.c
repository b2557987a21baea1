/* Both kinds of model file. The digest is made right first, so that the bodies are read. */
#include "predict/instability/model.h"
#include "predict/distribution/model.h"
#include "predict/envelope.h"
#include "results/prediction.h"
#include "tests/fuzz/target.h"

#include <math.h>

enum { RUNS = 6, DIGEST_SIZE = 16 };

static double times_s[RUNS] = {0.010, 0.011, 0.0102, 0.015, 0.0101, 0.0104};

static void use_distribution_model(Model *model)
{
    MetricColumn series[] = {{"time", "s", BETTER_LOWER, times_s, 1},
                             {"page-faults", "", BETTER_LOWER, (double[RUNS]){90, 91, 90, 99, 92, 90}, 1}};
    gint64 zeros[RUNS] = {0};
    const RunTable runs = {RUNS, zeros, zeros, zeros, G_N_ELEMENTS(series), series};
    for (size_t count = 1; count <= RUNS; count += RUNS - 1) {
        g_autoptr(Prediction) prediction = prediction_new(model, NULL, &runs, count, NULL);
        for (size_t i = 0; i < PERCENTILE_COUNT; i++)
            g_assert_true(isfinite(prediction->percentiles_s[i]));
    }
}

static void check_chance(double chance)
{
    g_assert_true(isnan(chance) || (chance >= 0 && chance <= 1));
}

static void use_stability_model(const StabilityModel *model)
{
    check_chance(stability_from_runs(model, times_s, RUNS, STABILITY_RULE_DEFAULT).chance);
    if (model->source) {
        double features[FEATURE_COUNT];
        for (size_t i = 0; i < FEATURE_COUNT; i++)
            features[i] = (double)(i % 7);
        check_chance(source_model_predict(model->source, features).of[0]);
    }
    if (model->peers) {
        const PeerEstimate estimate = {.count = 3, .estimate = {{0.9, 0.5, 0.3, 0.1}}, .doubt = 0.5};
        check_chance(peer_model_predict(model->peers, &estimate).of[0]);
    }
}

static void feed(const uint8_t *data, size_t size)
{
    if (size <= DIGEST_SIZE)
        return;
    g_autoptr(GBytes) bytes =
        envelope_seal(g_byte_array_append(g_byte_array_new(), data, (guint)size - DIGEST_SIZE));
    GError *error = NULL;
    g_autoptr(Model) distribution = model_from_bytes(bytes, "input", &error);
    if (fuzz_outcome(distribution != NULL, &error))
        use_distribution_model(distribution);
    g_autoptr(StabilityModel) stability =
        stability_model_choose(NULL, fuzz_file(g_bytes_get_data(bytes, NULL), size), &error);
    if (fuzz_outcome(stability != NULL, &error))
        use_stability_model(stability);
}

const FuzzTarget fuzz_model = {"model", feed};
