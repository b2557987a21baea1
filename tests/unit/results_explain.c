/* Seeded simulations in which the truth is known, and Fisher's test against SciPy. */
#include "base/random.h"
#include "base/units.h"
#include "stats/separation.h"
#include "view/result_words.h"

enum { MOST_RUNS = 400, MOST_SERIES = 21 };

typedef struct {
    Random random;
    RunTable table;
    MetricColumn series[MOST_SERIES];
    double values[MOST_SERIES][MOST_RUNS];
    bool slow[MOST_RUNS];
} Simulation;

static double *add_series(Simulation *simulation, const char *name, const char *unit)
{
    const size_t index = simulation->table.metric_count++;
    simulation->series[index] =
        (MetricColumn){(char *)name, (char *)unit, .values = simulation->values[index]};
    return simulation->values[index];
}

/* Slow runs take twice as long. Each run keeps the last one's kind with the chance `stickiness`. */
static Simulation *simulate(guint64 seed, size_t runs, double slow_share, double stickiness)
{
    Simulation *simulation = g_new0(Simulation, 1);
    Random *random = &simulation->random;
    *random = random_stream(seed, runs);
    simulation->table = (RunTable){.count = runs, .metrics = simulation->series};
    double *times = add_series(simulation, METRIC_TIME, UNIT_SECONDS);
    for (size_t i = 0; i < runs; i++) {
        const bool keeps = i > 0 && random_uniform(random) < stickiness;
        simulation->slow[i] = keeps ? simulation->slow[i - 1] : random_uniform(random) < slow_share;
        times[i] = (simulation->slow[i] ? 0.02 : 0.01) * exp(0.02 * random_normal(random));
    }
    return simulation;
}

/* Continuous, coarse, nearly always 0, and heavy-tailed with gaps. */
static void add_unrelated(Simulation *simulation, size_t count)
{
    for (size_t counter = 0; counter < count; counter++) {
        double *values = add_series(simulation, "unrelated", "");
        for (size_t i = 0; i < simulation->table.count; i++) {
            const double normal = random_normal(&simulation->random);
            const double kinds[] = {1000 + 300 * normal, floor(fabs(normal) * 2), normal > 2,
                                    random_uniform(&simulation->random) < 0.3 ? NAN : exp(3 * normal)};
            values[i] = kinds[counter % G_N_ELEMENTS(kinds)];
        }
    }
}

static void add_levels(Simulation *simulation, const char *name, const char *unit, double others, double slow)
{
    double *values = add_series(simulation, name, unit);
    for (size_t i = 0; i < simulation->table.count; i++)
        values[i] = (simulation->slow[i] ? slow : others) * exp(0.01 * random_normal(&simulation->random));
}

static Explanation explain(const Simulation *simulation)
{
    const SummaryOptions options = {STABILITY_RULE_DEFAULT, .with_modes = true};
    g_autoptr(Summary) time = summary_new(simulation->values[0], simulation->table.count, &options);
    return explain_slow_runs(&simulation->table, time);
}

static void expect_text(const Simulation *simulation, const char *pattern)
{
    const Explanation explanation = explain(simulation);
    g_autofree char *text = explanation_text(&explanation);
    if (!g_pattern_match_simple(pattern, text ? text : ""))
        g_error("\"%s\" does not match \"%s\"", text, pattern);
}

static void test_false_alarms(void)
{
    enum { TRIALS = 600 };
    size_t explained = 0, alarms = 0;
    for (guint64 seed = 0; seed < TRIALS; seed++) {
        const size_t runs = seed % 3 == 0 ? 40 : seed % 3 == 1 ? 100 : 250;
        g_autofree Simulation *simulation = simulate(seed, runs, seed % 2 ? 0.3 : 8.0 / (double)runs, 0);
        add_unrelated(simulation, 20);
        const Explanation explanation = explain(simulation);
        explained += explanation.counters_tried > 0;
        alarms += explanation.clue_count > 0;
    }
    g_test_message("%zu false alarms in %zu", alarms, explained);
    g_assert_cmpuint(explained, >, TRIALS * 9 / 10);
    g_assert_cmpfloat((double)alarms, <=, EXPLAIN_RISK * (double)explained);
}

static void test_slow_spells_beside_wandering_counters(void)
{
    enum { TRIALS = 200 };
    size_t alarms = 0;
    for (guint64 seed = 0; seed < TRIALS; seed++) {
        g_autofree Simulation *simulation = simulate(seed, 200, 0.4, 0.9);
        for (int counter = 0; counter < 5; counter++) {
            double *values = add_series(simulation, "wandering", UNIT_BYTES), level = 0;
            for (size_t i = 0; i < simulation->table.count; i++) {
                level = 0.95 * level + 0.3 * random_normal(&simulation->random);
                values[i] = exp(level);
            }
        }
        alarms += explain(simulation).clue_count > 0;
    }
    g_test_message("%zu false alarms in %d", alarms, TRIALS);
    g_assert_cmpuint(alarms, <=, TRIALS / 50);
}

static void test_a_planted_cause_is_caught(void)
{
    enum { TRIALS = 200 };
    size_t caught = 0;
    for (guint64 seed = 0; seed < TRIALS; seed++) {
        g_autofree Simulation *simulation = simulate(seed, 100, 0.15, 0);
        add_unrelated(simulation, 19);
        double *cause = add_series(simulation, "cause", "");
        for (size_t i = 0; i < simulation->table.count; i++)
            cause[i] = floor((simulation->slow[i] ? 20 : 3) * exp(0.5 * random_normal(&simulation->random)));
        const Explanation explanation = explain(simulation);
        caught += explanation.clue_count > 0 && explanation.clues[0].series->values == cause;
    }
    g_test_message("%zu caught in %d", caught, TRIALS);
    g_assert_cmpuint(caught, >=, TRIALS * 95 / 100);
}

static void test_words(void)
{
    g_autofree Simulation *simulation = simulate(1, 200, 0.3, 0);
    add_levels(simulation, "context-switches", "", 3, 29);
    add_levels(simulation, METRIC_INVOLUNTARY_SWITCHES, "", 2, 28);
    expect_text(simulation,
                "Slow runs have 14 times the involuntary switches (2* against *). This is an association*");
    simulation->table.metric_count = 1;
    add_levels(simulation, METRIC_MAJOR_FAULTS, "", 0, 5);
    expect_text(simulation, "Slow runs differ in major faults (* against 0). This*");
}

static void test_time_is_no_explanation_of_itself(void)
{
    g_autofree Simulation *simulation = simulate(2, 200, 0.3, 0);
    add_levels(simulation, "task-clock", UNIT_SECONDS, 0.001, 0.011);
    add_levels(simulation, "cpu-cycles", "", 1e6, 1.1e7);
    add_levels(simulation, "branches", "", 1e6, 2e6);
    add_levels(simulation, "MB/s", "MB/s", 100, 50);
    add_levels(simulation, "a little more", "", 1000, 1050);
    add_levels(simulation, METRIC_USER_TIME, UNIT_SECONDS, 0.008, 0.018);
    add_levels(simulation, METRIC_SYSTEM_TIME, UNIT_SECONDS, 0.001, 0.001);
    expect_text(simulation, "");
    simulation->table.metric_count -= 2;
    add_levels(simulation, METRIC_USER_TIME, UNIT_SECONDS, 0.008, 0.008);
    add_levels(simulation, METRIC_SYSTEM_TIME, UNIT_SECONDS, 0.001, 0.011);
    expect_text(simulation, "Most * in the kernel.");
    simulation->table.metric_count--;
    add_levels(simulation, METRIC_SYSTEM_TIME, UNIT_SECONDS, 0.001, 0.001);
    expect_text(simulation, "Most * waiting, off the CPU.");
}

/* Slow runs are only a third longer, and about half of all runs catch one tick in the kernel. */
static void test_stray_ticks_do_not_blame_the_kernel(void)
{
    size_t blamed = 0;
    for (guint64 seed = 0; seed < 100; seed++) {
        g_autofree Simulation *simulation = simulate(seed, 300, 0.07, 0);
        double *times = simulation->values[0], *user = add_series(simulation, METRIC_USER_TIME, UNIT_SECONDS);
        double *system = add_series(simulation, METRIC_SYSTEM_TIME, UNIT_SECONDS);
        for (size_t i = 0; i < simulation->table.count; i++) {
            times[i] *= simulation->slow[i] ? 0.67 : 1;
            system[i] = random_uniform(&simulation->random) < 0.45 ? times[i] / 2 : 0;
            user[i] = times[i] - system[i];
        }
        blamed += explain(simulation).extra_time == EXTRA_TIME_KERNEL;
    }
    g_assert_cmpuint(blamed, <=, 1);
}

static void test_a_tail_and_a_plain_shape(void)
{
    g_autofree Simulation *simulation = simulate(3, MOST_RUNS, 0, 0);
    double *misses = add_series(simulation, "misses", "");
    for (size_t i = 0; i < MOST_RUNS; i++)
        misses[i] = exp(1.2 * random_normal(&simulation->random));
    g_assert_cmpuint(explain(simulation).slow_runs, ==, 0);
    for (size_t i = 0; i < MOST_RUNS; i++)
        simulation->values[0][i] += 2e-4 * misses[i];
    expect_text(simulation, "Slow runs have * times the misses *");
    for (size_t i = 0; i < MOST_RUNS; i++)
        misses[i] = NAN;
    const Explanation without_values = explain(simulation);
    g_assert_null(explanation_text(&without_values));
}

/* scipy.stats.fisher_exact([[7, 3], [4, 26]], alternative="greater") gives the one-sided p. There is one cut.
 */
static void test_fisher(void)
{
    double values[40];
    bool marks[40];
    for (size_t i = 0; i < 40; i++) {
        marks[i] = i % 4 == 0;
        values[i] = marks[i] ? i < 28 : i % 8 == 2 && i < 32;
    }
    Separation separation;
    g_assert_true(separation_find(values, marks, 40, 3, &separation));
    g_assert_cmpfloat_with_epsilon(exp(separation.log_p), 2 * 0.001503450919, 1e-9);
}

/* Counting makes every counted run slower than the slow timed ones. */
static void test_counted_runs_explain_too(void)
{
    g_autofree Simulation *timed = simulate(1, 200, 0.3, 0), *counted = simulate(2, 30, 0.3, 0);
    for (size_t i = 0; i < counted->table.count; i++)
        counted->values[0][i] *= 3;
    add_levels(counted, "cpu-migrations", "", 2, 40);
    add_unrelated(counted, 2);
    timed->table.counted = &counted->table;
    const Explanation explanation = explain(timed);
    g_assert_cmpuint(explanation.clue_count, ==, 1);
    g_assert_cmpstr(explanation.clues[0].series->name, ==, "cpu-migrations");
    g_assert_cmpfloat_with_epsilon(explanation.clues[0].ratio, 20, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/explain/false-alarms", test_false_alarms);
    g_test_add_func("/explain/spells", test_slow_spells_beside_wandering_counters);
    g_test_add_func("/explain/planted", test_a_planted_cause_is_caught);
    g_test_add_func("/explain/counted-runs", test_counted_runs_explain_too);
    g_test_add_func("/explain/words", test_words);
    g_test_add_func("/explain/time-again", test_time_is_no_explanation_of_itself);
    g_test_add_func("/explain/ticks", test_stray_ticks_do_not_blame_the_kernel);
    g_test_add_func("/explain/tail", test_a_tail_and_a_plain_shape);
    g_test_add_func("/explain/fisher", test_fisher);
    return g_test_run();
}
