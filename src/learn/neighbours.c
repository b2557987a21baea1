#include "learn/neighbours.h"

#include "base/error.h"
#include "base/memory.h"
#include "learn/classifier.h"
#include "learn/dense.h"

#include <math.h>

enum { BATCH_ROWS = 48, CLASSIFIER_NEIGHBOURS = 5 };

const char *const distance_names[] = {"cosine", "euclidean", NULL};

struct Neighbours {
    size_t k;
    Distance distance;
    Dense *points;   /* a column for each example; of length 1 for DISTANCE_COSINE */
    Matrix *targets; /* a row for each */
};

/* Writes one example's coordinates, `step` apart. */
static void place_point(const double *features, size_t count, Distance distance, float *point, size_t step)
{
    double squares = 0;
    for (size_t i = 0; i < count && distance == DISTANCE_COSINE; i++)
        squares += isfinite(features[i]) ? features[i] * features[i] : 0;
    const double length = squares > 0 ? sqrt(squares) : 1;
    for (size_t i = 0; i < count; i++)
        point[i * step] = isfinite(features[i]) ? (float)(features[i] / length) : 0;
}

Neighbours *neighbours_new(const Matrix *features, const Matrix *targets, size_t k, Distance distance)
{
    Dense *points = dense_new(features->columns, features->rows);
    for (size_t row = 0; row < features->rows; row++)
        place_point(matrix_row(features, row), features->columns, distance, points->values + row,
                    points->stride);
    Matrix *copy = matrix_new(targets->rows, targets->columns);
    for (size_t i = 0; i < targets->rows * targets->columns; i++)
        copy->values[i] = (float)targets->values[i];
    return memory_copy(&(Neighbours){MIN(k, features->rows), distance, points, copy}, sizeof(Neighbours));
}

void neighbours_free(Neighbours *neighbours)
{
    dense_free(neighbours->points);
    g_free(neighbours->targets);
    g_free(neighbours);
}

/* Sets the k nearest examples to one query, and returns its distances to all. Queries must come in order:
 * `batch` holds the distances of several, which are much cheaper to work out together. */
static const float *find_nearest(const Neighbours *neighbours, const Matrix *queries, size_t query,
                                 Dense *batch, size_t *nearest)
{
    const size_t k = neighbours->k;
    const bool cosine = neighbours->distance == DISTANCE_COSINE;
    if (query % BATCH_ROWS == 0) {
        g_autoptr(Dense) rows = dense_new(MIN(BATCH_ROWS, queries->rows - query), queries->columns);
        for (size_t i = 0; i < rows->rows; i++)
            place_point(matrix_row(queries, query + i), rows->columns, neighbours->distance,
                        dense_row(rows, i), 1);
        (cosine ? dense_multiply : dense_squared_distances)(rows, neighbours->points, batch);
    }
    float *distances = dense_row(batch, query % BATCH_ROWS);
    for (size_t point = 0; point < batch->columns && cosine; point++)
        distances[point] = -distances[point];
    for (size_t point = 0; point < batch->columns; point++) {
        if (point >= k && distances[point] >= distances[nearest[k - 1]])
            continue;
        size_t place = MIN(point, k - 1);
        for (; place > 0 && distances[point] < distances[nearest[place - 1]]; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = point;
    }
    return distances;
}

void neighbours_predict(const Neighbours *neighbours, const Matrix *queries, double *outputs)
{
    const Matrix *targets = neighbours->targets;
    g_autoptr(Dense) batch = dense_new(MIN(BATCH_ROWS, queries->rows), targets->rows);
    g_autofree size_t *nearest = g_new0(size_t, targets->rows);
    for (size_t query = 0; query < queries->rows; query++, outputs += targets->columns) {
        const float *distances = find_nearest(neighbours, queries, query, batch, nearest);
        size_t count = neighbours->k;
        const size_t last = nearest[count - 1];
        for (size_t point = last + 1; neighbours->distance == DISTANCE_COSINE && point < targets->rows;
             point++)
            if (distances[point] == distances[last])
                nearest[count++] = point;
        for (size_t column = 0; column < targets->columns; column++) {
            double sum = 0;
            for (size_t i = 0; i < count; i++)
                sum += matrix_row(targets, nearest[i])[column];
            outputs[column] = sum / (double)count;
        }
    }
}

size_t *neighbours_among(const Matrix *features, size_t k)
{
    g_autoptr(Neighbours) neighbours = neighbours_new(features, &(Matrix){0}, k, DISTANCE_EUCLIDEAN);
    g_autoptr(Dense) batch = dense_new(BATCH_ROWS, features->rows);
    size_t *nearest = g_new0(size_t, features->rows * k);
    for (size_t row = 0; row < features->rows; row++)
        find_nearest(neighbours, features, row, batch, nearest + row * k);
    return nearest;
}

void neighbours_write(const Neighbours *neighbours, GByteArray *bytes)
{
    bytes_put_size(bytes, neighbours->targets->rows);
    /* k is at most the rows, so a number above them can stand for the other distance. */
    bytes_put_size(bytes, neighbours->k + neighbours->distance * neighbours->targets->rows);
    for (size_t row = 0; row < neighbours->targets->rows; row++) {
        for (size_t i = 0; i < neighbours->points->rows; i++)
            bytes_put_float(bytes, dense_row(neighbours->points, i)[row]);
        for (size_t i = 0; i < neighbours->targets->columns; i++)
            bytes_put_float(bytes, (float)matrix_row(neighbours->targets, row)[i]);
    }
}

Neighbours *neighbours_read(ByteReader *reader, size_t feature_count, size_t output_count)
{
    const size_t rows = bytes_get_count(reader, (feature_count + output_count) * sizeof(float));
    g_autoptr(Neighbours) neighbours = g_new(Neighbours, 1);
    const size_t k = bytes_get_size(reader, 2 * rows);
    const bool cosine = k <= rows;
    *neighbours = (Neighbours){cosine ? k : k - rows, cosine ? DISTANCE_COSINE : DISTANCE_EUCLIDEAN,
                               dense_new(feature_count, rows), matrix_new(rows, output_count)};
    reader->failed |= neighbours->k == 0;
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < feature_count + output_count; i++) {
            const float value = bytes_get_float(reader);
            reader->failed |= !isfinite(value) || (cosine && i < feature_count && fabsf(value) > 1);
            if (i < feature_count)
                dense_row(neighbours->points, i)[row] = value;
            else
                matrix_edit_row(neighbours->targets, row)[i - feature_count] = value;
        }
    return reader->failed ? NULL : g_steal_pointer(&neighbours);
}

static void *fit(const Examples *examples, const FitOptions *options G_GNUC_UNUSED)
{
    g_autoptr(Matrix) labels = examples_targets(examples);
    return neighbours_new(examples->features, labels, CLASSIFIER_NEIGHBOURS, DISTANCE_EUCLIDEAN);
}

static void predict(const void *model, const Matrix *features, double *chances)
{
    neighbours_predict(model, features, chances);
}

const Classifier classifier_knn = {.name = "knn",
                                   .title = N_("nearest neighbours"),
                                   .typical_s = 0.005,
                                   .quadratic = true,
                                   .fit = fit,
                                   .predict = predict,
                                   .free = (GDestroyNotify)neighbours_free};
