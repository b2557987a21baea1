#include "base/random.h"
#include "stats/nights.h"

enum { COUNT = 60 };

static double *noise(Random *random, double sd)
{
    double *values = g_new(double, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        values[i] = sd * random_normal(random);
    return values;
}

static void test_false_changes_are_rare_in_any_noise(void)
{
    enum { SERIES = 1000 };
    for (int shape = 0; shape < 3; shape++) {
        Random random = random_stream(7, (guint64)shape);
        size_t with_change = 0;
        for (size_t trial = 0; trial < SERIES; trial++) {
            g_autofree double *values = noise(&random, 1);
            for (size_t i = 0; shape > 0 && i < COUNT; i++)
                values[i] = shape == 1 ? exp(2 * values[i]) : values[i] + (random_below(&random, 3) ? 0 : 20);
            g_autoptr(GArray) changes = changepoints_find(values, COUNT, 0.01, 0);
            with_change += changes->len > 0;
        }
        g_assert_cmpuint(with_change, <=, SERIES * 2 / 100);
    }
}

static void test_a_change_that_is_undone_among_gaps(void)
{
    Random random = random_stream(7, 0);
    g_autofree double *values = noise(&random, 0.1);
    for (size_t i = 20; i < 32; i++)
        values[i] += 1;
    values[3] = values[19] = values[32] = NAN;
    values[50] = 100;
    g_autoptr(GArray) changes = changepoints_find(values, COUNT, 0.01, 0);
    g_assert_cmpuint(changes->len, ==, 2);
    const ChangePoint *up = &g_array_index(changes, ChangePoint, 0);
    g_assert_cmpuint(up[0].at, ==, 20);
    g_assert_cmpuint(up[1].at, ==, 33);
    g_assert_cmpfloat_with_epsilon(up->after - up->before, 1, up->reach);
}

static void test_short_and_constant_series(void)
{
    const double values[] = {5, 5, 5, 7, 7, 7, 7, 7, 7, 7, 7, 7};
    g_autoptr(GArray) stepped = changepoints_find(values, 6, 0.01, 0);
    g_autoptr(GArray) too_short = changepoints_find(values, 5, 0.01, 0);
    g_autoptr(GArray) flat = changepoints_find(values + 3, 9, 0.01, 0);
    g_assert_cmpuint(stepped->len, ==, 1);
    g_assert_cmpuint(g_array_index(stepped, ChangePoint, 0).at, ==, 3);
    g_assert_cmpuint(too_short->len + flat->len, ==, 0);
}

static void test_shared_noise_is_taken_out(void)
{
    enum { BENCHMARKS = 12 };
    Random random = random_stream(7, 1);
    g_autofree double *shared = noise(&random, 0.05);
    NightSeries series[BENCHMARKS] = {0};
    for (size_t i = 0; i < BENCHMARKS; i++) {
        series[i].levels = noise(&random, 0.002);
        for (size_t night = 0; night < COUNT; night++)
            series[i].levels[night] += shared[night] + (i == 0 && night >= 40 ? 0.02 : 0);
    }
    g_autoptr(GArray) alone = changepoints_find(series[0].levels, COUNT, 0.01, 0);
    g_assert_cmpuint(alone->len, ==, 0);
    nights_find_changes(series, BENCHMARKS, COUNT);
    for (size_t i = 0; i < BENCHMARKS; i++)
        g_assert_cmpuint(series[i].changes[CHANGE_LEVEL]->len, ==, i == 0);
    g_assert_cmpuint(g_array_index(series[0].changes[CHANGE_LEVEL], ChangePoint, 0).at, ==, 40);
    for (size_t i = 0; i < BENCHMARKS; i++)
        night_series_clear(&series[i]);
}

static void test_the_last_night_keeps_its_risk(void)
{
    enum { TRIALS = 2000 };
    Random random = random_stream(7, 2);
    g_autoptr(GArray) none = g_array_new(FALSE, FALSE, sizeof(ChangePoint));
    size_t beyond = 0;
    for (size_t trial = 0; trial < TRIALS; trial++) {
        g_autofree double *values = noise(&random, 1);
        const LastNight last = nights_judge_last(values, 30, none, 0.01);
        beyond += last.shift > last.reach;
    }
    g_assert_cmpuint(beyond, >=, 8);
    g_assert_cmpuint(beyond, <=, 32);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/changepoints/false-changes", test_false_changes_are_rare_in_any_noise);
    g_test_add_func("/changepoints/undone", test_a_change_that_is_undone_among_gaps);
    g_test_add_func("/changepoints/short", test_short_and_constant_series);
    g_test_add_func("/changepoints/shared-noise", test_shared_noise_is_taken_out);
    g_test_add_func("/changepoints/last-night", test_the_last_night_keeps_its_risk);
    return g_test_run();
}
