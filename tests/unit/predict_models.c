/* From runs in a store to predictions: datasets, holding out, every method, and model files. */
#include "base/error.h"
#include "base/memory.h"
#include "predict/distribution/holdout.h"
#include "predict/distribution/method.h"
#include "predict/distribution/model.h"
#include "results/prediction.h"

enum { BENCHMARKS = 8, RUNS = 24, DIGEST_SIZE = 16 };

/* Benchmarks of two kinds: narrow ones, and wide ones that fault a hundred times as often. */
static void add_system(Store *store, const char *system, size_t benchmarks, size_t runs, double slowness)
{
    const Campaign campaign = {.name = "c", .state = CAMPAIGN_DONE, .rule = STABILITY_RULE_DEFAULT};
    const StoreId id = store_add_campaign(store, &campaign, "", NULL);
    Reading faults = {store_metric(store, "page-faults", "", BETTER_LOWER, NULL), 0, 1};
    Random random = random_stream(1, (uint64_t)id);
    for (size_t i = 0; i < benchmarks; i++) {
        g_autofree char *name = g_strdup_printf("b%02zu", i);
        const StoreId benchmark =
            store_add_series(store, &(Series){.campaign = id, .name = name, .system = (char *)system}, NULL);
        for (size_t run = 0; run < runs; run++) {
            const double time_s =
                slowness * (double)(i + 1) * exp((i % 2 ? 0.2 : 0.002) * random_normal(&random));
            faults.value = time_s * (i % 2 ? 1000 : 10) * exp(0.1 * random_normal(&random));
            store_add_run(store, benchmark, &(Run){.time_s = time_s, .readings = &faults, .reading_count = 1},
                          NULL);
        }
    }
}

static Dataset *make_dataset(Use use, size_t benchmarks, size_t runs)
{
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    add_system(store, "old", benchmarks, runs, 1);
    add_system(store, "new", benchmarks, runs, 0.5);
    return dataset_load(store, &(DatasetQuery){"old", use == USE_FEW_RUNS ? NULL : "new", NULL}, NULL);
}

static Prediction *predict_from(Model *model, const double *times, size_t count)
{
    g_autoptr(RunTable) runs = run_table_of_times(times, count);
    return prediction_new(model, NULL, runs, ALL_RUNS, NULL);
}

static void test_counters_match_across_spellings(void)
{
    MetricColumn series[] = {
        {METRIC_TIME, "s", .values = (double[]){1, NAN, 2}},
        {"CPU-Cycles:u", "", .values = (double[]){5, 6, 7}},
        {"task_clock_ms", "", .values = (double[]){1000, 0, 2000}},
        {METRIC_MINOR_FAULTS, "", .values = (double[]){10, 0, 20}},
        {METRIC_MAJOR_FAULTS, "", .values = (double[]){1, 0, 2}},
        {"never", "", .values = (double[]){NAN, 1, NAN}},
    };
    const RunTable table = {.count = 3, .metric_count = G_N_ELEMENTS(series), .metrics = series};
    g_autoptr(RunTable) observed = runs_for_model(&table, ALL_RUNS);
    g_assert_cmpuint(observed->count, ==, 2);
    g_assert_cmpfloat(runs_counter(observed, "cycles")[1], ==, 7);
    g_assert_cmpfloat(runs_counter(observed, "task_clock")[1], ==, 2);
    g_assert_cmpfloat(runs_counter(observed, "page_faults")[1], ==, 22);
    g_assert_null(runs_counter(observed, "never"));
}

static void test_draws_are_fair(void)
{
    double times[] = {0, 1, 2, 3, 4, 5};
    g_autoptr(RunTable) all = run_table_of_times(times, G_N_ELEMENTS(times));
    Random random = random_stream(1, 0);
    double drawn[G_N_ELEMENTS(times)] = {0};
    for (int i = 0; i < 4000; i++) {
        g_autoptr(RunTable) some = runs_draw(all, 3, DRAW_RANDOM, &random);
        g_autoptr(RunTable) row = runs_draw(all, 3, DRAW_IN_A_ROW, &random);
        g_assert_true(runs_times(some)[0] < runs_times(some)[1] && runs_times(some)[1] < runs_times(some)[2]);
        g_assert_cmpfloat(runs_times(row)[2] - runs_times(row)[0], ==, 2);
        for (size_t j = 0; j < some->count; j++)
            drawn[(size_t)runs_times(some)[j]]++;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
        g_assert_cmpfloat_with_epsilon(drawn[i], 2000, 130); /* four deviations */
}

static void test_gap(void)
{
    /* Even from 0 to 2, against a sample that lies at 0.5 and 1.5, and the same ten times as slow. */
    Distribution even = {.mean_s = 1};
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        even.quantiles_s[i] = 2 * distribution_level(i);
    g_autoptr(SortedSample) slow = sample_sort((double[]){5, 15}, 2);
    g_assert_cmpfloat_with_epsilon(distribution_gap(&even, slow, SCALE_RELATIVE).ks, 0.25, 1e-9);
    const Gap gap = distribution_gap(&even, slow, SCALE_SECONDS);
    g_assert_true(gap.ks == 1 && gap.at == 5 && gap.predicted == 1 && gap.measured == 0);

    /* A sample's own steps match it, ties and all. */
    g_autoptr(SortedSample) tied = sample_sort((double[]){0.1, 0.1, 0.1, 0.3, 0.7, 0.7, 0.7}, 7);
    Distribution steps;
    distribution_from_sample(&steps, tied);
    g_assert_cmpfloat(distribution_gap(&steps, tied, SCALE_RELATIVE).ks, <=, 0.005);
}

static void test_newest_campaign_with_enough_runs(void)
{
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    add_system(store, "lab", 6, 30, 1);
    add_system(store, "lab", 2, 25, 1);
    add_system(store, "lab", 7, DATASET_MIN_RUNS - 1, 1);
    g_autoptr(Dataset) dataset = dataset_load(store, &(DatasetQuery){0}, NULL);
    g_assert_cmpuint(dataset->count, ==, 6);
    for (size_t i = 0; i < dataset->count; i++)
        g_assert_cmpuint(dataset->examples[i]->runs->count, ==, i < 2 ? 25 : 30);
}

static void test_a_benchmark_keeps_to_one_fold(void)
{
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    add_system(store, "old", BENCHMARKS, RUNS, 1);
    add_system(store, "new", BENCHMARKS, RUNS, 1);
    g_autoptr(Dataset) dataset = dataset_load(store, &(DatasetQuery){0}, NULL);
    size_t folds = 4, sizes[4] = {0};
    g_autofree size_t *fold_of = dataset_folds(dataset, &folds, 3);
    for (size_t i = 0; i < BENCHMARKS; i++) {
        g_assert_cmpuint(fold_of[i], ==, fold_of[i + BENCHMARKS]);
        g_assert_cmpuint(++sizes[fold_of[i]], <=, BENCHMARKS / 4);
    }
}

/* A method that remembers every time it was trained on, and is wrong only about the others. */
static void *memorise(G_GNUC_UNUSED const Method *method, const Dataset *dataset,
                      G_GNUC_UNUSED const TrainOptions *options, G_GNUC_UNUSED const Progress *progress,
                      G_GNUC_UNUSED GError **error)
{
    g_autofree bool *all = memset(g_new(bool, dataset->count), true, dataset->count);
    return dataset_subset(dataset, all);
}

static void recall(const void *state, const RunTable *runs, MethodOutput *estimate)
{
    const Dataset *dataset = state;
    for (size_t i = 0; i < dataset->count; i++)
        if (runs_times(dataset->examples[i]->runs)[0] == runs_times(runs)[0])
            distribution_from_sample(&estimate->distribution, dataset->examples[i]->truth);
}

static void forget(void *state)
{
    dataset_free(state);
}

static void test_holdout_hides_what_it_scores(void)
{
    const Method cheat = {.train = memorise, .predict = recall, .free = forget};
    g_autoptr(Dataset) dataset = make_dataset(USE_FEW_RUNS, BENCHMARKS, RUNS);
    const HoldoutPlan plan = {.run_counts = (size_t[]){ALL_RUNS}, .run_count_count = 1, .repeats = 1};
    g_autoptr(Holdout) seen = holdout_score(&cheat, dataset, dataset, &plan);
    g_assert_cmpfloat(holdout_mean_ks(seen, 0, SCALE_SECONDS), <, 0.01);

    Progress progress = {0};
    g_autoptr(Holdout) unseen = holdout_run(&cheat, dataset, &plan, &progress, NULL);
    g_assert_cmpfloat(holdout_mean_ks(unseen, 0, SCALE_SECONDS), ==, 1);
    g_assert_cmpuint(progress.done, ==, BENCHMARKS);

    progress_cancel(&progress);
    g_autoptr(GError) error = NULL;
    g_assert_null(holdout_run(&cheat, dataset, &plan, &progress, &error));
    g_assert_error(error, VARSCOPE_ERROR, ERROR_CANCELLED);
}

static double spread_from_one_run(const Method *method, const void *state, double faults)
{
    g_autoptr(RunTable) run = run_table_of_times((double[]){1}, 1);
    *run_table_add_metric(run, "page_faults", "", BETTER_LOWER) = faults;
    MethodOutput estimate;
    method_estimate(method, state, run, &estimate);
    return distribution_spread_s(&estimate.distribution);
}

/* The time of a single run says nothing of the spread; only its counters can. */
static void test_paper_methods_learn_from_counters(void)
{
    g_autoptr(Dataset) dataset = make_dataset(USE_FEW_RUNS, 40, 100);
    for (const Method *const *method = methods; *method; method++) {
        if ((*method)->kind != METHOD_PAPER || !library_load((*method)->library, "", NULL))
            continue;
        void *state = (*method)->train(*method, dataset, &(TrainOptions){.runs = 1}, NULL, NULL);
        /* From 5% to 95% of the two lognormals is 0.007 and 0.66. */
        g_assert_cmpfloat(spread_from_one_run(*method, state, 10), <, 0.03);
        g_assert_cmpfloat_with_epsilon(spread_from_one_run(*method, state, 1000), 0.66, 0.2);
        (*method)->free(state);
    }
}

static void assert_sound(const Prediction *prediction)
{
    const double *quantiles = prediction->distribution.quantiles_s;
    g_assert_true(isfinite(prediction->distribution.mean_s));
    g_assert_true(prediction->expected_ks >= 0 && prediction->expected_ks <= 1);
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        g_assert_true(isfinite(quantiles[i]) && quantiles[i] >= (i ? quantiles[i - 1] : 0));
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const Range range = prediction->ranges[i];
        g_assert_true(range.low_s <= prediction->percentiles_s[i] &&
                      prediction->percentiles_s[i] <= range.high_s);
        g_assert_true(range.low_s >= 0 && isfinite(range.high_s));
    }
}

static void check_method(const Method *method, const Dataset *dataset)
{
    const TrainOptions options = {.runs = model_usual_runs(dataset->use), .seed = 1, .threads = 1};
    g_autoptr(Model) model = model_train("m", method, dataset, &options, NULL, NULL);
    g_autoptr(GBytes) bytes = model_to_bytes(model);
    g_autoptr(Model) loaded = model_from_bytes(bytes, "m", NULL);
    const struct {
        size_t count;
        double times[3];
    } cases[] = {{3, {1, 1.1, 1.3}}, {1, {2}},         {3, {0.1, 0.1, 0.1}},
                 {3, {0, 0, 0}},     {3, {0, 0, 1e9}}, {3, {1e-310, NAN, 1e-9}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Prediction) before = predict_from(model, cases[i].times, cases[i].count);
        g_autoptr(Prediction) after = predict_from(loaded, cases[i].times, cases[i].count);
        assert_sound(before);
        assert_sound(after);
        g_assert_cmpint(after->warnings[WARNING_CONSTANT_TIMES], ==, i == 2 || i == 3);
        if (i == 0) /* files hold single precision */
            g_assert_cmpfloat_with_epsilon(after->percentiles_s[PERCENTILE_95],
                                           before->percentiles_s[PERCENTILE_95], 0.01);
    }
    g_assert_null(predict_from(model, (double[]){NAN}, 1));
}

static void test_every_method_survives_odd_runs_and_a_file(void)
{
    for (Use use = USE_FEW_RUNS; use <= USE_ACROSS_SYSTEMS; use++) {
        g_autoptr(Dataset) dataset = make_dataset(use, BENCHMARKS, RUNS);
        for (const Method *const *method = methods; *method; method++)
            if (method_serves(*method, use) && library_load((*method)->library, "", NULL))
                check_method(*method, dataset);
    }
}

static void test_derived_ranges_hold(void)
{
    g_autoptr(Dataset) dataset = make_dataset(USE_FEW_RUNS, 40, 100);
    g_autoptr(Model) model = model_train("m", &method_normal, dataset, &(TrainOptions){0}, NULL, NULL);
    Random random = random_stream(2, 0);
    double held = 0, times[10];
    for (int trial = 0; trial < 500; trial++) {
        for (size_t i = 0; i < G_N_ELEMENTS(times); i++)
            times[i] = 3 * exp(0.2 * random_normal(&random));
        g_autoptr(Prediction) prediction = predict_from(model, times, G_N_ELEMENTS(times));
        held += prediction->ranges[PERCENTILE_50].low_s < 3 && 3 < prediction->ranges[PERCENTILE_50].high_s;
    }
    g_assert_cmpfloat_with_epsilon(held / 500, 0.9, 0.1);
}

static void assert_refused(const guint8 *data, size_t size, const char *cause)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(GError) error = NULL;
    g_assert_null(model_from_bytes(bytes, "x.model", &error));
    g_assert_error(error, VARSCOPE_ERROR, ERROR_INPUT);
    g_assert_true(g_str_has_prefix(error->message, "x.model: "));
    g_assert_nonnull(strstr(error->message, cause));
}

/* With a digest that fits, only the readers' own checks stand between a file and a crash. */
static void load_with_fitting_digest(const guint8 *data, size_t size)
{
    guint8 *copy = memory_copy(data, size);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, copy, (gssize)size - DIGEST_SIZE);
    g_checksum_get_digest(checksum, copy + size - DIGEST_SIZE, &(gsize){DIGEST_SIZE});
    g_autoptr(GBytes) bytes = g_bytes_new_take(copy, size);
    g_autoptr(Model) model = model_from_bytes(bytes, "x", NULL);
    g_autoptr(Prediction) prediction = model ? predict_from(model, (double[]){1, 2, 3, 4, 5, 6}, 6) : NULL;
    if (prediction)
        assert_sound(prediction);
}

static void test_damaged_files(void)
{
    g_autoptr(Dataset) dataset = make_dataset(USE_FEW_RUNS, BENCHMARKS, RUNS);
    g_autoptr(Model) model =
        model_train("m", &method_knn_pearson, dataset, &(TrainOptions){.runs = 5}, NULL, NULL);
    gsize size;
    g_autofree guint8 *data = g_bytes_unref_to_data(model_to_bytes(model), &size);
    const size_t version_at = strlen("varscope distribution model\n");
    for (size_t i = 0; i < size; i++) {
        assert_refused(data, i, "damaged");
        data[i] ^= 0x7e;
        assert_refused(data, size, i == version_at ? "newer" : "damaged");
        load_with_fitting_digest(data, size);
        data[i] ^= 0x7e;
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/predict/counters", test_counters_match_across_spellings);
    g_test_add_func("/predict/draws", test_draws_are_fair);
    g_test_add_func("/predict/gap", test_gap);
    g_test_add_func("/predict/newest", test_newest_campaign_with_enough_runs);
    g_test_add_func("/predict/folds", test_a_benchmark_keeps_to_one_fold);
    g_test_add_func("/predict/holdout", test_holdout_hides_what_it_scores);
    g_test_add_func("/predict/odd-runs", test_every_method_survives_odd_runs_and_a_file);
    g_test_add_func("/predict/ranges", test_derived_ranges_hold);
    g_test_add_func("/predict/damage", test_damaged_files);
    g_test_add_func("/predict/paper", test_paper_methods_learn_from_counters);
    return g_test_run();
}
