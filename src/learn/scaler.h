/* Standardisation: each column is centred on its mean and divided by its deviation. */
#pragma once

#include "base/bytes.h"
#include "learn/matrix.h"

typedef struct {
    size_t columns;
    struct {
        double mean, sd; /* an sd of 0 marks a column that never varied, and so says nothing */
    } of[];
} Scaler;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scaler, g_free)

/* Fits a scaler to the values that are not missing, and applies it to every row. */
Scaler *scaler_standardise(Matrix *matrix);

/* Missing values stay missing. */
void scaler_apply(const Scaler *scaler, double *row);
void scaler_undo(const Scaler *scaler, double *row);

void scaler_write(const Scaler *scaler, GByteArray *bytes);

/* NULL, with the reader failed, unless it holds a sound scaler of this many columns. */
Scaler *scaler_read(ByteReader *reader, size_t columns);
