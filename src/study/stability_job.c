#include "study/stability_job.h"

#include "base/number.h"
#include "base/random.h"

#include <string.h>

/* Raise this whenever a change to the program changes a fold's results, so that kept ones are not used. */
enum { REVISION = 1 };

static Matrix *unknown_matrix(size_t rows, size_t columns)
{
    Matrix *matrix = matrix_new(rows, columns);
    for (size_t i = 0; i < rows * columns; i++)
        matrix->values[i] = NAN;
    return matrix;
}

static size_t shuffles_of(const StabilityJob *job)
{
    return job->purpose == PURPOSE_FEATURES ? job->plan->shuffles : 0;
}

StabilityJob *job_new(const StabilityPlan *plan, Purpose purpose, const Configuration *configuration)
{
    const size_t folds = plan->folds * plan->repeats;
    StabilityJob *job = g_new(StabilityJob, 1);
    *job = (StabilityJob){
        .plan = plan,
        .purpose = purpose,
        .result = {.of = *configuration,
                   .folds = unknown_matrix(folds, purpose == PURPOSE_FEATURES ? FEATURE_COUNT : SCORE_COUNT)},
        .poolings = g_new0(Pooling, plan->repeats),
        .repeats = unknown_matrix(plan->repeats, SCORE_COUNT),
    };
    job->fold_s = trial_seconds(configuration, plan->folds, shuffles_of(job));
    return job;
}

static void job_free(void *data)
{
    StabilityJob *job = data;
    for (size_t repeat = 0; repeat < job->repeats->rows; repeat++)
        g_free(job->poolings[repeat].chances);
    g_free(job->poolings);
    g_free(job->result.folds);
    g_free(job->repeats);
    g_free(job);
}

static char *job_describe(const void *data)
{
    const StabilityJob *job = data;
    const Configuration *of = &job->result.of;
    return g_strdup_printf("stability model=%s measure=%s threshold=%s iterations=%zu preprocess=%s split=%s "
                           "folds=%zu seed=%" G_GUINT64_FORMAT " without=%s shuffles=%zu",
                           of->candidate->name, measure_names[of->setting->rule.measure],
                           number_format(of->setting->rule.threshold_percent).text, of->setting->iterations,
                           preprocess_names[of->preprocessing], fold_split_names[of->split], job->plan->folds,
                           job->plan->seed, of->without ? of->without->name : "none", shuffles_of(job));
}

/* It leaves out the repeats, so more can be added later. */
static char *job_key(const void *data)
{
    const StabilityJob *job = data;
    if (job->result.of.candidate->baseline) /* it is quicker to compute than to read */
        return NULL;
    g_autofree char *description = job_describe(job);
    g_autofree char *everything = g_strdup_printf("%s %d %s %s", PACKAGE_VERSION, REVISION,
                                                  job->result.of.setting->digest, description);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, everything, -1);
}

static bool *hold_out(const StabilityJob *job, size_t number)
{
    return stability_setting_hold_out(job->result.of.setting, job->plan, job->result.of.split, number);
}

static double *job_compute(const void *data, size_t number, const Progress *progress, size_t *count,
                           GError **error G_GNUC_UNUSED)
{
    const StabilityJob *job = data;
    g_autofree bool *held_out = hold_out(job, number);
    const uint64_t seed = random_stream(~job->plan->seed, number).state; /* unrelated to the folds' streams */
    const Trial trial = {&job->result.of, held_out, seed, progress};
    *count = job->purpose == PURPOSE_FEATURES ? FEATURE_COUNT : trial_held_out_count(&trial);
    double *values = g_new0(double, *count);
    if (job->purpose == PURPOSE_FEATURES)
        trial_shuffle(&trial, job->plan->shuffles, values);
    else
        trial_predict(&trial, values);
    return values;
}

static void write_scores(Matrix *matrix, size_t row, const Predictions *predictions)
{
    const Scores scores = scores_of(predictions, SCORES_CUT_OFF);
    memcpy(matrix_edit_row(matrix, row), scores.of, sizeof scores.of);
}

static void score_repeat(StabilityJob *job, size_t repeat)
{
    const StabilitySetting *setting = job->result.of.setting;
    const Predictions pooled = {job->poolings[repeat].chances, setting->labels, setting->count};
    write_scores(job->repeats, repeat, &pooled);
    if (repeat == 0)
        job->result.pooled = pooled;
    else
        g_clear_pointer(&job->poolings[repeat].chances, g_free);
}

static bool record_chances(StabilityJob *job, size_t number, const double *chances, size_t count)
{
    const StabilitySetting *setting = job->result.of.setting;
    g_autofree bool *held_out = hold_out(job, number);
    if (count != trial_held_out_count(&(Trial){.configuration = &job->result.of, .held_out = held_out}))
        return false;
    Pooling *pooling = &job->poolings[number / job->plan->folds];
    if (!pooling->chances)
        pooling->chances = g_new(double, setting->count);
    g_autofree bool *labels = g_new(bool, count);
    for (size_t row = 0, next = 0; row < setting->count; row++) {
        if (held_out[row]) {
            labels[next] = setting->labels[row];
            pooling->chances[row] = chances[next++];
        }
    }
    write_scores(job->result.folds, number, &(Predictions){chances, labels, count});
    job->result.one_class_folds += isnan(matrix_row(job->result.folds, number)[SCORE_AUC]) != 0;
    if (++pooling->folds_done == job->plan->folds)
        score_repeat(job, number / job->plan->folds);
    return true;
}

static bool record_importances(StabilityJob *job, size_t number, const double *importances, size_t count)
{
    if (count == FEATURE_COUNT)
        memcpy(matrix_edit_row(job->result.folds, number), importances, count * sizeof(double));
    return count == FEATURE_COUNT;
}

static bool job_record(void *data, size_t number, const double *values, size_t count)
{
    StabilityJob *job = data;
    const bool recorded = job->purpose == PURPOSE_FEATURES ? record_importances(job, number, values, count)
                                                           : record_chances(job, number, values, count);
    job->result.folds_done += recorded;
    return recorded;
}

const FoldJobType stability_job_type = {job_compute, job_record, job_describe, job_key, job_free};

StabilityResult *job_snapshot(const StabilityJob *job)
{
    StabilityResult *result = g_memdup2(&job->result, sizeof job->result);
    const Matrix *folds = result->folds;
    result->folds = g_memdup2(folds, sizeof *folds + folds->rows * folds->columns * sizeof(double));
    const bool pooled = result->of.split == FOLDS_BY_PROJECT && result->pooled.count > 0;
    for (Score score = 0; score < SCORE_COUNT; score++) {
        /* With PURPOSE_FEATURES nothing is scored, and `repeats` is all NaN. */
        g_autoptr(SortedSample) values =
            findings_column(pooled || job->purpose == PURPOSE_FEATURES ? job->repeats : folds, score);
        result->scores.of[score] = sample_quantile(values, 0.5);
    }
    return result;
}
