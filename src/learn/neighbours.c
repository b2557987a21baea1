#include "learn/neighbours.h"

#include <gsl/gsl_statistics_double.h>
#include <math.h>

struct Neighbours {
    size_t k, rows, feature_count, output_count;
    float values[]; /* for each row: its features, scaled to length 1, then its targets */
};

static size_t value_count(const Neighbours *neighbours)
{
    return neighbours->rows * (neighbours->feature_count + neighbours->output_count);
}

static const float *row_of(const Neighbours *neighbours, size_t row)
{
    return neighbours->values + row * (neighbours->feature_count + neighbours->output_count);
}

static Neighbours *allocate(size_t k, size_t rows, size_t feature_count, size_t output_count)
{
    Neighbours *neighbours =
        g_malloc(sizeof *neighbours + rows * (feature_count + output_count) * sizeof(float));
    *neighbours = (Neighbours){k, rows, feature_count, output_count};
    return neighbours;
}

static void to_direction(const double *features, size_t count, float *direction)
{
    double length = 0;
    for (size_t i = 0; i < count; i++)
        length += isfinite(features[i]) ? features[i] * features[i] : 0;
    length = sqrt(length);
    for (size_t i = 0; i < count; i++)
        direction[i] = isfinite(features[i]) && length > 0 ? (float)(features[i] / length) : 0;
}

Neighbours *neighbours_new(const Matrix *features, const Matrix *targets, size_t k)
{
    Neighbours *neighbours =
        allocate(MIN(k, features->rows), features->rows, features->columns, targets->columns);
    float *next = neighbours->values;
    for (size_t row = 0; row < features->rows; row++) {
        to_direction(matrix_row(features, row), features->columns, next);
        next += features->columns;
        for (size_t i = 0; i < targets->columns; i++)
            *next++ = (float)matrix_row(targets, row)[i];
    }
    return neighbours;
}

void neighbours_free(Neighbours *neighbours)
{
    g_free(neighbours);
}

void neighbours_predict(const Neighbours *neighbours, const double *features, double *outputs)
{
    g_autofree float *direction = g_new(float, neighbours->feature_count);
    to_direction(features, neighbours->feature_count, direction);
    g_autofree double *similarities = g_new0(double, neighbours->rows);
    for (size_t row = 0; row < neighbours->rows; row++)
        for (size_t i = 0; i < neighbours->feature_count; i++)
            similarities[row] += (double)direction[i] * row_of(neighbours, row)[i];
    g_autofree double *scratch = g_memdup2(similarities, neighbours->rows * sizeof(double));
    const double least = gsl_stats_select(scratch, 1, neighbours->rows, neighbours->rows - neighbours->k);

    memset(outputs, 0, neighbours->output_count * sizeof *outputs);
    double taken = 0;
    for (size_t row = 0; row < neighbours->rows; row++) {
        if (similarities[row] < least)
            continue;
        taken++;
        const float *targets = row_of(neighbours, row) + neighbours->feature_count;
        for (size_t i = 0; i < neighbours->output_count; i++)
            outputs[i] += (targets[i] - outputs[i]) / taken;
    }
}

void neighbours_write(const Neighbours *neighbours, GByteArray *bytes)
{
    bytes_put_size(bytes, neighbours->rows);
    bytes_put_size(bytes, neighbours->k);
    for (size_t i = 0; i < value_count(neighbours); i++)
        bytes_put_float(bytes, neighbours->values[i]);
}

Neighbours *neighbours_read(ByteReader *reader, size_t feature_count, size_t output_count)
{
    const size_t rows = bytes_get_count(reader, (feature_count + output_count) * sizeof(float));
    const size_t k = bytes_get_size(reader, rows);
    reader->failed |= k == 0;
    g_autoptr(Neighbours) neighbours = allocate(k, rows, feature_count, output_count);
    for (size_t i = 0; i < value_count(neighbours); i++) {
        neighbours->values[i] = bytes_get_float(reader);
        reader->failed |= !isfinite(neighbours->values[i]);
    }
    return reader->failed ? NULL : g_steal_pointer(&neighbours);
}
