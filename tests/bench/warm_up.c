/* How well `warmup: auto` finds the steady state of simulated series. Given a CSV file of forks (benchmark,
 * process, time, in order) in $FORKS, it also says what it does to those. */
#include "stats/warm_up.h"

#include "stats/sample.h"

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 200 };
typedef enum { DECAY, STEP, TIERS, RAMP, POWER, SLOWDOWN, STEADY, STICKY, TWO_MODES, TREND, SHAPES } Shape;
static const char *const names[SHAPES] = {"decay",    "step",   "tiers",  "ramp",      "power law",
                                          "slowdown", "steady", "sticky", "two modes", "trend"};

/* At `at`, which is 1 where the warm-up ends. The steady level is 1. */
static double level_at(Shape shape, double at, double height)
{
    switch (shape) {
    case DECAY:
        return 1 + height * exp(-6 * at);
    case STEP:
        return 1 + height * (at < 1);
    case TIERS:
        return 1 + height * (at < 0.3) + 0.1 * (at < 1);
    case RAMP:
        return 1 + height * fmax(0, 1 - at);
    case POWER:
        return 1 + height / pow(1 + 20 * at, 2);
    case SLOWDOWN:
        return 1 - 0.2 * (at < 1);
    default:
        return 1;
    }
}

/* Noise of 2%, and one value in a hundred three times as slow. */
static void simulate(gsl_rng *random, Shape shape, double *values, size_t count)
{
    const double length = gsl_ran_flat(random, 0.05, 0.6) * (double)count;
    const double height = exp(gsl_ran_flat(random, log(0.2), log(10))), memory = shape == STICKY ? 0.6 : 0;
    double noise = 0;
    for (size_t i = 0; i < count; i++) {
        noise = memory * noise + sqrt(1 - memory * memory) * gsl_ran_gaussian(random, 0.02);
        values[i] = level_at(shape, (double)i / length, height) * exp(noise);
        values[i] *= gsl_rng_uniform(random) < 0.01 ? 3 : 1;
        values[i] *= shape == TWO_MODES && gsl_rng_uniform(random) < 0.3 ? 1.5 : 1;
        values[i] *= shape == TREND ? 1 + 0.5 * (double)i / (double)count : 1;
    }
}

static double median_from(const double *values, size_t first, size_t count)
{
    g_autoptr(SortedSample) sample = sample_sort(values + first, count - first);
    return sample_quantile(sample, 0.5);
}

static bool try_shape(gsl_rng *random, Shape shape, size_t count)
{
    g_autofree double *values = g_new(double, count);
    double right = 0, right_whole = 0, right_half = 0, lost = 0, unsettled = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        simulate(random, shape, values, count);
        const WarmUp found = warm_up_find(values, count);
        right += fabs(median_from(values, found.length, count) - 1) <= 0.01;
        right_whole += fabs(median_from(values, 0, count) - 1) <= 0.01;
        right_half += fabs(median_from(values, count / 2, count) - 1) <= 0.01;
        lost += (double)found.length / (double)count;
        unsettled += !found.settles;
    }
    const double percent = 100.0 / TRIALS;
    printf("%-10s %5zu values: left out %4.1f%%, no steady state %5.1f%%", names[shape], count,
           lost * percent, unsettled * percent);
    if (shape < STEADY)
        printf(", median within 1%% %5.1f%% (no cut %5.1f%%, last half %5.1f%%)", right * percent,
               right_whole * percent, right_half * percent);
    putchar('\n');
    return shape < STEADY ? right * percent >= 95 : shape == TREND || lost * percent <= 5;
}

static void try_forks(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(double));
    size_t unsettled = 0, right = 0, right_whole = 0;
    for (char **line = lines + 1; *line && strrchr(*line, ','); line++) {
        const char *comma = strrchr(*line, ',');
        g_array_append_vals(values, &(double){g_ascii_strtod(comma + 1, NULL)}, 1);
        if (line[1] && strncmp(*line, line[1], (size_t)(comma - *line) + 1) == 0)
            continue;
        const double *fork = (const double *)(const void *)values->data;
        const WarmUp found = warm_up_find(fork, values->len);
        const double end = median_from(fork, values->len - values->len / 10, values->len);
        unsettled += !found.settles;
        if (found.settles) {
            g_array_append_vals(cuts, &(double){(double)found.length}, 1);
            right += fabs(median_from(fork, found.length, values->len) / end - 1) <= 0.01;
            right_whole += fabs(median_from(fork, 0, values->len) / end - 1) <= 0.01;
        }
        g_array_set_size(values, 0);
    }
    g_autoptr(SortedSample) sorted = sample_sort((const double *)(const void *)cuts->data, cuts->len);
    printf("forks: %u settle and %zu do not; values left out: median %.0f, upper quartile %.0f, most %.0f\n"
           "median within 1%% of the last tenth's: %zu of those that settle (no cut: %zu)\n",
           cuts->len, unsettled, sample_quantile(sorted, 0.5), sample_quantile(sorted, 0.75),
           sample_quantile(sorted, 1), right, right_whole);
}

int main(void)
{
    gsl_rng *random = gsl_rng_alloc(gsl_rng_mt19937);
    gsl_rng_set(random, g_getenv("SEED") ? strtoul(g_getenv("SEED"), NULL, 10) : 1);
    static const size_t counts[] = {100, 300, 3000};
    bool met = true;
    for (Shape shape = 0; shape < SHAPES; shape++)
        for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
            met &= try_shape(random, shape, counts[i]);
    gsl_rng_free(random);
    printf("targets (within 1%% in 95%% of series; a steady one loses at most 5%%): %s\n",
           met ? "met" : "MISSED");
    g_autofree char *text = NULL;
    if (g_getenv("FORKS") && g_file_get_contents(g_getenv("FORKS"), &text, NULL, NULL))
        try_forks(text);
    return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
