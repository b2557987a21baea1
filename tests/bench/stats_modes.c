/* How often modes are found where there are some, and where there are none. */
#include "tests/bench/target.h"
#include "tests/shapes.h"

static bool check_one_mode(Shape shape)
{
    static const size_t counts[] = {10, 20, 50, 100, 200, 1000, 5000};
    double worst = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        const double rate = shape_rate(shape, counts[i], counts[i] < 1000 ? 500 : 300, true, is_multimodal);
        worst = fmax(worst, rate);
    }
    g_autofree char *label = g_strdup_printf("%% multimodal, worst of 10 to 5,000 runs: %s", shape.name);
    return target_at_most(label, worst, 5);
}

int main(void)
{
    static const Shape unimodal[] = {
        {"lognormal 0.1", SHAPE_LOGNORMAL, 0.1}, {"lognormal 0.5", SHAPE_LOGNORMAL, 0.5},
        {"lognormal 1", SHAPE_LOGNORMAL, 1},     {"uniform", SHAPE_UNIFORM, 10},
        {"exponential", SHAPE_EXPONENTIAL, 10},  {"rounded to 2 sd", SHAPE_ROUNDED, 0.5},
        {"rounded to sd / 3", SHAPE_ROUNDED, 3}, {"far outliers", SHAPE_OUTLIERS, 2},
    };
    const Shape five_apart = {"", SHAPE_TWO_MODES, 5}, ten_apart = {"", SHAPE_TWO_MODES, 10};
    bool met = target_at_least("% found and placed: modes 5 sd apart, 20% of 200 runs",
                               shape_rate(five_apart, 200, 2000, true, has_both_modes), 90);
    printf("%% found: 5 sd apart, 100 runs %.1f; 10 sd apart, 30 runs %.1f; 10 sd apart, 50 runs %.1f\n",
           shape_rate(five_apart, 100, 500, true, is_multimodal),
           shape_rate(ten_apart, 30, 500, true, is_multimodal),
           shape_rate(ten_apart, 50, 500, true, is_multimodal));
    for (size_t i = 0; i < G_N_ELEMENTS(unimodal); i++)
        met &= check_one_mode(unimodal[i]);
    return !met;
}
