#include "base/random.h"
#include "predict/instability/store.h"
#include "predict/instability/train.h"
#include "stats/runs_forecast.h"
#include "stats/variability.h"

enum { PROJECTS = 6, PER_PROJECT = 20, RUNS = 30 };

static void draw_runs(double *times, size_t count, double noise, Random *random)
{
    for (size_t i = 0; i < count; i++)
        times[i] = exp(noise * random_normal(random));
}

static double rciw_of(const double *times, size_t count)
{
    g_autoptr(SortedSample) sample = sample_sort(times, count);
    return variability_rciw_mj(sample);
}

/* Every other benchmark is noisy. Where the source `tells`, those are the ones that start goroutines; else
 * the features are random. */
static StabilityData *make_data(bool tells)
{
    StabilityData *data = stability_data_new();
    Random random = random_stream(1, 0);
    for (size_t i = 0; i < (size_t)PROJECTS * PER_PROJECT; i++) {
        g_autofree char *project = g_strdup_printf("p%zu", i / PER_PROJECT);
        g_autofree char *name = g_strdup_printf("/a_test.go/Benchmark%zu", random_below(&random, 1000000));
        double times[RUNS];
        draw_runs(times, RUNS, i % 2 ? 0.1 : 0.002, &random);
        StabilityRow row = {.project = project,
                            .name = name,
                            .percent = {rciw_of(times, RUNS)},
                            .times_s = times,
                            .time_count = RUNS};
        for (size_t feature = 0; feature < 10; feature++)
            row.features[feature] = (double)random_below(&random, 4);
        row.features[features_find("code_gos")] = tells ? 50.0 * (double)(i % 2) : 0;
        stability_data_add(data, RUNS, "made up", &row);
    }
    return data;
}

static StabilityModel *train(const StabilityData *data)
{
    return stability_train("test", stability_data_table(data, 0), MEASURE_RCIW_MJ, 1, NULL, NULL);
}

static void test_levels_learn_what_is_there(void)
{
    g_autoptr(StabilityData) data = make_data(true);
    g_autoptr(StabilityModel) model = train(data);
    for (StabilityLevel level = 0; level < LEVEL_COUNT; level++) {
        g_assert_cmpfloat(model->scores[level][1].auc, >, 0.9);
        g_assert_cmpfloat(model->scores[level][1].brier, <, model->scores[level][1].base_brier);
    }
}

/* A score that drew on a row's own label would be high here. */
static void test_scores_are_held_out(void)
{
    g_autoptr(StabilityData) data = make_data(false);
    g_autoptr(StabilityModel) model = train(data);
    for (StabilityLevel level = 0; level < LEVEL_FIRST_RUNS; level++)
        g_assert_cmpfloat(model->scores[level][1].auc, <, 0.68);
}

static void test_the_store_keeps_a_default(void)
{
    g_autoptr(StabilityData) data = make_data(true);
    g_autoptr(StabilityModel) model = train(data);
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    g_assert_true(stability_model_make_default(store, model, NULL));
    g_autoptr(StabilityModel) kept = stability_model_choose(store, NULL, NULL);
    g_assert_cmpstr(kept->name, ==, "store");
    const StabilityRow *row = stability_data_table(data, 0)->rows;
    g_assert_cmpfloat(source_model_predict(kept->source, row->features).of[1], ==,
                      source_model_predict(model->source, row->features).of[1]);
    g_assert_cmpfloat_with_epsilon(
        stability_from_runs(kept, row->times_s, RUNS, STABILITY_RULE_DEFAULT).chance,
        stability_from_runs(model, row->times_s, RUNS, STABILITY_RULE_DEFAULT).chance, 1e-6);
    g_assert_true(stability_model_make_default(store, NULL, NULL));
    g_autoptr(StabilityModel) shipped = stability_model_choose(store, NULL, NULL);
    g_assert_cmpstr(shipped->name, ==, "default");
}

static void test_five_runs_in_any_unit(void)
{
    g_autoptr(StabilityModel) model = stability_model_choose(NULL, NULL, NULL);
    const double steady[] = {1, 1.001, 0.999, 1.002, 1}, noisy[] = {1, 1.3, 0.8, 1.15, 0.9};
    const double noisy_ns[] = {1e-9, 1.3e-9, 0.8e-9, 1.15e-9, 0.9e-9}, zeros[5] = {0},
                 gap[] = {1, 1, NAN, 1, 1};
    const StabilityRule rule = STABILITY_RULE_DEFAULT;
    const double chance = stability_from_runs(model, noisy, 5, rule).chance;
    g_assert_cmpfloat(chance, >, 0.8);
    g_assert_cmpfloat_with_epsilon(stability_from_runs(model, noisy_ns, 5, rule).chance, chance, 1e-6);
    g_assert_cmpfloat(stability_from_runs(model, steady, 5, rule).chance, <, 0.02);
    g_assert_cmpfloat(stability_from_runs(model, zeros, 5, rule).chance, <, 0.1);
    g_assert_true(isnan(stability_from_runs(model, gap, 5, rule).chance));
    g_assert_true(isnan(stability_from_runs(model, noisy, 4, rule).chance));
    g_assert_true(isnan(stability_from_runs(model, noisy, 5, (StabilityRule){MEASURE_RMAD, 3}).chance));
    g_assert_true(isnan(stability_from_runs(model, noisy, 5, (StabilityRule){MEASURE_RCIW_MJ, 0.5}).chance));
}

static void test_thresholds(void)
{
    const Thresholds by_threshold = thresholds_sorted((Thresholds){{0.8, 0.2, 0.4, 0.1}});
    g_assert_cmpfloat(thresholds_chance(&by_threshold, 1), ==, 0.8);
    g_assert_cmpfloat(thresholds_chance(&by_threshold, 3), ==, 0.4);
    g_assert_cmpfloat(thresholds_chance(&by_threshold, 10), ==, 0.1);
    g_assert_cmpfloat_with_epsilon(thresholds_chance(&by_threshold, sqrt(3)), 0.6, 1e-12);
    g_assert_cmpuint(thresholds_nearest(2), ==, 1);
}

/* By hand: the first bin's chances exceed its labels by 0.1, and the last bin's by 0.9. */
static void test_calibration_error(void)
{
    const Predictions predictions = {(double[]){0.05, 0.05, 0.9, 1}, (bool[]){false, false, true, false}, 4};
    g_assert_cmpfloat_with_epsilon(stability_calibration_error(&predictions), 0.25, 1e-12);
}

static void test_function_names(void)
{
    static const char *const names[] = {"a.org/p-q.BenchmarkX", "a.org/p-q.BenchmarkX-8",
                                        "a.org/p-q.BenchmarkX/n=1.Benchmark", "a.org/p-q.BenchmarkX (fast)"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *function = stability_function_of(names[i]);
        g_assert_cmpstr(function, ==, names[0]);
    }
    g_assert_null(stability_function_of("gzip -1"));
}

static void test_traits_of_names(void)
{
    const NameTraits small = name_traits_of("a.org/nats.go/a_test.go/BenchmarkHTTPSum16"),
                     large = name_traits_of("a.org/nats.go/b_test.go/BenchmarkHttpSum_1024/x=3 (lab)"),
                     sibling = name_traits_of("a.org/nats.go/a_test.go/BenchmarkHTTPRead"),
                     abroad = name_traits_of("a.org/other/a_test.go/BenchmarkHTTPSum16"),
                     bare = name_traits_of("a_test.go/Benchmark");
    g_assert_cmpuint(small.family, ==, large.family);
    g_assert_cmpuint(small.family, !=, sibling.family);
    g_assert_cmpuint(small.family, !=, abroad.family);
    g_assert_cmpuint(small.file, ==, sibling.file);
    g_assert_cmpuint(small.file, !=, large.file);
    g_assert_cmpuint(small.function, !=, sibling.function);
    g_assert_cmpfloat_with_epsilon(large.log_size, log(1025), 1e-12);
    g_assert_cmpfloat_with_epsilon(name_traits_shared_words(&small, &large), 2.0 / 3, 1e-12);
    g_assert_cmpfloat(name_traits_shared_words(&small, &bare), ==, 0);
    g_assert_cmpfloat(name_traits_shared_words(&bare, &bare), ==, 1);
}

/* All have the same code. The small sizes were stable and the large ones were not. */
static double chance_among_sizes(const char *name, double small_boot_percent)
{
    g_autoptr(StabilityModel) model = stability_model_choose(NULL, NULL, NULL);
    const StabilityRow rows[] = {{.name = "a_test.go/BenchmarkSum8", .percent = {0.5, small_boot_percent}},
                                 {.name = "a_test.go/BenchmarkSum1000000", .percent = {9, NAN}},
                                 {.name = name}};
    Peer peers[G_N_ELEMENTS(rows)];
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        peers[i] = peer_describe(model->source, &rows[i], MEASURE_RCIW_MJ);
    const PeerEstimate estimate = peers_estimate((const Peer *[]){&peers[0], &peers[1]}, 2, &peers[2]);
    return peer_model_predict(model->peers, &estimate).of[1];
}

static void test_peers_of_a_near_size_count_most(void)
{
    g_assert_cmpfloat(chance_among_sizes("a_test.go/BenchmarkSum500000", NAN), >,
                      chance_among_sizes("a_test.go/BenchmarkSum16", NAN) + 0.2);
}

static void test_stray_runs_of_a_peer_count(void)
{
    const char *name = "a_test.go/BenchmarkSum16";
    g_assert_cmpfloat(chance_among_sizes(name, 0.5), ==, chance_among_sizes(name, NAN));
    g_assert_cmpfloat(chance_among_sizes(name, 9), >, chance_among_sizes(name, 0.5) + 0.1);
}

/* On normal runs, which it was not fitted to, the forecast's odds come true about as often as they say. */
static void test_forecast_holds_for_long_series(void)
{
    enum { SERIES = 300, FIRST = 30, LAST = 300 };
    size_t sure = 0, wrong = 0;
    for (size_t i = 0; i < SERIES; i++) {
        Random random = random_stream(2, i);
        double times[LAST];
        draw_runs(times, LAST, 0.01 * pow(50, random_uniform(&random)), &random);
        g_autoptr(SortedSample) sample = sample_sort(times, FIRST);
        const RunsSoFar so_far = runs_so_far(sample, variability_rciw_mj(sample));
        const double odds = runs_forecast_log_odds(&runs_forecast_published, &so_far, LAST, 3);
        sure += fabs(odds) > log(99);
        wrong += fabs(odds) > log(99) && (odds > 0) != (rciw_of(times, LAST) < 3);

        const double needed = runs_forecast_needed(&runs_forecast_published, &so_far, 3);
        g_assert_cmpfloat(runs_forecast_percent(&runs_forecast_published, &so_far, needed), <, 3);
        g_assert_true(needed == FIRST ||
                      runs_forecast_percent(&runs_forecast_published, &so_far, needed - 1) >= 3);
    }
    g_assert_cmpuint(sure, >, SERIES / 3);
    g_assert_cmpuint(wrong, <=, sure / 100);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stability/levels-learn-what-is-there", test_levels_learn_what_is_there);
    g_test_add_func("/stability/scores-are-held-out", test_scores_are_held_out);
    g_test_add_func("/stability/the-store-keeps-a-default", test_the_store_keeps_a_default);
    g_test_add_func("/stability/five-runs-in-any-unit", test_five_runs_in_any_unit);
    g_test_add_func("/stability/ladder", test_thresholds);
    g_test_add_func("/stability/calibration-error", test_calibration_error);
    g_test_add_func("/stability/function-names", test_function_names);
    g_test_add_func("/stability/traits-of-names", test_traits_of_names);
    g_test_add_func("/stability/peers-of-a-near-size-count-most", test_peers_of_a_near_size_count_most);
    g_test_add_func("/stability/stray-runs-of-a-peer-count", test_stray_runs_of_a_peer_count);
    g_test_add_func("/stability/forecast-holds-for-long-series", test_forecast_holds_for_long_series);
    return g_test_run();
}
