/* Features replaced by their ranks. Ranking once lets any number of trees grow with no further sorting. */
#pragma once

#include "learn/matrix.h"

#include <stdint.h>

typedef struct {
    size_t level_count;  /* also the rank of a missing value */
    float *levels;       /* the distinct values, ascending */
    uint16_t *ranks;     /* for each row, an index into `levels` */
    uint16_t commonest;  /* the rank that most rows have */
    uint32_t *rare_rows; /* those with any other rank, ascending */
    size_t rare_count;
} RankedColumn;

typedef struct {
    size_t rows, column_count;
    RankedColumn columns[];
} RankedMatrix;

/* Values are compared in single precision. Past 65,535 distinct values, neighbours share a level, which is
 * the greatest of them. */
RankedMatrix *ranks_new(const Matrix *features);
void ranks_free(RankedMatrix *ranked);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RankedMatrix, ranks_free)
