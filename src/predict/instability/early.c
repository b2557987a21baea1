#include "predict/instability/early.h"

#include "stats/moments.h"
#include "stats/variability.h"

enum { SPREADS = 8, INPUT_COUNT = SPREADS + EARLY_RUNS - 1, TREES = 300, LEAF_ROWS = 8 };

/* Soft enough to rank the benchmarks that are far from a threshold, and sharp enough to stay calibrated. */
#define LABEL_SHARPNESS 6.0

/* A spread, as a share of the median, below which differences say nothing. */
#define SPREAD_FLOOR 0.0005

/* A few thousand examples cannot vouch for more certainty. */
#define LEAST_CHANCE 1e-4

bool early_runs_usable(const double *times_s, size_t count)
{
    for (size_t i = 0; i < EARLY_RUNS; i++)
        if (i >= count || !isfinite(times_s[i]))
            return false;
    return true;
}

static void describe_runs(const double *times_s, double *inputs)
{
    g_autoptr(SortedSample) sample = sample_sort(times_s, EARLY_RUNS);
    const Variability variability = variability_of(sample);
    const double *sorted = sample->values, median = variability.median;
    const double scale = median > 0 ? median : 1;
    double deviations = 0, steps = 0;
    for (size_t i = 0; i < EARLY_RUNS; i++) {
        deviations += fabs(times_s[i] - median) / EARLY_RUNS;
        steps += i ? fabs(times_s[i] - times_s[i - 1]) / (EARLY_RUNS - 1) : 0;
    }
    const Interval interval = variability.interval;
    const double spreads[SPREADS] = {interval.high - interval.low,
                                     moments_of(times_s, EARLY_RUNS).sd,
                                     moments_of(times_s + 1, EARLY_RUNS - 1).sd, /* the first may be cold */
                                     deviations,
                                     steps,
                                     median - sorted[0],
                                     sorted[4] - median,
                                     sorted[3] - sorted[1]};
    for (size_t i = 0; i < SPREADS; i++)
        inputs[i] = log(fmax(spreads[i], 0) / scale + SPREAD_FLOOR);
    for (size_t i = 0; i + 1 < EARLY_RUNS; i++)
        inputs[SPREADS + i] = log(fabs(sorted[i < 2 ? i : i + 1] - sorted[2]) / scale + SPREAD_FLOOR);
}

Forest *early_model_fit(const StabilityTable *table, Measure measure, uint64_t seed)
{
    g_autoptr(Matrix) inputs = matrix_new(table->count, INPUT_COUNT);
    g_autoptr(Matrix) labels = matrix_new(table->count, THRESHOLD_COUNT);
    for (size_t row = 0; row < table->count; row++) {
        describe_runs(table->rows[row].times_s, matrix_edit_row(inputs, row));
        for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++)
            matrix_edit_row(labels, row)[threshold] =
                thresholds_soft_label(table->rows[row].percent[measure], threshold, LABEL_SHARPNESS);
    }
    g_autoptr(RankedMatrix) ranks = ranks_new(inputs);
    const ForestOptions options = {
        .tree_count = TREES,
        .tree = {.rule = SPLIT_RANDOM, .max_features = INPUT_COUNT / 2, .min_leaf_rows = LEAF_ROWS},
        .seed = seed,
        .threads = 1};
    return forest_grow(&(TreeExamples){ranks, labels, NULL}, &options, NULL);
}

Thresholds early_model_predict(const Forest *model, const double *times_s)
{
    double inputs[INPUT_COUNT];
    describe_runs(times_s, inputs);
    Thresholds by_threshold;
    forest_predict(model, inputs, by_threshold.of);
    for (size_t threshold = 0; threshold < THRESHOLD_COUNT; threshold++)
        by_threshold.of[threshold] =
            LEAST_CHANCE + (1 - 2 * LEAST_CHANCE) * CLAMP(by_threshold.of[threshold], 0, 1);
    return by_threshold;
}

Forest *early_model_read(ByteReader *reader)
{
    return forest_read(reader, INPUT_COUNT, THRESHOLD_COUNT);
}
