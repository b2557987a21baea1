/* Sends keys, waits until the dashboard is idle, and checks the screen. */
#include "formats/import.h"
#include "store/requests.h"
#include "tests/screens/session.h"

#include <unistd.h>

typedef struct {
    const char *name, *keys;
    int width, height;
    Contents contents;
    GlyphTier tier;
} Scene;

static const Scene scenes[] = {
    {"empty", "", 80, 24, STORE_EMPTY},
    {"new", "\n", 80, 24, STORE_EMPTY},
    {"new-commands", "ngzip -1 f\tsort f | uniq", 80, 24, STORE_EMPTY},
    {"campaign", "", 80, 24, STORE_USUAL},
    {"campaign-160", "", 160, 48, STORE_USUAL},
    {"campaign-ascii", "", 80, 24, STORE_USUAL, TIER_ASCII},
    {"campaign-blocks", "", 80, 24, STORE_USUAL, TIER_BLOCKS},
    {"campaign-failed", "G", 80, 24, STORE_USUAL},
    {"campaign-filter", "/XZ", 80, 24, STORE_USUAL},
    {"campaign-awkward", "", 100, 30, STORE_AWKWARD},
    {"campaigns", "c", 80, 24, STORE_USUAL},
    {"campaigns-delete", "cjd", 80, 24, STORE_USUAL},
    {"export", "E", 80, 24, STORE_USUAL},
    {"gates", "F", 80, 24, STORE_USUAL},
    {"change", "t500", 80, 24, STORE_USUAL},
    {"export-screen", "e", 80, 24, STORE_USUAL},
    {"benchmark", "jj\n", 80, 24, STORE_USUAL},
    {"benchmark-log", "jj\nl", 80, 24, STORE_USUAL},
    {"benchmark-memory", "2mrss\nv", 80, 24, STORE_USUAL},
    {"benchmark-details", "2jjj\n", 80, 24, STORE_USUAL},
    {"benchmark-120", "2jjj", 120, 40, STORE_USUAL},
    {"compare", "3j", 80, 24, STORE_USUAL},
    {"compare-160", "3", 160, 48, STORE_USUAL},
    {"compare-pair", "3agzip-1\nsort\n", 80, 24, STORE_USUAL},
    {"compare-ascii", "3agzip-1\nsort\nv", 80, 24, STORE_USUAL, TIER_ASCII},
    {"compare-choose", "3bz", 80, 24, STORE_USUAL},
    {"compare-empty", "3", 80, 24, STORE_EMPTY},
    {"predict", "4v", 80, 24, STORE_USUAL},
    {"predict-200", "4]", 200, 60, STORE_USUAL},
    {"predict-methods", "4m", 80, 24, STORE_USUAL},
    {"predict-no-system", "4t", 80, 24, STORE_USUAL},
    {"calibrate", "C", 80, 24, STORE_EMPTY},
    {"source-elsewhere", "5", 80, 24, STORE_USUAL},
    {"source", "5fshop\n ", 80, 24, STORE_USUAL},
    {"source-160", "5fshop\n]", 160, 48, STORE_USUAL},
    {"system", "7", 120, 24, STORE_USUAL},
    {"help", "2?", 100, 44, STORE_USUAL},
    {"too-small", "", 40, 10, STORE_USUAL},
};

static void test_scene(const void *data)
{
    const Scene *scene = data;
    g_autoptr(Session) session = session_new(scene->contents, scene->width, scene->height);
    session_resize(session, scene->width, scene->height, scene->tier);
    session_type(session, scene->keys);
    session_expect_dump(session, scene->name);
}

static void test_orders_reach_the_store(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    session_type(session, "psnsyj+25\n+");
    session_press(session, INPUT_DOWN);
    session_press(session, INPUT_ENTER);
    const Request expected[] = {{REQUEST_PAUSE},
                                {REQUEST_STOP},
                                {REQUEST_MORE_RUNS, app_benchmark(session->app)->id, 25},
                                {REQUEST_MORE_RUNS, 0, 100}};
    g_autoptr(GArray) requests = store_requests(session->store, session->running, NULL);
    g_assert_cmpuint(requests->len, ==, G_N_ELEMENTS(expected));
    for (guint i = 0; i < requests->len; i++) {
        const Request request = g_array_index(requests, Request, i);
        g_assert_cmpint(request.kind, ==, expected[i].kind);
        g_assert_cmpint(request.benchmark, ==, expected[i].benchmark);
        g_assert_cmpuint(request.count, ==, expected[i].count);
    }
}

static Session *session_with_import(const char *content)
{
    Session *session = session_new(STORE_EMPTY, 80, 24);
    g_assert_true(g_file_set_contents("runs.csv", content, -1, NULL));
    g_autoptr(ImportResult) result =
        import_file(session->store, "runs.csv", &IMPORT_OPTIONS_DEFAULT, NULL, NULL);
    g_assert_nonnull(result);
    unlink("runs.csv");
    session_poll(session);
    return session;
}

static void test_long_names_still_differ(void)
{
    g_autoptr(Session) session =
        session_with_import("benchmark,time_s\n"
                            "org.example.CacheBenchmark.lookUp (concurrencyLevel=default),1\n"
                            "org.example.CacheBenchmark.insert (concurrencyLevel=default),1\n"
                            "org.example.CacheBenchmark.remove (concurrencyLevel=default),1\n");
    g_assert_true(session_shows(session, "insert") && session_shows(session, "remove"));
    g_assert_true(session_shows(session, "too few runs"));
    session_type(session, "3b\n");
    g_assert_true(session_shows(session, "insert") && session_shows(session, "remove"));
}

static void test_the_shape_stays_beside_long_names(void)
{
    g_autoptr(Session) session =
        session_with_import("pkg: example.org/glob\n"
                            "BenchmarkAlternativesCombineHardRegexpMismatch 1 100 ns/op 16 B/op 1 allocs/op\n"
                            "BenchmarkParse 1 100 ns/op 16 B/op 1 allocs/op\n");
    g_assert_true(session_shows(session, "SHAPE") && session_shows(session, "VERDICT"));
}

static void test_counters_without_times(void)
{
    g_autoptr(Session) session = session_with_import("7654,,cycles,1000,100.00,,\n");
    g_assert_true(session_shows(session, "counters, but no times"));
    session_type(session, "P");
    g_assert_true(session_shows(session, "No plan here") && !session_shows(session, "w write"));
    session_press(session, INPUT_ESCAPE);
    session_type(session, "\nmcycles\n");
    g_assert_true(session_shows(session, "metric   cycles"));
}

static void test_a_dead_supervisor_is_noticed(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 48);
    session_type(session, "7");
    g_assert_false(session_shows(session, "0.3%")); /* measuring noise would disturb the campaign */
    close(session->lock);
    session->lock = -1;
    session_poll(session);
    g_assert_true(session_shows(session, "interrupted") && session_shows(session, "p resume"));
    g_assert_true(session_shows(session, "0.3%"));
}

static void test_the_prediction_comes_with_the_tenth_run(void)
{
    g_autoptr(Session) session = session_new(STORE_AWKWARD, 100, 30);
    session_type(session, "/one run\n");
    for (int runs = 1; runs < 10; runs++) {
        g_assert_false(session_shows(session, "predicted from"));
        const Run run = {.time_s = 0.012 + 1e-4 * runs};
        g_assert_true(store_add_run(session->store, app_benchmark(session->app)->id, &run, NULL));
        session_poll(session);
    }
    g_assert_true(session_shows(session, "predicted from the first 10"));
}

static void test_nothing_is_redone_without_a_change(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    feed_poll(session->app->feed);
    while (!app_idle(session->app))
        g_assert_false(app_collect(session->app));
    session_draw(session);
    g_assert_true(app_idle(session->app));
}

static void test_clicks(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 110, 30);
    session_click(session, "xz-6");
    g_assert_cmpstr(app_benchmark(session->app)->name, ==, "xz-6");
    session_click(session, "xz-6");
    g_assert_true(session->app->screen == &screen_benchmark);
    session_click(session, "4 Predict");
    session_click(session, " 50 ");
    g_assert_true(session_shows(session, "predicted from the first 50"));
    session_click(session, "Similar");
    g_assert_true(session_shows(session, "DISTANCE"));
    session_click(session, "q quit");
    g_assert_true(session->app->quitting);
}

static void test_comparing(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 100, 30);
    session_type(session, "3x");
    g_assert_true(session_shows(session, "A gzip-1") && session_shows(session, "times slower than gzip-1"));
    session_type(session, "mrss\n]]]]");
    g_assert_true(session_shows(session, "max_rss") && session_shows(session, "margin of 20%"));
    session_type(session, "d");
    g_assert_true(session_shows(session, "Higher is now better"));
    session_type(session, "d");
    g_assert_true(session_shows(session, "Lower is now better"));

    g_assert_true(g_file_set_contents("old.csv", "time_s\n1.0\n1.1\n1.2\n1.1\n1.0\n", -1, NULL));
    session_type(session, "0aold\nxz\n");
    g_assert_true(session_shows(session, "faster than old.csv") &&
                  session_shows(session, "not measured together"));
    session_type(session, "blast\n");
    g_assert_true(session_shows(session, "old.csv") && session_shows(session, "B sort"));
    session_type(session, "acompressors\nlast\n");
    g_assert_true(session_shows(session, "have no benchmark in"));
    unlink("old.csv");
}

static void test_comparing_by_a_parameter(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 100, 30);
    g_autoptr(GString) text = g_string_new("goos: linux\n");
    for (int i = 0; i < 20; i++)
        g_string_append_printf(text, "Benchmark%s/size=%d 1 %d ns/op\n", i % 2 ? "Sort" : "Scan", 1 + i / 10,
                               i / 10 && i % 2 ? 300 : 100);
    g_assert_true(g_file_set_contents("sizes.txt", text->str, -1, NULL));
    session_type(session, "3asizes\nby size\nj");
    g_assert_true(session_shows(session, "A size=1") && session_shows(session, "B size=2"));
    g_assert_true(session_shows(session, "size=2 is 3.00 times slower than size=1"));
    session_type(session, "xj");
    g_assert_true(session_shows(session, "size=1 is 3.00 times faster than size=2"));
    unlink("sizes.txt");
}

static void test_a_comparison_follows_the_runs(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 160, 48);
    session_type(session, "jj3j");
    g_assert_true(session_shows(session, "Paired over 86 rounds"));
    const Run run = {.round = 86, .time_s = 0.3};
    g_assert_true(store_add_run(session->store, app_benchmark(session->app)->id, &run, NULL));
    session_poll(session);
    g_assert_true(session_shows(session, "Paired over 87 rounds"));
}

static void test_another_campaign_opens(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    session_type(session, "/gzip\ncj\n");
    g_assert_cmpstr(app_campaign(session->app)->name, ==, "last week");
    g_assert_cmpstr(app_benchmark(session->app)->name, ==, "sort");
}

static void test_a_wrong_file_shows_its_position(void)
{
    g_autoptr(Session) session = session_new(STORE_EMPTY, 80, 24);
    g_assert_true(g_file_set_contents("wrong.yaml", "benchmarks:\n  - comand: gzip\n", -1, NULL));
    session_type(session, "nwrong\n");
    g_assert_true(session_shows(session, "wrong.yaml:2:5:"));
    session_press(session, INPUT_ESCAPE);
    g_assert_true(session_shows(session, "> wrong"));
}

static void assert_sound(const Surface *surface)
{
    for (int i = 0; i < surface->width * surface->height; i++) {
        const gunichar character = surface->cells[i].character;
        const bool after_wide = i % surface->width > 0 && g_unichar_iswide(surface->cells[i - 1].character);
        g_assert_true(after_wide ? character == 0
                                 : g_unichar_validate(character) && !g_unichar_iscntrl(character));
    }
}

static Key random_key(const App *app, Random *random)
{
    static const Key typed[] = U"1223445567ftFCa RjjkgGvvlmo[]cnpsy+/?redxbi圧";
    static const Key special[] = {
        INPUT_ENTER,  INPUT_ENTER,    INPUT_ESCAPE, INPUT_ESCAPE, INPUT_ESCAPE,    INPUT_ESCAPE,
        INPUT_TAB,    INPUT_BACK_TAB, INPUT_LEFT,   INPUT_DOWN,   INPUT_PAGE_DOWN, INPUT_BACKSPACE,
        INPUT_DELETE, INPUT_HOME,     INPUT_CLICK,  INPUT_CLICK,  INPUT_CLICK};
    const Key key = random_below(random, 3) ? typed[random_below(random, G_N_ELEMENTS(typed) - 1)]
                                            : special[random_below(random, G_N_ELEMENTS(special))];
    /* In the name of a file to write, a slash could lead out of the session's folder. */
    return key == '/' && app->dialogs->len > 0 ? 'j' : key;
}

static void play_monkey(Contents contents, guint64 seed)
{
    enum { STEPS = 1000 };
    g_autoptr(Session) session = session_new(contents, 80, 24);
    Random random = random_stream(seed, contents);
    for (size_t step = 0; step < STEPS; step++) {
        const Surface *surface = session->surface;
        const Key key = random_key(session->app, &random);
        const int column = (int)random_below(&random, (size_t)surface->width);
        app_handle(session->app, (Input){key, column, (int)random_below(&random, (size_t)surface->height)});
        if (step % 20 == 0) {
            const int width =
                step % 100 ? 55 + (int)random_below(&random, 130) : 1 + (int)random_below(&random, 60);
            const int height = 1 + (int)random_below(&random, 55);
            session_resize(session, width, height, (GlyphTier)random_below(&random, 3));
        } else if (step % 2) {
            session_poll(session);
        } else { /* the next key comes while jobs are under way */
            session_draw(session);
        }
        assert_sound(session->surface);
    }
}

/* VARSCOPE_MONKEY_SEED gives other keys. */
static void test_monkey(const void *contents)
{
    const char *seed = g_getenv("VARSCOPE_MONKEY_SEED");
    play_monkey(GPOINTER_TO_INT(contents), seed ? g_ascii_strtoull(seed, NULL, 10) : 1);
}

int main(int argc, char **argv)
{
    session_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(scenes); i++) {
        g_autofree char *path = g_strconcat("/dump/", scenes[i].name, NULL);
        g_test_add_data_func(path, &scenes[i], test_scene);
    }
    g_test_add_func("/screens/orders", test_orders_reach_the_store);
    g_test_add_func("/screens/long-names", test_long_names_still_differ);
    g_test_add_func("/screens/shape-stays", test_the_shape_stays_beside_long_names);
    g_test_add_func("/screens/only-counters", test_counters_without_times);
    g_test_add_func("/screens/dead-supervisor", test_a_dead_supervisor_is_noticed);
    g_test_add_func("/screens/tenth-run", test_the_prediction_comes_with_the_tenth_run);
    g_test_add_func("/screens/no-change", test_nothing_is_redone_without_a_change);
    g_test_add_func("/screens/clicks", test_clicks);
    g_test_add_func("/screens/comparing", test_comparing);
    g_test_add_func("/screens/comparing-by-a-parameter", test_comparing_by_a_parameter);
    g_test_add_func("/screens/a-comparison-follows-the-runs", test_a_comparison_follows_the_runs);
    g_test_add_func("/screens/another-campaign", test_another_campaign_opens);
    g_test_add_func("/screens/wrong-file", test_a_wrong_file_shows_its_position);
    g_test_add_data_func("/monkey/empty", GINT_TO_POINTER(STORE_EMPTY), test_monkey);
    g_test_add_data_func("/monkey/usual", GINT_TO_POINTER(STORE_USUAL), test_monkey);
    g_test_add_data_func("/monkey/awkward", GINT_TO_POINTER(STORE_AWKWARD), test_monkey);
    return g_test_run();
}
