/* Logistic regression is fitted by Newton's method, with steps halved until the loss falls. The loss is
 * strictly convex, so this is the model that scikit-learn's L-BFGS converges to, in about ten steps. */
#include "learn/linear.h"

#include "base/error.h"
#include "learn/dense.h"

#include <gsl/gsl_linalg.h>
#include <string.h>

Linear *linear_new(size_t columns)
{
    Linear *model = g_malloc0(sizeof *model + columns * sizeof(double));
    model->columns = columns;
    return model;
}

double linear_log_odds(const Linear *model, const double *features)
{
    return model->intercept + dense_dot(model->weights, features, model->columns);
}

void linear_predict(const void *model, const Matrix *features, double *chances)
{
    for (size_t row = 0; row < features->rows; row++)
        chances[row] = logistic(linear_log_odds(model, matrix_row(features, row)));
}

enum { MAX_STEPS = 100, MAX_HALVINGS = 40 };

/* A step that promises less than this share of the loss is the last. */
static const double tolerance = 1e-9;

typedef struct {
    const Examples *examples;
    const Matrix *design; /* the features, then a column of ones */
    double c;
} LogisticProblem;

static Matrix *with_ones(const Matrix *features)
{
    Matrix *design = matrix_new(features->rows, features->columns + 1);
    for (size_t row = 0; row < features->rows; row++) {
        memcpy(matrix_edit_row(design, row), matrix_row(features, row), features->columns * sizeof(double));
        matrix_edit_row(design, row)[features->columns] = 1;
    }
    return design;
}

static double loss_at(const LogisticProblem *problem, const double *point)
{
    const Matrix *design = problem->design;
    double loss = 0;
    for (size_t row = 0; row < design->rows; row++) {
        const double log_odds = dense_dot(matrix_row(design, row), point, design->columns);
        const double against = problem->examples->labels[row] ? -log_odds : log_odds;
        loss += fmax(against, 0) + log1p(exp(-fabs(against)));
    }
    return problem->c * loss + dense_dot(point, point, design->columns - 1) / 2;
}

/* Sets `step`, and returns the fall in the loss that its slope promises. */
static double newton_step(const LogisticProblem *problem, const double *point, double *step)
{
    const Matrix *design = problem->design;
    const size_t size = design->columns;
    g_autofree double *descent = g_new0(double, size);
    g_autofree double *curvatures = g_new(double, design->rows);
    for (size_t row = 0; row < design->rows; row++) {
        const double chance = logistic(dense_dot(matrix_row(design, row), point, size));
        dense_add_scaled(descent, problem->c * (problem->examples->labels[row] - chance),
                         matrix_row(design, row), size);
        curvatures[row] = problem->c * fmax(chance * (1 - chance), 1e-12);
    }
    g_autoptr(Matrix) hessian = dense_gram(design, curvatures);
    for (size_t i = 0; i < size; i++) {
        double *diagonal = &matrix_edit_row(hessian, i)[i];
        *diagonal *= 1 + 1e-10; /* positive definite in spite of rounding */
        if (i + 1 < size) {
            *diagonal += 1;
            descent[i] -= point[i];
        }
    }
    gsl_matrix_view factor = gsl_matrix_view_array(hessian->values, size, size);
    gsl_vector_view solution = gsl_vector_view_array(memcpy(step, descent, size * sizeof *step), size);
    if (gsl_linalg_cholesky_decomp1(&factor.matrix) ||
        gsl_linalg_cholesky_svx(&factor.matrix, &solution.vector))
        return 0;
    return dense_dot(descent, step, size);
}

/* Moves `point` and updates `loss`. Returns whether a further step is worth taking. */
static bool descend(const LogisticProblem *problem, double *point, double *loss)
{
    const size_t size = problem->design->columns;
    g_autofree double *step = g_new(double, 2 * size);
    double *trial = step + size;
    const double promise = newton_step(problem, point, step);
    for (int halvings = 0; promise > 0 && halvings < MAX_HALVINGS; halvings++) {
        dense_add_scaled(memcpy(trial, point, size * sizeof *trial), ldexp(1, -halvings), step, size);
        const double trial_loss = loss_at(problem, trial);
        if (trial_loss < *loss) {
            memcpy(point, trial, size * sizeof *point);
            *loss = trial_loss;
            return promise > tolerance * *loss;
        }
    }
    return false;
}

Linear *logistic_fit(const Examples *examples, double c)
{
    const size_t columns = examples->features->columns;
    g_autoptr(Matrix) design = with_ones(examples->features);
    const LogisticProblem problem = {examples, design, c};
    g_autofree double *point = g_new0(double, columns + 1);
    double loss = loss_at(&problem, point);
    for (size_t steps = 0; steps < MAX_STEPS && descend(&problem, point, &loss); steps++)
        continue;
    Linear *model = linear_new(columns);
    memcpy(model->weights, point, columns * sizeof *point);
    model->intercept = point[columns];
    return model;
}

static void *fit(const Examples *examples, const FitOptions *options)
{
    return logistic_fit(examples, fit_options_c(options));
}

const Classifier classifier_lr = {.name = "lr",
                                  .title = N_("logistic regression"),
                                  .typical_s = 0.016,
                                  .fit = fit,
                                  .predict = linear_predict,
                                  .free = g_free};
