/* Products of dense matrices, blocked for the CPU's vector registers. Every CPU adds the same terms in the
 * same order, so results do not depend on which instructions it has. */
#pragma once

#include "learn/matrix.h"

/* Compiles a function for each width of vector; the loader picks one. Clang 14 leaves such a function
 * without the name that other files call it by. */
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define DENSE_VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define DENSE_VECTORISED
#endif

enum { DENSE_LANES = 16 };

/* Single precision, with each row padded by zeros to a multiple of DENSE_LANES. */
typedef struct {
    size_t rows, columns;
    size_t stride; /* of a row, with its padding */
    float *values;
} Dense;

/* All zeros. */
Dense *dense_new(size_t rows, size_t columns);
Dense *dense_from_matrix(const Matrix *matrix);
Dense *dense_from_transpose(const Matrix *matrix);
void dense_free(Dense *dense);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Dense, dense_free)

static inline float *dense_row(const Dense *dense, size_t row)
{
    return dense->values + row * dense->stride;
}

/* A view of some rows, which owns nothing. */
static inline Dense dense_rows(const Dense *dense, size_t first, size_t count)
{
    return (Dense){count, dense->columns, dense->stride, dense_row(dense, first)};
}

/* These overwrite the first rows of `product`, which is as wide as `right`, with left × right, and with the
 * transpose of left × right. */
void dense_multiply(const Dense *left, const Dense *right, Dense *product);
void dense_multiply_transposed(const Dense *left, const Dense *right, Dense *product);

/* Likewise, from each row of `left` to each column of `right`. The result's padding is not zero. */
void dense_squared_distances(const Dense *left, const Dense *right, Dense *distances);

/* In double precision: the transpose of the matrix × the matrix, with each row weighted (NULL for all 1). */
Matrix *dense_gram(const Matrix *matrix, const double *weights);

double dense_dot(const double *a, const double *b, size_t count);

/* sum += factor × values. */
void dense_add_scaled(double *sum, double factor, const double *values, size_t count);
