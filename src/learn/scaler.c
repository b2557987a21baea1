#include "learn/scaler.h"

#include "stats/moments.h"

#include <math.h>

/* A deviation below this share of the mean is rounding. */
static const double least_variation = 1e-12;

static Scaler *scaler_new(size_t columns)
{
    Scaler *scaler = g_malloc0(sizeof *scaler + columns * sizeof scaler->of[0]);
    scaler->columns = columns;
    return scaler;
}

Scaler *scaler_standardise(Matrix *matrix)
{
    Scaler *scaler = scaler_new(matrix->columns);
    g_autofree double *values = g_new(double, matrix->rows);
    for (size_t column = 0; column < matrix->columns; column++) {
        for (size_t row = 0; row < matrix->rows; row++)
            values[row] = matrix_row(matrix, row)[column];
        const Moments moments = moments_of(values, matrix->rows);
        if (!isfinite(moments.mean) || !isfinite(moments.sd))
            continue;
        scaler->of[column].mean = moments.mean;
        scaler->of[column].sd = moments.sd > least_variation * fabs(moments.mean) ? moments.sd : 0;
    }
    for (size_t row = 0; row < matrix->rows; row++)
        scaler_apply(scaler, matrix_edit_row(matrix, row));
    return scaler;
}

void scaler_apply(const Scaler *scaler, double *row)
{
    for (size_t i = 0; i < scaler->columns; i++)
        if (!isfinite(row[i]))
            row[i] = NAN;
        else
            row[i] = scaler->of[i].sd > 0 ? (row[i] - scaler->of[i].mean) / scaler->of[i].sd : 0;
}

void scaler_undo(const Scaler *scaler, double *row)
{
    for (size_t i = 0; i < scaler->columns; i++)
        row[i] = scaler->of[i].mean + scaler->of[i].sd * row[i];
}

void scaler_write(const Scaler *scaler, GByteArray *bytes)
{
    bytes_put_size(bytes, scaler->columns);
    for (size_t i = 0; i < scaler->columns; i++) {
        bytes_put_double(bytes, scaler->of[i].mean);
        bytes_put_double(bytes, scaler->of[i].sd);
    }
}

Scaler *scaler_read(ByteReader *reader, size_t columns)
{
    reader->failed |= bytes_get_count(reader, 2 * sizeof(double)) != columns;
    if (reader->failed)
        return NULL;
    g_autoptr(Scaler) scaler = scaler_new(columns);
    for (size_t i = 0; i < columns; i++) {
        scaler->of[i].mean = bytes_get_double(reader);
        scaler->of[i].sd = bytes_get_double(reader);
        reader->failed |=
            !isfinite(scaler->of[i].mean) || !isfinite(scaler->of[i].sd) || scaler->of[i].sd < 0;
    }
    return reader->failed ? NULL : g_steal_pointer(&scaler);
}
