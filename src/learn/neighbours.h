/* The k nearest neighbours, found by trying every example. The classifier `knn` is this regression on labels.
 */
#pragma once

#include "base/bytes.h"
#include "learn/matrix.h"

typedef enum { DISTANCE_COSINE, DISTANCE_EUCLIDEAN } Distance;

/* As in flags and JSON, by Distance, and ending in NULL. */
extern const char *const distance_names[];

typedef struct Neighbours Neighbours;

/* Copies the examples, of which there is at least one, in single precision. Features should be standardised:
 * a missing one counts as 0. */
Neighbours *neighbours_new(const Matrix *features, const Matrix *targets, size_t k, Distance distance);
void neighbours_free(Neighbours *neighbours);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Neighbours, neighbours_free)

/* Sets a row of `outputs` for each query: the mean targets of its k nearest examples. Of equals the earlier
 * count; but by cosine all do, so that features that are all missing give the mean of every example. */
void neighbours_predict(const Neighbours *neighbours, const Matrix *queries, double *outputs);

/* For each row, its k nearest rows by Euclidean distance, the nearest first. Free with g_free. */
size_t *neighbours_among(const Matrix *features, size_t k);

/* Reading gives NULL, with the reader failed, unless it holds
 * sound examples of these dimensions. */
void neighbours_write(const Neighbours *neighbours, GByteArray *bytes);
Neighbours *neighbours_read(ByteReader *reader, size_t feature_count, size_t output_count);
