/* How often the verdict is drifting, rightly and wrongly, and how often the intervals hold the true median.
 */
#include "tests/bench/target.h"
#include "tests/shapes.h"

enum { TRIALS = 1000 };

static bool check_independent(Shape shape)
{
    static const size_t counts[] = {5, 10, 15, 20, 30, 50, 100, 1000};
    double worst = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        worst = fmax(worst, shape_rate(shape, counts[i], TRIALS, false, is_drifting));
    g_autofree char *label = g_strdup_printf("%% drifting, worst of 5 to 1,000 runs: %s", shape.name);
    return target_at_most(label, worst, 2);
}

static bool check_dependent(Shape shape, size_t count, bool large)
{
    g_autofree char *label = g_strdup_printf("%% drifting, %zu runs with 2%% noise: %s", count, shape.name);
    const double rate = shape_rate(shape, count, TRIALS, false, is_drifting);
    return large ? target_at_least(label, rate, 95) : target_at_most(label, rate, 2);
}

static void print_coverage(Shape shape, size_t count)
{
    printf("%% of intervals that hold the median, %zu runs, %s: plain %.1f, wider %.1f\n", count, shape.name,
           shape_rate(shape, count, TRIALS, false, plain_interval_covers),
           shape_rate(shape, count, TRIALS, false, wider_interval_covers));
}

int main(void)
{
    static const Shape independent[] = {
        {"normal 0.5%", SHAPE_NORMAL, 0.5},   {"normal 20%", SHAPE_NORMAL, 20},
        {"lognormal 1", SHAPE_LOGNORMAL, 1},  {"two modes", SHAPE_TWO_MODES, 50},
        {"rounded", SHAPE_ROUNDED, 0.5},      {"two values, 5%", SHAPE_RARE, 0.05},
        {"two values, 20%", SHAPE_RARE, 0.2}, {"two values, 50%", SHAPE_RARE, 0.5},
        {"far outliers", SHAPE_OUTLIERS, 5},
    };
    static const Shape correlated[] = {
        {"AR(1) 0.5", SHAPE_AR1, 0.5},
        {"AR(1) 0.9", SHAPE_AR1, 0.9},
        {"a shift every 20 runs", SHAPE_SHIFTS, 20},
    };
    bool met = true;
    for (size_t i = 0; i < G_N_ELEMENTS(independent); i++)
        met &= check_independent(independent[i]);

    met &= check_dependent((Shape){"a 10% step", SHAPE_STEP, 10}, 100, true);
    met &= check_dependent((Shape){"a 10% step", SHAPE_STEP, 10}, 20, true);
    met &= check_dependent((Shape){"a 10% ramp", SHAPE_RAMP, 10}, 100, true);
    met &= check_dependent((Shape){"a 1% step", SHAPE_STEP, 1}, 100, false);
    met &= check_dependent((Shape){"a 2% step", SHAPE_STEP, 2}, 1000, false);
    met &= check_dependent((Shape){"a 2% ramp", SHAPE_RAMP, 2}, 1000, false);
    met &= check_dependent((Shape){"AR(1) 0.5", SHAPE_AR1, 0.5}, 1000, false);

    printf("%% drifting, 100 runs with 2%% noise: AR(1) 0.9: %.1f\n",
           shape_rate(correlated[1], 100, TRIALS, false, is_drifting));

    for (size_t i = 0; i < G_N_ELEMENTS(correlated); i++) {
        print_coverage(correlated[i], 100);
        print_coverage(correlated[i], 500);
    }
    print_coverage((Shape){"a shift every 100 runs", SHAPE_SHIFTS, 100}, 500);
    return !met;
}
