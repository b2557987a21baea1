/* Where a series settles. */
#include "stats/warm_up.h"

#include <glib.h>

enum { COUNT = 400, SEEDS = 50 };

static void fill_steady(double *values, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < COUNT; i++)
        values[i] = g_rand_double_range(random, 0.98, 1.02);
}

static void test_steady_series_stay_whole(void)
{
    double values[COUNT];
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        fill_steady(values, seed);
        const WarmUp found = warm_up_find(values, COUNT);
        g_assert_true(found.settles);
        g_assert_cmpuint(found.length, <=, COUNT / 20);
    }
}

static void test_a_step_is_cut_whole(void)
{
    double values[COUNT];
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        const size_t length = 1 + 4 * seed;
        fill_steady(values, seed);
        for (size_t i = 0; i < length; i++)
            values[i] *= seed % 2 ? 3 : 0.5;
        const WarmUp found = warm_up_find(values, COUNT);
        g_assert_true(found.settles);
        g_assert_cmpuint(found.length, >=, length);
        g_assert_cmpuint(found.length, <=, length + COUNT / 4);
    }
}

static void test_a_trend_never_settles(void)
{
    double values[COUNT];
    fill_steady(values, 1);
    for (size_t i = 0; i < COUNT; i++)
        values[i] *= 2 - (double)i / COUNT;
    const WarmUp found = warm_up_find(values, COUNT);
    g_assert_false(found.settles);
    g_assert_cmpuint(found.length, ==, 0);
}

/* As a JVM's tiers do: slow, fast, near the level, far faster, and then the level. */
static void fill_phases(double *values, guint32 seed)
{
    fill_steady(values, seed);
    for (size_t i = 0; i < 224; i++)
        values[i] *= i < 32 ? 2 : i < 48 ? 0.8 : i < 80 ? 1.2 : i < 128 ? 1 : 0.6;
}

static void test_phases_on_both_sides_are_cut(void)
{
    double values[COUNT];
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        fill_phases(values, seed);
        g_assert_cmpuint(warm_up_find(values, COUNT).length, >=, 224);
    }
}

/* As node's collections of garbage come, long after it has warmed up. They belong in the tail. */
static void test_a_later_spell_is_kept(void)
{
    double values[COUNT];
    size_t kept = 0;
    for (guint32 seed = 0; seed < SEEDS; seed++) {
        fill_steady(values, seed);
        for (size_t i = 0; i < 276; i++)
            values[i] *= i < 12 ? 3 : i >= 256 || (i >= 64 && i < 76) ? 1.9 : 1.008;
        const size_t length = warm_up_find(values, COUNT).length;
        g_assert_cmpuint(length, >=, 12);
        kept += length < 256;
    }
    g_assert_cmpuint(kept, >=, SEEDS * 9 / 10);
}

static void test_processes_share_what_a_slow_spell_hides(void)
{
    enum { PROCESSES = 5 };
    double values[PROCESSES][COUNT];
    const double *series[PROCESSES];
    for (guint32 i = 0; i < PROCESSES; i++) {
        fill_phases(values[i], i);
        series[i] = values[i];
    }
    for (size_t i = 360; i < COUNT; i++)
        values[0][i] *= 1.8;
    g_assert_cmpuint(warm_up_find(values[0], COUNT).length, <, 224);
    const size_t shared = warm_up_find_shared(series, PROCESSES, COUNT, false);
    g_assert_cmpuint(shared, >=, 224);
    g_assert_cmpuint(shared, <=, 266);
    for (guint32 i = 0; i < PROCESSES; i++)
        fill_steady(values[i], i);
    g_assert_cmpuint(warm_up_find_shared(series, PROCESSES, COUNT, false), <=, COUNT / 20);
}

static void test_constants(void)
{
    const double values[] = {9, 9, 9, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    g_assert_cmpuint(warm_up_find(values, G_N_ELEMENTS(values)).length, ==, 3);
    g_assert_cmpuint(warm_up_find(values + 3, G_N_ELEMENTS(values) - 3).length, ==, 0);
    g_assert_cmpuint(warm_up_find(values, WARM_UP_MIN_VALUES - 1).length, ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/warm_up/steady", test_steady_series_stay_whole);
    g_test_add_func("/warm_up/step", test_a_step_is_cut_whole);
    g_test_add_func("/warm_up/trend", test_a_trend_never_settles);
    g_test_add_func("/warm_up/phases", test_phases_on_both_sides_are_cut);
    g_test_add_func("/warm_up/spell", test_a_later_spell_is_kept);
    g_test_add_func("/warm_up/shared", test_processes_share_what_a_slow_spell_hides);
    g_test_add_func("/warm_up/constants", test_constants);
    return g_test_run();
}
