/* Reading what ssh and srun say as they end. The messages are from OpenSSH 9.2 and Slurm 22.05. */
#include "remote/transport.h"

static void assert_explains(const SystemSpec *system, const char *complaints, const char *pattern,
                            bool is_final)
{
    bool found_final = false;
    g_autofree char *cause = transport_explain(system, complaints, NULL, &found_final);
    g_assert_nonnull(cause);
    g_assert_true(g_pattern_match_simple(pattern, cause));
    g_assert_cmpint(found_final, ==, is_final);
}

static void test_a_time_limit_is_no_cancellation(void)
{
    const SystemSpec cluster = {.slurm = &(SlurmSpec){0}};
    assert_explains(
        &cluster,
        "slurmstepd-n1: error: *** STEP 1.0 ON n1 CANCELLED AT 2026-12-25T11:53:36 DUE TO TIME LIMIT ***\n",
        "the job reached its time limit (*)", false);
}

static void test_a_login_host_fails_as_a_host_does(void)
{
    const SystemSpec centre = {.ssh = "login", .slurm = &(SlurmSpec){0}};
    assert_explains(&centre, "me@login: Permission denied (publickey).\r\n", "the login was refused (*",
                    true);
}

static void test_other_words_are_quoted_safely(void)
{
    const SystemSpec lab = {.ssh = "lab"};
    assert_explains(&lab, "first\n\033[2J%s%n\n\n", "* \"\\x1b[2J%s%n\"", false);
    g_assert_null(transport_explain(&lab, " \n", NULL, &(bool){false}));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/transport/a-time-limit-is-no-cancellation", test_a_time_limit_is_no_cancellation);
    g_test_add_func("/transport/a-login-host-fails-as-a-host-does", test_a_login_host_fails_as_a_host_does);
    g_test_add_func("/transport/other-words-are-quoted-safely", test_other_words_are_quoted_safely);
    return g_test_run();
}
