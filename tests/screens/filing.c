/* Renaming, rerunning, deleting, exporting and opening campaigns, and what explains slow runs. */
#include "base/random.h"
#include "git/git.h"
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

static bool file_holds(const char *path, const char *part)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return strstr(text, part) != NULL;
}

static void test_output_is_exported_on_request(void)
{
    g_autoptr(Session) session = session_new(STORE_USUAL, 80, 24);
    session_type(session, "Ewithout.json\nE\twith.json\n");
    g_assert_false(file_holds("without.json", "opening"));
    g_assert_true(file_holds("with.json", "opening"));
}

static void test_gates_that_pass(void)
{
    g_autoptr(Session) session = session_new(STORE_EMPTY, 80, 24);
    g_autoptr(GString) table = g_string_new("benchmark,time_ms\n");
    for (int run = 0; run < 60; run++)
        g_string_append_printf(table, "%s,%d\n", run % 2 ? "new" : "old",
                               (run % 2 ? 1000 : 2000) + run * 3 % 5);
    g_assert_true(g_file_set_contents("pair.csv", table->str, -1, NULL));
    session_type(session, "npair.csv\n3aold\nnew\nF");
    g_assert_true(session_shows(session, "--fail-on-regression passes."));
    g_assert_true(session_shows(session, "--fail-on-unstable passes."));
    session_type(session, "\nxF"); /* it follows the comparison on show */
    g_assert_true(session_shows(session, "--fail-on-regression fails:"));
}

static void git(const char *arguments)
{
    g_autofree char *command = g_strconcat("-c user.name=a -c user.email=a@example.org ", arguments, NULL);
    g_auto(GStrv) words = g_strsplit(command, " ", 0);
    g_autofree char *output = git_run(".", (const char *const *)words, NULL, NULL);
    g_assert_nonnull(output);
}

static void expect_offered_base(Session *session, const char *base)
{
    g_autofree char *offer = g_strconcat("▸ Compare the working tree with ", base, " ", NULL);
    session_type(session, "n");
    session_click(session, "Compare git revisions");
    if (!session_shows(session, "Type a branch"))
        session_type(session, "\n");
    g_assert_true(session_shows(session, offer));
    session_press(session, INPUT_ESCAPE);
    session_press(session, INPUT_ESCAPE);
}

static void test_the_main_branch_is_the_base(void)
{
    g_autofree char *program = g_find_program_in_path("git");
    if (!program) {
        g_test_skip("git is not installed");
        return;
    }
    g_autoptr(Session) session = session_new(STORE_EMPTY, 80, 24);
    git("init -q");
    git("checkout -q -b feature");
    git("commit -q --no-gpg-sign --allow-empty -m first");
    expect_offered_base(session, "HEAD");
    git("branch master");
    expect_offered_base(session, "master");
    git("update-ref refs/remotes/origin/stable HEAD");
    git("symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/stable");
    expect_offered_base(session, "stable");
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
    g_test_add_func("/filing/export-output", test_output_is_exported_on_request);
    g_test_add_func("/filing/gates", test_gates_that_pass);
    g_test_add_func("/filing/main-branch", test_the_main_branch_is_the_base);
    g_test_add_func("/filing/open", test_results_open_and_are_explained);
    return g_test_run();
}
