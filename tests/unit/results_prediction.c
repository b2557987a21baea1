#include "predict/distribution/choice.h"
#include "predict/instability/store.h"
#include "render/render.h"
#include "results/predictor.h"
#include "results/risk.h"
#include "store/search.h"
#include "store/sql.h"
#include "view/prediction.h"
#include "json/predictions.h"

static StoreId add_campaign(Store *store)
{
    const Campaign campaign = {.name = "c", .state = CAMPAIGN_DONE, .rule = STABILITY_RULE_DEFAULT};
    return store_add_campaign(store, &campaign, "", NULL);
}

/* Its times are `scale_s` × 1, 2, 3 and so on. */
static StoreId add_series(Store *store, Series series, size_t runs, double scale_s)
{
    const StoreId id = store_add_series(store, &series, NULL);
    for (size_t run = 1; run <= runs; run++)
        store_add_run(store, id, &(Run){.time_s = scale_s * (double)run}, NULL);
    return id;
}

/* Five benchmarks, twice as slow on "there" as on "here". */
static Store *two_systems(void)
{
    Store *store = store_open(STORE_IN_MEMORY, NULL);
    const StoreId campaign = add_campaign(store);
    for (char name[] = "a"; *name <= 'e'; ++*name) {
        add_series(store, (Series){.campaign = campaign, .name = name, .system = "here"}, 20, 1);
        add_series(store, (Series){.campaign = campaign, .name = name, .system = "there"}, 20, 2);
    }
    return store;
}

static Model *train(Store *store, const Method *method, const char *to)
{
    g_autoptr(Dataset) dataset = dataset_load(store, &(DatasetQuery){"here", to, NULL}, NULL);
    return model_train("test", method, dataset, &(TrainOptions){.threads = 1}, NULL, NULL);
}

/* Frees the document. */
static void assert_says(Document *document, const char *pattern)
{
    g_autoptr(GString) text = g_string_new(NULL);
    render_text(document, 100, text);
    document_free(document);
    if (!g_regex_match_simple(pattern, text->str, 0, 0))
        g_error("no \"%s\" in:\n%s", pattern, text->str);
}

static void keep(Prediction *prediction, void *predictions)
{
    g_ptr_array_add(predictions, prediction);
}

static GPtrArray *predict_all(Store *store, PredictionRequest request)
{
    GPtrArray *predictions = g_ptr_array_new_with_free_func((GDestroyNotify)prediction_free);
    g_autoptr(Predictor) predictor = predictor_new(store, &request, NULL);
    for (guint i = 0; i < predictor->campaigns->len; i++)
        g_assert_true(
            predictor_visit(predictor, predictor->campaigns->pdata[i], keep, predictions, NULL, NULL));
    return predictions;
}

static Document *table_of(const Prediction *prediction)
{
    Document *document = document_new();
    PredictionTables tables = {0};
    prediction_tables_add(&tables, document, "c", prediction);
    prediction_tables_end(&tables, document);
    prediction_tables_explain(&tables, document);
    return document;
}

/* By hand: 1 to 10 against 1 to 20 are 0.5 apart in seconds, and 0.05 once each is divided by its mean. The
 * tolerance is a step or two of the predicted quantiles. */
static void test_ks_is_of_the_shape_everywhere(void)
{
    g_autoptr(Store) store = two_systems();
    g_autoptr(Model) model = train(store, &method_runs, NULL);
    g_autoptr(Campaign) campaign = store_find_campaign(store, "c", NULL);
    g_autoptr(GPtrArray) printed =
        predict_all(store, (PredictionRequest){.from = "here", .model = model, .runs = 10});
    g_assert_cmpuint(printed->len, ==, 5);
    json_object *json = prediction_to_json(printed->pdata[0], campaign->name);
    const double ks = json_object_get_double(json_object_object_get(json, "ks"));
    g_assert_cmpfloat_with_epsilon(ks, 0.05, 0.011);
    g_assert_cmpfloat_with_epsilon(json_object_get_double(json_object_object_get(json, "ks_seconds")), 0.5,
                                   0.006);
    json_object_put(json);

    g_autoptr(GPtrArray) series = store_series(store, campaign->id, NULL);
    g_autoptr(Prediction) shown = prediction_load(store, model, series->pdata[0], 10, true, NULL, NULL);
    g_assert_cmpfloat_with_epsilon(shown->score.ks, ks, 1e-9);
    g_assert_cmpfloat(shown->score.baseline_ks, ==, shown->score.ks); /* this method is the baseline */
    g_assert_cmpuint(shown->trail->len, >, 1);
    g_assert_cmpuint(g_array_index(shown->trail, PredictionScore, 0).runs, ==, 11);
    g_assert_cmpfloat(g_array_index(shown->trail, PredictionScore, shown->trail->len - 1).ks, ==,
                      shown->score.ks);

    g_autofree char *in_details =
        g_strdup_printf("(?s)of the shape +%.2f +%.2f.*in seconds +\\S+ +0.50", shown->expected_ks, ks);
    assert_says(prediction_details(shown), in_details);
}

/* The p95 of the steps 1 to 10 is 10, and that of 1 to 20, interpolated as in a report, is 19.05. */
static void test_speaks_of_p95(void)
{
    g_autoptr(Store) store = two_systems();
    g_autoptr(Model) model = train(store, &method_runs, NULL);
    g_autoptr(GPtrArray) all =
        predict_all(store, (PredictionRequest){"system:here", .model = model, .runs = 10});
    Prediction *prediction = all->pdata[0];
    g_assert_cmpfloat_with_epsilon(prediction->measured_s[PERCENTILE_95], 19.05, 1e-9);
    g_assert_true(isnan(prediction->measured_s[PERCENTILE_99]));
    g_assert_cmpfloat_with_epsilon(prediction->score.p95_error_percent, 100 * (10 / 19.05 - 1), 1e-9);

    prediction->typical_error_percent[PERCENTILE_95] = 8;
    assert_says(table_of(prediction), "(?s)10.0 s +±8.0%.*measured +20 +10.5 s +19.[01] s +[^ ]+ +-48%.*"
                                      "p95 is typically within 8.0%. The model knows this machine .here.");
    assert_says(prediction_details(prediction), "within 8.0%. Here it is 48% \\(9.05 s\\) too low");
    prediction->basis =
        (PredictionBasis){.probes = 40, .past_runs = 200, .past_campaigns = 2, .past_weight = 0.5};
    assert_says(table_of(prediction),
                "(?s)does not know this machine.*probes were used.*earlier runs were used");
    assert_says(prediction_details(prediction), "(?s)probes and 200 earlier.*200 in 2 campaigns.*50%");
    prediction->basis.past_differs = true;
    assert_says(table_of(prediction), "disagree with the benchmark's earlier ones");
    assert_says(prediction_details(prediction), "(?s)Its probes were used.*disagree");
}

/* Every benchmark is twice as slow there but "f", which is eight times. */
static void test_holds_out_across_systems(void)
{
    g_autoptr(Store) store = two_systems();
    add_series(store, (Series){.campaign = 1, .name = "f", .system = "here"}, 20, 1);
    add_series(store, (Series){.campaign = 1, .name = "f", .system = "there"}, 20, 8);
    add_series(store, (Series){.campaign = 1, .name = "new", .system = "here"}, 20, 1);
    g_autoptr(GPtrArray) all =
        predict_all(store, (PredictionRequest){.to = "there", .method = &method_typical});
    g_assert_cmpuint(all->len, ==, 7);
    for (guint i = 0; i < all->len; i++) {
        const Prediction *prediction = all->pdata[i];
        g_assert_false(catalogue_has(prediction->model->catalogue, prediction->benchmark, "here"));
        g_assert_cmpfloat_with_epsilon(prediction->baseline_s[PERCENTILE_50], 21, 1e-6);
    }
    const Prediction *odd = all->pdata[5], *unmeasured = all->pdata[6];
    g_assert_cmpfloat_with_epsilon(odd->measured_s[PERCENTILE_50], 84, 1e-6);
    g_assert_cmpfloat_with_epsilon(odd->score.baseline_p95_error_percent, -75, 1e-6);
    assert_says(table_of(odd), "one ratio +21.0 s +38.1 s +39.6 s +-75%");
    g_assert_cmpuint(unmeasured->model->benchmark_count, ==, 6);
    g_assert_false(prediction_is_scored(unmeasured));
}

static void test_scores_only_what_it_did_not_see(void)
{
    g_autoptr(Store) store = two_systems();
    g_autoptr(Model) model = train(store, &method_runs, NULL);
    const StoreId id = add_series(store, (Series){.campaign = 1, .name = "late", .system = "here"}, 3, 1);
    store_add_run(store, id, &(Run){.outcome = RUN_TIMED_OUT, .time_s = 100}, NULL);
    g_autoptr(GPtrArray) all = predict_all(store, (PredictionRequest){"late", .model = model});
    const Prediction *prediction = all->pdata[0];
    assert_says(table_of(prediction), "measured +3 +2.50 s +– +–");
    g_assert_cmpuint(prediction->from_runs, ==, 3);
    g_assert_cmpfloat(prediction->distribution.mean_s, ==, 2);
    g_assert_false(prediction_is_scored(prediction));
    g_assert_true(isnan(prediction->score.ks));
}

/* The source unchanged has the right shape, and half of the slower runs lie above all of it. */
static void test_scores_against_the_other_system(void)
{
    g_autoptr(Store) store = two_systems();
    g_autoptr(Model) model = train(store, &method_source, "there");
    g_autoptr(GPtrArray) series = store_series(store, 1, NULL);
    g_autoptr(Prediction) prediction =
        prediction_load(store, model, series->pdata[0], ALL_RUNS, false, NULL, NULL);
    g_assert_cmpfloat_with_epsilon(prediction->on_target->median, 21, 1e-6);
    g_assert_cmpfloat(prediction->score.ks, <, 0.01);
    g_assert_cmpfloat_with_epsilon(prediction->score.ks_seconds, 0.5, 0.006);
}

static void test_finds_the_newest_with_runs(void)
{
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    const StoreId old = add_campaign(store), new = add_campaign(store);
    const StoreId enough = add_series(store, (Series){.campaign = old, .name = "p.A", .system = "s"}, 5, 1);
    const StoreId sound = add_series(store, (Series){.campaign = old, .name = "p.Aé", .system = "s"}, 5, 1);
    const StoreId few = add_series(store, (Series){.campaign = new, .name = "p.A", .system = "s"}, 4, 1);
    add_series(store, (Series){.campaign = new, .name = "p.Aé", .system = "s", .stop = STOP_FAILED}, 5, 1);
    add_series(store, (Series){.campaign = new, .name = "p.B", .system = "s"}, 5, 1);
    add_series(store, (Series){.campaign = new, .name = "p.A", .system = "t"}, 5, 1);

    g_autoptr(GPtrArray) by_prefix =
        store_newest_series(store, &(NewestQuery){"s", "p.A", true, 5, true}, NULL);
    g_assert_cmpuint(by_prefix->len, ==, 2);
    g_assert_nonnull(series_find(by_prefix, enough));
    g_assert_nonnull(series_find(by_prefix, sound));
    g_autoptr(GPtrArray) by_name =
        store_newest_series(store, &(NewestQuery){"s", "p.A", false, 1, false}, NULL);
    g_assert_cmpuint(by_name->len, ==, 1);
    g_assert_nonnull(series_find(by_name, few));
    g_autoptr(GPtrArray) absent =
        store_newest_series(store, &(NewestQuery){"s", "p.", false, 1, false}, NULL);
    g_assert_cmpuint(absent->len, ==, 0);
}

static int count_step(void *steps)
{
    ++*(size_t *)steps;
    return 0;
}

/* SQLite's steps for what `predict` of one campaign and the first visits to screens 4 and 5 ask of the store.
 */
static size_t steps_with(size_t campaigns, size_t benchmarks)
{
    g_autoptr(Store) store = two_systems();
    g_autoptr(Model) model = train(store, &method_source, "there");
    g_autoptr(StabilityModel) stability = stability_model_choose(NULL, NULL, NULL);
    double features[FEATURE_COUNT] = {0};
    StoreId id = 0;
    store_begin(store, NULL);
    for (size_t i = 0; i < campaigns * benchmarks; i++) {
        id = i % benchmarks ? id : add_campaign(store);
        g_autofree char *name = g_strdup_printf("m/p.Benchmark%zu", i % benchmarks);
        add_series(store, (Series){.campaign = id, .name = name, .system = "here"}, 5, 1);
        store_add_source(
            store, id,
            &(StoredSource){"m", "m/p", name + strlen("m/p."), "p_test.go", features, FEATURE_COUNT}, NULL);
    }
    store_end(store, true, NULL);

    size_t steps = 0;
    sqlite3_progress_handler(store->database, 1, count_step, &steps);
    g_autoptr(Campaign) campaign = store_campaign(store, id, NULL);
    g_autoptr(GPtrArray) predictions =
        predict_all(store, (PredictionRequest){campaign->name, .model = model});
    g_assert_cmpuint(predictions->len, ==, benchmarks);
    ScanBenchmark function = {
        .package = "m/p", .file = "p_test.go", .name = "Benchmark0", .review = &(Review){0}};
    const Scan scan = {.project = "m", .count = 1, .total = 1, .benchmarks = &function};
    g_autoptr(RiskRanking) ranking = risk_rank(&scan, stability, store, 3, NULL);
    g_assert_cmpuint(ranking->risks[0].peer_count, ==, benchmarks - 1);
    g_assert_cmpint(ranking->risks[0].measured->campaign->id, ==, id);
    sqlite3_progress_handler(store->database, 0, NULL, NULL);
    return steps;
}

/* With `-m perf`, at the size that doc/figures.md speaks of. */
static void test_cost_ignores_other_campaigns(void)
{
    const size_t benchmarks = g_test_perf() ? 200 : 4;
    const size_t few = steps_with(20, benchmarks), many = steps_with(g_test_perf() ? 2000 : 200, benchmarks);
    g_test_message("%zu steps with few campaigns, and %zu with many", few, many);
    g_assert_cmpfloat((double)many, <, 1.1 * (double)few);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/prediction/ks", test_ks_is_of_the_shape_everywhere);
    g_test_add_func("/prediction/p95", test_speaks_of_p95);
    g_test_add_func("/prediction/held-out", test_holds_out_across_systems);
    g_test_add_func("/prediction/unseen", test_scores_only_what_it_did_not_see);
    g_test_add_func("/prediction/other-system", test_scores_against_the_other_system);
    g_test_add_func("/prediction/newest", test_finds_the_newest_with_runs);
    g_test_add_func("/prediction/cost", test_cost_ignores_other_campaigns);
    return g_test_run();
}
