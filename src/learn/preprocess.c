#include "learn/preprocess.h"

#include "base/random.h"
#include "learn/neighbours.h"
#include "learn/scaler.h"
#include "learn/spearman.h"

const char *const preprocess_names[PREPROCESS_COUNT + 1] = {"none", "autospearman", "smote", "both", NULL};

static bool varies_in_training(const FoldRows *split, size_t column)
{
    const double *first = NULL;
    for (size_t row = 0; row < split->features->rows; row++) {
        const double *value = &matrix_row(split->features, row)[column];
        if (split->held_out[row])
            continue;
        if (first && *value != *first)
            return true;
        first = value;
    }
    return false;
}

static Matrix *take_rows(const FoldRows *split, bool held_out, const size_t *columns, size_t column_count)
{
    size_t count = 0;
    for (size_t row = 0; row < split->features->rows; row++)
        count += split->held_out[row] == held_out;
    Matrix *taken = matrix_new(count, column_count);
    double *next = taken->values;
    for (size_t row = 0; row < split->features->rows; row++)
        for (size_t i = 0; i < column_count && split->held_out[row] == held_out; i++)
            *next++ = matrix_row(split->features, row)[columns[i]];
    return taken;
}

/* Fills `columns`, and returns how many they are. */
static size_t choose_columns(const FoldRows *split, Preprocessing steps, size_t *columns)
{
    size_t count = 0;
    for (size_t i = 0; i < split->features->columns; i++)
        if (!(split->unused_columns && split->unused_columns[i]) && varies_in_training(split, i))
            columns[count++] = i;
    if (!(steps & PREPROCESS_AUTOSPEARMAN) || count == 0)
        return count;
    g_autoptr(Matrix) training = take_rows(split, false, columns, count);
    g_autofree bool *kept = g_new(bool, count);
    spearman_select(training, kept);
    size_t kept_count = 0;
    for (size_t i = 0; i < count; i++)
        if (kept[i])
            columns[kept_count++] = columns[i];
    return kept_count;
}

/* SMOTE (Chawla, Bowyer, Hall and Kegelmeyer, 2002): adds as many invented examples as make the classes
 * equal. Each lies on the line from an example of the rarer class to one of its five nearest in that class.
 */
static void add_smote_examples(PreparedFold *fold, uint64_t seed)
{
    enum { NEIGHBOURS = 5 };
    g_autoptr(Matrix) features = fold->training;
    const size_t columns = features->columns;
    const bool rarer = examples_prior(&(Examples){features, fold->training_labels}) < 0.5;
    g_autoptr(Matrix) rare = matrix_new(features->rows, columns);
    rare->rows = 0;
    for (size_t row = 0; row < features->rows; row++)
        if (fold->training_labels[row] == rarer)
            memcpy(matrix_edit_row(rare, rare->rows++), matrix_row(features, row), columns * sizeof(double));
    const size_t k = MIN(NEIGHBOURS + 1, rare->rows); /* the nearest to an example is itself, or its twin */
    g_autofree size_t *nearest = neighbours_among(rare, k);

    Matrix *balanced = fold->training = matrix_new(2 * (features->rows - rare->rows), columns);
    memcpy(balanced->values, features->values, features->rows * columns * sizeof(double));
    fold->training_labels = g_renew(bool, fold->training_labels, balanced->rows);
    Random random = random_stream(seed, PREPROCESS_SMOTE);
    for (size_t row = features->rows; row < balanced->rows; row++) {
        const size_t start = random_below(&random, rare->rows);
        const size_t end = nearest[start * k + k - 1 - random_below(&random, k - 1)];
        const double share = random_uniform(&random);
        const double *from = matrix_row(rare, start), *to = matrix_row(rare, end);
        for (size_t i = 0; i < columns; i++)
            matrix_edit_row(balanced, row)[i] = from[i] + share * (to[i] - from[i]);
        fold->training_labels[row] = rarer;
    }
}

PreparedFold *preprocess_fold(const FoldRows *split, Preprocessing steps, uint64_t seed)
{
    PreparedFold *fold = g_new(PreparedFold, 1);
    fold->columns = g_new0(size_t, split->features->columns);
    const size_t column_count = choose_columns(split, steps, fold->columns);
    fold->training = take_rows(split, false, fold->columns, column_count);
    fold->test = take_rows(split, true, fold->columns, column_count);
    fold->training_labels = g_new(bool, fold->training->rows);
    for (size_t row = 0, count = 0; row < split->features->rows; row++)
        if (!split->held_out[row])
            fold->training_labels[count++] = split->labels[row];

    g_autoptr(Scaler) scaler = scaler_standardise(fold->training);
    for (size_t row = 0; row < fold->test->rows; row++)
        scaler_apply(scaler, matrix_edit_row(fold->test, row));
    if (steps & PREPROCESS_SMOTE)
        add_smote_examples(fold, seed);
    return fold;
}

void prepared_fold_free(PreparedFold *fold)
{
    g_free(fold->training);
    g_free(fold->test);
    g_free(fold->training_labels);
    g_free(fold->columns);
    g_free(fold);
}
