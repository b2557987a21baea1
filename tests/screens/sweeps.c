/* Arranging screen 1, a sweep's plots, the filter of any list, and the export of any screen. */
#include "tests/screens/session.h"

#include <string.h>

/* "pack" at four numbers of threads on two files. Memory grows with the threads. */
static Session *session_with_sweep(int width, int height)
{
    Session *session = session_new(STORE_EMPTY, width, height);
    Store *store = session->store;
    const Campaign campaign = {
        .name = "packing", .state = CAMPAIGN_DONE, .rule = STABILITY_RULE_DEFAULT, .created_us = 1};
    const StoreId id = store_add_campaign(store, &campaign, NULL, NULL);
    const StoreId memory = store_metric(store, METRIC_MAX_RSS, UNIT_BYTES, BETTER_LOWER, NULL);
    for (int i = 0; i < 8; i++) {
        const int threads = 1 << (i / 2), size = 1 + i % 2;
        g_autofree char *name =
            g_strdup_printf("pack (threads=%d, file=%s)", threads, i % 2 ? "big" : "small");
        g_auto(Parameters) parameters = {0};
        g_autofree char *base_name = parameters_take_from_name(&parameters, name);
        const Series series = {.campaign = id,
                               .name = name,
                               .base_name = base_name,
                               .parameters = parameters,
                               .system = "lab3",
                               .kind = SERIES_IMPORTED,
                               .stop = STOP_IMPORTED};
        const StoreId benchmark = store_add_series(store, &series, NULL);
        for (int j = 0; j < 20; j++) {
            const Reading reading = {memory, 1048576.0 * (size + threads), 1};
            const Run run = {.round = RUN_NO_ROUND,
                             .time_s = size * (0.2 + 0.8 / threads) * (1 + (j * 7 % 20) / 500.0),
                             .readings = &reading,
                             .reading_count = 1};
            g_assert_true(store_add_run(store, benchmark, &run, NULL));
        }
    }
    session_poll(session);
    return session;
}

static void expect_row(const Session *session, guint row, const char *name)
{
    g_assert_cmpstr(((const Series *)session->app->rows->pdata[row])->name, ==, name);
}

static void expect_in_file(const char *path, const char *part, bool is_there)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_true((strstr(text, part) != NULL) == is_there);
}

static void test_arranging(void)
{
    g_autoptr(Session) session = session_with_sweep(80, 24);
    session_type(session, "otime\n");
    expect_row(session, 0, "pack (threads=8, file=small)");
    g_assert_cmpstr(app_benchmark(session->app)->name, ==, "pack (threads=1, file=small)");
    session_type(session, "otime\n");
    expect_row(session, 0, "pack (threads=1, file=big)");
    session_type(session, "bfile\nmrss\n/threads>1\n");
    expect_row(session, 0, "pack (threads=2, file=big)");
    expect_row(session, 3, "pack (threads=2, file=small)");
    g_assert_true(session_shows(session, "big    4.00 MiB   1.22 s"));
    g_assert_true(session_shows(session, "6 of 8 match"));
    session_type(session, "etable.csv\n");
    expect_in_file("table.csv", "\"pack (threads=8, file=small)\",small,9437184", true);
    expect_in_file("table.csv", "threads=1", false);
}

static void test_plots(void)
{
    g_autoptr(Session) session = session_with_sweep(80, 24);
    session_type(session, "w");
    g_assert_true(session_shows(session, "Best time: threads=8, file=small, at 306 ms."));
    g_assert_true(session_shows(session, "The greatest speed-up is 3.33×"));
    g_assert_true(session_shows(session, "Plot  Speed-up  Grid  Ranking"));
    session_type(session, "veplot.svg\n");
    expect_in_file("plot.svg", "Speed-up over threads=1", true);
    session_type(session, "bfile\n]");
    g_assert_true(session_shows(session, "Best time: threads=8, at 611 ms."));
    session_type(session, "bnone\nfrss\n");
    session_resize(session, 160, 48, TIER_BRAILLE);
    g_assert_true(session_shows(session, "• threads=4, file=small"));
    g_assert_false(session_shows(session, "• threads=4, file=big"));
    session_type(session, "vvv");
    g_assert_true(session_shows(session, "306*"));
    session_resize(session, 80, 24, TIER_BRAILLE);
    session_click(session, "Grid");
    g_assert_true(session_shows(session, "306*") && session_shows(session, "* may be best"));
}

/* The front's points lie close together, and one that is behind lies beside them. */
static void test_labels_hide_no_point(void)
{
    g_autoptr(Figure) figure = figure_new("front");
    figure_set_x(figure, "time", (Axis){.low = 0, .high = 100});
    figure_set_y(figure, "size", (Axis){.low = 0, .high = 100});
    FigureLayer *on = figure_layer(figure, LAYER_POINTS, PEN_MEASURED, NULL);
    layer_add_item(on, (FigureItem){2, 10, .label = "the first"});
    layer_add_item(on, (FigureItem){7, 10, .label = "the second"});
    layer_add_item(on, (FigureItem){12, 10, .label = "the third"});
    layer_add(figure_layer(figure, LAYER_POINTS, PEN_PREDICTED, NULL), 20, 10);
    g_autoptr(Session) session = session_new(STORE_EMPTY, 80, 24);
    surface_fill(session->surface, surface_area(session->surface), ' ', STYLE_PLAIN);
    figure_draw(figure, session->surface, NULL, surface_area(session->surface));
    g_assert_true(session_shows(session, "•   •  •     ○"));
    g_assert_true(session_shows(session, "│   │  ┌ the third"));
    g_assert_true(session_shows(session, "│   ┌ the second") && session_shows(session, "┌ the first"));
}

static void test_any_list_is_filtered(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    session_type(session, "c/nothing\nd");
    g_assert_true(session_shows(session, "0 of 2 match"));
    g_assert_cmpuint(session->app->dialogs->len, ==, 0);
    session_press(session, INPUT_ESCAPE);
    session_type(session, "/WEEK\nk");
    g_assert_true(session_shows(session, "1 of 2 match"));
    session_type(session, "\n");
    g_assert_cmpstr(app_campaign(session->app)->name, ==, "last week");
    g_assert_false(session_shows(session, "match"));
}

static void test_the_list_counts_a_campaign_that_ends(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    session_type(session, "cj\nc");
    g_assert_cmpstr(app_campaign(session->app)->name, ==, "last week");
    g_autoptr(Campaign) campaign = store_campaign(session->store, session->running, NULL);
    g_autoptr(GPtrArray) series = store_series(session->store, campaign->id, NULL);
    g_assert_true(
        store_add_run(session->store, ((const Series *)series->pdata[0])->id, &(Run){.time_s = 1}, NULL));
    campaign->state = CAMPAIGN_DONE;
    g_assert_true(store_update_campaign(session->store, campaign, NULL));
    session_poll(session);
    g_assert_true(session_shows(session, " 433"));
}

static void test_any_screen_is_exported(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    session_type(session, "eone.svg\n2etwo.svg\n3ethree.svg\n7eseven.md\n1celist.csv\n");
    expect_in_file("one.svg", "<svg", true);
    expect_in_file("two.svg", "<svg", true);
    expect_in_file("three.svg", "<svg", true);
    expect_in_file("seven.md", "This machine", true);
    expect_in_file("list.csv", "last week,done", true);
}

int main(int argc, char **argv)
{
    session_init(&argc, &argv);
    g_test_add_func("/sweeps/arranging", test_arranging);
    g_test_add_func("/sweeps/plots", test_plots);
    g_test_add_func("/sweeps/labels", test_labels_hide_no_point);
    g_test_add_func("/sweeps/filter", test_any_list_is_filtered);
    g_test_add_func("/sweeps/list-totals", test_the_list_counts_a_campaign_that_ends);
    g_test_add_func("/sweeps/export", test_any_screen_is_exported);
    return g_test_run();
}
