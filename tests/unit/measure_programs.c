/* Which files a command runs, and which runs are counted. */
#include "measure/counting.h"
#include "measure/programs.h"

static void assert_programs(const char *command, const char *expected)
{
    g_auto(GStrv) words = NULL;
    g_assert_true(g_shell_parse_argv(command, NULL, &words, NULL));
    g_auto(GStrv) programs = programs_of_command((const char *const *)words);
    g_autofree char *joined = g_strjoinv(" ", programs);
    g_assert_cmpstr(joined, ==, expected);
}

static void test_programs_and_scripts(void)
{
    assert_programs("./prog in.txt ./out.txt", "./prog");
    assert_programs("cc -o ./a.out a.c", "cc");
    assert_programs("env A=1 taskset -c 0,1 timeout 5s ./prog x", "env taskset timeout ./prog");
    assert_programs("time -o ./log ./prog", "time ./prog");
    assert_programs("python3.11 -u bench.py out.py", "python3.11 ./bench.py");
    assert_programs("python3 -X dev bench.py", "python3 ./bench.py");
    assert_programs("python3 -m json.tool data.json", "python3");
    assert_programs("java -Xmx1g -jar lib/x.jar", "java lib/x.jar");
    assert_programs("bash run out.txt", "bash ./run");
}

static void test_shell_lines(void)
{
    assert_programs("sh -c \"./a 'x|y' <in | sort >./out 2>&1; ./a\"", "sh ./a sort");
    assert_programs("sh -c 'cd build && A=1 ./prog; sh t.sh'", "sh ./build/./prog ./build/t.sh");
    assert_programs("sh -c 'if true; then $DIR/prog; fi'", "sh true $DIR/prog fi");
    assert_programs("sh -c 'cc -o a a.c && ./a'", "sh cc");
    assert_programs("sh -c 'date >s.sh; sh s.sh'", "sh date");
    assert_programs("sh -c \"it's broken\"", "sh broken");
}

/* `expected` has w for a warm-up, t for a timed run, T for one that counts too, and c for a counted run. */
static void assert_runs(size_t turns, size_t warmups, double time_s, double cost_s, const char *expected)
{
    const Counters counters = {.items = &(Counter){.state = COUNTER_AVAILABLE}, .count = 1, .turns = turns};
    Counting counting = {0};
    g_autoptr(GString) runs = g_string_new(NULL);
    while (runs->len < strlen(expected)) {
        const CountPlan plan = counting_plan(&counting, &counters, warmups);
        g_string_append_c(runs, plan == COUNT_APART ? 'c' : warmups ? 'w' : plan == COUNT_NOT ? 't' : 'T');
        counting_add(&counting, plan, warmups > 0, &(LaunchResult){.time_s = time_s, .count_cost_s = cost_s});
        warmups -= warmups > 0;
    }
    g_assert_cmpstr(runs->str, ==, expected);
}

static void test_counted_runs(void)
{
    assert_runs(1, 2, 0.01, 0.004, "wcttttttcttttttct");
    assert_runs(1, 0, 1, 0.004, "tctttttttttttct");
    assert_runs(1, 1, 1, 0.001, "ctTTTTTTTTTTTTTTT");
    assert_runs(3, 1, 1, 0.001, "ctctcttttt");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/programs/programs-and-scripts", test_programs_and_scripts);
    g_test_add_func("/programs/shell-lines", test_shell_lines);
    g_test_add_func("/counting/counted-runs", test_counted_runs);
    return g_test_run();
}
