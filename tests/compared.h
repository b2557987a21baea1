/* Seeded pairs of series, for the tests and benchmarks of comparisons. */
#pragma once

#include "base/random.h"
#include "results/comparison.h"

typedef enum {
    MACHINE_STEADY,
    MACHINE_RAMP,   /* slows by `drift` from start to end */
    MACHINE_AR1,    /* a level of deviation `drift` with an autocorrelation of 0.98 */
    MACHINE_WALK,   /* a random walk that has spread by `drift` at the end */
    MACHINE_SPELLS, /* a level of deviation `drift` that is drawn anew about every 50 runs */
    MACHINE_WAVE,   /* a sine of height `drift`, of one to four periods */
} MachineKind;

/* Sizes are shares of the level. */
typedef struct {
    const char *name;
    MachineKind kind;
    double drift, noise;
    double slow_share; /* of the runs take half as long again */
    double tick;       /* of a coarse clock, or 0 */
} Machine;

/* `count` runs, one after the other, near 1. Free with g_free. */
static inline double *machine_runs(Machine machine, size_t count, Random *random)
{
    double *values = g_new(double, count), level = machine.drift * random_normal(random);
    const double phase = 2 * M_PI * random_uniform(random), periods = 1 + 3 * random_uniform(random);
    for (size_t i = 0; i < count; i++) {
        const double step = machine.drift * random_normal(random), progress = (double)i / (double)count;
        if (machine.kind == MACHINE_RAMP)
            level = machine.drift * progress;
        else if (machine.kind == MACHINE_AR1)
            level = 0.98 * level + sqrt(1 - 0.98 * 0.98) * step;
        else if (machine.kind == MACHINE_WALK)
            level += step / sqrt((double)count);
        else if (machine.kind == MACHINE_SPELLS && random_uniform(random) < 0.02)
            level = step;
        else if (machine.kind == MACHINE_WAVE)
            level = machine.drift * sin(phase + 2 * M_PI * periods * progress);
        values[i] = exp(level + machine.noise * random_normal(random));
        values[i] *= random_uniform(random) < machine.slow_share ? 1.5 : 1;
        values[i] = machine.tick > 0 ? machine.tick * round(values[i] / machine.tick) : values[i];
    }
    return values;
}

typedef struct {
    size_t count;
    double *a, *b;
    gint64 *rounds;
} Duel;

static inline void duel_clear(Duel *duel)
{
    g_free(duel->a);
    g_free(duel->b);
    g_free(duel->rounds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Duel, duel_clear)

/* `count` runs of each side, where B takes `ratio` times as long: in shuffled rounds, or all of A first. */
static inline Duel duel_new(Machine machine, size_t count, double ratio, bool interleaved, uint64_t seed)
{
    Random random = random_stream(seed, count);
    g_autofree double *runs = machine_runs(machine, 2 * count, &random);
    const Duel duel = {count, g_new(double, count), g_new(double, count),
                       interleaved ? g_new(gint64, count) : NULL};
    for (size_t i = 0; i < count; i++) {
        const size_t first = random_below(&random, 2);
        duel.a[i] = runs[interleaved ? 2 * i + first : i];
        duel.b[i] = ratio * runs[interleaved ? 2 * i + 1 - first : count + i];
        if (interleaved)
            duel.rounds[i] = (gint64)i + 1;
    }
    return duel;
}

/* A table of times that lives as long as the block; more of its fields may follow. */
#define TIMES(times, length, ...)                                                                            \
    (&(RunTable){.count = (length),                                                                          \
                 .metric_count = 1,                                                                          \
                 .metrics = &(MetricColumn){.name = METRIC_TIME, .values = (times)},                         \
                 __VA_ARGS__})

/* Of the first `count` runs of each side. */
static inline Comparison *duel_compare(const Duel *duel, size_t count, ComparisonOptions options)
{
    options.together = duel->rounds != NULL;
    return comparison_new(TIMES(duel->a, count, .rounds = duel->rounds),
                          TIMES(duel->b, count, .rounds = duel->rounds), &options);
}

static inline bool names_a_winner(Outcome outcome)
{
    return outcome == OUTCOME_FASTER || outcome == OUTCOME_SLOWER;
}
