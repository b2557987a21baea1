#include "stats/dependence.h"
#include "tests/shapes.h"

static Drift drift_of(const double *values, size_t count)
{
    g_autoptr(SortedSample) sample = sample_sort(values, count);
    const Variability variability = variability_of(sample);
    return drift_find(values, count, sample, &variability, 3);
}

static Drift drift_of_shape(ShapeKind kind, double size, size_t count)
{
    g_autofree double *values = shape_values((Shape){"", kind, size}, count, 1);
    return drift_of(values, count);
}

/* From scipy.stats.rankdata and spearmanr, and numpy.corrcoef with every step. */
static void test_statistics(void)
{
    double values[50];
    for (size_t i = 0; i < 50; i++)
        values[i] = nearbyint((double)(i * 7919 % 10007) / 1000 + (double)i / 10);
    g_autoptr(SortedSample) sample = sample_sort(values, 50);
    const Dependence dependence = dependence_test(values, sample);
    g_assert_cmpfloat_with_epsilon(dependence.lag_one, 0.197120304, 1e-9);
    g_assert_cmpfloat_with_epsilon(dependence.trend_share, 0.219650429, 1e-9);
    g_assert_cmpfloat_with_epsilon(dependence.step_share, 0.212589815, 1e-9);
    g_assert_cmpuint(dependence.step_after, ==, 24);
}

static void test_rates(void)
{
    static const Shape independent[] = {
        {"", SHAPE_NORMAL, 20}, {"", SHAPE_LOGNORMAL, 1}, {"", SHAPE_TWO_MODES, 50},
        {"", SHAPE_RARE, 0.1},  {"", SHAPE_OUTLIERS, 5},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(independent); i++) {
        g_assert_cmpfloat(shape_rate(independent[i], 20, 300, false, is_drifting), <=, 2);
        g_assert_cmpfloat(shape_rate(independent[i], 100, 300, false, is_drifting), <=, 2);
    }
    g_assert_cmpfloat(shape_rate((Shape){"", SHAPE_STEP, 10}, 100, 200, false, is_drifting), >=, 95);
    g_assert_cmpfloat(shape_rate((Shape){"", SHAPE_AR1, 0.9}, 100, 200, false, wider_interval_covers), >=,
                      95);
    g_assert_cmpfloat(shape_rate((Shape){"", SHAPE_SHIFTS, 20}, 500, 100, false, wider_interval_covers), >=,
                      95);
}

static void test_kinds(void)
{
    const Drift step = drift_of_shape(SHAPE_STEP, 10, 200);
    g_assert_true(step.found && step.kind == DRIFT_STEP && step.rising && step.step_after == 100);
    g_assert_cmpfloat_with_epsilon(step.size_percent, 100 * 10.0 / 105, 1);
    g_assert_true(step.interval.low < 100 && step.interval.high > 110);

    const Drift ramp = drift_of_shape(SHAPE_RAMP, -20, 200);
    g_assert_true(ramp.found && ramp.kind == DRIFT_TREND && !ramp.rising);
    g_assert_cmpfloat_with_epsilon(ramp.size_percent, 100 * 20.0 / 90, 2);

    const Drift spells = drift_of_shape(SHAPE_SHIFTS, 20, 500);
    g_assert_true(spells.found && spells.kind == DRIFT_WANDER);

    const Drift none = drift_of_shape(SHAPE_NORMAL, 20, 200);
    g_assert_true(!none.found && none.kind == DRIFT_NONE && isnan(none.size_percent));
}

static void test_significant_but_small(void)
{
    const Drift step = drift_of_shape(SHAPE_STEP, 1.5, 2000);
    g_assert_true(!step.found && step.kind == DRIFT_STEP);
    const Drift correlated = drift_of_shape(SHAPE_AR1, 0.5, 2000);
    g_assert_true(!correlated.found && correlated.kind == DRIFT_WANDER);

    g_autofree double *warming = shape_values((Shape){"", SHAPE_NORMAL, 0.5}, 1000, 1);
    for (size_t i = 0; i < 75; i++)
        warming[i] *= 2;
    const Drift warm_up = drift_of(warming, 1000);
    g_assert_true(!warm_up.found && warm_up.kind != DRIFT_NONE);
}

static void test_missing_and_tied(void)
{
    double values[90];
    for (size_t i = 0; i < 90; i++)
        values[i] = i % 3 == 0 ? NAN : i < 30 ? 100 : 110;
    const Drift drift = drift_of(values, 90);
    g_assert_true(drift.found && drift.kind == DRIFT_STEP && drift.step_after == 20);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/drift/statistics", test_statistics);
    g_test_add_func("/drift/rates", test_rates);
    g_test_add_func("/drift/kinds", test_kinds);
    g_test_add_func("/drift/significant-but-small", test_significant_but_small);
    g_test_add_func("/drift/missing-and-tied", test_missing_and_tied);
    return g_test_run();
}
