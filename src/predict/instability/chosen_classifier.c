#include "predict/instability/chosen_classifier.h"

#include "learn/preprocess.h"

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

/* As in a study's fold, with the new rows held out. NULL where there is one class only. */
static PreparedFold *prepare(const ChosenClassifier *chosen, double threshold_percent, const Matrix *features,
                             double *base_rate)
{
    const size_t known = chosen->features->rows, total = known + features->rows;
    g_autoptr(Matrix) all = matrix_new(total, FEATURE_COUNT);
    g_autofree bool *labels = g_new(bool, total);
    g_autofree bool *held_out = g_new(bool, total);
    size_t unstable = 0;
    for (size_t row = 0; row < total; row++) {
        held_out[row] = row >= known;
        labels[row] = row < known && chosen->percents[row] >= threshold_percent;
        unstable += labels[row];
        memcpy(matrix_edit_row(all, row),
               row < known ? matrix_row(chosen->features, row) : matrix_row(features, row - known),
               FEATURE_COUNT * sizeof(double));
    }
    *base_rate = (double)unstable / (double)known;
    if (unstable == 0 || unstable == known || features->rows == 0)
        return NULL;
    return preprocess_fold(&(FoldRows){all, labels, held_out, NULL}, (Preprocessing)chosen->preprocessing,
                           chosen->seed);
}

double *chosen_classifier_predict(const ChosenClassifier *chosen, double threshold_percent,
                                  const Matrix *features)
{
    double base_rate, *chances = g_new(double, features->rows);
    g_autoptr(PreparedFold) fold = prepare(chosen, threshold_percent, features, &base_rate);
    if (!fold || fold->training->columns == 0) {
        for (size_t row = 0; row < features->rows; row++)
            chances[row] = base_rate;
        return chances;
    }
    void *model = chosen->classifier->fit(&(Examples){fold->training, fold->training_labels, NULL},
                                          &(FitOptions){.seed = chosen->seed});
    chosen->classifier->predict(model, fold->test, chances);
    chosen->classifier->free(model);
    return chances;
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
