#include "study/stability_fold.h"

#include "learn/permutation.h"

#include <string.h>

/* Measured as a Classifier's typical_s is. A shuffle of every feature is in proportion to training. */
static const double bookkeeping_s = 0.0002, standardising_s = 0.004, spearman_s = 0.015,
                    shuffle_per_training = 0.5;

size_t trial_held_out_count(const Trial *trial)
{
    size_t count = 0;
    for (size_t row = 0; row < trial->configuration->setting->count; row++)
        count += trial->held_out[row];
    return count;
}

/* One side of the fold, with no features. */
typedef struct {
    Matrix *rows;
    bool *labels;
    size_t unstable_count;
} Side;

static Side side_of(const Trial *trial, bool held_out)
{
    const StabilitySetting *setting = trial->configuration->setting;
    Side side = {matrix_new(0, 0), g_new(bool, setting->count), 0};
    for (size_t row = 0; row < setting->count; row++) {
        if (trial->held_out[row] == held_out) {
            side.labels[side.rows->rows++] = setting->labels[row];
            side.unstable_count += setting->labels[row];
        }
    }
    return side;
}

static void side_clear(Side *side)
{
    g_free(side->rows);
    g_free(side->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

static bool has_both_classes(const Side *side)
{
    return side->unstable_count > 0 && side->unstable_count < side->rows->rows;
}

static PreparedFold *prepare(const Trial *trial)
{
    const Configuration *configuration = trial->configuration;
    const StabilitySetting *setting = configuration->setting;
    g_autoptr(Matrix) features = matrix_new(setting->count, FEATURE_COUNT);
    for (size_t row = 0; row < setting->count; row++)
        memcpy(matrix_edit_row(features, row), setting->rows[row]->features, FEATURE_COUNT * sizeof(double));
    bool unused[FEATURE_COUNT];
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++)
        unused[feature] = configuration->without && category_holds(configuration->without, feature);
    return preprocess_fold(&(FoldRows){features, setting->labels, trial->held_out, unused},
                           configuration->preprocessing, trial->seed);
}

static void *fit(const Trial *trial, const Classifier *classifier, const Matrix *features, const bool *labels)
{
    return classifier->fit(&(Examples){features, labels},
                           &(FitOptions){.seed = trial->seed, .progress = trial->progress});
}

/* A held-out row shows no more than the learner would know of a benchmark that it meets. */
static StabilityTable table_of(const Trial *trial, bool held_out)
{
    const StabilitySetting *setting = trial->configuration->setting;
    StabilityTable table = {setting->iterations, setting->source, 0, g_new(StabilityRow, setting->count)};
    for (size_t i = 0; i < setting->count; i++)
        if (trial->held_out[i] == held_out)
            table.rows[table.count++] = *setting->rows[i];
    for (StabilityRow *row = table.rows; held_out && row < table.rows + table.count; row++) {
        row->time_count = trial->configuration->candidate->first_runs;
        for (size_t measure = 0; measure < MEASURE_COUNT; measure++)
            row->percent[measure] = NAN;
    }
    return table;
}

static void predict_by_learner(const Trial *trial, double *chances)
{
    const Configuration *configuration = trial->configuration;
    const StabilityTable training = table_of(trial, false), test = table_of(trial, true);
    configuration->candidate->learner->predict(
        &(StabilityTrial){&training, &test, configuration->setting->rule, trial->seed, trial->progress},
        chances);
    g_free(training.rows);
    g_free(test.rows);
}

void trial_predict(const Trial *trial, double *chances)
{
    const Candidate *candidate = trial->configuration->candidate;
    g_auto(Side) training = side_of(trial, false);
    g_auto(Side) test = side_of(trial, true);
    if (candidate->learner && has_both_classes(&training)) {
        predict_by_learner(trial, chances);
        return;
    }
    g_autoptr(PreparedFold) fold =
        candidate_is_papers(candidate) && has_both_classes(&training) ? prepare(trial) : NULL;
    const bool informed = fold && fold->training->columns > 0;
    const Classifier *classifier =
        informed || candidate->baseline ? candidate->classifier : &classifier_prior;
    void *model = informed ? fit(trial, classifier, fold->training, fold->training_labels)
                           : fit(trial, classifier, training.rows, training.labels);
    classifier->predict(model, informed ? fold->test : test.rows, chances);
    classifier->free(model);
}

void trial_shuffle(const Trial *trial, size_t shuffles, double *importances)
{
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++)
        importances[feature] = NAN;
    g_auto(Side) training = side_of(trial, false);
    g_auto(Side) test = side_of(trial, true);
    g_autoptr(PreparedFold) fold =
        has_both_classes(&training) && has_both_classes(&test) ? prepare(trial) : NULL;
    if (!fold || fold->training->columns == 0)
        return;
    const Classifier *classifier = trial->configuration->candidate->classifier;
    void *model = fit(trial, classifier, fold->training, fold->training_labels);
    g_autofree double *chances = g_new(double, fold->test->rows);
    classifier->predict(model, fold->test, chances);
    const PermutationTest shuffling = {classifier, model, &(Examples){fold->test, test.labels}, shuffles};
    Random random = random_stream(~trial->seed, 0);
    for (size_t i = 0; i < fold->test->columns && !progress_cancelled(trial->progress, NULL); i++)
        importances[fold->columns[i]] = permutation_importance(&shuffling, chances, i, &random);
    classifier->free(model);
}

double trial_seconds(const Configuration *configuration, size_t folds, size_t shuffles)
{
    const StabilitySetting *setting = configuration->setting;
    const size_t commoner = MAX(setting->unstable_count, setting->count - setting->unstable_count);
    const size_t rows = configuration->preprocessing & PREPROCESS_SMOTE ? 2 * commoner : setting->count;
    const double training_s = candidate_seconds(configuration->candidate, rows - rows / folds);
    const double preparing_s = (candidate_is_papers(configuration->candidate) ? standardising_s : 0) +
                               (configuration->preprocessing & PREPROCESS_AUTOSPEARMAN ? spearman_s : 0);
    return bookkeeping_s + preparing_s * (double)setting->count / CLASSIFIER_TYPICAL_ROWS +
           training_s * (1 + shuffle_per_training * (double)shuffles);
}
