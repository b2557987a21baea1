/* Standardisation, nearest neighbours and XGBoost. */
#include "base/error.h"
#include "learn/library.h"
#include "learn/neighbours.h"
#include "learn/scaler.h"
#include "learn/xgboost.h"

#include <dlfcn.h>

enum { ROWS = 30, FEATURES = 4, OUTPUTS = 2 };

static Matrix *make_features(void)
{
    Matrix *features = matrix_new(ROWS, FEATURES);
    for (size_t i = 0; i < ROWS; i++)
        for (size_t j = 0; j < FEATURES; j++)
            matrix_edit_row(features, i)[j] = sin(1 + (double)i * ((double)j + 1.5)) * (double)(1 + i % 3);
    return features;
}

static Matrix *make_targets(const Matrix *features)
{
    Matrix *targets = matrix_new(ROWS, OUTPUTS);
    for (size_t i = 0; i < ROWS; i++) {
        matrix_edit_row(targets, i)[0] = (double)i;
        matrix_edit_row(targets, i)[1] = matrix_row(features, i)[0] * matrix_row(features, i)[1];
    }
    return targets;
}

static void test_scaler(void)
{
    g_autoptr(Matrix) matrix = matrix_new(3, 3);
    memcpy(matrix->values, (double[]){1, 0.1, NAN, 3, 0.1, NAN, NAN, 0.1, NAN}, 9 * sizeof(double));
    g_autoptr(Scaler) scaler = scaler_standardise(matrix);
    g_assert_cmpfloat(matrix_row(matrix, 0)[0], ==, -1);
    g_assert_true(isnan(matrix_row(matrix, 2)[0]));

    double row[] = {5, 9, 9};
    scaler_apply(scaler, row);
    g_assert_cmpmem(row, sizeof row, ((double[]){3, 0, 0}), sizeof row);
    scaler_undo(scaler, row);
    g_assert_cmpfloat(row[0], ==, 5);
    g_assert_cmpfloat_with_epsilon(row[1], 0.1, 1e-15);
}

static void predict_one(const Neighbours *neighbours, const double *features, double *outputs)
{
    g_autoptr(Matrix) query = matrix_new(1, FEATURES);
    memcpy(query->values, features, FEATURES * sizeof(double));
    neighbours_predict(neighbours, query, outputs);
}

/* The expected values are from scikit-learn 1.2's KNeighborsRegressor(5, metric="cosine"). */
static void test_neighbours(void)
{
    g_autoptr(Matrix) features = make_features();
    g_autoptr(Matrix) targets = make_targets(features);
    g_autoptr(Neighbours) neighbours = neighbours_new(features, targets, 5, DISTANCE_COSINE);
    double outputs[OUTPUTS];
    predict_one(neighbours, (double[]){1, 0.5, -2, 0.25}, outputs);
    g_assert_cmpfloat_with_epsilon(outputs[0], 11.4, 1e-6);
    g_assert_cmpfloat_with_epsilon(outputs[1], -0.54485583, 1e-6);
    predict_one(neighbours, (double[]){-3, 1, NAN, 1}, outputs);
    g_assert_cmpfloat_with_epsilon(outputs[0], 11.8, 1e-6);
    g_assert_cmpfloat_with_epsilon(outputs[1], -0.61765765, 1e-6);

    predict_one(neighbours, (double[]){NAN, NAN, NAN, NAN}, outputs);
    g_assert_cmpfloat_with_epsilon(outputs[0], (ROWS - 1) / 2.0, 1e-9);
}

/* What libxgboost itself predicts for one output of the training rows. */
static void ask_library(const Matrix *features, const Matrix *targets, size_t output, float *predicted)
{
    float inputs[ROWS][FEATURES], labels[ROWS];
    for (size_t i = 0; i < ROWS; i++) {
        labels[i] = (float)matrix_row(targets, i)[output];
        for (size_t j = 0; j < FEATURES; j++)
            inputs[i][j] = (float)matrix_row(features, i)[j];
    }
    void *library = dlopen("libxgboost.so.0", RTLD_NOW), *data, *booster;
    library = library ? library : dlopen("libxgboost.so", RTLD_NOW);
    int (*create)(const float *, uint64_t, uint64_t, float, void **) =
        dlsym(library, "XGDMatrixCreateFromMat");
    int (*set_info)(void *, const char *, const float *, uint64_t) = dlsym(library, "XGDMatrixSetFloatInfo");
    int (*create_booster)(void **, uint64_t, void **) = dlsym(library, "XGBoosterCreate");
    int (*set)(void *, const char *, const char *) = dlsym(library, "XGBoosterSetParam");
    int (*update)(void *, int, void *) = dlsym(library, "XGBoosterUpdateOneIter");
    int (*predict)(void *, void *, int, unsigned, int, uint64_t *, const float **) =
        dlsym(library, "XGBoosterPredict");
    int (*free_booster)(void *) = dlsym(library, "XGBoosterFree");
    int (*free_data)(void *) = dlsym(library, "XGDMatrixFree");
    g_assert_cmpint(create(inputs[0], ROWS, FEATURES, NAN, &data), ==, 0);
    set_info(data, "label", labels, ROWS);
    create_booster(&data, 1, &booster);
    set(booster, "nthread", "1");
    set(booster, "tree_method", "exact");
    set(booster, "base_score", "0");
    set(booster, "max_depth", "3");
    for (int round = 0; round < 8; round++)
        update(booster, round, data);
    uint64_t count;
    const float *values;
    g_assert_cmpint(predict(booster, data, 0, 0, 0, &count, &values), ==, 0);
    memcpy(predicted, values, ROWS * sizeof *values);
    free_booster(booster);
    free_data(data);
}

static void test_copied_trees_predict_as_xgboost_does(void)
{
    if (!library_load(&library_xgboost, "", NULL)) {
        g_test_skip("XGBoost is not installed");
        return;
    }
    g_autoptr(Matrix) features = make_features();
    g_autoptr(Matrix) targets = make_targets(features);
    for (size_t i = 0; i < ROWS; i += 4)
        matrix_edit_row(features, i)[i % 3] = NAN;
    g_autoptr(Forest) forest = xgboost_grow(features, targets, &(XgboostOptions){8, 3}, NULL, NULL);
    for (size_t output = 0; output < OUTPUTS; output++) {
        float expected[ROWS];
        ask_library(features, targets, output, expected);
        for (size_t i = 0; i < ROWS; i++) {
            double outputs[OUTPUTS];
            forest_predict(forest, matrix_row(features, i), outputs);
            g_assert_cmpfloat_with_epsilon(outputs[output], expected[i], 1e-4);
        }
    }

    Progress progress = {0};
    progress_cancel(&progress);
    g_autoptr(GError) error = NULL;
    g_assert_null(xgboost_grow(features, targets, &(XgboostOptions){8, 3}, &progress, &error));
    g_assert_error(error, VARSCOPE_ERROR, ERROR_CANCELLED);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/regressors/scaler", test_scaler);
    g_test_add_func("/regressors/neighbours", test_neighbours);
    g_test_add_func("/regressors/xgboost", test_copied_trees_predict_as_xgboost_does);
    return g_test_run();
}
