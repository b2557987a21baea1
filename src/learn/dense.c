#include "learn/dense.h"

#include <stdlib.h>
#include <string.h>

/* Sums are kept in small arrays of a fixed size, whose loops the compiler unrolls into vector registers. */
#define UNROLLED _Pragma("GCC unroll 16")
#define BLOCK static inline __attribute__((always_inline))

enum { ALIGNMENT = DENSE_LANES * sizeof(float), BLOCK_ROWS = 6, DOUBLE_LANES = 8, GRAM_ROWS = 4 };

static size_t round_up(size_t count, size_t multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

Dense *dense_new(size_t rows, size_t columns)
{
    Dense *dense = g_new(Dense, 1);
    *dense = (Dense){rows, columns, round_up(columns, DENSE_LANES), NULL};
    const size_t bytes = MAX(rows * dense->stride, DENSE_LANES) * sizeof(float);
    dense->values = aligned_alloc(ALIGNMENT, bytes);
    if (!dense->values)
        g_error("out of memory");
    memset(dense->values, 0, bytes);
    return dense;
}

Dense *dense_from_matrix(const Matrix *matrix)
{
    Dense *dense = dense_new(matrix->rows, matrix->columns);
    for (size_t row = 0; row < matrix->rows; row++)
        for (size_t column = 0; column < matrix->columns; column++)
            dense_row(dense, row)[column] = (float)matrix_row(matrix, row)[column];
    return dense;
}

Dense *dense_from_transpose(const Matrix *matrix)
{
    Dense *dense = dense_new(matrix->columns, matrix->rows);
    for (size_t row = 0; row < matrix->rows; row++)
        for (size_t column = 0; column < matrix->columns; column++)
            dense_row(dense, column)[row] = (float)matrix_row(matrix, row)[column];
    return dense;
}

void dense_free(Dense *dense)
{
    if (dense)
        free(dense->values);
    g_free(dense);
}

/* A left factor, which is read one number at a time and so may lie either way in memory. */
typedef struct {
    const float *values;
    size_t rows, depth;
    size_t row_step, depth_step;
} Factor;

typedef enum { TERM_PRODUCT, TERM_SQUARED_DIFFERENCE } Term;

BLOCK void sum_block(Term term, const Factor *left, const Dense *right, size_t row, size_t rows,
                     size_t column, Dense *result)
{
    float sums[BLOCK_ROWS][DENSE_LANES] = {{0}};
    const float *factors = left->values + row * left->row_step, *values = right->values + column;
    for (size_t k = 0; k < left->depth; k++, factors += left->depth_step, values += right->stride) {
        UNROLLED
        for (size_t i = 0; i < rows; i++) {
            for (size_t lane = 0; lane < DENSE_LANES; lane++) {
                const float a = factors[i * left->row_step], b = values[lane];
                sums[i][lane] += term == TERM_PRODUCT ? a * b : (a - b) * (a - b);
            }
        }
    }
    UNROLLED
    for (size_t i = 0; i < rows; i++)
        memcpy(dense_row(result, row + i) + column, sums[i], sizeof sums[i]);
}

BLOCK void sum_terms(Term term, const Factor *left, const Dense *right, Dense *result)
{
    for (size_t column = 0; column < right->stride; column += DENSE_LANES) {
        size_t row = 0;
        for (; row + BLOCK_ROWS <= left->rows; row += BLOCK_ROWS)
            sum_block(term, left, right, row, BLOCK_ROWS, column, result);
        for (; row < left->rows; row++)
            sum_block(term, left, right, row, 1, column, result);
    }
}

static Factor by_rows(const Dense *dense)
{
    return (Factor){dense->values, dense->rows, dense->columns, dense->stride, 1};
}

DENSE_VECTORISED void dense_multiply(const Dense *left, const Dense *right, Dense *product)
{
    const Factor factor = by_rows(left);
    sum_terms(TERM_PRODUCT, &factor, right, product);
}

DENSE_VECTORISED void dense_multiply_transposed(const Dense *left, const Dense *right, Dense *product)
{
    const Factor factor = {left->values, left->columns, left->rows, 1, left->stride};
    sum_terms(TERM_PRODUCT, &factor, right, product);
}

DENSE_VECTORISED void dense_squared_distances(const Dense *left, const Dense *right, Dense *distances)
{
    const Factor factor = by_rows(left);
    sum_terms(TERM_SQUARED_DIFFERENCE, &factor, right, distances);
}

/* Adds the products of GRAM_ROWS rows to the lower triangle, which is thus read and written less often. */
DENSE_VECTORISED static void add_products(Matrix *restrict sums, const Matrix *restrict rows,
                                          const double *weights)
{
    for (size_t i = 0; i < sums->rows; i++) {
        double factors[GRAM_ROWS];
        for (size_t k = 0; k < GRAM_ROWS; k++)
            factors[k] = weights[k] * matrix_row(rows, k)[i];
        double *restrict sum = matrix_edit_row(sums, i);
        const double *restrict a = matrix_row(rows, 0), *restrict b = matrix_row(rows, 1);
        const double *restrict c = matrix_row(rows, 2), *restrict d = matrix_row(rows, 3);
        for (size_t start = 0; start <= i; start += DOUBLE_LANES) {
            double terms[DOUBLE_LANES];
            for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
                terms[lane] = sum[start + lane] + factors[0] * a[start + lane] +
                              factors[1] * b[start + lane] + factors[2] * c[start + lane] +
                              factors[3] * d[start + lane];
            memcpy(sum + start, terms, sizeof terms);
        }
    }
}

Matrix *dense_gram(const Matrix *matrix, const double *weights)
{
    const size_t size = matrix->columns, padded = round_up(size, DOUBLE_LANES);
    g_autoptr(Matrix) sums = matrix_new(size, padded);
    g_autoptr(Matrix) rows = matrix_new(GRAM_ROWS, padded);
    for (size_t first = 0; first < matrix->rows; first += GRAM_ROWS) {
        double row_weights[GRAM_ROWS] = {0};
        for (size_t k = 0; k < MIN(GRAM_ROWS, matrix->rows - first); k++) {
            memcpy(matrix_edit_row(rows, k), matrix_row(matrix, first + k), size * sizeof(double));
            row_weights[k] = weights ? weights[first + k] : 1;
        }
        add_products(sums, rows, row_weights);
    }
    Matrix *gram = matrix_new(size, size);
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            matrix_edit_row(gram, i)[j] = matrix_row(sums, MAX(i, j))[MIN(i, j)];
    return gram;
}

DENSE_VECTORISED double dense_dot(const double *a, const double *b, size_t count)
{
    double sums[DOUBLE_LANES] = {0}, total = 0;
    size_t i = 0;
    for (; i + DOUBLE_LANES <= count; i += DOUBLE_LANES)
        for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
            sums[lane] += a[i + lane] * b[i + lane];
    for (; i < count; i++)
        total += a[i] * b[i];
    for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
        total += sums[lane];
    return total;
}

DENSE_VECTORISED void dense_add_scaled(double *restrict sum, double factor, const double *restrict values,
                                       size_t count)
{
    size_t i = 0;
    for (; i + DOUBLE_LANES <= count; i += DOUBLE_LANES)
        for (size_t lane = 0; lane < DOUBLE_LANES; lane++)
            sum[i + lane] += factor * values[i + lane];
    for (; i < count; i++)
        sum[i] += factor * values[i];
}
