#include "predict/instability/chosen_classifier.h"

#include "learn/preprocess.h"
#include "learn/scores.h"

#include <math.h>
#include <string.h>

ChosenClassifier *chosen_classifier_new(const Classifier *classifier, size_t preprocessing, uint64_t seed,
                                        const StabilityTable *table, StabilityRule rule, double auc,
                                        double mcc)
{
    ChosenClassifier *chosen = g_new(ChosenClassifier, 1);
    *chosen = (ChosenClassifier){classifier,
                                 preprocessing,
                                 seed,
                                 auc,
                                 mcc,
                                 rule.threshold_percent,
                                 matrix_new(table->count, FEATURE_COUNT),
                                 g_new(double, table->count)};
    for (size_t row = 0; row < table->count; row++) {
        memcpy(matrix_edit_row(chosen->features, row), table->rows[row].features,
               sizeof table->rows[row].features);
        chosen->percents[row] = table->rows[row].percent[rule.measure];
    }
    return chosen;
}

void chosen_classifier_free(ChosenClassifier *chosen)
{
    if (!chosen)
        return;
    g_free(chosen->features);
    g_free(chosen->percents);
    g_free(chosen);
}

/* As in a study's fold: learns from the rows of `all` that are not held out, which are among the classifier's
 * own, and sets the chances of the others. */
static void predict_held_out(const ChosenClassifier *chosen, double threshold_percent, const Matrix *all,
                             const bool *held_out, double *chances)
{
    g_autofree bool *labels = g_new(bool, all->rows);
    size_t known = 0, unstable = 0;
    for (size_t row = 0; row < all->rows; row++) {
        labels[row] = !held_out[row] && chosen->percents[row] >= threshold_percent;
        unstable += labels[row];
        known += !held_out[row];
    }
    g_autoptr(PreparedFold) fold = NULL;
    if (unstable > 0 && unstable < known && known < all->rows)
        fold = preprocess_fold(&(FoldRows){all, labels, held_out, NULL}, (Preprocessing)chosen->preprocessing,
                               chosen->seed);
    if (!fold || fold->training->columns == 0) {
        for (size_t row = 0; row < all->rows - known; row++)
            chances[row] = (double)unstable / (double)known;
        return;
    }
    void *model = chosen->classifier->fit(&(Examples){fold->training, fold->training_labels},
                                          &(FitOptions){.seed = chosen->seed});
    chosen->classifier->predict(model, fold->test, chances);
    chosen->classifier->free(model);
}

double *chosen_classifier_predict(const ChosenClassifier *chosen, double threshold_percent,
                                  const Matrix *features)
{
    const size_t known = chosen->features->rows;
    g_autoptr(Matrix) all = matrix_new(known + features->rows, FEATURE_COUNT);
    memcpy(all->values, chosen->features->values, known * FEATURE_COUNT * sizeof(double));
    memcpy(matrix_edit_row(all, known), features->values, features->rows * FEATURE_COUNT * sizeof(double));
    g_autofree bool *held_out = g_new(bool, all->rows);
    for (size_t row = 0; row < all->rows; row++)
        held_out[row] = row >= known;
    double *chances = g_new(double, features->rows);
    predict_held_out(chosen, threshold_percent, all, held_out, chances);
    return chances;
}

void chosen_classifier_score(ChosenClassifier *chosen, const size_t *folds, size_t fold_count,
                             Progress *progress)
{
    const size_t rows = chosen->features->rows;
    g_autofree double *chances = g_new0(double, rows);
    g_autofree bool *labels = g_new0(bool, rows), *held_out = g_new0(bool, rows);
    size_t count = 0;
    progress_expect(progress, fold_count);
    for (size_t fold = 0; fold < fold_count && !progress_cancelled(progress, NULL); fold++) {
        const size_t first = count;
        for (size_t row = 0; row < rows; row++) {
            held_out[row] = folds[row] == fold;
            if (held_out[row])
                labels[count++] = chosen->percents[row] >= chosen->scored_percent;
        }
        predict_held_out(chosen, chosen->scored_percent, chosen->features, held_out, chances + first);
        progress_advance(progress, 1);
    }
    const Scores scores = scores_of(&(Predictions){chances, labels, rows}, SCORES_CUT_OFF);
    chosen->auc = scores.of[SCORE_AUC];
    chosen->mcc = scores.of[SCORE_MCC];
}

void chosen_classifier_write(const ChosenClassifier *chosen, GByteArray *bytes)
{
    const size_t rows = chosen->features->rows;
    bytes_put_string(bytes, chosen->classifier->name);
    bytes_put_size(bytes, chosen->preprocessing);
    bytes_put_size(bytes, chosen->seed);
    bytes_put_doubles(bytes, (double[]){chosen->auc, chosen->mcc, chosen->scored_percent}, 3);
    bytes_put_size(bytes, rows);
    bytes_put_doubles(bytes, chosen->features->values, rows * FEATURE_COUNT);
    bytes_put_doubles(bytes, chosen->percents, rows);
}

ChosenClassifier *chosen_classifier_read(ByteReader *reader)
{
    ChosenClassifier *chosen = g_new0(ChosenClassifier, 1);
    g_autofree char *name = bytes_get_string(reader);
    for (const Classifier *const *each = classifiers; *each; each++)
        if (g_str_equal((*each)->name, name))
            chosen->classifier = *each;
    chosen->preprocessing = bytes_get_size(reader, PREPROCESS_COUNT - 1);
    chosen->seed = bytes_get_size(reader, SIZE_MAX);
    chosen->auc = bytes_get_double(reader);
    chosen->mcc = bytes_get_double(reader);
    chosen->scored_percent = bytes_get_double(reader);
    const size_t rows = bytes_get_count(reader, (FEATURE_COUNT + 1) * sizeof(double));
    chosen->features = matrix_new(rows, FEATURE_COUNT);
    chosen->percents = g_new(double, rows);
    bytes_get_doubles(reader, chosen->features->values, rows * FEATURE_COUNT);
    bytes_get_doubles(reader, chosen->percents, rows);
    reader->failed |= !chosen->classifier || rows == 0;
    for (size_t i = 0; i < rows * FEATURE_COUNT; i++)
        reader->failed |= !isfinite(chosen->features->values[i]);
    return chosen;
}
