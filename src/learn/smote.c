#include "learn/smote.h"

#include "learn/nearest.h"

#include <string.h>

enum { NEIGHBOURS = 5 };

static Matrix *rows_of_class(const Examples *examples, bool label)
{
    const Matrix *features = examples->features;
    Matrix *rows = matrix_new(features->rows, features->columns);
    rows->rows = 0;
    for (size_t row = 0; row < features->rows; row++)
        if (examples->labels[row] == label)
            memcpy(matrix_edit_row(rows, rows->rows++), matrix_row(features, row),
                   features->columns * sizeof(double));
    return rows;
}

Matrix *smote_balance(const Examples *examples, Random *random, bool **labels)
{
    const Matrix *features = examples->features;
    const bool rarer = examples_prior(examples) < 0.5;
    g_autoptr(Matrix) rare = rows_of_class(examples, rarer);
    g_autoptr(Dense) points = dense_from_transpose(rare);
    const size_t k = MIN(NEIGHBOURS + 1, rare->rows); /* the nearest to an example is itself, or its twin */
    g_autofree size_t *nearest = nearest_find(rare, points, k);

    Matrix *balanced = matrix_new(2 * (features->rows - rare->rows), features->columns);
    memcpy(balanced->values, features->values, features->rows * features->columns * sizeof(double));
    *labels = memcpy(g_new(bool, balanced->rows), examples->labels, features->rows * sizeof(bool));
    for (size_t row = features->rows; row < balanced->rows; row++) {
        const size_t start = random_below(random, rare->rows);
        const size_t end = nearest[start * k + k - 1 - random_below(random, k - 1)];
        const double share = random_uniform(random), *from = matrix_row(rare, start),
                     *to = matrix_row(rare, end);
        for (size_t i = 0; i < features->columns; i++)
            matrix_edit_row(balanced, row)[i] = from[i] + share * (to[i] - from[i]);
        (*labels)[row] = rarer;
    }
    return balanced;
}
