#include "predict/distribution/regressor.h"

#include "learn/neighbours.h"
#include "learn/xgboost.h"

enum { NEIGHBOURS = 15, FOREST_TREES = 100 }; /* the paper's k; scikit-learn's default */

/* A few dozen examples are fitted closely by then; the default of 100 deeper rounds only takes longer. */
static const XgboostOptions boosting = {.rounds = 25, .max_depth = 3};

static void *fit_neighbours(const Matrix *features, const Matrix *targets,
                            G_GNUC_UNUSED const TrainOptions *options, G_GNUC_UNUSED const Progress *progress,
                            G_GNUC_UNUSED GError **error)
{
    return neighbours_new(features, targets, NEIGHBOURS);
}

static void predict_neighbours(const void *fitted, const double *features, double *outputs)
{
    neighbours_predict(fitted, features, outputs);
}

static void write_neighbours(const void *fitted, GByteArray *bytes)
{
    neighbours_write(fitted, bytes);
}

static void *read_neighbours(ByteReader *reader, size_t feature_count, size_t output_count)
{
    return neighbours_read(reader, feature_count, output_count);
}

static void free_neighbours(void *fitted)
{
    neighbours_free(fitted);
}

static void *fit_forest(const Matrix *features, const Matrix *targets, const TrainOptions *options,
                        G_GNUC_UNUSED const Progress *progress, G_GNUC_UNUSED GError **error)
{
    g_autoptr(RankedMatrix) ranked = ranks_new(features);
    const ForestOptions forest = {
        .tree_count = FOREST_TREES, .bootstrap = true, .seed = options->seed, .threads = options->threads};
    return forest_grow(&(TreeExamples){.features = ranked, .targets = targets}, &forest, NULL);
}

static void *fit_boosted(const Matrix *features, const Matrix *targets,
                         G_GNUC_UNUSED const TrainOptions *options, const Progress *progress, GError **error)
{
    return xgboost_grow(features, targets, &boosting, progress, error);
}

static void predict_forest(const void *fitted, const double *features, double *outputs)
{
    forest_predict(fitted, features, outputs);
}

static void write_forest(const void *fitted, GByteArray *bytes)
{
    forest_write(fitted, bytes);
}

static void *read_forest(ByteReader *reader, size_t feature_count, size_t output_count)
{
    return forest_read(reader, feature_count, output_count);
}

static void free_forest(void *fitted)
{
    forest_free(fitted);
}

const Regressor regressor_knn = {fit_neighbours, predict_neighbours, write_neighbours, read_neighbours,
                                 free_neighbours};
const Regressor regressor_rf = {fit_forest, predict_forest, write_forest, read_forest, free_forest};
const Regressor regressor_xgboost = {fit_boosted, predict_forest, write_forest, read_forest, free_forest};
