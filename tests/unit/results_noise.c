/* Seeded simulations of a machine with moods and a neighbour, in which the truth is known. */
#include "base/random.h"
#include "results/noise.h"
#include "results/timeline.h"

#include <math.h>

enum { RUNS = 80, TRIALS = 100 };

#define TRUE_S 0.02
#define PROBE_S 4e-5

typedef struct {
    double moods;   /* how much slower a slow spell is, as a logarithm */
    bool neighbour; /* takes half of the CPU in the second half */
    bool in_shell;  /* so that the kernel does not say how long it waited */
    double leak;    /* how much its own time grows from first run to last */
    double step;    /* likewise, at once, after 60% of the runs */
    double warm_up; /* how much slower the first run is */
    double naps;    /* it sleeps, up to this much of its time by the last run */
    double unseen;  /* a deviation that no probe feels, between runs and, less, between campaigns */
    bool sparse;    /* few runs have a probe, and none of the first third */
    bool crowd;     /* other tasks are busy, on other CPUs */
} Scene;

static RunTable *simulate(Scene scene, guint64 seed)
{
    Random random = random_stream(seed, 0);
    RunTable *runs = run_table_new(LOAD_TIME_ONLY);
    const double slow_share = 0.1 + 0.7 * random_uniform(&random);
    const double level = scene.unseen > 0 ? 0.6 * scene.unseen * random_normal(&random) : 0;
    bool slow = false;
    for (size_t i = 0; i < RUNS; i++) {
        const double done = (double)i / RUNS;
        Probes probes = probes_unknown();
        double pace = 0;
        for (size_t field = 0; field < 2; field++) {
            slow = random_uniform(&random) < 0.9 ? slow : random_uniform(&random) < slow_share;
            pace += slow * scene.moods / 2;
            for (size_t kind = 0; kind < PROBE_KINDS; kind++)
                probes.values[(field ? PROBE_AFTER : PROBE_BEFORE) + kind] =
                    (float)(PROBE_S * exp(slow * scene.moods + 0.05 * random_normal(&random)));
        }
        const double own =
            1 + scene.leak * done + scene.step * (done >= 0.6) + scene.warm_up * exp(-(double)i / 6);
        const double cpu_s =
            TRUE_S * own * exp(1.2 * pace + level + hypot(0.015, scene.unseen) * random_normal(&random));
        const double preempted = scene.neighbour && done >= 0.5 ? round(7 + random_normal(&random)) : 0;
        const double waited_s = 0.003 * preempted, time_s = cpu_s + waited_s + TRUE_S * scene.naps * done;
        probes.values[PROBE_ON_CPU] = (float)(cpu_s / time_s);
        probes.values[PROBE_WAITED] = scene.in_shell ? NAN : (float)(waited_s / time_s);
        probes.values[PROBE_PREEMPTED] = (float)((preempted + 5 * scene.in_shell) / cpu_s);
        probes.values[PROBE_OTHERS] = (float)(scene.crowd + (preempted > 0));
        probes.values[PROBE_IDLE] = preempted > 0 ? 0 : (float)(1 - cpu_s / time_s);
        probes.values[PROBE_USUAL] = (float)PROBE_S;
        for (size_t field = 0; scene.sparse && (3 * i < RUNS || i % 3) && field < PROBE_OTHERS; field++)
            probes.values[field] = NAN;
        run_table_append(runs, &(Run){.round = (gint64)i + 1,
                                      .time_s = time_s,
                                      .probes = &probes,
                                      .busy = preempted == 0 ? NULL
                                              : i % 4        ? "hog"
                                                             : "cron"});
    }
    return runs;
}

typedef struct {
    size_t causes[CAUSE_COUNT], covered, stable, named;
    double raw_error, adjusted_error;                           /* root mean squares of logarithms */
    double machine_percent, own_change_percent, waited_percent; /* means */
} Outcome;

static Outcome try_scene(Scene scene)
{
    Outcome all = {0};
    for (guint64 seed = 1; seed <= TRIALS; seed++) {
        g_autoptr(RunTable) runs = simulate(scene, seed);
        g_autoptr(Summary) summary =
            summary_new(runs->metrics[0].values, RUNS, &(SummaryOptions){.rule = {MEASURE_RCIW_MJ, 3}});
        Noise noise = noise_find(runs, summary, slowdown_from_probes(runs));
        all.causes[noise.cause]++;
        all.covered += noise.interval.low < TRUE_S && TRUE_S < noise.interval.high;
        all.stable += noise.stable_if_steady;
        all.named += g_strcmp0(noise.busy, "hog") == 0;
        all.raw_error = hypot(all.raw_error, log(summary->median / TRUE_S) / sqrt(TRIALS));
        all.adjusted_error = hypot(all.adjusted_error, log(noise.median / TRUE_S) / sqrt(TRIALS));
        all.machine_percent += noise.machine_percent / TRIALS;
        all.waited_percent += noise.waited_percent / TRIALS;
        all.own_change_percent += isnan(noise.own_change_percent) ? 0 : noise.own_change_percent / TRIALS;
        noise_clear(&noise);
    }
    return all;
}

static void test_steady(void)
{
    const Outcome found = try_scene((Scene){0});
    g_assert_cmpuint(found.causes[CAUSE_NONE], >=, 97);
    g_assert_cmpuint(found.causes[CAUSE_BENCHMARK] + found.causes[CAUSE_WARM_UP], ==, 0);
    g_assert_cmpfloat(found.adjusted_error, <, 0.005);
    g_assert_cmpfloat(found.machine_percent, <, 5);
}

static void test_moods(void)
{
    const Outcome found = try_scene((Scene){.moods = 0.3});
    g_assert_cmpuint(found.causes[CAUSE_MACHINE], >=, 80); /* some trials have no spell to speak of */
    g_assert_cmpuint(found.causes[CAUSE_UNKNOWN], <=, 3);
    g_assert_cmpuint(found.causes[CAUSE_BENCHMARK] + found.causes[CAUSE_WARM_UP], <=, 1);
    g_assert_cmpfloat(found.adjusted_error, <, found.raw_error / 5);
    g_assert_cmpuint(found.covered, >=, 98);
    g_assert_cmpfloat(found.machine_percent, >, 75);
    g_assert_cmpuint(found.named, ==, 0);
}

static void test_interval_allows_for_unseen_spells(void)
{
    const Outcome found = try_scene((Scene){.moods = 0.3, .unseen = 0.06});
    g_assert_cmpuint(found.covered, >=, 97);
    g_assert_cmpuint(found.causes[CAUSE_BENCHMARK] + found.causes[CAUSE_WARM_UP], <=, 2);
}

static void test_gaps_blame_nobody(void)
{
    const Outcome found = try_scene((Scene){.moods = 0.3, .sparse = true});
    g_assert_cmpuint(found.causes[CAUSE_BENCHMARK] + found.causes[CAUSE_WARM_UP], <=, 2);
    g_assert_cmpfloat(found.adjusted_error, <, found.raw_error / 2);
}

static void test_neighbour(void)
{
    for (int in_shell = 0; in_shell <= 1; in_shell++) {
        const Outcome found = try_scene((Scene){.neighbour = true, .in_shell = in_shell});
        g_assert_cmpuint(found.causes[CAUSE_MACHINE], ==, TRIALS);
        g_assert_cmpuint(found.named, ==, TRIALS);
        g_assert_cmpuint(found.covered, >=, 98);
        g_assert_cmpuint(found.stable, >=, 90);
        g_assert_cmpfloat_with_epsilon(found.waited_percent, 100 * 0.021 / 0.041 / 2, 1);
    }
}

/* The first and last quarters are three quarters of a trend apart. */
static void test_own_change_is_kept(void)
{
    static const struct {
        Scene scene;
        double percent;
    } cases[] = {{{.leak = 0.1}, 7.4},
                 {{.leak = 0.5, .moods = 0.3}, 35.3},
                 {{.leak = 0.5, .neighbour = true}, 35.3},
                 {{.naps = 0.5, .crowd = true, .in_shell = true}, 35.3},
                 {{.step = 0.06}, 6},
                 {{.step = 0.3, .moods = 0.3}, 30},
                 {{.step = -0.3}, -30}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const Outcome found = try_scene(cases[i].scene);
        g_assert_cmpuint(found.causes[CAUSE_BENCHMARK], >=, 95);
        g_assert_cmpfloat_with_epsilon(found.own_change_percent, cases[i].percent,
                                       fabs(cases[i].percent) / 6);
        g_assert_cmpuint(found.stable, <=, 1);
    }
}

/* A script that sleeps for 15 ms, on a machine whose CPUs are all busy with work that gives way to it. */
static void test_sleep_is_not_adjusted_away(void)
{
    Random random = random_stream(1, 0);
    g_autoptr(RunTable) runs = run_table_new(LOAD_TIME_ONLY);
    for (gint64 round = 1; round <= RUNS; round++) {
        const double cpu_s = 0.005 * exp(0.2 * random_normal(&random)), time_s = cpu_s + 0.015;
        Probes probes = probes_unknown();
        probes.values[PROBE_ON_CPU] = (float)(cpu_s / time_s);
        probes.values[PROBE_PREEMPTED] = (float)(2 / cpu_s);
        probes.values[PROBE_OTHERS] = 8;
        probes.values[PROBE_IDLE] = 0;
        run_table_append(runs, &(Run){.round = round, .time_s = time_s, .probes = &probes});
    }
    g_autoptr(Summary) summary =
        summary_new(runs->metrics[0].values, RUNS, &(SummaryOptions){.rule = {MEASURE_RCIW_MJ, 3}});
    Noise noise = noise_find(runs, summary, slowdown_from_probes(runs));
    g_assert_true(isnan(noise.median));
    g_assert_true(noise_clears_machine(&noise));
    noise_clear(&noise);
}

static void test_warm_up(void)
{
    g_assert_cmpuint(try_scene((Scene){.warm_up = 0.3}).causes[CAUSE_WARM_UP], >=, 95);
    g_assert_cmpuint(try_scene((Scene){.warm_up = 1, .moods = 0.3}).causes[CAUSE_WARM_UP], >=, 90);
}

static void test_disturbance(void)
{
    g_autoptr(GArray) speeds = g_array_new(FALSE, FALSE, sizeof(RoundSpeed));
    for (gint64 round = 1; round <= 100; round++)
        g_array_append_vals(speeds, &(RoundSpeed){round, round == 10 ? 50 : 100}, 1);
    Disturbance found;
    g_assert_false(timeline_find_disturbance(speeds, &found));
    g_array_index(speeds, RoundSpeed, 9).percent = 100;
    for (guint i = 39; i < 60; i++)
        g_array_index(speeds, RoundSpeed, i).percent = 60;
    g_assert_true(timeline_find_disturbance(speeds, &found));
    g_assert_cmpint(found.rounds.first, ==, 40);
    g_assert_cmpint(found.rounds.last, ==, 60);
    g_assert_cmpfloat_with_epsilon(found.percent, 60, 1e-9);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/noise/steady", test_steady);
    g_test_add_func("/noise/moods", test_moods);
    g_test_add_func("/noise/interval_allows_for_unseen_spells", test_interval_allows_for_unseen_spells);
    g_test_add_func("/noise/gaps_blame_nobody", test_gaps_blame_nobody);
    g_test_add_func("/noise/neighbour", test_neighbour);
    g_test_add_func("/noise/own_change_is_kept", test_own_change_is_kept);
    g_test_add_func("/noise/sleep_is_not_adjusted_away", test_sleep_is_not_adjusted_away);
    g_test_add_func("/noise/warm_up", test_warm_up);
    g_test_add_func("/noise/disturbance", test_disturbance);
    return g_test_run();
}
