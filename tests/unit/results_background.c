/* Predictions that use the machine's probes and the benchmark's past. The true values are those of the laws
 * that the runs are drawn from. */
#include "predict/distribution/choice.h"
#include "results/prediction.h"
#include "store/past.h"
#include "store/sql.h"

static Model *model;
static Random random_numbers;

static StoreId add_campaign(Store *store, const char *name)
{
    const Campaign campaign = {.name = (char *)name, .state = CAMPAIGN_DONE, .rule = STABILITY_RULE_DEFAULT};
    return store_add_campaign(store, &campaign, "", NULL);
}

static Series add_series(Store *store, StoreId campaign, const char *name, const char *command)
{
    Series series = {.campaign = campaign,
                     .name = (char *)name,
                     .system = "here",
                     .command = (char *)command,
                     .kind = command ? SERIES_COMMAND : SERIES_IMPORTED};
    series.id = store_add_series(store, &series, NULL);
    return series;
}

static Series add_alone(Store *store, const char *name, const char *command)
{
    return add_series(store, add_campaign(store, "c"), name, command);
}

/* Runs vary by 1%. Every `period`th, unless that is 0, takes half as long again. */
static void add_runs(Store *store, const Series *series, size_t count, double usual_s, size_t period)
{
    for (size_t i = 1; i <= count; i++) {
        const double time_s = usual_s * exp(0.01 * random_normal(&random_numbers));
        store_add_run(store, series->id, &(Run){.time_s = period && i % period == 0 ? 1.5 * time_s : time_s},
                      NULL);
    }
}

static Prediction *predict(Store *store, const Series *series, size_t count)
{
    g_autoptr(GError) error = NULL;
    Prediction *prediction = prediction_load(store, model, series, count, false, NULL, &error);
    g_assert_no_error(error);
    return prediction;
}

static Store *new_store(void)
{
    random_numbers = random_stream(1, 0);
    return store_open(STORE_IN_MEMORY, NULL);
}

static void test_past_gives_the_tail(void)
{
    g_autoptr(Store) store = new_store();
    const Series old = add_alone(store, "a", "run a"), now = add_alone(store, "a", "run a");
    add_runs(store, &old, 200, 1, 8);
    add_runs(store, &now, 3, 4, 0);
    g_autoptr(Prediction) prediction = predict(store, &now, ALL_RUNS);
    g_assert_cmpuint(prediction->basis.past_runs, ==, 200);
    g_assert_cmpuint(prediction->basis.past_campaigns, ==, 1);
    g_assert_cmpfloat_with_epsilon(prediction->percentiles_s[PERCENTILE_50], 4, 0.08);
    g_assert_cmpfloat_with_epsilon(prediction->percentiles_s[PERCENTILE_95], 6, 0.15);

    g_autoptr(Prediction) first = predict(store, &old, 3);
    g_assert_cmpuint(first->basis.past_runs, ==, 0); /* a later campaign is no past */
}

static void test_changed_shape_is_told(void)
{
    g_autoptr(Store) store = new_store();
    const Series old = add_alone(store, "a", "run a"), now = add_alone(store, "a", "run a");
    add_runs(store, &old, 200, 1, 0);
    add_runs(store, &now, 10, 1, 2);
    g_autoptr(Prediction) prediction = predict(store, &now, ALL_RUNS);
    g_assert_true(prediction->basis.past_differs);
    g_assert_cmpfloat(prediction->basis.past_weight, ==, 0);
    g_assert_cmpfloat(prediction->percentiles_s[PERCENTILE_95], >, 1.4);
}

static void assert_past_is(Store *store, const Series *series, const Series *expected)
{
    g_autoptr(GArray) ids = store_past_series(store, series, 10, NULL);
    g_assert_cmpuint(ids->len, ==, expected != NULL);
    if (expected)
        g_assert_cmpint(g_array_index(ids, StoreId, 0), ==, expected->id);
}

static void test_same_by_what_it_runs(void)
{
    g_autoptr(Store) store = new_store();
    const StoreId calibration = add_campaign(store, "calibration"), old = add_campaign(store, "c");
    add_series(store, calibration, "xz", "xz -1 small.txt");
    add_series(store, calibration, "tar", NULL);
    const Series pack = add_series(store, old, "pack", "gzip big"),
                 named = add_series(store, old, "named", NULL);
    const Series one = add_series(store, old, "one", "make"), two = add_series(store, old, "two", "make");
    store_set_context(store, one.id, "1", NULL);
    store_set_context(store, two.id, "2", NULL);

    const struct {
        const char *name, *command, *context;
        const Series *past;
    } cases[] = {
        {"xz", "xz -9 mine", NULL, NULL},   {"xz", NULL, NULL, NULL},
        {"tar", NULL, NULL, NULL},          {"renamed", "gzip big", NULL, &pack},
        {"pack", "gzip small", NULL, NULL}, {"gzip big", NULL, NULL, &pack},
        {"named", NULL, NULL, &named},      {"named", "other", NULL, NULL},
        {"one", "make", "2", &two},         {"one", "make", "3", NULL},
        {"one", "make", NULL, &one},        {"new", "make", NULL, NULL},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Series series = add_alone(store, cases[i].name, cases[i].command);
        store_set_context(store, series.id, cases[i].context, NULL);
        assert_past_is(store, &series, cases[i].past);
        series.system = "there";
        assert_past_is(store, &series, NULL);
        store_remove_series(store, series.id, NULL);
    }
}

static void test_never_sees_later_runs(void)
{
    g_autoptr(Store) store = new_store();
    const Series copy = add_alone(store, "a", NULL), original = add_alone(store, "a", NULL);
    const Random start = random_numbers;
    add_runs(store, &original, 50, 1, 8);
    random_numbers = start;
    add_runs(store, &copy, 50, 1, 8);
    g_autoptr(Prediction) beside_copy = predict(store, &original, 3);
    g_assert_cmpuint(beside_copy->basis.past_runs, ==, 0);

    const Series resumed = add_alone(store, "b", "b"), between = add_alone(store, "b", "b");
    for (gint64 i = 1; i <= 60; i++)
        store_add_run(store, (i > 20 && i <= 30 ? between : resumed).id,
                      &(Run){.started_us = i, .time_s = 1 + 0.01 * random_uniform(&random_numbers)}, NULL);
    g_autoptr(Prediction) beside_resumed = predict(store, &between, 3);
    g_assert_cmpuint(beside_resumed->basis.past_runs, ==, 20);
}

/* In `slow_share` of the runs the machine is 40% slower, and a benchmark that computes feels all of that. */
static void add_probed_runs(Store *store, const Series *series, size_t count, double slow_share,
                            bool computes)
{
    static gint64 now_us;
    const StoreId machine = store_add_machine(store, series->campaign, "here", "node", "{}", NULL);
    for (size_t i = 0; i < count; i++) {
        const double mood = random_uniform(&random_numbers) < slow_share ? 1.4 : 1;
        Probes probes = probes_unknown();
        for (size_t kind = 0; kind < PROBE_KINDS; kind++)
            probes.values[PROBE_AFTER + kind] =
                (float)(1e-4 * mood * exp(0.03 * random_normal(&random_numbers)));
        probes.values[PROBE_ON_CPU] = computes ? 1 : 0.01F;
        probes.values[PROBE_WAITED] = 0;
        const double time_s = 0.02 * (computes ? mood : 1) * exp(0.01 * random_normal(&random_numbers));
        store_add_run(store, series->id,
                      &(Run){.machine = machine, .started_us = ++now_us, .time_s = time_s, .probes = &probes},
                      NULL);
    }
}

static Prediction *predict_in_mood(double usual_slow_share, double slow_share, bool computes)
{
    g_autoptr(Store) store = new_store();
    const Series other = add_alone(store, "other", "other"), own = add_alone(store, "own", "own");
    add_probed_runs(store, &other, 300, usual_slow_share, true);
    add_probed_runs(store, &own, 10, slow_share, computes);
    return predict(store, &own, ALL_RUNS);
}

/* The slope is not known from runs in one mood, so the other mood is placed only roughly. */
static void test_machine_gives_the_other_moods(void)
{
    g_autoptr(Prediction) in_calm = predict_in_mood(0.25, 0, true);
    g_assert_cmpuint(in_calm->basis.probes, ==, 300);
    g_assert_true(in_calm->basis.machine_known);
    g_assert_cmpfloat(in_calm->basis.mood_percent, <, -5);
    g_assert_cmpfloat_with_epsilon(in_calm->percentiles_s[PERCENTILE_50], 0.02, 0.0006);
    g_assert_cmpfloat_with_epsilon(in_calm->percentiles_s[PERCENTILE_95], 0.028, 0.004);
    g_assert_cmpfloat(in_calm->ranges[PERCENTILE_95].low_s, <, 0.028);

    g_autoptr(Prediction) in_slow = predict_in_mood(0.25, 1, true);
    g_assert_cmpfloat(in_slow->basis.mood_percent, >, 10);
    g_assert_cmpfloat_with_epsilon(in_slow->percentiles_s[PERCENTILE_50], 0.02, 0.003);
}

static void test_machine_adds_nothing_that_is_not_felt(void)
{
    g_autoptr(Prediction) asleep = predict_in_mood(0.25, 0, false);
    g_assert_cmpfloat(asleep->percentiles_s[PERCENTILE_95], <, 0.0215);
    g_autoptr(Prediction) on_quiet = predict_in_mood(0, 0, true);
    g_assert_cmpfloat(on_quiet->percentiles_s[PERCENTILE_95], <, 0.0215);
}

static void test_a_state_never_seen_is_not_adjusted_away(void)
{
    g_autoptr(Prediction) prediction = predict_in_mood(0, 1, true);
    g_assert_cmpuint(prediction->basis.probes, ==, 0);
    g_assert_cmpfloat_with_epsilon(prediction->percentiles_s[PERCENTILE_50], 0.028, 0.0006);
}

/* A script that sleeps for 20 ms while every CPU is busy. Its time off the CPU looks like waiting. */
static void add_sleeping_runs(Store *store, const Series *series, gint64 count)
{
    const StoreId machine = store_add_machine(store, series->campaign, "here", "node", "{}", NULL);
    for (gint64 i = 1; i <= count; i++) {
        const double cpu_s = 0.0025 * exp(0.2 * random_normal(&random_numbers)), time_s = cpu_s + 0.02;
        Probes probes = probes_unknown();
        for (size_t kind = 0; kind < PROBE_KINDS; kind++)
            probes.values[PROBE_AFTER + kind] = 1e-4F;
        probes.values[PROBE_ON_CPU] = (float)(cpu_s / time_s);
        probes.values[PROBE_PREEMPTED] = (float)(2 / cpu_s);
        probes.values[PROBE_OTHERS] = 8;
        probes.values[PROBE_IDLE] = 0;
        store_add_run(
            store, series->id,
            &(Run){.machine = machine, .started_us = 1000000 + i, .time_s = time_s, .probes = &probes}, NULL);
    }
}

static void test_sleep_is_not_taken_for_waiting(void)
{
    g_autoptr(Store) store = new_store();
    const Series other = add_alone(store, "other", "other"), sleeper = add_alone(store, "sleeper", "sleeper"),
                 later = add_alone(store, "later", "later");
    add_probed_runs(store, &other, 300, 0, true);
    add_sleeping_runs(store, &sleeper, 100);
    add_probed_runs(store, &later, 10, 0, true);
    g_autoptr(Prediction) own = predict(store, &sleeper, 10);
    g_assert_cmpfloat_with_epsilon(own->percentiles_s[PERCENTILE_50], 0.0225, 0.001);
    g_autoptr(Prediction) beside = predict(store, &later, ALL_RUNS);
    g_assert_cmpuint(beside->basis.probes, ==, 300);
    g_assert_cmpfloat(beside->percentiles_s[PERCENTILE_95], <, 0.0215);
}

static void test_own_probes_do_not_count(void)
{
    g_autoptr(Store) store = new_store();
    const Series own = add_alone(store, "own", "own");
    add_probed_runs(store, &own, 300, 0.25, true);
    g_autoptr(Prediction) prediction = predict(store, &own, 10);
    g_assert_cmpuint(prediction->basis.probes, ==, 0);
    g_assert_false(prediction->basis.machine_known);
}

static void test_unknown_machine_widens_ranges(void)
{
    g_autoptr(Store) store = new_store();
    Series series = add_alone(store, "a", NULL);
    add_runs(store, &series, 10, 1, 0);
    g_autoptr(Prediction) unknown = predict(store, &series, ALL_RUNS);
    series.system = "reference-vm";
    g_autoptr(Prediction) known = predict(store, &series, ALL_RUNS);
    g_assert_true(known->basis.machine_known);
    g_assert_cmpfloat(unknown->percentiles_s[PERCENTILE_50], ==, known->percentiles_s[PERCENTILE_50]);
    g_assert_cmpfloat(unknown->ranges[PERCENTILE_50].high_s, >, 1.005 * known->ranges[PERCENTILE_50].high_s);
}

/* Whatever the runs and what is known, the numbers are finite and in order. */
static void test_any_background_gives_a_distribution(void)
{
    random_numbers = random_stream(2, 0);
    for (size_t trial = 0; trial < 60; trial++) {
        g_autofree Background *background = g_new0(Background, 1);
        const double spread = trial % 5 ? pow(10, -4 * random_uniform(&random_numbers)) : 0;
        double times_s[250];
        for (size_t i = 0; i < G_N_ELEMENTS(times_s); i++)
            times_s[i] = exp(spread * random_normal(&random_numbers));
        times_s[0] *= trial % 7 != 0;
        past_add(&background->past, times_s + 50, random_below(&random_numbers, 200));
        Moods *moods = &background->moods;
        *moods = (Moods){
            .usual_count = trial % 3 * 40, .usual_time_s = 0.01, .computing = (double)(trial % 4) / 3};
        for (size_t i = 0; i < ENOUGH_OWN_RUNS; i++) {
            moods->usual[i] =
                (Mood){spread * random_uniform(&random_numbers), spread * random_normal(&random_numbers)};
            moods->of_runs[i] = (Mood){0, i % 2 ? NAN : random_normal(&random_numbers)};
        }
        g_autoptr(RunTable) runs =
            run_table_of_times(times_s, (size_t)pow(250, random_uniform(&random_numbers)));
        MethodOutput estimate;
        const PredictionBasis basis = forecast_make(model, runs, background, &estimate);
        g_assert_true(isfinite(basis.mood_percent) && basis.past_weight >= 0 && basis.past_weight <= 1);
        Distribution tidied = estimate.distribution;
        g_assert_true(distribution_tidy(&tidied));
        g_assert_cmpmem(&tidied, sizeof tidied, &estimate.distribution, sizeof tidied);
        for (size_t i = 0; i < PERCENTILE_COUNT; i++)
            g_assert_cmpfloat(estimate.ranges[i].low_s, <=, estimate.ranges[i].high_s);
    }
}

static int count_step(void *steps)
{
    ++*(size_t *)steps;
    return 0;
}

static size_t steps_with(size_t campaigns)
{
    g_autoptr(Store) store = new_store();
    Series series = {0};
    store_begin(store, NULL);
    for (size_t i = 0; i < campaigns; i++) {
        g_autofree char *name = g_strdup_printf("c%zu", i);
        series = add_series(store, add_campaign(store, name), "a", "run a");
        add_runs(store, &series, 5, 1, 0);
    }
    store_end(store, true, NULL);
    size_t steps = 0;
    sqlite3_progress_handler(store->database, 1, count_step, &steps);
    g_autoptr(Prediction) prediction = predict(store, &series, ALL_RUNS);
    sqlite3_progress_handler(store->database, 0, NULL, NULL);
    g_assert_cmpuint(prediction->basis.past_campaigns, ==, 16);
    return steps;
}

static void test_cost_ignores_older_campaigns(void)
{
    g_assert_cmpuint(steps_with(2000), <=, steps_with(20));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    model = choice_default_model(NULL);
    g_test_add_func("/past/tail", test_past_gives_the_tail);
    g_test_add_func("/past/changed", test_changed_shape_is_told);
    g_test_add_func("/past/same", test_same_by_what_it_runs);
    g_test_add_func("/past/later-runs", test_never_sees_later_runs);
    g_test_add_func("/past/cost", test_cost_ignores_older_campaigns);
    g_test_add_func("/machine/moods", test_machine_gives_the_other_moods);
    g_test_add_func("/machine/not-felt", test_machine_adds_nothing_that_is_not_felt);
    g_test_add_func("/machine/new-state", test_a_state_never_seen_is_not_adjusted_away);
    g_test_add_func("/machine/sleep", test_sleep_is_not_taken_for_waiting);
    g_test_add_func("/machine/own-probes", test_own_probes_do_not_count);
    g_test_add_func("/machine/unknown", test_unknown_machine_widens_ranges);
    g_test_add_func("/background/any", test_any_background_gives_a_distribution);
    const int status = g_test_run();
    model_unref(model);
    return status;
}
