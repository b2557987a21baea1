/* No process outlives its run, its link or its runner. */
#include "base/error.h"
#include "tests/unit/runner_support.h"

#include <math.h>
#include <sys/wait.h>

/* Starts processes that hide in every usual way, then waits. Each writes its pid to the file of its name. */
#define FAMILY                                                                                               \
    "trap '' TERM HUP; "                                                                                     \
    "sleep 999 & echo $! >child; "                                                                           \
    "(setsid sh -c 'sleep 999 & echo $! >grandchild; echo $$ >daemon; wait' &); "                            \
    "sh -c 'echo $$ >stopped; kill -STOP $$' & "                                                             \
    "until [ -s daemon ] && [ -s stopped ]; do :; done; "                                                    \
    "echo $PPID >parent; cut -d' ' -f4 /proc/$PPID/stat >grandparent; echo $$ >command; "
#define FAMILY_WAITS FAMILY "wait"

static const char *const family[] = {"child", "grandchild", "daemon", "stopped", "command"};

static bool family_is_gone(void)
{
    bool gone = true;
    for (size_t i = 0; i < G_N_ELEMENTS(family); i++)
        gone &= is_gone(await_pid(family[i]));
    return gone;
}

static void start_family(Connection *link, bool keep)
{
    connection_launch(link, &(Launch){.argv = SHELL(FAMILY_WAITS), .keep = (unsigned)keep});
    await_pid("command");
}

static LaunchResult *await_result(Connection *link)
{
    g_autoptr(GError) error = NULL;
    LaunchResult *result = connection_wait(link, &error);
    g_assert_no_error(error);
    return result;
}

TEST(timeout_kills_what_ignores_term)
{
    const Launch launch = {.argv = SHELL("trap '' TERM; sleep 99 & echo $! >child; wait"), .timeout_s = 0.5};
    g_autoptr(LaunchResult) result = run(fixture->link, launch);
    g_assert_cmpint(result->outcome, ==, LAUNCH_TIMED_OUT);
    g_assert_true(result->time_s >= 0.5 && result->time_s < 60);
    g_assert_true(isnan(result->usage.user_s));
    g_assert_cmpuint(result->leftovers, ==, 1);
    g_assert_true(is_gone(await_pid("child")));

    launch_result_free(run_well(fixture->link, (Launch){.argv = WORDS("true"), .timeout_s = 1e300}));
}

TEST(term_comes_before_kill)
{
    const Launch launch = {
        .argv = SHELL("trap 'echo bye >&2; exit' TERM; echo $$ >command; while :; do :; done")};
    connection_launch(fixture->link, &launch);
    await_pid("command");
    connection_abort(fixture->link);
    g_autoptr(LaunchResult) result = await_result(fixture->link);
    g_assert_cmpint(result->outcome, ==, LAUNCH_ABORTED);
    g_assert_cmpstr(result->stderr_text, ==, "bye\n");
}

/* They hold both pipes open, which must not keep the clock running. */
TEST(leftovers_are_killed_and_counted)
{
    g_autoptr(LaunchResult) result =
        run_well(fixture->link, (Launch){.argv = SHELL(FAMILY), .output = OUTPUT_PIPE});
    g_assert_cmpuint(result->leftovers, ==, G_N_ELEMENTS(family) - 1);
    g_assert_cmpfloat(result->time_s, <, 60);
    g_assert_true(family_is_gone());
}

TEST(orphans_that_ended_are_no_leftovers)
{
    const Launch launch = {
        .argv = SHELL("(exit 3 & echo $! >orphan); while [ -e /proc/$(cat orphan) ]; do :; done")};
    g_autoptr(LaunchResult) result = run_well(fixture->link, launch);
    g_assert_cmpuint(result->leftovers, ==, 0);
}

TEST(abort_ends_the_run)
{
    start_family(fixture->link, false);
    connection_abort(fixture->link);
    g_autoptr(LaunchResult) result = await_result(fixture->link);
    g_assert_cmpint(result->outcome, ==, LAUNCH_ABORTED);
    g_assert_true(family_is_gone());
}

/* However early or late it comes. */
TEST(abort_never_hits_the_next_run)
{
    for (unsigned i = 0; i < 60; i++) {
        connection_launch(fixture->link, &(Launch){.argv = WORDS("true"), .keep = i % 2});
        g_usleep(i * 30UL);
        connection_abort(fixture->link);
        g_autoptr(LaunchResult) result = await_result(fixture->link);
        g_assert_true(result->outcome == LAUNCH_ABORTED || result->outcome == LAUNCH_EXITED);
        launch_result_free(run_well(fixture->link, (Launch){.argv = WORDS("true")}));
    }
}

TEST(closing_ends_the_run)
{
    start_family(fixture->link, false);
    reopen_runner(fixture);
    g_assert_true(family_is_gone());
}

TEST(kept_children_last_until_the_link_closes)
{
    g_autoptr(LaunchResult) setup = run_well(fixture->link, (Launch){.argv = SHELL(FAMILY), .keep = 1});
    g_assert_cmpuint(setup->leftovers, ==, 0);
    g_autoptr(LaunchResult) clean = run_well(fixture->link, (Launch){.argv = WORDS("true")});
    g_assert_cmpuint(clean->leftovers, ==, 0);
    g_autoptr(LaunchResult) untidy = run_well(fixture->link, (Launch){.argv = SHELL("sleep 99 & true")});
    g_assert_cmpuint(untidy->leftovers, ==, 1);
    g_autoptr(LaunchResult) late =
        run(fixture->link, (Launch){.argv = WORDS("sleep", "99"), .timeout_s = 0.01, .keep = 2});
    g_assert_cmpint(late->outcome, ==, LAUNCH_TIMED_OUT);

    for (size_t i = 0; i + 1 < G_N_ELEMENTS(family); i++)
        g_assert_false(is_gone(await_pid(family[i])));
    reopen_runner(fixture);
    g_assert_true(family_is_gone());
}

/* A server that logs 10 MB, then forks and lets its first process go, while a later run waits for it. */
TEST(kept_children_may_write_and_fork)
{
    const Launch setup = {.argv =
                              SHELL("(until [ -e go ]; do sleep 0.01; done; head -c 5000000 /dev/zero && "
                                    "head -c 5000000 /dev/zero >&2 && { sleep 999 & echo $! >server; }) &"),
                          .output = OUTPUT_PIPE,
                          .keep = 1};
    launch_result_free(run_well(fixture->link, setup));
    const Launch client = {.argv = SHELL("touch go; until [ -s server ]; do sleep 0.01; done; sleep 0.05"),
                           .output = OUTPUT_PIPE,
                           .timeout_s = 60};
    g_autoptr(LaunchResult) result = run_well(fixture->link, client);
    g_assert_cmpuint(result->leftovers, ==, 0);
    g_assert_cmpstr(result->stdout_text, ==, "");
    g_assert_false(is_gone(await_pid("server")));
}

static void assert_recovers_from(Fixture *fixture, const char *victim, int signal_number, bool keep)
{
    const Launch setup = {.argv = SHELL("setsid sleep 999 & echo $! >server"), .keep = 1};
    launch_result_free(run_well(fixture->link, setup));
    start_family(fixture->link, keep);
    g_assert_cmpint(kill(await_pid(victim), signal_number), ==, 0);

    g_autoptr(GError) error = NULL;
    g_assert_null(connection_wait(fixture->link, &error));
    g_assert_error(error, VARSCOPE_ERROR, ERROR_FAILED);
    g_assert_true(family_is_gone());
    g_assert_true(is_gone(await_pid("server")));
    reopen_runner(fixture);
    assert_prints(fixture->link, (Launch){.argv = WORDS("echo", "well")}, "well\n");
}

TEST(killed_runner_leaves_nothing)
{
    assert_recovers_from(fixture, "parent", SIGKILL, false);
}

TEST(terminated_runner_leaves_nothing)
{
    assert_recovers_from(fixture, "parent", SIGTERM, false);
}

TEST(killed_guard_leaves_nothing)
{
    assert_recovers_from(fixture, "grandparent", SIGKILL, false);
}

TEST(killed_subreaper_leaves_nothing)
{
    assert_recovers_from(fixture, "parent", SIGKILL, true);
}

TEST(runner_killed_during_setup_leaves_nothing)
{
    assert_recovers_from(fixture, "grandparent", SIGKILL, true);
}

TEST(killed_supervisor_leaves_nothing)
{
    reopen_runner(fixture);
    const pid_t supervisor = fork();
    if (supervisor == 0) {
        setpgid(0, 0);
        run(open_runner(), (Launch){.argv = SHELL(FAMILY_WAITS)});
        _exit(1);
    }
    await_pid("command");
    g_assert_cmpint(kill(-supervisor, SIGKILL), ==, 0);
    g_assert_cmpint(waitpid(supervisor, NULL, 0), ==, supervisor);
    WAIT_UNTIL(family_is_gone());
}

TEST(idle_runner_that_died_is_an_error)
{
    launch_result_free(run_well(fixture->link, (Launch){.argv = SHELL("echo $PPID >runner")}));
    const pid_t runner = await_pid("runner");
    g_assert_cmpint(kill(runner, SIGKILL), ==, 0);
    WAIT_UNTIL(is_gone(runner));
    g_autoptr(GError) error = NULL;
    g_assert_null(connection_run(fixture->link, &(Launch){.argv = WORDS("true")}, &error));
    assert_contains(error->message, "ended unexpectedly");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST("/processes/timeout-kills-what-ignores-term", timeout_kills_what_ignores_term);
    ADD_TEST("/processes/term-comes-before-kill", term_comes_before_kill);
    ADD_TEST("/processes/leftovers-are-killed-and-counted", leftovers_are_killed_and_counted);
    ADD_TEST("/processes/orphans-that-ended-are-no-leftovers", orphans_that_ended_are_no_leftovers);
    ADD_TEST("/processes/abort-ends-the-run", abort_ends_the_run);
    ADD_TEST("/processes/abort-never-hits-the-next-run", abort_never_hits_the_next_run);
    ADD_TEST("/processes/closing-ends-the-run", closing_ends_the_run);
    ADD_TEST("/processes/kept-children-last-until-the-link-closes", kept_children_last_until_the_link_closes);
    ADD_TEST("/processes/kept-children-may-write-and-fork", kept_children_may_write_and_fork);
    ADD_TEST("/processes/killed-runner-leaves-nothing", killed_runner_leaves_nothing);
    ADD_TEST("/processes/terminated-runner-leaves-nothing", terminated_runner_leaves_nothing);
    ADD_TEST("/processes/killed-guard-leaves-nothing", killed_guard_leaves_nothing);
    ADD_TEST("/processes/killed-subreaper-leaves-nothing", killed_subreaper_leaves_nothing);
    ADD_TEST("/processes/runner-killed-during-setup-leaves-nothing",
             runner_killed_during_setup_leaves_nothing);
    ADD_TEST("/processes/killed-supervisor-leaves-nothing", killed_supervisor_leaves_nothing);
    ADD_TEST("/processes/idle-runner-that-died-is-an-error", idle_runner_that_died_is_an_error);
    return g_test_run();
}
