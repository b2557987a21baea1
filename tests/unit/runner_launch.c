/* What a command is given, and what is reported about it. */
#include "tests/unit/runner_support.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <sched.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define MIB (1024.0 * 1024)

TEST(reports_time_and_usage)
{
    const gint64 before_us = g_get_real_time();
    g_autoptr(LaunchResult) asleep = run_well(fixture->link, (Launch){.argv = WORDS("sleep", "0.1")});
    const gint64 after_us = g_get_real_time();
    g_assert_cmpfloat(asleep->time_s, >=, 0.1);
    g_assert_cmpfloat(asleep->time_s, <=, (double)(after_us - before_us) / 1e6);
    g_assert_true(asleep->started_us >= before_us && asleep->started_us <= after_us - 100000);
    g_assert_cmpfloat(asleep->usage.user_s + asleep->usage.system_s, <, asleep->time_s - 0.05);
    g_assert_cmpfloat(asleep->usage.minor_faults, >, 10);
    g_assert_cmpfloat(asleep->usage.voluntary_switches, >=, 1);
    g_assert_cmpuint(asleep->leftovers, ==, 0);

    g_autoptr(LaunchResult) busy =
        run_well(fixture->link, (Launch){.argv = SHELL("i=0; while [ $i -lt 50000 ]; do i=$((i+1)); done")});
    g_assert_cmpfloat(busy->usage.user_s, >, busy->usage.system_s);
    g_assert_cmpfloat(busy->usage.user_s, <=, busy->time_s + 0.01);
}

static double peak_bytes(Connection *link, Launch launch)
{
    g_autoptr(LaunchResult) result = run_well(link, launch);
    return result->usage.max_rss_bytes;
}

/* Neither from the supervisor, nor from an earlier run, nor from output that the runner has handled. */
TEST(peak_memory_is_not_inherited)
{
    const size_t ballast_bytes = (size_t)64 << 20;
    g_autofree char *ballast = g_strnfill(ballast_bytes, 'x');
    reopen_runner(fixture);
    g_assert_true(connection_set_counters(fixture->link, WORDS("default", "amd-zen3"), NULL));
    const Launch hungry = {.argv = WORDS("dd", "if=/dev/zero", "bs=32M", "count=1"), .output = OUTPUT_PIPE};
    g_assert_cmpfloat(peak_bytes(fixture->link, hungry), >, 32 * MIB);
    g_assert_cmpfloat(peak_bytes(fixture->link, (Launch){.argv = WORDS("true")}), <, 2 * MIB);
    g_assert_cmpuint(strlen(ballast), ==, ballast_bytes);
}

TEST(failure_keeps_status_and_output)
{
    g_autoptr(LaunchResult) failed =
        run(fixture->link, (Launch){.argv = SHELL("echo out; echo why >&2; exit 7")});
    g_assert_cmpint(failed->outcome, ==, LAUNCH_EXITED);
    g_assert_cmpint(failed->status, ==, 7);
    g_assert_cmpstr(failed->stderr_text, ==, "why\n");
    g_assert_cmpstr(failed->stdout_text, ==, "");

    g_autoptr(LaunchResult) killed = run(fixture->link, (Launch){.argv = SHELL("kill -USR1 $$")});
    g_assert_cmpint(killed->outcome, ==, LAUNCH_SIGNALLED);
    g_assert_cmpint(killed->status, ==, SIGUSR1);
    g_assert_cmpstr(killed->stderr_text, ==, "");
}

static void assert_refused(Connection *link, Launch launch, const char *cause)
{
    for (int keep = 0; keep <= 1; keep++) {
        launch.keep = (unsigned)keep;
        g_autoptr(LaunchResult) result = run(link, launch);
        g_assert_cmpint(result->outcome, ==, LAUNCH_NOT_STARTED);
        assert_contains(result->cause, cause);
        g_assert_true(isnan(result->time_s) && isnan(result->usage.max_rss_bytes));
    }
}

TEST(says_why_it_did_not_start)
{
    Connection *link = fixture->link;
    write_file("plain", "#!/bin/sh\n", 0644);
    write_file("bare", "echo\n", 0755);
    write_file("dos", "#!/bin/sh\r\n", 0755);
    g_assert_cmpint(mkfifo("fifo", 0600), ==, 0);
    assert_refused(link, (Launch){.argv = WORDS("no-such-command")}, "no-such-command: command not found");
    assert_refused(link, (Launch){.argv = WORDS("")}, "command not found");
    assert_refused(link, (Launch){.argv = WORDS("./absent")}, "./absent: command not found");
    assert_refused(link, (Launch){.argv = WORDS("./plain")}, "chmod +x");
    assert_refused(link, (Launch){.argv = WORDS("plain"), .env = WORDS("PATH=.")}, "chmod +x");
    assert_refused(link, (Launch){.argv = WORDS("./bare")}, "needs a #! line");
    assert_refused(link, (Launch){.argv = WORDS("./dos")}, "Unix line ends");
    assert_refused(link, (Launch){.argv = WORDS("/")}, "Is a directory");
    assert_refused(link, (Launch){.argv = WORDS("true"), .cwd = "gone"}, "folder gone: No such file");
    assert_refused(link, (Launch){.argv = WORDS("true"), .stdin_path = "gone"}, "read gone: No such file");
    assert_refused(link, (Launch){.argv = WORDS("true"), .stdin_path = "."}, "Is a directory");
    assert_refused(link, (Launch){.argv = WORDS("true"), .output = OUTPUT_FILE, .output_path = "a/b"},
                   "write a/b");
    assert_refused(link, (Launch){.argv = WORDS("true"), .output = OUTPUT_FILE, .output_path = "fifo"},
                   "write fifo");
    assert_prints(link, (Launch){.argv = WORDS("echo", "well")}, "well\n");
}

TEST(words_arrive_unchanged)
{
    assert_prints(fixture->link,
                  (Launch){.argv = WORDS("printf", "[%s]", "a b", "", "%41=\n", "<é>", "$HOME")},
                  "[a b][][%41=\n][<é>][$HOME]");
    g_autofree char *long_word = g_strnfill(100000, ' ');
    assert_prints(fixture->link, (Launch){.argv = WORDS("printf", "%s", long_word)}, long_word);
}

TEST(environment_and_folder)
{
    g_assert_cmpint(g_mkdir_with_parents("work/bin", 0755), ==, 0);
    write_file("work/bin/true", "#!/bin/sh\necho mine\n", 0755);
    write_file("work/in", "input\n", 0644);
    g_autofree char *work = g_build_filename(fixture->folder, "work", NULL);
    Connection *link = fixture->link;
    assert_prints(link, (Launch){.argv = WORDS("true"), .cwd = work, .env = WORDS("PATH=/absent:bin")},
                  "mine\n");
    assert_prints(link, (Launch){.argv = WORDS("true"), .cwd = work}, "");
    assert_prints(link, (Launch){.argv = WORDS("bin/true"), .cwd = work}, "mine\n");
    assert_prints(link, (Launch){.argv = WORDS("cat", "-", "in"), .cwd = work, .stdin_path = "in"},
                  "input\ninput\n");
    assert_prints(link, (Launch){.argv = WORDS("printenv", "A", "AB"), .env = WORDS("AB=1", "A=2", "A=x=y")},
                  "x=y\n1\n");
    assert_prints(link, (Launch){.argv = SHELL("echo ${AB-unset}")}, "unset\n");
    g_autofree char *line = g_strconcat(work, "\n", NULL);
    assert_prints(link, (Launch){.argv = WORDS("printenv", "PWD"), .cwd = work}, line);
}

TEST(path_is_searched_again_after_other_commands)
{
    const Launch launch = {.argv = WORDS("true"), .env = WORDS("PATH=.:/usr/bin:/bin")};
    assert_prints(fixture->link, launch, "");
    for (int keep = 0; keep <= 1; keep++) {
        const Launch install = {.argv = SHELL("printf '#!/bin/sh\\necho new' >true; chmod +x true"),
                                .keep = (unsigned)keep};
        launch_result_free(run_well(fixture->link, install));
        assert_prints(fixture->link, launch, "new\n");
        g_assert_cmpint(g_remove("true"), ==, 0);
        assert_prints(fixture->link, launch, "");
    }
}

TEST(stdin_is_opened_anew)
{
    write_file("in", "text\n", 0644);
    for (int i = 0; i < 2; i++)
        assert_prints(fixture->link, (Launch){.argv = WORDS("cat"), .stdin_path = "in"}, "text\n");
    assert_prints(fixture->link, (Launch){.argv = WORDS("cat")}, "");
}

TEST(output_goes_to_its_sink)
{
    const char *const *describe = SHELL("sink=$(readlink /proc/$$/fd/1); echo \"$sink\" >&2; echo text");
    g_autoptr(LaunchResult) dropped = run_well(fixture->link, (Launch){.argv = describe});
    g_assert_cmpstr(dropped->stderr_text, ==, "/dev/null\n");
    g_autoptr(LaunchResult) piped =
        run_well(fixture->link, (Launch){.argv = describe, .output = OUTPUT_PIPE});
    assert_contains(piped->stderr_text, "pipe:");
    g_assert_false(piped->stdout_cut);

    write_file("out", "an earlier and longer text\n", 0644);
    launch_result_free(
        run_well(fixture->link, (Launch){.argv = describe, .output = OUTPUT_FILE, .output_path = "out"}));
    assert_prints(fixture->link, (Launch){.argv = WORDS("cat", "out")}, "text\n");
    assert_prints(fixture->link, (Launch){.argv = WORDS("printf", "a\\000b\\377")}, "a�b�");
}

/* Each stream gets 10.9 MB. */
TEST(floods_are_drained)
{
    g_autoptr(LaunchResult) result = run_well(
        fixture->link, (Launch){.argv = SHELL("seq 1500000 >&2 & seq 1500000; wait"), .output = OUTPUT_PIPE});
    g_autoptr(GString) expected = g_string_new(NULL);
    for (int i = 1300000; i <= 1500000; i++)
        g_string_append_printf(expected, "%d\n", i);
    g_assert_true(result->stdout_cut);
    g_assert_true(g_str_equal(result->stdout_text, expected->str + expected->len - LINK_STDOUT_BYTES));
    g_assert_cmpstr(result->stderr_text, ==, expected->str + expected->len - LINK_STDERR_BYTES);
}

/* A supervisor in the foreground of a terminal, as with `run --batch`. */
TEST(terminal_is_out_of_reach)
{
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    g_assert_true(terminal >= 0 && unlockpt(terminal) == 0);
    const pid_t supervisor = fork();
    if (supervisor == 0) {
        g_assert_true(setsid() > 0 && dup2(open(ptsname(terminal), O_RDWR), STDIN_FILENO) == STDIN_FILENO);
        g_assert_cmpint(open("/dev/tty", O_WRONLY), >=, 0);
        Connection *link = open_runner();
        g_assert_cmpint(run(link, (Launch){.argv = SHELL("echo seen >/dev/tty")})->status, !=, 0);
        assert_prints(link, (Launch){.argv = WORDS("readlink", "/proc/self/fd/0")}, "/dev/null\n");
        connection_free(link);
        _exit(0);
    }
    int status;
    g_assert_cmpint(waitpid(supervisor, &status, 0), ==, supervisor);
    g_assert_cmpint(status, ==, 0);
    close(terminal);
    assert_prints(fixture->link, (Launch){.argv = SHELL("echo $(($(cut -d' ' -f5 /proc/$$/stat) - $$))")},
                  "0\n");
}

TEST(nothing_leaks_in)
{
    sigset_t blocked, former;
    sigfillset(&blocked);
    sigprocmask(SIG_SETMASK, &blocked, &former);
    signal(SIGHUP, SIG_IGN);
    connection_free(fixture->link);
    g_autofree char *runner = paths_helper("varscope-runner");
    fixture->link = connection_open_command(
        WORDS("bash", "-c", "trap '' INT CHLD; exec \"$0\" 7</dev/null", runner), NULL);
    signal(SIGHUP, SIG_DFL);
    sigprocmask(SIG_SETMASK, &former, NULL);

    g_assert_true(connection_set_counters(fixture->link, WORDS("default"), NULL));
    for (int keep = 0; keep <= 1; keep++) {
        Launch launch = {.argv = WORDS("grep", "-Ec", "^Sig(Blk|Ign):\t0*$", "/proc/self/status"),
                         .cwd = ".",
                         .count = true,
                         .keep = (unsigned)keep};
        assert_prints(fixture->link, launch, "2\n");
        launch.argv = WORDS("ls", "/proc/self/fd"); /* 3 is the listing */
        assert_prints(fixture->link, launch, "0\n1\n2\n3\n");
    }
}

TEST(runner_leaks_no_descriptor)
{
    g_assert_true(connection_set_counters(fixture->link, WORDS("default"), NULL));
    const Launch count = {.argv = SHELL("sleep 0.1; ls /proc/$PPID/fd | grep -c ."),
                          .cwd = ".",
                          .output = OUTPUT_PIPE,
                          .count = true};
    g_autoptr(LaunchResult) first = run_well(fixture->link, count);
    for (int i = 0; i < 40; i++) {
        const Launch launch = {
            .argv = WORDS(i % 2 ? "true" : "absent"), .cwd = ".", .count = true, .keep = i % 4 > 1};
        launch_result_free(run(fixture->link, launch));
    }
    g_assert_true(connection_set_counters(fixture->link, WORDS("default"), NULL));
    g_autoptr(LaunchResult) last = run_well(fixture->link, count);
    g_assert_cmpint(atoi(last->stdout_text), <=,
                    atoi(first->stdout_text) + 3); /* those of a launch, if slow */
}

TEST(pins_to_cpus)
{
    const unsigned here = (unsigned)sched_getcpu();
    g_autoptr(GArray) cpus = g_array_new(false, false, sizeof(unsigned));
    g_array_append_val(cpus, here);
    const char *const *allowed = WORDS("sed", "-n", "s/^Cpus_allowed_list:.//p", "/proc/self/status");
    g_autoptr(LaunchResult) unpinned =
        run_well(fixture->link, (Launch){.argv = allowed, .output = OUTPUT_PIPE});
    g_autofree char *expected = g_strdup_printf("%u\n", here);
    assert_prints(fixture->link, (Launch){.argv = allowed, .cpus = cpus}, expected);
    assert_prints(fixture->link, (Launch){.argv = allowed}, unpinned->stdout_text);

    const unsigned absent[] = {CPU_SETSIZE - 1, 1000000};
    for (size_t i = 0; i < G_N_ELEMENTS(absent); i++) {
        g_array_append_val(cpus, absent[i]);
        assert_refused(fixture->link, (Launch){.argv = allowed, .cpus = cpus}, "\"cpus\"");
        g_array_set_size(cpus, 1);
    }
}

TEST(receiving_never_blocks)
{
    connection_launch(fixture->link, &(Launch){.argv = SHELL("until [ -e go ]; do sleep 0.01; done")});
    g_assert_null(connection_pump(fixture->link));
    write_file("go", "", 0644);
    g_autoptr(LaunchResult) result = NULL;
    while (!result) {
        struct pollfd watches[CHANNEL_WATCHES];
        connection_watch(fixture->link, watches);
        g_assert_cmpint(poll(watches, CHANNEL_WATCHES, 60000), ==, 1);
        result = connection_pump(fixture->link);
    }
    g_assert_cmpint(result->outcome, ==, LAUNCH_EXITED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST("/launch/reports-time-and-usage", reports_time_and_usage);
    ADD_TEST("/launch/peak-memory-is-not-inherited", peak_memory_is_not_inherited);
    ADD_TEST("/launch/failure-keeps-status-and-output", failure_keeps_status_and_output);
    ADD_TEST("/launch/says-why-it-did-not-start", says_why_it_did_not_start);
    ADD_TEST("/launch/words-arrive-unchanged", words_arrive_unchanged);
    ADD_TEST("/launch/environment-and-folder", environment_and_folder);
    ADD_TEST("/launch/path-is-searched-again", path_is_searched_again_after_other_commands);
    ADD_TEST("/launch/stdin-is-opened-anew", stdin_is_opened_anew);
    ADD_TEST("/launch/output-goes-to-its-sink", output_goes_to_its_sink);
    ADD_TEST("/launch/floods-are-drained", floods_are_drained);
    ADD_TEST("/launch/terminal-is-out-of-reach", terminal_is_out_of_reach);
    ADD_TEST("/launch/nothing-leaks-in", nothing_leaks_in);
    ADD_TEST("/launch/runner-leaks-no-descriptor", runner_leaks_no_descriptor);
    ADD_TEST("/launch/pins-to-cpus", pins_to_cpus);
    ADD_TEST("/launch/receiving-never-blocks", receiving_never_blocks);
    return g_test_run();
}
