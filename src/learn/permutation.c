#include "learn/permutation.h"

#include "base/memory.h"
#include "learn/scores.h"

#include <string.h>

static double mcc_of(const Examples *examples, const double *chances)
{
    const Confusion confusion =
        scores_confusion(&(Predictions){chances, examples->labels, examples->features->rows}, SCORES_CUT_OFF);
    return scores_of_confusion(&confusion).of[SCORE_MCC];
}

/* Most rows of a table of counts swap a zero for a zero, so only those that change are predicted again. */
static double shuffled_mcc(const PermutationTest *test, const double *chances, size_t column,
                           const size_t *order, Matrix *changed)
{
    const Matrix *features = test->examples->features;
    g_autofree size_t *changed_rows = g_new0(size_t, features->rows);
    changed->rows = 0;
    for (size_t row = 0; row < features->rows; row++) {
        const double value = matrix_row(features, order[row])[column];
        if (value == matrix_row(features, row)[column])
            continue;
        changed_rows[changed->rows] = row;
        double *copy = matrix_edit_row(changed, changed->rows++);
        memcpy(copy, matrix_row(features, row), features->columns * sizeof(double));
        copy[column] = value;
    }
    g_autofree double *new_chances = g_new(double, features->rows);
    g_autofree double *all_chances = memory_copy(chances, features->rows * sizeof(double));
    test->classifier->predict(test->model, changed, new_chances);
    for (size_t i = 0; i < changed->rows; i++)
        all_chances[changed_rows[i]] = new_chances[i];
    return mcc_of(test->examples, all_chances);
}

double permutation_importance(const PermutationTest *test, const double *chances, size_t column,
                              Random *random)
{
    const Matrix *features = test->examples->features;
    g_autoptr(Matrix) changed = matrix_new(features->rows, features->columns);
    g_autofree size_t *order = g_new(size_t, features->rows);
    const double mcc = mcc_of(test->examples, chances);
    double fall = 0;
    for (size_t i = 0; i < test->shuffles; i++) {
        random_permutation(random, order, features->rows);
        fall += mcc - shuffled_mcc(test, chances, column, order, changed);
    }
    return fall / (double)test->shuffles;
}
