/* Each value replaced by its place among the training values of its column. Unlike standardisation, this
 * gives an extreme value no great weight, and a column that is seldom anything but 0 a small one. */
#pragma once

#include "base/bytes.h"
#include "learn/matrix.h"

typedef struct {
    size_t columns, count;
    float values[]; /* `count` for each column, ascending */
} Percentiles;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Percentiles, g_free)

/* The matrix has at least one row, and no missing value. */
Percentiles *percentiles_fit(const Matrix *matrix);

/* Ties take their middle place. Over the training rows, each column then has a mean of 0 and, without ties, a
 * deviation of 1. A missing value becomes 0. */
void percentiles_apply(const Percentiles *percentiles, double *row);

void percentiles_write(const Percentiles *percentiles, GByteArray *bytes);

/* The result is of use only if the reader has not failed. */
Percentiles *percentiles_read(ByteReader *reader, size_t columns);
