/* Renaming, rerunning, deleting, exporting and opening campaigns, and what explains slow runs. */
#include "base/random.h"
#include "tests/screens/session.h"

static void expect_names(const Session *session, const char *expected)
{
    g_autoptr(GPtrArray) campaigns = store_campaigns(session->store, NULL);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < campaigns->len; i++)
        g_string_append_printf(names, "%s;", ((const Campaign *)campaigns->pdata[i])->name);
    g_assert_cmpstr(names->str, ==, expected);
}

static void expect_start(const char *path, const char *start)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL) && g_str_has_prefix(text, start));
}

static void test_rename(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    session_type(session, "cjrcompressors\n");
    g_assert_true(session_shows(session, "another campaign is named"));
    session_type(session, "\n of old\n");
    expect_names(session, "compressors of old;compressors;");
    g_assert_true(session_shows(session, "▸ compressors of old"));
}

static void test_delete(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    session_type(session, "cd");
    g_assert_true(session_shows(session, "has not ended"));
    session_type(session, "jd\nn");
    expect_names(session, "last week;compressors;");
    session_type(session, "\ncdy"); /* while it is on show */
    expect_names(session, "compressors;");
    g_assert_true(session_shows(session, "▸ compressors"));
}

/* The session's campaigns have no definition that could run, so the order shows by its failure. */
static void test_rerun_asks(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    session_type(session, "cja");
    g_assert_true(session_shows(session, "Measure \"last week\" again"));
    session_type(session, "y");
    g_assert_true(session_shows(session, "Cannot start the campaign"));
}

static void test_export(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    session_type(session, "E\n");
    g_assert_true(session_shows(session, "Wrote compressors.html."));
    expect_start("compressors.html", "<!DOCTYPE html>");
    g_assert_true(g_file_set_contents("runs.csv", "precious", -1, NULL));
    session_type(session, "Eruns.csv\nn");
    expect_start("runs.csv", "precious");
    session_type(session, "\ny");
    expect_start("runs.csv", "system,benchmark");
    session_type(session, "Enowhere/\n");
    g_assert_true(session_shows(session, "nowhere/compressors.html: cannot write it"));
}

static void test_results_open_and_are_explained(void)
{
    g_autoptr(Session) session = session_new(STORE_EMPTY, 80, 24);
    g_autoptr(GString) table = g_string_new("time_ms,nivcsw\n");
    Random random = random_stream(1, 0);
    for (int run = 0; run < 100; run++)
        g_string_append_printf(table, "%f,%d\n", (run % 4 ? 10 : 20) + 0.2 * random_normal(&random),
                               run % 4 ? 2 : 28);
    g_assert_true(g_file_set_contents("nightly.csv", table->str, -1, NULL));
    g_assert_true(g_file_set_contents("notes", "nothing of use", -1, NULL));
    session_type(session, "nnotes\n");
    g_assert_true(session_shows(session, "no runs were recognised"));
    session_press(session, INPUT_ESCAPE);
    session_press(session, INPUT_ESCAPE);
    session_type(session, "nnight\n2");
    g_assert_true(session_shows(session, "Slow runs have 14 times the involuntary switches"));
    session_type(session, "cdy");
    g_assert_true(session_shows(session, "Nothing has been measured yet"));
    session_type(session, "nnightly.csv\n");
    expect_names(session, "nightly;");
}

int main(int argc, char **argv)
{
    session_init(&argc, &argv);
    g_test_add_func("/filing/rename", test_rename);
    g_test_add_func("/filing/delete", test_delete);
    g_test_add_func("/filing/rerun", test_rerun_asks);
    g_test_add_func("/filing/export", test_export);
    g_test_add_func("/filing/open", test_results_open_and_are_explained);
    return g_test_run();
}
