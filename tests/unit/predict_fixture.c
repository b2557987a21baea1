/* A stability model in the first version of its format; tests/cli/fixtures.sh has the other formats. The
 * expected chances are those that it gave when it was written. */
#include "predict/instability/model.h"

static void test_first_version(void)
{
    g_autofree char *path =
        g_build_filename(g_getenv("VARSCOPE_SOURCE"), "tests/fixtures/v1/stability.model", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(StabilityModel) model = stability_model_choose(NULL, path, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(model->benchmark_count, ==, 48);
    g_assert_cmpuint(model->iterations, ==, 30);

    const double times_s[] = {1, 1.02, 1.05, 1.01, 1.04}, features[FEATURE_COUNT] = {9, 1, 2};
    const PeerEstimate estimate = {.count = 3, .estimate = {{0.9, 0.5, 0.3, 0.1}}, .doubt = 0.5};
    const double from_runs = stability_from_runs(model, times_s, 5, STABILITY_RULE_DEFAULT).chance;
    g_assert_cmpfloat_with_epsilon(from_runs, 0.805, 0.001);
    g_assert_cmpfloat_with_epsilon(source_model_predict(model->source, features).of[1], 0.231, 0.001);
    g_assert_cmpfloat_with_epsilon(peer_model_predict(model->peers, &estimate).of[1], 0.998, 0.001);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stability/first-version", test_first_version);
    return g_test_run();
}
