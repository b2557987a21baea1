/* The search for nearest points, and the classifier that lets five of them vote. */
#include "learn/nearest.h"

#include "base/error.h"
#include "learn/classifier.h"

enum { BATCH_ROWS = 48, VOTERS = 5 };

static void pick_nearest(const float *distances, size_t count, size_t k, size_t *nearest)
{
    for (size_t point = 0; point < count; point++) {
        if (point >= k && distances[point] >= distances[nearest[k - 1]])
            continue;
        size_t place = MIN(point, k - 1);
        for (; place > 0 && distances[point] < distances[nearest[place - 1]]; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = point;
    }
}

size_t *nearest_find(const Matrix *queries, const Dense *points, size_t k)
{
    g_autoptr(Dense) rows = dense_from_matrix(queries);
    g_autoptr(Dense) distances = dense_new(BATCH_ROWS, points->columns);
    size_t *nearest = g_new0(size_t, queries->rows * k);
    for (size_t first = 0; first < rows->rows; first += BATCH_ROWS) {
        const Dense batch = dense_rows(rows, first, MIN(BATCH_ROWS, rows->rows - first));
        dense_squared_distances(&batch, points, distances);
        for (size_t i = 0; i < batch.rows; i++)
            pick_nearest(dense_row(distances, i), points->columns, k, nearest + (first + i) * k);
    }
    return nearest;
}

typedef struct {
    Dense *points;
    bool *labels;
} Voters;

static void *fit(const Examples *examples, const FitOptions *options G_GNUC_UNUSED)
{
    Voters *voters = g_new(Voters, 1);
    *voters = (Voters){dense_from_transpose(examples->features),
                       g_memdup2(examples->labels, examples->features->rows * sizeof(bool))};
    return voters;
}

static void predict(const void *model, const Matrix *features, double *chances)
{
    const Voters *voters = model;
    const size_t k = MIN(VOTERS, voters->points->columns);
    g_autofree size_t *nearest = nearest_find(features, voters->points, k);
    for (size_t row = 0; row < features->rows; row++) {
        size_t votes = 0;
        for (size_t i = 0; i < k; i++)
            votes += voters->labels[nearest[row * k + i]];
        chances[row] = (double)votes / (double)k;
    }
}

static void free_model(void *model)
{
    Voters *voters = model;
    dense_free(voters->points);
    g_free(voters->labels);
    g_free(voters);
}

const Classifier classifier_knn = {.name = "knn",
                                   .title = N_("nearest neighbours"),
                                   .typical_s = 0.005,
                                   .quadratic = true,
                                   .fit = fit,
                                   .predict = predict,
                                   .free = free_model};
