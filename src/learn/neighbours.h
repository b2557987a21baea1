/* Regression by the k nearest neighbours, by cosine similarity. */
#pragma once

#include "base/bytes.h"
#include "learn/matrix.h"

typedef struct Neighbours Neighbours;

/* Copies the examples, of which there is at least one, in single precision. Features should be standardised:
 * a missing one counts as 0. */
Neighbours *neighbours_new(const Matrix *features, const Matrix *targets, size_t k);
void neighbours_free(Neighbours *neighbours);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Neighbours, neighbours_free)

/* The mean targets of the k most similar examples and of any that tie with the last of them. Features that
 * are all missing therefore give the mean of every example. */
void neighbours_predict(const Neighbours *neighbours, const double *features, double *outputs);

void neighbours_write(const Neighbours *neighbours, GByteArray *bytes);

/* NULL, with the reader failed, unless it holds sound examples of these dimensions. */
Neighbours *neighbours_read(ByteReader *reader, size_t feature_count, size_t output_count);
