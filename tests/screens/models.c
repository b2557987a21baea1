/* Screen 6, on small synthetic data. Times vary from run to run, so these tests look for text. */
#include "ui/screens/models.h"
#include "golang/features.h"
#include "predict/distribution/choice.h"
#include "store/locks.h"
#include "tests/screens/session.h"

#include <poll.h>
#include <unistd.h>

static void expect(const Session *session, const char *text)
{
    g_autofree char *dump = surface_dump(session->surface);
    if (!strstr(dump, text))
        g_error("\"%s\" is not on the screen:\n%s", text, dump);
}

/* Every benchmark has an exponential tail, which a normal fit cannot follow. */
static void write_runs(const char *path, size_t benchmarks)
{
    g_autoptr(GString) text = g_string_new("system,benchmark,time_s\n");
    Random random = random_stream(1, 0);
    for (size_t benchmark = 1; benchmark <= benchmarks; benchmark++)
        for (size_t run = 0; run < 100; run++)
            g_string_append_printf(text, "lab,b%zu,%.7f\n", benchmark,
                                   0.01 * (double)benchmark * (1 - 0.02 * log(1 - random_uniform(&random))));
    g_assert_true(g_file_set_contents(path, text->str, -1, NULL));
}

/* The variability starts at `least_percent`. The first feature decides it, but for up to `blur` rows, and the
 * second is noise. */
static void write_rows(const char *path, size_t iterations, size_t rows, double least_percent, size_t blur)
{
    g_autoptr(GString) text = g_string_new("project_name,function,executions,rciw99mjhd");
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++)
        g_string_append_printf(text, ",%s", features_name(feature));
    Random random = random_stream(2, 0);
    for (size_t row = 0; row < rows; row++) {
        g_string_append_printf(text, "\np%zu,Benchmark%zu,%zu,%.2f,%zu", row % 3, row, iterations,
                               0.1 * (double)row + least_percent, row + row * 37 % (blur + 1));
        for (size_t feature = 1; feature < FEATURE_COUNT; feature++)
            g_string_append_printf(text, ",%zu", feature == 1 ? (size_t)random_below(&random, 50) : 0);
    }
    g_assert_true(g_file_set_contents(path, text->str, -1, NULL));
}

static void write_table(const char *path, size_t iterations)
{
    write_rows(path, iterations, 80, 0.05, 0);
}

static void choose_file(Session *session, const char *name)
{
    session_click(session, "Choose a CSV file");
    if (session->app->dialogs->len == 0)
        session_press(session, INPUT_ENTER);
    session_type(session, name);
    session_press(session, INPUT_ENTER);
}

/* Up to the start, with knn+pearson and knn+maxent selected. */
static Session *prepare_distributions(void)
{
    Session *session = session_new(STORE_EMPTY, 80, 24);
    write_runs("runs.csv", 16);
    session_type(session, "6\n");
    choose_file(session, "runs");
    expect(session, "✓ 16 benchmarks of about 100 runs");
    session_type(session, "\na");
    expect(session, "Select at least one model");
    session_type(session, "j j ");
    expect(session, "this takes about");
    return session;
}

static void visit_views_at_every_size(Session *session)
{
    static const int sizes[][2] = {{60, 18}, {81, 33}, {160, 48}, {220, 90}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        session_resize(session, sizes[i][0], sizes[i][1], (GlyphTier)(i % 3));
        for (const char *key = "vvvjvvvGvvvvvvgvvv"; *key; key++) {
            session_press(session, (Key)*key);
            g_assert_true(session_shows(session, "is better") || session_shows(session, " ↑↓ "));
        }
    }
}

static const char *default_method(const Session *session)
{
    g_autoptr(Model) model = choice_model(session->store, &(ModelRequest){.system = "any"}, NULL, NULL);
    return model ? model->method->name : NULL;
}

static void test_too_little_data_is_refused(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    write_runs("few.csv", 3);
    session_type(session, "6\n");
    choose_file(session, "few");
    expect(session, "too few benchmarks");
    session_press(session, INPUT_ENTER);
    expect(session, "choose other data");
    session_press(session, INPUT_ESCAPE);
    session_type(session, "j\n");
    choose_file(session, "few");
    expect(session, "Laaber");
}

static void test_a_table_of_one_class_is_read_again_when_mended(void)
{
    g_autoptr(Session) session = session_new(STORE_EMPTY, 80, 24);
    g_assert_cmpint(g_mkdir_with_parents("far", 0700), ==, 0);
    write_rows("far/table.csv", 30, 14, 40, 0);
    session_type(session, "6j\n");
    choose_file(session, "far/table");
    expect(session, "it takes 20, and there are 14");
    write_rows("far/table.csv", 30, 30, 40, 0);
    choose_file(session, "table"); /* the dialog opens where it was left */
    expect(session, "only one class");
    g_assert_false(session_shows(session, "--threshold"));
}

static void test_a_table_has_its_runs_and_its_siblings(void)
{
    g_autoptr(Session) session = session_new(STORE_EMPTY, 80, 24);
    write_rows("table_10.csv", 10, 80, 0.05, 50);
    write_table("table_30.csv", 30);
    g_autoptr(GString) runs = g_string_new("benchmark,time_s\n");
    for (size_t run = 0; run < 400; run++)
        g_string_append_printf(runs, "p%zu:Benchmark%zu,%zu\n", run / 5 % 3, run / 5, 1000 + run % 5 * run);
    g_assert_true(g_file_set_contents("runs.csv", runs->str, -1, NULL));
    session_type(session, "6j\n");
    choose_file(session, "table_10");
    session_type(session, "\nG");
    expect(session, "on 80 benchmarks in 3 projects");
    g_assert_cmpfloat(models_screen(session->app)->offer->plan.iterations.at[0], ==, 10);
    expect(session, "[✓]  first_runs");

    /* The whole of a long recommendation shows, and "project" is no rival to "source" in a new project. */
    session_type(session, "aaGk k \n");
    expect(session, "Use source");
    g_assert_false(session_shows(session, "runner-up"));
    session_press(session, INPUT_ESCAPE);
    session_type(session, "G \n");
    expect(session, "first_runs needs a");
    expect(session, "Use source");
    g_assert_false(session_shows(session, "…"));
}

static void test_distributions(void)
{
    g_autoptr(Session) session = prepare_distributions();
    session_press(session, INPUT_ENTER);
    expect(session, "Recommendation");
    expect(session, "is no better than the runner-up");
    session_type(session, "v");
    expect(session, "predicted shape");
    session_type(session, "vv");
    expect(session, "REPRESENTATION");
    session_type(session, "v");
    expect(session, "Enter computes this");
    session_press(session, INPUT_LEFT);
    if (app_collect(session->app))
        session_draw(session);
    g_assert_false(session_shows(session, "Enter compute"));
    session_press(session, INPUT_RIGHT);
    session_type(session, "\n");
    expect(session, "normal");

    const char *leader = models_selected(models_screen(session->app))->name;
    session_type(session, "vd");
    expect(session, "✓ default");
    g_assert_cmpstr(default_method(session), ==, leader);
    session_type(session, "u");
    g_assert_cmpstr(default_method(session), !=, leader);
    visit_views_at_every_size(session);
}

static void test_stability(void)
{
    g_autoptr(Session) session = session_new(STORE_EMPTY, 80, 24);
    write_table("table_10.csv", 10);
    write_table("table_30.csv", 30);
    session_type(session, "6j\n");
    choose_file(session, "table_30");
    expect(session, "table_*.csv");
    session_type(session, "\naajj \n");
    expect(session, "Use lr");
    expect(session, "limit 3%");
    g_assert_false(session_shows(session, "-0.00"));
    session_type(session, "v");
    expect(session, "↑↓ lr");
    expect(session, "falsely flagged");
    session_type(session, "vv");
    expect(session, "risk of 50%");
    expect(session, " 0 missed");
    session_type(session, "]]]]]]]]]]]]");
    expect(session, "risk of 95%");
    expect(session, " 0 false alarms");
    g_assert_false(session_shows(session, " 0 missed"));
    session_type(session, "v\n");
    expect(session, "lib-conc");
    expect(session, features_name(0));
    session_type(session, "v\n");
    expect(session, "5%");
    g_assert_false(session_shows(session, "10%")); /* every benchmark is stable at that threshold */
    session_type(session, "fi");
    expect(session, "projects that have been measured");
    session_press(session, INPUT_ESCAPE);
    visit_views_at_every_size(session);
}

static void test_options_export_and_resize(void)
{
    g_autoptr(Session) session = session_new(STORE_EMPTY, 80, 24);
    write_table("table_10.csv", 10);
    write_table("table_30.csv", 30);
    session_type(session, "6j\n");
    choose_file(session, "table_30");
    session_type(session, "\naajj kkk"); /* lr alone, and up to the repeats */
    session_press(session, INPUT_LEFT);
    session_click(session, "smote");
    session_type(session, "kk");
    session_press(session, INPUT_LEFT);
    session_press(session, INPUT_ENTER);
    const ModelsScreen *screen = models_screen(session->app);
    g_assert_cmpstr(models_selected(screen)->name, ==, "lr+smote");
    g_assert_cmpuint(models_selected(screen)->of.setting->iterations, ==, 10);
    g_assert_cmpuint(models_selected(screen)->folds, ==, 3); /* one repeat of three projects */
    g_assert_false(session_shows(session, "n new"));

    /* Each box is around the number beside it. */
    g_autoptr(Table) table = leaderboard_table(models_leaderboard(screen), NULL);
    for (size_t row = 0; row < table_row_count(table); row++) {
        const TableCell *number = table_cell(table, row, 2), *box = table_cell(table, row, 3);
        g_assert_true(box->value == number->value && box->quartiles.low <= box->value &&
                      box->value <= box->quartiles.high);
    }

    session_click(session, "Confusion");
    session_resize(session, 200, 70, TIER_BRAILLE);
    expect(session, "false alarms");
    g_assert_false(session_shows(session, "falsely flagged"));
    session_resize(session, 80, 24, TIER_BRAILLE);
    expect(session, "false alarms");

    session_type(session, "e");
    session_type(session, "j");
    session_press(session, INPUT_DOWN);
    session_press(session, INPUT_ENTER);
    expect(session, "Wrote");
    g_assert_true(g_file_test("j/tables/class-balance-rciw-mj.tex", G_FILE_TEST_EXISTS));
    session_type(session, "e");
    session_type(session, "j/report.html\n");
    expect(session, "exists already");
}

/* The dashboard is never idle while a study waits. */
static void press_and_await(Session *session, Key key, const char *text)
{
    app_handle(session->app, (Input){.key = key});
    const gint64 deadline_us = g_get_monotonic_time() + (gint64)60 * G_USEC_PER_SEC;
    for (session_draw(session); !session_shows(session, text) && g_get_monotonic_time() < deadline_us;
         session_draw(session)) {
        poll(&(struct pollfd){pool_wake_fd(workers_pool(session->app->workers)), POLLIN, 0}, 1, 50);
        app_collect(session->app);
    }
    expect(session, text);
}

static void start_campaign_here(Session *session)
{
    Campaign campaign = {.name = "delicate",
                         .state = CAMPAIGN_RUNNING,
                         .host = (char *)g_get_host_name(),
                         .rule = STABILITY_RULE_DEFAULT};
    campaign.id = store_add_campaign(session->store, &campaign, "", NULL);
    g_assert_true(store_update_campaign(session->store, &campaign, NULL));
    session->lock = store_lock_campaign(session->store, campaign.id, NULL);
}

static void test_it_waits_cancels_and_resumes(void)
{
    g_autoptr(Session) session = prepare_distributions();
    start_campaign_here(session);
    press_and_await(session, INPUT_ENTER, "Waiting for the campaign \"delicate\"");
    session_press(session, 'x');
    expect(session, "Cancelled after 0 of 64 folds");
    press_and_await(session, 'r', "Waiting for the campaign");
    close(session->lock);
    session->lock = -1;
    session_poll(session);
    expect(session, "Recommendation");
    session_press(session, INPUT_ESCAPE);
    session_type(session, "  ");
    expect(session, "kept all of this study");
}

static void test_quitting_ends_a_wait(void)
{
    g_autoptr(Session) session = prepare_distributions();
    start_campaign_here(session);
    press_and_await(session, INPUT_ENTER, "Waiting for the campaign");
}

int main(int argc, char **argv)
{
    session_init(&argc, &argv);
    g_test_add_func("/models/too-little-data", test_too_little_data_is_refused);
    g_test_add_func("/models/one-class", test_a_table_of_one_class_is_read_again_when_mended);
    g_test_add_func("/models/siblings", test_a_table_has_its_runs_and_its_siblings);
    g_test_add_func("/models/distributions", test_distributions);
    g_test_add_func("/models/stability", test_stability);
    g_test_add_func("/models/options", test_options_export_and_resize);
    g_test_add_func("/models/waits", test_it_waits_cancels_and_resumes);
    g_test_add_func("/models/quits", test_quitting_ends_a_wait);
    return g_test_run();
}
