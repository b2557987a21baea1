/* The learned-quantiles method, trained on one made-up suite and tried on another. */
#include "base/error.h"
#include "predict/distribution/holdout.h"
#include "predict/distribution/method.h"
#include "predict/distribution/quantile_errors.h"
#include "predict/distribution/quantile_mixture.h"
#include "tests/suite.h"

#include <string.h>

enum { REPEATS = 4 };

static const Method *const method = &method_quantiles;

/* For each Use. Training is the slow part, so the tests share it. */
static void *states[2];
static Dataset *unseen[2];

static MethodOutput estimate_from(Use use, const double *times, size_t count)
{
    MethodOutput estimate;
    g_autoptr(RunTable) runs = run_table_of_times(times, count);
    method_estimate(method, states[use], runs, &estimate);
    return estimate;
}

static Holdout *score(const Method *scored, Use use, size_t runs)
{
    const HoldoutPlan plan = {.run_counts = &runs, .run_count_count = 1, .repeats = REPEATS};
    return holdout_score(scored, scored == method ? states[use] : NULL, unseen[use], &plan);
}

static double mean_ks(const Method *scored, size_t runs, Scale scale)
{
    g_autoptr(Holdout) holdout = score(scored, USE_FEW_RUNS, runs);
    return holdout_mean_ks(holdout, 0, scale);
}

static double share_in_range(const Holdout *holdout, Percentile percentile)
{
    const size_t count = holdout->example_count * REPEATS;
    double held = 0;
    for (const HoldoutTrial *trial = holdout->trials; trial < holdout->trials + count; trial++)
        held += trial->ranges[percentile].low_s <= trial->true_s[percentile] &&
                trial->true_s[percentile] <= trial->ranges[percentile].high_s;
    return held / (double)count;
}

static void test_beats_the_baselines(void)
{
    for (Scale scale = SCALE_RELATIVE; scale <= SCALE_SECONDS; scale++) {
        const double ks = mean_ks(method, 10, scale);
        g_assert_cmpfloat(ks, <, mean_ks(&method_runs, 10, scale) - 0.03);
        g_assert_cmpfloat(ks, <, mean_ks(&method_normal, 10, scale) - 0.01);
    }
}

static void test_tends_to_the_measured_distribution(void)
{
    static const size_t counts[] = {1, 3, 10, 40, 160, ALL_RUNS};
    double last = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        const double ks = mean_ks(method, counts[i], SCALE_SECONDS);
        g_assert_cmpfloat(ks, <, last);
        last = ks;
    }
    g_assert_cmpfloat(last, <=, 0.01);
}

static void test_shows_two_modes(void)
{
    const double times[] = {1.00, 1.21, 1.01, 0.99, 1.20, 1.02, 1.23, 0.98, 1.19, 1.00, 1.01, 1.22};
    const MethodOutput estimate = estimate_from(USE_FEW_RUNS, times, G_N_ELEMENTS(times));
    g_autoptr(SortedSample) quantiles = sample_sort(estimate.distribution.quantiles_s, QUANTILE_COUNT);
    const size_t fast = sample_count_below(quantiles, 1.07),
                 slow = QUANTILE_COUNT - sample_count_below(quantiles, 1.14);
    g_assert_cmpuint(fast, >, 80);
    g_assert_cmpuint(slow, >, 50);
    g_assert_cmpuint(QUANTILE_COUNT - fast - slow, <, 20);
}

/* With 160 trials, a share of 90% has a deviation of 2.4%; the training suite is small too. */
static void test_knows_its_errors(void)
{
    g_autoptr(Holdout) holdout = score(method, USE_FEW_RUNS, 10);
    g_assert_cmpfloat_with_epsilon(share_in_range(holdout, PERCENTILE_50), 0.9, 0.09);
    g_assert_cmpfloat_with_epsilon(share_in_range(holdout, PERCENTILE_95), 0.9, 0.09);

    const Dataset *dataset = unseen[USE_FEW_RUNS];
    Random random = random_stream(1, 0);
    double expected = 0;
    for (size_t i = 0; i < dataset->count; i++) {
        g_autoptr(RunTable) runs = runs_draw(dataset->examples[i]->runs, 10, DRAW_RANDOM, &random);
        MethodOutput estimate;
        method_estimate(method, states[USE_FEW_RUNS], runs, &estimate);
        expected += estimate.expected_ks / (double)dataset->count;
    }
    g_assert_cmpfloat_with_epsilon(expected, holdout_mean_ks(holdout, 0, SCALE_RELATIVE), 0.04);
}

/* By hand: the levels are 0.5 ± 1.645 / (2 √101), among the times 1 to 101. One run is its own range. */
static void test_notes_how_runs_pin_the_median(void)
{
    double times[101];
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        times[i] = (double)i + 1;
    g_autoptr(SortedSample) many = sample_sort(times, G_N_ELEMENTS(times));
    g_autoptr(SortedSample) one = sample_sort(times, 1);
    RawPrediction raw;
    raw_prediction_set_median(&raw, many);
    g_assert_cmpfloat(raw.runs_median_s, ==, 51);
    g_assert_cmpfloat_with_epsilon(raw.runs_median_range.low_s, 42.82, 0.01);
    g_assert_cmpfloat_with_epsilon(raw.runs_median_range.high_s, 59.18, 0.01);
    raw_prediction_set_median(&raw, one);
    g_assert_cmpfloat(raw.runs_median_range.low_s, ==, 1);
    g_assert_cmpfloat(raw.runs_median_range.high_s, ==, 1);
}

/* One run says nothing of the spread, but in this suite its counters do. */
static void test_uses_counters_and_does_without(void)
{
    const Dataset *dataset = unseen[USE_FEW_RUNS];
    double with = 0, without = 0;
    for (size_t i = 0; i < dataset->count; i++) {
        RunTable first = *dataset->examples[i]->runs;
        first.count = 1;
        MethodOutput estimate;
        method_estimate(method, states[USE_FEW_RUNS], &first, &estimate);
        with += distribution_gap(&estimate.distribution, dataset->examples[i]->truth, SCALE_RELATIVE).ks;
        estimate = estimate_from(USE_FEW_RUNS, runs_times(&first), 1);
        without += distribution_gap(&estimate.distribution, dataset->examples[i]->truth, SCALE_RELATIVE).ks;
    }
    g_assert_cmpfloat(with, <, without);
    g_assert_cmpfloat(without / (double)dataset->count, <, 0.35);
}

/* One ratio for all benchmarks would miss the median by 17% on average. */
static void test_finds_the_speed_of_another_system(void)
{
    g_autoptr(Holdout) holdout = score(method, USE_ACROSS_SYSTEMS, ALL_RUNS);
    double error = 0;
    for (size_t i = 0; i < holdout->example_count; i++) {
        const HoldoutTrial *trial = holdout_trials(holdout, i, 0);
        error += fabs(log(trial->predicted_s[PERCENTILE_50] / trial->true_s[PERCENTILE_50]));
    }
    g_assert_cmpfloat(error / (double)holdout->example_count, <, 0.1);
    g_assert_cmpfloat(holdout_mean_ks(holdout, 0, SCALE_RELATIVE), <, 0.2);
    g_assert_cmpfloat(share_in_range(holdout, PERCENTILE_50), >=, 0.8);
}

static void test_tails_stay_in_reach(void)
{
    const MethodOutput usual = estimate_from(USE_FEW_RUNS, (double[]){1, 1.02, 0.99}, 3);
    g_assert_cmpfloat(usual.distribution.quantiles_s[percentile_indexes[PERCENTILE_99]], <, 1.5);
    const MethodOutput foreign = estimate_from(USE_FEW_RUNS, (double[]){1e-4, 1e-2}, 2);
    g_assert_cmpfloat(foreign.distribution.quantiles_s[QUANTILE_COUNT - 1], <, 0.051);
}

static void test_odd_times(void)
{
    static const double cases[][5] = {{0, 0, 0, 0, 0},
                                      {2, 2, 2, 2, 2},
                                      {0, 0, 0, 1e-9, 1e-9},
                                      {1e-300, 1, 1, 1e9, 0},
                                      {1, 1, 1, 1, 1 + 1e-15}};
    for (Use use = USE_FEW_RUNS; use <= USE_ACROSS_SYSTEMS; use++)
        for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
            for (size_t count = 1; count <= G_N_ELEMENTS(cases[i]); count++) {
                const MethodOutput estimate = estimate_from(use, cases[i], count);
                g_assert_false(estimate.approximate);
                g_assert_true(estimate.expected_ks >= 0 && estimate.expected_ks <= 1);
                g_assert_true(estimate.ranges[PERCENTILE_99].low_s >= 0 &&
                              isfinite(estimate.ranges[PERCENTILE_99].high_s));
            }
    const MethodOutput constant = estimate_from(USE_FEW_RUNS, cases[1], 5);
    g_assert_cmpfloat(constant.distribution.quantiles_s[0], ==, 2);
    g_assert_cmpfloat(constant.distribution.quantiles_s[QUANTILE_COUNT - 1], ==, 2);
}

static GBytes *written(const void *state)
{
    GByteArray *bytes = g_byte_array_new();
    method->write(state, bytes);
    return g_byte_array_free_to_bytes(bytes);
}

static void test_reads_what_it_wrote_and_nothing_less(void)
{
    for (Use use = USE_FEW_RUNS; use <= USE_ACROSS_SYSTEMS; use++) {
        g_autoptr(GBytes) bytes = written(states[use]);
        const size_t size = g_bytes_get_size(bytes);
        ByteReader reader = bytes_reader(g_bytes_get_data(bytes, NULL), size);
        void *copy = method->read(method, &reader);
        MethodOutput before, after;
        method_estimate(method, states[use], unseen[use]->examples[0]->runs, &before);
        method_estimate(method, copy, unseen[use]->examples[0]->runs, &after);
        g_assert_cmpmem(&before.distribution, sizeof(Distribution), &after.distribution,
                        sizeof(Distribution));
        g_assert_cmpfloat(before.ranges[PERCENTILE_95].high_s, ==, after.ranges[PERCENTILE_95].high_s);
        method->free(copy);

        for (size_t missing = 1; missing <= size; missing += 1 + missing / 2) {
            reader = bytes_reader(g_bytes_get_data(bytes, NULL), size - missing);
            g_assert_null(method->read(method, &reader));
        }
    }
}

static void test_threads_and_cancelling(void)
{
    g_autoptr(Dataset) dataset = suite_dataset((Suite){.benchmarks = 5, .runs = 20}, USE_FEW_RUNS);
    void *alone = method->train(method, dataset, &(TrainOptions){.threads = 1}, NULL, NULL);
    void *shared = method->train(method, dataset, &(TrainOptions){.threads = 3}, NULL, NULL);
    g_autoptr(GBytes) alone_bytes = written(alone), shared_bytes = written(shared);
    g_assert_true(g_bytes_equal(alone_bytes, shared_bytes));
    method->free(alone);
    method->free(shared);

    Progress progress = {0};
    progress_cancel(&progress);
    g_autoptr(GError) error = NULL;
    g_assert_null(method->train(method, dataset, &(TrainOptions){0}, &progress, &error));
    g_assert_error(error, VARSCOPE_ERROR, ERROR_CANCELLED);
}

/* Outputs that follow the slopes, with no network, must arrive at a truth that the runs hardly resemble. */
static void test_slopes_lead_to_the_truth(void)
{
    float inputs[INPUT_PROFILE], outputs[MIXTURE_OUTPUTS] = {0}, slopes[MIXTURE_OUTPUTS];
    const TimesView view = view_times((float[]){-0.02F, 0, 0.01F}, 3, 0.05F, inputs);
    Truth even = {.log_mean = 0.05F};
    for (size_t i = 0; i < TRUTH_POINTS; i++)
        even.points[i] = 0.1F * (float)truth_level(i);
    Mixture mixture;
    for (int step = 0; step < 3000; step++) {
        mixture_decode(&mixture, &view, outputs);
        mixture_slopes(&mixture, &even, 0.5F, slopes);
        for (size_t i = 0; i < MIXTURE_OUTPUTS; i++)
            outputs[i] -= slopes[i] * (float)(3000 - step) / 3000;
    }
    double quantiles[QUANTILE_COUNT];
    mixture_quantiles(&mixture, 1, quantiles);
    for (size_t i = 19; i < 180; i++)
        g_assert_cmpfloat_with_epsilon(quantiles[i], 0.1 * distribution_level(i), 0.005);
    g_assert_cmpfloat_with_epsilon(mixture.log_mean, even.log_mean, 0.005);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (Use use = USE_FEW_RUNS; use <= USE_ACROSS_SYSTEMS; use++) {
        g_autoptr(Dataset) known =
            suite_dataset((Suite){.benchmarks = 24, .runs = 150, .counters = 2, .seed = 1}, use);
        states[use] = method->train(method, known, &(TrainOptions){0}, NULL, NULL);
        unseen[use] = suite_dataset((Suite){.benchmarks = 40, .runs = 400, .counters = 2, .seed = 2}, use);
    }
    g_test_add_func("/quantiles/baselines", test_beats_the_baselines);
    g_test_add_func("/quantiles/converges", test_tends_to_the_measured_distribution);
    g_test_add_func("/quantiles/modes", test_shows_two_modes);
    g_test_add_func("/quantiles/errors", test_knows_its_errors);
    g_test_add_func("/quantiles/notes-how-runs-pin-the-median", test_notes_how_runs_pin_the_median);
    g_test_add_func("/quantiles/counters", test_uses_counters_and_does_without);
    g_test_add_func("/quantiles/across", test_finds_the_speed_of_another_system);
    g_test_add_func("/quantiles/tails", test_tails_stay_in_reach);
    g_test_add_func("/quantiles/odd-times", test_odd_times);
    g_test_add_func("/quantiles/bytes", test_reads_what_it_wrote_and_nothing_less);
    g_test_add_func("/quantiles/threads", test_threads_and_cancelling);
    g_test_add_func("/quantiles/slopes", test_slopes_lead_to_the_truth);
    const int status = g_test_run();
    for (Use use = USE_FEW_RUNS; use <= USE_ACROSS_SYSTEMS; use++) {
        method->free(states[use]);
        dataset_free(unseen[use]);
    }
    return status;
}
