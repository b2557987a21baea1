/* Software events, counted for real. The reference is the kernel's other account of the same run, rusage. */
#include "base/units.h"
#include "tests/unit/runner_support.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <math.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

/* The kernel takes the faults as it fills dd's buffer, and dd is a grandchild. */
#define WORK SHELL("(dd if=/dev/zero of=/dev/null bs=8M count=1; true); sleep 0.01; sleep 0.01; true")

/* With a modifier these need a real counter, and are not taken from rusage. */
#define CLOCK "task-clock:u"
#define SWITCHES "context-switches:k"

static const Counter *counter_named(const Connection *link, const char *name)
{
    const Counters *counters = connection_counters(link);
    for (size_t i = 0; i < counters->count; i++)
        if (g_str_equal(counters->items[i].name, name))
            return &counters->items[i];
    g_error("no counter %s", name);
}

static double reading_of(const Connection *link, const LaunchResult *result, const char *name)
{
    for (size_t i = 0; i < result->reading_count; i++)
        if (&connection_counters(link)->items[result->readings[i].counter] == counter_named(link, name))
            return result->readings[i].value;
    return NAN;
}

static bool skip_without_counters(Connection *link)
{
    g_assert_true(connection_set_counters(link, WORDS("software", "cpu-cycles", CLOCK, SWITCHES), NULL));
    if (counter_named(link, CLOCK)->state == COUNTER_AVAILABLE)
        return false;
    g_test_skip("skipped: perf_event_open is not permitted here");
    return true;
}

/* rusage starts a little earlier, at the fork, and ends a little later. */
static void assert_agrees_with_usage(Connection *link)
{
    g_autoptr(LaunchResult) result = run_well(link, (Launch){.argv = WORK, .count = true});
    const LaunchUsage *usage = &result->usage;
    g_assert_cmpfloat_with_epsilon(reading_of(link, result, "page-faults"),
                                   usage->minor_faults + usage->major_faults, 0.15 * usage->minor_faults);
    g_assert_cmpfloat(reading_of(link, result, "context-switches"), >=, 2);
    g_assert_cmpfloat(reading_of(link, result, "context-switches"), <=,
                      usage->voluntary_switches + usage->involuntary_switches);
    g_assert_cmpstr(counter_named(link, "task-clock")->unit, ==, UNIT_SECONDS);
    g_assert_cmpfloat(reading_of(link, result, CLOCK), >, 0.3 * (usage->user_s + usage->system_s));
    g_assert_cmpfloat(reading_of(link, result, CLOCK), <, 2 * result->time_s);
    g_assert_cmpfloat_with_epsilon(reading_of(link, result, "task-clock"), usage->user_s + usage->system_s,
                                   1e-9);
}

TEST(software_events_agree_with_usage)
{
    if (skip_without_counters(fixture->link))
        return;
    for (int i = 0; i < 3; i++) /* nothing carries over */
        assert_agrees_with_usage(fixture->link);
    g_autoptr(LaunchResult) uncounted = run_well(fixture->link, (Launch){.argv = WORDS("true")});
    g_assert_true(isnan(reading_of(fixture->link, uncounted, "cpu-migrations")));
    g_assert_cmpfloat(reading_of(fixture->link, uncounted, "page-faults"), >, 0);
}

TEST(runner_is_not_counted)
{
    if (skip_without_counters(fixture->link))
        return;
    /* It wakes for each of 20 writes, while the command sleeps once. */
    launch_result_free(run_well(fixture->link, (Launch){.argv = WORDS("mkfifo", "go")}));
    const Launch setup = {
        .argv = SHELL("(read pid <go; for i in $(seq 20); do echo >/proc/$pid/fd/2; sleep 0.002; "
                      "done; echo >go) &"),
        .keep = 1};
    launch_result_free(run_well(fixture->link, setup));
    g_autoptr(LaunchResult) result =
        run_well(fixture->link, (Launch){.argv = SHELL("echo $$ >go; read line <go"), .count = true});
    g_assert_cmpuint(strlen(result->stderr_text), ==, 20);
    if (counter_named(fixture->link, SWITCHES)->state == COUNTER_AVAILABLE)
        g_assert_cmpfloat(reading_of(fixture->link, result, SWITCHES), <=,
                          result->usage.voluntary_switches + result->usage.involuntary_switches);
}

TEST(missing_events_are_explained_and_left_out)
{
    Connection *link = fixture->link;
    g_assert_true(
        connection_set_counters(link, WORDS("page-faults", "no-such-event", "software:9999"), NULL));
    g_assert_cmpint(counter_named(link, "no-such-event")->state, ==, COUNTER_UNKNOWN);
    g_assert_cmpint(counter_named(link, "software:9999")->state, !=, COUNTER_AVAILABLE);
    g_autofree char *why = counters_explain(connection_counters(link));
    assert_contains(why, "does not know no-such-event");
    g_autoptr(LaunchResult) result = run_well(link, (Launch){.argv = WORDS("true"), .count = true});
    g_assert_true(isnan(reading_of(link, result, "no-such-event")));
    g_assert_true(isnan(reading_of(link, result, "software:9999")));

    g_assert_true(connection_set_counters(link, WORDS("none"), NULL));
    g_assert_cmpuint(connection_counters(link)->count, ==, 0);
    g_assert_null(counters_explain(connection_counters(link)));
}

TEST(absent_is_told_from_denied)
{
    if (skip_without_counters(fixture->link))
        return;
    g_assert_cmpint(counter_named(fixture->link, "cpu-cycles")->state, !=, COUNTER_DENIED);
    g_assert_true(connection_set_counters(fixture->link, WORDS("software:9999"), NULL));
    g_assert_cmpint(counter_named(fixture->link, "software:9999")->state, ==, COUNTER_ABSENT);
}

/* The copy also shows that the runner needs no other file. */
static Connection *open_runner_as_nobody(const Fixture *fixture)
{
    g_autofree char *runner = paths_helper("varscope-runner");
    launch_result_free(run_well(fixture->link, (Launch){.argv = WORDS("install", "-m755", runner, "copy")}));
    g_assert_cmpint(g_chmod(".", 0755), ==, 0);
    return connection_open_command(
        WORDS("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "./copy"), NULL);
}

TEST(ordinary_user_gets_no_false_zeros)
{
    g_autoptr(Connection) link = getuid() == 0 ? open_runner_as_nobody(fixture) : open_runner();
    if (!link) {
        g_test_skip("skipped: cannot become another user");
        return;
    }
    if (skip_without_counters(link))
        return;
    assert_agrees_with_usage(link);
    if (connection_counters(link)->paranoid != 2)
        return;
    g_assert_cmpstr(counters_scope(connection_counters(link)), ==, "user");
    g_assert_cmpint(counter_named(link, "context-switches")->scope, ==, SCOPE_FROM_USAGE);
    g_assert_cmpint(counter_named(link, "cpu-migrations")->state, ==, COUNTER_DENIED);
    g_autoptr(LaunchResult) result = run_well(link, (Launch){.argv = WORDS("true"), .count = true});
    g_assert_true(isnan(reading_of(link, result, "cpu-migrations")));
    g_autofree char *why = counters_explain(connection_counters(link));
    assert_contains(why, "sysctl kernel.perf_event_paranoid=1");
}

TEST(events_dropped_at_an_execute_only_program_are_missing)
{
    g_autoptr(Connection) link = getuid() == 0 ? open_runner_as_nobody(fixture) : open_runner();
    if (!link) {
        g_test_skip("skipped: cannot become another user");
        return;
    }
    if (skip_without_counters(link))
        return;
    launch_result_free(
        run_well(fixture->link, (Launch){.argv = WORDS("install", "-m111", "/bin/sh", "hidden")}));
    const char *const loop = "i=0; while [ $i -lt 20000 ]; do i=$((i + 1)); done";
    g_autoptr(LaunchResult) result =
        run_well(link, (Launch){.argv = WORDS("./hidden", "-c", loop), .count = true});
    g_assert_true(isnan(reading_of(link, result, CLOCK)));
    g_assert_cmpfloat(reading_of(link, result, "task-clock"), >, 0.001);
    g_autoptr(LaunchResult) open = run_well(link, (Launch){.argv = SHELL(loop), .count = true});
    g_assert_cmpfloat(reading_of(link, open, CLOCK), >, 0.001);
}

/* As a container's default policy does. */
static bool forbid_perf_event_open(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    const struct sock_fprog policy = {G_N_ELEMENTS(steps), steps};
    return prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
           prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &policy) == 0;
}

TEST(runs_work_without_permission)
{
    const pid_t confined = fork();
    if (confined == 0) {
        g_assert_true(forbid_perf_event_open());
        Connection *link = fixture->link = open_runner();
        g_assert_true(connection_set_counters(link, WORDS("default"), NULL));
        g_assert_cmpint(counter_named(link, "cpu-cycles")->state, ==, COUNTER_DENIED);
        g_assert_cmpstr(counters_scope(connection_counters(link)), ==, "none");
        assert_contains(counters_explain(connection_counters(link)), "not permitted to count cpu-migrations");
        const LaunchResult *result = run_well(link, (Launch){.argv = WORK, .count = true});
        g_assert_true(result->time_s >= 0.02 && result->usage.max_rss_bytes > 8e6);
        g_assert_true(isnan(reading_of(link, result, "cpu-cycles")));
        g_assert_cmpfloat(reading_of(link, result, "page-faults"), >, 0);
        connection_free(link);
        _exit(0);
    }
    int status;
    g_assert_cmpint(waitpid(confined, &status, 0), ==, confined);
    g_assert_cmpint(status, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST("/counters/software-events-agree-with-usage", software_events_agree_with_usage);
    ADD_TEST("/counters/runner-is-not-counted", runner_is_not_counted);
    ADD_TEST("/counters/missing-events-are-explained-and-left-out",
             missing_events_are_explained_and_left_out);
    ADD_TEST("/counters/absent-is-told-from-denied", absent_is_told_from_denied);
    ADD_TEST("/counters/ordinary-user-gets-no-false-zeros", ordinary_user_gets_no_false_zeros);
    ADD_TEST("/counters/dropped-events-are-missing", events_dropped_at_an_execute_only_program_are_missing);
    ADD_TEST("/counters/runs-work-without-permission", runs_work_without_permission);
    return g_test_run();
}
