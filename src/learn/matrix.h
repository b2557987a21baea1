/* A table of numbers with one row for each example. NaN marks a missing value. */
#pragma once

#include <glib.h>

typedef struct {
    size_t rows, columns;
    double values[]; /* row after row */
} Matrix;

/* All zeros. Free with g_free. */
static inline Matrix *matrix_new(size_t rows, size_t columns)
{
    Matrix *matrix = g_malloc0(sizeof *matrix + rows * columns * sizeof(double));
    matrix->rows = rows;
    matrix->columns = columns;
    return matrix;
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matrix, g_free)

static inline const double *matrix_row(const Matrix *matrix, size_t row)
{
    return matrix->values + row * matrix->columns;
}

static inline double *matrix_edit_row(Matrix *matrix, size_t row)
{
    return matrix->values + row * matrix->columns;
}
