/* Screens 4 and 5, and calibrating, with the real models. */
#include "golang/toolchain.h"
#include "predict/distribution/model.h"
#include "tests/screens/session.h"

#include <glib/gstdio.h>

static StoreId add_campaign(Session *session, const char *name, CampaignState state)
{
    const Campaign campaign = {
        .name = (char *)name, .state = state, .host = "lab3", .rule = STABILITY_RULE_DEFAULT};
    return store_add_campaign(session->store, &campaign, "", NULL);
}

/* A third of the runs take half as long again. */
static StoreId add_runs(Session *session, Series benchmark, double time_s, size_t runs)
{
    const StoreId id = store_add_series(session->store, &benchmark, NULL);
    g_assert_true(store_begin(session->store, NULL));
    for (size_t i = 0; i < runs; i++) {
        const Run run = {.round = (gint64)i,
                         .time_s = time_s * (1 + (double)(i * 37 % 100) / 1e4 + 0.5 * (i % 3 == 0))};
        g_assert_true(store_add_run(session->store, id, &run, NULL));
    }
    g_assert_true(store_end(session->store, true, NULL));
    return id;
}

static StoreId add_suite(Session *session, const char *system, double time_s, size_t count, size_t runs)
{
    const StoreId campaign = add_campaign(session, system, CAMPAIGN_DONE);
    for (size_t i = 1; i <= count; i++) {
        g_autofree char *name = g_strdup_printf("work-%zu", i);
        add_runs(
            session,
            (Series){.campaign = campaign, .name = name, .system = (char *)system, .stop = STOP_EXACT_RUNS},
            time_s * (double)i, runs);
    }
    return campaign;
}

#define assert_shows(session, text) g_assert_true(session_shows(session, text))

static void test_another_system(void)
{
    g_autoptr(Session) session = session_new(STORE_EMPTY, 160, 48);
    add_suite(session, "far", 0.02, 6, 31);
    add_suite(session, "lab3", 0.01, 7, 30);
    session_poll(session);
    session_type(session, "4tfar\nmtypical\n");
    assert_shows(session, "measured on far");
    assert_shows(session, "Here it is");
    assert_shows(session, "With one ratio");
    assert_shows(session, "4 benchmarks"); /* the selected one is held out, with its fold */
    session_type(session, "efar.svg\n");
    g_autofree char *picture = NULL;
    g_assert_true(g_file_get_contents("far.svg", &picture, NULL, NULL));
    g_assert_nonnull(strstr(picture, "measured on far (31 runs)"));

    session_type(session, "G");
    assert_shows(session, "measured on lab3");
    assert_shows(session, "6 benchmarks");
    g_assert_false(session_shows(session, "Here it is"));

    session_type(session, "t\n");
    assert_shows(session, "Method quantiles  For lab3");
    assert_shows(session, "The first runs alone");
}

static void test_a_system_with_nothing_in_common(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    add_suite(session, "far", 0.02, 1, 20);
    session_poll(session);
    session_type(session, "4tfar\n");
    assert_shows(session, "no benchmarks in common");
    session_click(session, "calibrate this machine");
    assert_shows(session, "Measure for up to 10m");
}

static void test_a_finished_calibration_is_adopted(void)
{
    g_autoptr(Session) session = session_new(STORE_EMPTY, 160, 48);
    const StoreId campaign = add_suite(session, "lab3", 0.01, 6, 30);
    session_poll(session);
    session_type(session, "4");
    g_assert_false(session_shows(session, "calibrated:lab3"));

    /* A default that fits one peak does worse on two. */
    g_autoptr(Model) shipped =
        session->app->sources->choose_model(session->store, &(ModelRequest){.system = "lab3"}, NULL, NULL);
    g_assert_cmpint(g_mkdir_with_parents("varscope-data/models", 0700), ==, 0);
    g_assert_true(model_save(shipped, "varscope-data/models/distribution.model", NULL));
    g_assert_true(store_add_calibration(session->store, campaign, "lab3", NULL));
    session_poll(session);
    assert_shows(session, "Calibrated");
    session_press(session, INPUT_ESCAPE);
    assert_shows(session, "calibrated:lab3");

    session_type(session, "mknn+pearson\n");
    assert_shows(session, "Method knn+pearson");
    assert_shows(session, "calibrated:lab3");
}

static void test_a_short_calibration_is_given_up(void)
{
    g_autoptr(Session) session = session_new(STORE_EMPTY, 80, 24);
    g_assert_true(
        store_add_calibration(session->store, add_suite(session, "lab3", 0.01, 6, 3), "lab3", NULL));
    session_poll(session);
    assert_shows(session, "too few runs");
    session_press(session, INPUT_ESCAPE);
    session_type(session, "C");
    g_assert_false(session_shows(session, "Continue"));
}

static void test_the_chance_of_a_pending_benchmark(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    g_assert_false(session_shows(session, "chance of being unstable"));
    session_type(session, "jj"); /* unfinished, but past the 30 runs that the chance is about */
    assert_shows(session, "measured (86 runs)");
    g_assert_false(session_shows(session, "chance of being unstable"));
    add_runs(session, (Series){.campaign = session->running, .name = "young", .system = "lab3"}, 0.1, 29);
    session_poll(session);
    session_type(session, "/young\n");
    assert_shows(session, "Predicted from 5 runs");
    session_type(session, "2");
    assert_shows(session, "Predicted from 5 runs");
}

static void test_no_runs_are_promised_past_the_budget(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    assert_shows(session, "… about 260 more runs");
    g_autoptr(Campaign) campaign = store_campaign(session->store, session->running, NULL);
    campaign->remaining_s = 300 - campaign->elapsed_s;
    g_assert_true(store_update_campaign(session->store, campaign, NULL));
    session_poll(session);
    session_resize(session, 160, 48, TIER_BRAILLE);
    assert_shows(session, "… measuring, may outlast the budget");
}

static void test_a_note_is_shown_in_the_history(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 160, 48);
    session_type(session, "8");
    assert_shows(session, "Too short a history");
    session_type(session, "Nnew rack\n");
    session_poll(session);
    assert_shows(session, ": new rack");
    session_type(session, "F");
    assert_shows(session, "--fail-on-regression fails");
    assert_shows(session, " failed in ");
}

static void test_the_tabs_fit(void)
{
    for (int width = LAYOUT_MIN_WIDTH; width <= 80; width += 20) {
        g_autoptr(Session) session = session_new(STORE_USUAL, width, 24);
        assert_shows(session, width == 80 ? "2 Benchmark" : "1 Campaign");
        assert_shows(session, width == 80 ? "7 System 8 History" : "8 Hi");
        assert_shows(session, "4/5 finished");
    }
}

static void test_verdicts_arrive_beside_the_risk(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 100, 30);
    session_type(session, "5fshop\n/sum\n");
    assert_shows(session, "─ BenchmarkSum");
    Series benchmark = {
        .campaign = session->running, .name = "example.com/shop.BenchmarkCache/small", .system = "lab3"};
    benchmark.id = add_runs(session, benchmark, 1e-6, 6);
    session_poll(session);
    assert_shows(session, "measuring, 6 runs");

    benchmark.stop = STOP_MAX_RUNS;
    g_assert_true(store_update_series(session->store, &benchmark, NULL));
    session_poll(session);
    assert_shows(session, "! unstable");
    assert_shows(session, "─ BenchmarkSum");
}

static void test_the_working_directory_is_offered(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    g_assert_cmpint(g_rename("shop/go.mod", "go.mod"), ==, 0);
    session_type(session, "5");
    assert_shows(session, "scan this folder"); /* not by itself, since a campaign runs */
    session_type(session, "\n");
    assert_shows(session, "queue_test.go:12: queue.items grows");
    session_type(session, "\n");
    assert_shows(session, "broken.go");
    session_press(session, INPUT_ESCAPE);
    session_type(session, "n");
    assert_shows(session, "All the Go benchmarks of");
}

static void test_the_scan_starts_when_the_campaign_ends(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    g_assert_cmpint(g_rename("shop/go.mod", "go.mod"), ==, 0);
    session_type(session, "5");
    assert_shows(session, "running campaign");
    g_autoptr(Campaign) campaign = store_campaign(session->store, session->running, NULL);
    campaign->state = CAMPAIGN_DONE;
    g_assert_true(store_update_campaign(session->store, campaign, NULL));
    session_poll(session);
    assert_shows(session, "queue_test.go:12: queue.items grows");
}

static void test_without_go(void)
{
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_setenv("PATH", "/nonexistent", TRUE);
    Session *session = session_new(STORE_EMPTY, 80, 24);
    g_assert_true(g_file_set_contents("sum_test.go", "package sum\n", -1, NULL));
    session_type(session, "5");
    assert_shows(session, "install");
    session_free(session);
    g_setenv("PATH", path, TRUE);
}

static void test_the_marked_benchmarks_are_run(void)
{
    g_autoptr(Toolchain) go = toolchain_find(NULL);
    if (!go) {
        g_test_skip("Go 1.18 or later is not installed");
        return;
    }
    g_autoptr(Session) session = session_new(STORE_EMPTY, 80, 24);
    g_assert_true(
        g_file_set_contents("shop/queue_test.go", "package shop\nfunc BenchmarkQueue() {}\n", -1, NULL));
    session_type(session, "5fshop\n]  r");
    g_autoptr(Campaign) campaign = store_find_campaign(session->store, "shop", NULL);
    g_assert_nonnull(campaign);
    g_assert_cmpfloat(campaign->rule.threshold_percent, ==, 5);
    g_autofree char *definition = store_campaign_definition(session->store, campaign->id, NULL);
    g_assert_nonnull(strstr(definition, "^BenchmarkQueue$|^BenchmarkCache$"));
    g_assert_true(session->app->screen == &screen_source);
    session_press(session, INPUT_ESCAPE); /* no supervisor can start here */
    assert_shows(session, "─ BenchmarkQueue");
}

int main(int argc, char **argv)
{
    session_init(&argc, &argv);
    g_setenv("VARSCOPE_BUILD", ".", TRUE); /* each session's own folder, which has no programs */
    g_test_add_func("/predict/another-system", test_another_system);
    g_test_add_func("/predict/nothing-in-common", test_a_system_with_nothing_in_common);
    g_test_add_func("/calibrate/adopted", test_a_finished_calibration_is_adopted);
    g_test_add_func("/calibrate/too-short", test_a_short_calibration_is_given_up);
    g_test_add_func("/outlook/pending", test_the_chance_of_a_pending_benchmark);
    g_test_add_func("/campaign/budget", test_no_runs_are_promised_past_the_budget);
    g_test_add_func("/campaign/tabs", test_the_tabs_fit);
    g_test_add_func("/campaign/history-note", test_a_note_is_shown_in_the_history);
    g_test_add_func("/source/verdicts", test_verdicts_arrive_beside_the_risk);
    g_test_add_func("/source/working-directory", test_the_working_directory_is_offered);
    g_test_add_func("/source/after-the-campaign", test_the_scan_starts_when_the_campaign_ends);
    g_test_add_func("/source/without-go", test_without_go);
    g_test_add_func("/source/run", test_the_marked_benchmarks_are_run);
    return g_test_run();
}
