#include "learn/percentiles.h"

#include <gsl/gsl_sort_float.h>
#include <math.h>

enum { MOST_VALUES = 100 };

static Percentiles *percentiles_new(size_t columns, size_t count)
{
    Percentiles *percentiles = g_malloc(sizeof *percentiles + columns * count * sizeof(float));
    *percentiles = (Percentiles){columns, count};
    return percentiles;
}

Percentiles *percentiles_fit(const Matrix *matrix)
{
    const size_t count = MIN(matrix->rows, MOST_VALUES);
    Percentiles *percentiles = percentiles_new(matrix->columns, count);
    g_autofree float *sorted = g_new(float, matrix->rows);
    for (size_t column = 0; column < matrix->columns; column++) {
        for (size_t row = 0; row < matrix->rows; row++)
            sorted[row] = (float)matrix_row(matrix, row)[column];
        gsl_sort_float(sorted, 1, matrix->rows);
        for (size_t i = 0; i < count; i++)
            percentiles->values[column * count + i] = sorted[(2 * i + 1) * matrix->rows / (2 * count)];
    }
    return percentiles;
}

void percentiles_apply(const Percentiles *percentiles, double *row)
{
    const size_t count = percentiles->count;
    for (size_t column = 0; column < percentiles->columns; column++) {
        const float value = (float)row[column], *values = percentiles->values + column * count;
        int balance = 0;
        for (size_t i = 0; i < count; i++)
            balance += (values[i] < value) - (values[i] > value);
        row[column] = sqrt(3) * balance / (double)count; /* uniform on ±√3 */
    }
}

void percentiles_write(const Percentiles *percentiles, GByteArray *bytes)
{
    bytes_put_size(bytes, percentiles->count);
    for (size_t i = 0; i < percentiles->columns * percentiles->count; i++)
        bytes_put_float(bytes, percentiles->values[i]);
}

Percentiles *percentiles_read(ByteReader *reader, size_t columns)
{
    Percentiles *percentiles = percentiles_new(columns, bytes_get_size(reader, MOST_VALUES));
    reader->failed |= percentiles->count == 0;
    for (size_t i = 0; i < columns * percentiles->count; i++)
        percentiles->values[i] = bytes_get_float(reader);
    return percentiles;
}
