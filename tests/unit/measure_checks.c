/* The checks of a Go benchmark at several values of b.N, on simulated benchmarks and machines. */
#include "measure/checks.h"

#include <math.h>

/* Seconds for a whole call with some b.N. */
typedef struct {
    double fixed_s, each_s, square_s; /* timed */
    double untimed_each_s;
    double asleep_s; /* timed, once */
    double cpus;     /* 0 for one */
} Benchmark;

typedef struct {
    GRand *random; /* NULL for a quiet machine */
    double spent_s;
} Machine;

/* Up to eight busy neighbours take slices of 3 ms, which a short run may escape; the pace varies too. */
static double stretch(const Machine *machine, double cpu_s, double neighbours)
{
    if (!machine->random)
        return cpu_s;
    return cpu_s + floor(cpu_s / 0.003 + g_rand_double(machine->random)) * 0.003 * neighbours;
}

static CheckRun simulate(const Benchmark *benchmark, Machine *machine, double n)
{
    const double pace = machine->random ? g_rand_double_range(machine->random, 1, 2) : 1;
    const double neighbours = machine->random ? g_rand_int_range(machine->random, 0, 9) : 0;
    const double work_s = pace * (benchmark->fixed_s + benchmark->each_s * n + benchmark->square_s * n * n);
    const double rest_s =
        pace * (0.003 + benchmark->fixed_s + benchmark->each_s + benchmark->untimed_each_s * n);
    const double timed_s = stretch(machine, work_s, neighbours) + benchmark->asleep_s;
    const double wall_s = timed_s + stretch(machine, rest_s, neighbours) + benchmark->asleep_s;
    machine->spent_s += wall_s;
    return (CheckRun){n, timed_s, wall_s, work_s * fmax(benchmark->cpus, 1) + rest_s};
}

static Checks run_checks(Benchmark benchmark, Machine *machine, const char *benchtime)
{
    Checks checks = checks_start(benchtime);
    for (int launches = 0; checks.next > 0; launches++) {
        g_assert_cmpint(launches, <, 100);
        const CheckRun run = simulate(&benchmark, machine, checks.next);
        if (checks.limit_s > 0 && run.wall_s > checks.limit_s)
            checks_add_timeout(&checks);
        else
            checks_add(&checks, run);
    }
    return checks;
}

static Problem expect_problem(Benchmark benchmark, const char *benchtime, ProblemKind kind)
{
    const Checks checks = run_checks(benchmark, &(Machine){0}, benchtime);
    g_assert_true(checks.has_found);
    g_assert_cmpstr(problem_kind_name(checks.found.kind), ==, problem_kind_name(kind));
    return checks.found;
}

static void test_problems_are_found(void)
{
    for (const char *const *benchtime = (const char *const[]){"100000us", "1s", NULL}; *benchtime;
         benchtime++) {
        const Problem growing = expect_problem((Benchmark){.each_s = 20e-9, .square_s = 0.1e-9}, *benchtime,
                                               PROBLEM_DEPENDS_ON_N);
        g_assert_cmpfloat(growing.time_s[1], >, 10 * growing.time_s[0]);
        const Problem setup =
            expect_problem((Benchmark){.fixed_s = 0.2, .each_s = 50e-9}, *benchtime, PROBLEM_DEPENDS_ON_N);
        g_assert_cmpfloat(setup.time_s[0], >, 10 * setup.time_s[1]);
        expect_problem((Benchmark){.asleep_s = 0.2, .each_s = 50e-9}, *benchtime, PROBLEM_DEPENDS_ON_N);
        expect_problem((Benchmark){.fixed_s = 1e-6}, *benchtime, PROBLEM_TOO_FAST);
        expect_problem((Benchmark){.each_s = 0.3e-9}, *benchtime, PROBLEM_TOO_FAST);
    }
    const Problem untimed =
        expect_problem((Benchmark){.each_s = 100e-9, .untimed_each_s = 20e-6}, "1s", PROBLEM_UNTIMED);
    g_assert_cmpfloat_with_epsilon(untimed.iterations[0], 1 / 20.1e-6, 2);
}

static void test_a_run_that_does_not_end(void)
{
    Checks checks = checks_start(NULL);
    checks_add(&checks, (CheckRun){1, 1e-7, 0.003, 0.003});
    g_assert_cmpfloat(checks.limit_s, >=, 10);
    checks_add_timeout(&checks);
    g_assert_true(checks.next == 0 && checks.has_found && checks.found.kind == PROBLEM_RUNAWAY);
    g_assert_cmpfloat(checks.found.iterations[0], ==, 1);
}

static void test_a_fixed_count_is_never_passed(void)
{
    g_assert_cmpfloat(checks_start("1x").next, ==, 0);
    const Checks checks = run_checks((Benchmark){.each_s = 1e-9}, &(Machine){0}, "500x");
    g_assert_cmpfloat(checks.large[0].iterations, ==, 500);
    g_assert_false(checks.has_found);
}

static void test_they_cost_little(void)
{
    for (int exponent = -9; exponent <= -3; exponent++) {
        Machine machine = {0};
        g_assert_false(run_checks((Benchmark){.each_s = pow(10, exponent)}, &machine, "1s").has_found);
        g_assert_cmpfloat(machine.spent_s, <, 0.5);
    }
}

static void test_noise_raises_no_alarm(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_assert_false(run_checks((Benchmark){.each_s = 0.1e-9, .cpus = 16}, &(Machine){0}, "1s").has_found);
    for (int i = 0; i < 20000; i++) {
        const double each_s = pow(10, g_rand_double_range(random, -9, -1));
        const Benchmark sound = {.fixed_s = g_rand_double(random) * 0.001,
                                 .each_s = each_s,
                                 .untimed_each_s = i % 3 ? 0 : 3 * each_s};
        g_assert_false(run_checks(sound, &(Machine){random, 0}, i % 2 ? "1s" : "100000us").has_found);
    }
}

static void test_noise_hides_no_untimed_work(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    const Benchmark resets = {.fixed_s = 1e-7, .untimed_each_s = 5e-6};
    for (int i = 0; i < 5000; i++) {
        const Checks checks = run_checks(resets, &(Machine){random, 0}, i % 2 ? "10000us" : "100000us");
        g_assert_true(checks.found.kind == PROBLEM_UNTIMED || checks.found.kind == PROBLEM_RUNAWAY);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/checks/problems-are-found", test_problems_are_found);
    g_test_add_func("/checks/a-run-that-does-not-end", test_a_run_that_does_not_end);
    g_test_add_func("/checks/a-fixed-count-is-never-passed", test_a_fixed_count_is_never_passed);
    g_test_add_func("/checks/they-cost-little", test_they_cost_little);
    g_test_add_func("/checks/noise-raises-no-alarm", test_noise_raises_no_alarm);
    g_test_add_func("/checks/noise-hides-no-untimed-work", test_noise_hides_no_untimed_work);
    return g_test_run();
}
