#include "learn/spearman.h"

#include "learn/dense.h"
#include "learn/ranks.h"

#include <gsl/gsl_linalg.h>
#include <math.h>
#include <string.h>

static const double greatest_correlation = 0.7, greatest_inflation = 5;

/* Lets an exactly dependent column have a huge inflation factor instead of none. */
static const double ridge = 1e-9;

/* Writes the column's ranks, centred and scaled to a sum of squares of 1. */
static void write_unit_ranks(const RankedColumn *column, size_t index, Matrix *ranks)
{
    g_autofree double *levels = g_new0(double, column->level_count + 1);
    for (size_t row = 0; row < ranks->rows; row++)
        levels[column->ranks[row]]++;
    double below = 0, squares = 0;
    for (size_t level = 0; level < column->level_count; level++) {
        const double ties = levels[level];
        levels[level] = below + (ties - (double)ranks->rows) / 2;
        below += ties;
        squares += ties * levels[level] * levels[level];
    }
    const double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (size_t row = 0; row < ranks->rows; row++)
        matrix_edit_row(ranks, row)[index] = levels[column->ranks[row]] * scale;
}

Matrix *spearman_matrix(const Matrix *features)
{
    g_autoptr(RankedMatrix) ranked = ranks_new(features);
    g_autoptr(Matrix) ranks = matrix_new(features->rows, features->columns);
    for (size_t i = 0; i < features->columns; i++)
        write_unit_ranks(&ranked->columns[i], i, ranks);
    return dense_gram(ranks, NULL);
}

typedef struct {
    const Matrix *correlations;
    size_t *columns; /* those still kept */
    size_t count;
} KeptColumns;

static double correlation(const KeptColumns *selection, size_t a, size_t b)
{
    return matrix_row(selection->correlations, selection->columns[a])[selection->columns[b]];
}

static double total_strength(const KeptColumns *selection, size_t a)
{
    double total = 0;
    for (size_t b = 0; b < selection->count; b++)
        total += fabs(correlation(selection, a, b));
    return total;
}

/* These two return the place of the column to drop, or the count if there is none. */
static size_t most_correlated(const KeptColumns *selection)
{
    double strongest = greatest_correlation;
    size_t first = 0, second = 0;
    for (size_t b = 1; b < selection->count; b++) {
        for (size_t a = 0; a < b; a++) {
            if (fabs(correlation(selection, a, b)) > strongest) {
                strongest = fabs(correlation(selection, a, b));
                first = a;
                second = b;
            }
        }
    }
    if (first == second)
        return selection->count;
    return total_strength(selection, first) > total_strength(selection, second) ? first : second;
}

/* The inflation factors are the diagonal of the inverse of the correlations. */
static size_t most_inflated(const KeptColumns *selection)
{
    const size_t count = selection->count;
    g_autoptr(Matrix) inverse = matrix_new(count, count);
    for (size_t a = 0; a < count; a++)
        for (size_t b = 0; b < count; b++)
            matrix_edit_row(inverse, a)[b] = a == b ? 1 + ridge : correlation(selection, a, b);
    gsl_matrix_view view = gsl_matrix_view_array(inverse->values, count, count);
    if (gsl_linalg_cholesky_decomp1(&view.matrix) || gsl_linalg_cholesky_invert(&view.matrix))
        return count;
    size_t worst = 0;
    for (size_t a = 1; a < count; a++)
        if (matrix_row(inverse, a)[a] > matrix_row(inverse, worst)[worst])
            worst = a;
    return matrix_row(inverse, worst)[worst] > greatest_inflation ? worst : count;
}

static void drop_each(KeptColumns *selection, size_t (*find)(const KeptColumns *))
{
    for (size_t place; selection->count > 1 && (place = find(selection)) < selection->count;)
        memmove(selection->columns + place, selection->columns + place + 1,
                (--selection->count - place) * sizeof(size_t));
}

void spearman_select(const Matrix *features, bool *kept)
{
    g_autoptr(Matrix) correlations = spearman_matrix(features);
    g_autofree size_t *columns = g_new(size_t, features->columns);
    for (size_t i = 0; i < features->columns; i++) {
        columns[i] = i;
        kept[i] = false;
    }
    KeptColumns selection = {correlations, columns, features->columns};
    drop_each(&selection, most_correlated);
    drop_each(&selection, most_inflated);
    for (size_t i = 0; i < selection.count; i++)
        kept[columns[i]] = true;
}
