/* Seeded series of known shape, for the tests and benchmarks of the statistics. All lie near 100. */
#pragma once

#include "base/random.h"
#include "results/verdict.h"

#define SORTED(...)                                                                                          \
    sample_sort((const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double))

typedef enum {
    SHAPE_NORMAL,      /* `size` is the standard deviation */
    SHAPE_LOGNORMAL,   /* `size` is the logarithm's */
    SHAPE_UNIFORM,     /* `size` is the width */
    SHAPE_EXPONENTIAL, /* `size` is the mean above 100 */
    SHAPE_ROUNDED,     /* a normal with deviation `size`, rounded to whole numbers */
    SHAPE_OUTLIERS,    /* a normal with deviation `size`; one run in 50 is up to 100 times slower */
    SHAPE_TWO_MODES,   /* normals with deviation 1; one run in five is in the second, `size` higher */
    SHAPE_RARE,        /* exactly 100, or with probability `size` exactly 200 */

    /* These depend on the order, and carry noise of deviation 2. */
    SHAPE_STEP,   /* rises by `size` halfway */
    SHAPE_RAMP,   /* rises by `size` from start to end */
    SHAPE_AR1,    /* the noise has autocorrelation `size` */
    SHAPE_SHIFTS, /* a level of deviation 4 that is drawn anew every `size` runs on average */
} ShapeKind;

typedef struct {
    const char *name;
    ShapeKind kind;
    double size;
} Shape;

/* `progress` runs from 0 to 1. `level` carries a state from run to run, and starts as a standard normal. */
static inline double shape_draw(Shape shape, double progress, double *level, Random *random)
{
    const double normal = random_normal(random), uniform = random_uniform(random);
    switch (shape.kind) {
    case SHAPE_NORMAL:
        return 100 + shape.size * normal;
    case SHAPE_LOGNORMAL:
        return 100 * exp(shape.size * normal);
    case SHAPE_UNIFORM:
        return 100 + shape.size * uniform;
    case SHAPE_EXPONENTIAL:
        return 100 - shape.size * log(uniform);
    case SHAPE_ROUNDED:
        return round(100.3 + shape.size * normal);
    case SHAPE_OUTLIERS:
        return (100 + shape.size * normal) * (uniform < 0.02 ? pow(100, uniform / 0.02) : 1);
    case SHAPE_TWO_MODES:
        return 100 + normal + (uniform < 0.2 ? shape.size : 0);
    case SHAPE_RARE:
        return uniform < shape.size ? 200 : 100;
    case SHAPE_STEP:
        return 100 + 2 * normal + (progress >= 0.5 ? shape.size : 0);
    case SHAPE_RAMP:
        return 100 + 2 * normal + shape.size * progress;
    case SHAPE_AR1:
        *level = shape.size * *level + sqrt(1 - shape.size * shape.size) * normal;
        return 100 + 2 * *level;
    case SHAPE_SHIFTS:
        *level = uniform < 1 / shape.size ? random_normal(random) : *level;
        return 100 + 2 * normal + 4 * *level;
    }
    g_assert_not_reached();
}

/* Free with g_free. */
static inline double *shape_values(Shape shape, size_t count, uint64_t seed)
{
    Random random = random_stream(seed, count * 100 + shape.kind);
    double level = random_normal(&random), *values = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = shape_draw(shape, (double)i / (double)count, &level, &random);
    return values;
}

static inline SortedSample *shape_sample(Shape shape, size_t count, uint64_t seed)
{
    g_autofree double *values = shape_values(shape, count, seed);
    return sample_sort(values, count);
}

static inline Summary *shape_summary(Shape shape, size_t count, uint64_t seed, bool with_modes)
{
    g_autofree double *values = shape_values(shape, count, seed);
    return summary_new(values, count,
                       &(SummaryOptions){.rule = STABILITY_RULE_DEFAULT, .with_modes = with_modes});
}

/* The percentage of `trials` series whose summary, with modes if asked, passes `test`. */
static inline double shape_rate(Shape shape, size_t count, size_t trials, bool with_modes,
                                bool (*test)(const Summary *))
{
    double passed = 0;
    for (size_t seed = 0; seed < trials; seed++) {
        g_autoptr(Summary) summary = shape_summary(shape, count, seed, with_modes);
        passed += test(summary);
    }
    return 100 * passed / (double)trials;
}

static inline bool is_drifting(const Summary *summary)
{
    return verdict_of_summary(summary) == VERDICT_DRIFTING;
}

static inline bool is_multimodal(const Summary *summary)
{
    return summary->modes.count > 1;
}

/* For SHAPE_TWO_MODES with a size of 5. */
static inline bool has_both_modes(const Summary *summary)
{
    const Mode *modes = summary->modes.items;
    return summary->modes.count == 2 && fabs(modes[0].location - 100) < 1 &&
           fabs(modes[1].location - 105) < 1 && fabs(modes[1].share - 0.2) < 0.1;
}

/* For SHAPE_AR1 and SHAPE_SHIFTS, whose long-run median is 100. */
static inline bool wider_interval_covers(const Summary *summary)
{
    return summary->interval.low <= 100 && 100 <= summary->interval.high;
}

static inline bool plain_interval_covers(const Summary *summary)
{
    const Interval plain = variability_of(summary->sample).interval;
    return plain.low <= 100 && 100 <= plain.high;
}
