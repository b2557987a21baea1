/* Linear discriminant analysis: both classes are taken to be normal, with one covariance. */
#include "base/error.h"
#include "learn/dense.h"
#include "learn/linear.h"

#include <gsl/gsl_eigen.h>

/* Directions of less variance, with each feature scaled to 1, are ignored: the square of scikit-learn's
 * `tol`. */
static const double least_variance = 1e-8;

/* A feature that varies less than this within the classes does so by rounding alone. */
static const double least_sd = 1e-12;

/* A row for each label. */
static Matrix *class_means(const Examples *examples, double prior)
{
    const Matrix *features = examples->features;
    Matrix *means = matrix_new(2, features->columns);
    for (size_t row = 0; row < features->rows; row++) {
        const bool label = examples->labels[row];
        dense_add_scaled(matrix_edit_row(means, label),
                         1 / ((label ? prior : 1 - prior) * (double)features->rows),
                         matrix_row(features, row), features->columns);
    }
    return means;
}

static Matrix *pooled_covariance(const Examples *examples, const Matrix *means)
{
    const Matrix *features = examples->features;
    g_autoptr(Matrix) centred = matrix_new(features->rows, features->columns);
    for (size_t row = 0; row < features->rows; row++)
        for (size_t i = 0; i < features->columns; i++)
            matrix_edit_row(centred, row)[i] =
                matrix_row(features, row)[i] - matrix_row(means, examples->labels[row])[i];
    Matrix *covariance = dense_gram(centred, NULL);
    for (size_t i = 0; i < covariance->rows * covariance->columns; i++)
        covariance->values[i] /= (double)(MAX(features->rows, 3) - 2);
    return covariance;
}

/* Adds the pseudo-inverse of `symmetric`, which it destroys, times `vector` to `solution`. */
static void solve_symmetric(Matrix *symmetric, const double *vector, double *solution)
{
    const size_t size = symmetric->rows;
    g_autoptr(Matrix) directions = matrix_new(size, size);
    g_autofree double *variances = g_new0(double, size);
    gsl_matrix_view input = gsl_matrix_view_array(symmetric->values, size, size);
    gsl_matrix_view vectors = gsl_matrix_view_array(directions->values, size, size);
    gsl_vector_view values = gsl_vector_view_array(variances, size);
    gsl_eigen_symmv_workspace *workspace = gsl_eigen_symmv_alloc(size);
    gsl_eigen_symmv(&input.matrix, &values.vector, &vectors.matrix, workspace);
    gsl_eigen_symmv_free(workspace);
    gsl_matrix_transpose(&vectors.matrix);
    for (size_t i = 0; i < size; i++)
        if (variances[i] > least_variance)
            dense_add_scaled(solution, dense_dot(matrix_row(directions, i), vector, size) / variances[i],
                             matrix_row(directions, i), size);
}

static void *fit(const Examples *examples, const FitOptions *options G_GNUC_UNUSED)
{
    const size_t size = examples->features->columns;
    const double prior = examples_prior(examples);
    g_autoptr(Matrix) means = class_means(examples, prior);
    g_autoptr(Matrix) covariance = pooled_covariance(examples, means);
    g_autofree double *scales = g_new(double, size);
    g_autofree double *gaps = g_new(double, size);
    for (size_t i = 0; i < size; i++) {
        const double sd = sqrt(matrix_row(covariance, i)[i]);
        scales[i] = sd > least_sd ? sd : 1;
        gaps[i] = (matrix_row(means, true)[i] - matrix_row(means, false)[i]) / scales[i];
    }
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            matrix_edit_row(covariance, i)[j] /= scales[i] * scales[j];

    Linear *model = linear_new(size);
    solve_symmetric(covariance, gaps, model->weights);
    model->intercept = log(prior / (1 - prior));
    for (size_t i = 0; i < size; i++) {
        model->weights[i] /= scales[i];
        model->intercept -=
            model->weights[i] * (matrix_row(means, true)[i] + matrix_row(means, false)[i]) / 2;
    }
    return model;
}

const Classifier classifier_lda = {.name = "lda",
                                   .title = N_("linear discriminant analysis"),
                                   .typical_s = 0.005,
                                   .fit = fit,
                                   .predict = linear_predict,
                                   .free = g_free};
