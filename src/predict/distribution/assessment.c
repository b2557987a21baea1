#include "predict/distribution/assessment.h"

#include "base/memory.h"
#include "predict/distribution/holdout.h"

enum { FOLDS = 5, REPEATS = 4, MAX_ROWS = 9 };

/* The errors from one number of runs. An error in a percentile is log(true / predicted) / error_scale. */
enum {
    COLUMN_KS,
    COLUMN_KS_SECONDS,
    COLUMN_LOW,                                  /* the 5% quantile of that error, for each percentile */
    COLUMN_HIGH = COLUMN_LOW + PERCENTILE_COUNT, /* the 95% quantile */
    COLUMN_COUNT = COLUMN_HIGH + PERCENTILE_COUNT,
};

struct Assessment {
    Use use;
    size_t row_count;
    size_t runs[MAX_ROWS]; /* ascending */
    double rows[MAX_ROWS][COLUMN_COUNT];
};

static const double least_scale = 0.01, greatest_log_error = 20;

/* On one system, errors grow with the distribution's width. Between systems, the unknown speed outweighs it.
 */
static double error_scale(Use use, double spread_s, double median_s)
{
    return use == USE_ACROSS_SYSTEMS ? 1 : least_scale + (median_s > 0 ? spread_s / median_s : 0);
}

static void summarise(const Holdout *holdout, size_t count_index, Use use, double *row)
{
    row[COLUMN_KS] = holdout_mean_ks(holdout, count_index, SCALE_RELATIVE);
    row[COLUMN_KS_SECONDS] = holdout_mean_ks(holdout, count_index, SCALE_SECONDS);
    const size_t count = holdout->example_count * holdout->repeats;
    g_autofree double *errors = g_new(double, count);
    for (size_t percentile = 0; percentile < PERCENTILE_COUNT; percentile++) {
        for (size_t i = 0; i < count; i++) {
            const HoldoutTrial *trial =
                holdout_trials(holdout, i / holdout->repeats, count_index) + i % holdout->repeats;
            errors[i] = log(trial->true_s[percentile] / trial->predicted_s[percentile]) /
                        error_scale(use, trial->spread_s, trial->predicted_s[PERCENTILE_50]);
        }
        /* A range always holds the prediction; and where times of 0 leave no error, fmin and fmax skip NaN.
         */
        g_autoptr(SortedSample) sorted = sample_sort(errors, count);
        row[COLUMN_LOW + percentile] = fmin(0, sample_quantile(sorted, 0.05));
        row[COLUMN_HIGH + percentile] = fmax(0, sample_quantile(sorted, 0.95));
    }
}

/* On one system, a draw of most of the runs would be scored against little more than itself. */
static void choose_runs(Assessment *assessment, const Dataset *dataset)
{
    static const size_t candidates[MAX_ROWS - 1] = {1, 2, 3, 5, 10, 20, 50, 100};
    const size_t typical = dataset_typical_runs(dataset);
    for (size_t i = 0; i < G_N_ELEMENTS(candidates) && 2 * candidates[i] <= typical; i++)
        assessment->runs[assessment->row_count++] = candidates[i];
    if (dataset->use == USE_ACROSS_SYSTEMS)
        assessment->runs[assessment->row_count++] = typical;
}

Assessment *assessment_make(const Method *method, const Dataset *dataset, const TrainOptions *options,
                            Progress *progress, GError **error)
{
    Assessment assessment = {.use = dataset->use};
    choose_runs(&assessment, dataset);
    const HoldoutPlan plan = {
        .folds = FOLDS,
        .run_counts = assessment.runs,
        .run_count_count = assessment.row_count,
        .draw = DRAW_IN_A_ROW, /* as a user's first runs are */
        .repeats = REPEATS,
        .seed = options->seed,
        .threads = options->threads,
        .trained_runs = options->runs,
    };
    g_autoptr(Holdout) holdout = holdout_run(method, dataset, &plan, progress, error);
    if (!holdout)
        return NULL;
    for (size_t i = 0; i < assessment.row_count; i++)
        summarise(holdout, i, dataset->use, assessment.rows[i]);
    return memory_copy(&assessment, sizeof assessment);
}

/* Linear in the logarithm of the runs, and level beyond the last row. */
static double look_up(const Assessment *assessment, size_t runs, size_t column)
{
    size_t above = 0;
    while (above + 1 < assessment->row_count && assessment->runs[above] < runs)
        above++;
    if (above == 0 || assessment->runs[above] <= runs)
        return assessment->rows[above][column];
    const double fewer = (double)assessment->runs[above - 1];
    const double share = log((double)runs / fewer) / log((double)assessment->runs[above] / fewer);
    return (1 - share) * assessment->rows[above - 1][column] + share * assessment->rows[above][column];
}

void assessment_complete(const Assessment *assessment, size_t runs, MethodOutput *estimate)
{
    if (isnan(estimate->expected_ks))
        estimate->expected_ks = look_up(assessment, runs, COLUMN_KS);
    if (isnan(estimate->expected_ks_seconds))
        estimate->expected_ks_seconds = look_up(assessment, runs, COLUMN_KS_SECONDS);

    const double *quantiles = estimate->distribution.quantiles_s;
    const double scale = error_scale(assessment->use, distribution_spread_s(&estimate->distribution),
                                     quantiles[percentile_indexes[PERCENTILE_50]]);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const double value = quantiles[percentile_indexes[i]];
        const double high = fmin(scale * look_up(assessment, runs, COLUMN_HIGH + i), greatest_log_error);
        if (isnan(estimate->ranges[i].low_s))
            estimate->ranges[i] =
                (Range){value * exp(scale * look_up(assessment, runs, COLUMN_LOW + i)), value * exp(high)};
    }
    reconcile_ranges(estimate, assessment->use);
}

void assessment_write(const Assessment *assessment, GByteArray *bytes)
{
    bytes_put_size(bytes, assessment->use);
    bytes_put_size(bytes, assessment->row_count);
    for (size_t i = 0; i < assessment->row_count; i++) {
        bytes_put_size(bytes, assessment->runs[i]);
        bytes_put_doubles(bytes, assessment->rows[i], COLUMN_COUNT);
    }
}

static bool row_is_sound(const double *row)
{
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        const bool is_low = i >= COLUMN_LOW && i < COLUMN_HIGH;
        if (!isfinite(row[i]) || (is_low ? row[i] > 0 : row[i] < 0) || (i < COLUMN_LOW && row[i] > 1))
            return false;
    }
    return true;
}

Assessment *assessment_read(ByteReader *reader)
{
    Assessment assessment = {.use = (Use)bytes_get_size(reader, USE_ACROSS_SYSTEMS)};
    assessment.row_count = bytes_get_size(reader, MAX_ROWS);
    reader->failed |= assessment.row_count == 0;
    for (size_t i = 0; i < assessment.row_count; i++) {
        assessment.runs[i] = bytes_get_size(reader, G_MAXINT32);
        bytes_get_doubles(reader, assessment.rows[i], COLUMN_COUNT);
        reader->failed |=
            assessment.runs[i] <= (i ? assessment.runs[i - 1] : 0) || !row_is_sound(assessment.rows[i]);
    }
    return reader->failed ? NULL : memory_copy(&assessment, sizeof assessment);
}
