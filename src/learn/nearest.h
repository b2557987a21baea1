/* The nearest points by Euclidean distance, found by trying them all. */
#pragma once

#include "learn/dense.h"

/* For each row of `queries`, its k nearest columns of `points`, the nearest first; of equals, the earlier.
 * k is from 1 to the number of points. Free with g_free. */
size_t *nearest_find(const Matrix *queries, const Dense *points, size_t k);
