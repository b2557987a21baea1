/* The density is exp(w1 x + w2 x^2 + w3 x^3 + w4 x^4) on a bounded interval: on the whole line, most shapes
 * with a kurtosis above 3 have no solution. The weights minimise a convex function, log(total mass) - w .
 * moments, by Newton's method (Mead and Papanicolaou, 1984). */
#include "predict/distribution/maxent.h"

#include "predict/distribution/distribution.h"

#include <glib.h>
#include <gsl/gsl_linalg.h>
#include <math.h>

enum { CELLS = 768, ORDER = 4, MAX_EVALUATIONS = 400 };

static const double tolerance = 1e-6; /* in each moment, relative to it where it is above 1 */

typedef struct {
    double edges[CELLS + 1], masses[CELLS];
    double moments[ORDER]; /* wanted: of x, x^2, x^3 and x^4 */
    size_t evaluations;
} MomentProblem;

static double cell_middle(const MomentProblem *problem, size_t cell)
{
    return (problem->edges[cell] + problem->edges[cell + 1]) / 2;
}

/* Sets the masses, which sum to 1, for these weights, and returns the function to minimise. */
static double evaluate(MomentProblem *problem, const double *weights)
{
    double top = -INFINITY, total = 0;
    problem->evaluations++;
    for (size_t i = 0; i < CELLS; i++) {
        const double x = cell_middle(problem, i);
        problem->masses[i] = x * (weights[0] + x * (weights[1] + x * (weights[2] + x * weights[3])));
        top = MAX(top, problem->masses[i]);
    }
    for (size_t i = 0; i < CELLS; i++) {
        problem->masses[i] = (problem->edges[i + 1] - problem->edges[i]) * exp(problem->masses[i] - top);
        total += problem->masses[i];
    }
    for (size_t i = 0; i < CELLS; i++)
        problem->masses[i] /= total;

    double value = top + log(total);
    for (size_t i = 0; i < ORDER; i++)
        value -= weights[i] * problem->moments[i];
    return value;
}

/* Newton's step from the present masses. Returns whether they have the wanted moments already. */
static bool newton_step(const MomentProblem *problem, double *step)
{
    double moments[2 * ORDER] = {0};
    for (size_t i = 0; i < CELLS; i++) {
        const double x = cell_middle(problem, i);
        double term = problem->masses[i];
        for (size_t power = 0; power < G_N_ELEMENTS(moments); power++)
            moments[power] += term *= x;
    }

    bool solved = true;
    double covariances[ORDER * ORDER], reflectors[ORDER];
    for (size_t i = 0; i < ORDER; i++) {
        step[i] = problem->moments[i] - moments[i];
        solved &= fabs(step[i]) < tolerance * fmax(1, fabs(problem->moments[i]));
        for (size_t j = 0; j < ORDER; j++)
            covariances[i * ORDER + j] = moments[i + j + 1] - moments[i] * moments[j];
    }
    gsl_matrix_view matrix = gsl_matrix_view_array(covariances, ORDER, ORDER);
    gsl_vector_view tau = gsl_vector_view_array(reflectors, ORDER),
                    solution = gsl_vector_view_array(step, ORDER);
    gsl_linalg_QR_decomp(&matrix.matrix, &tau.vector);
    gsl_linalg_QR_svx(&matrix.matrix, &tau.vector, &solution.vector);
    return solved;
}

/* Moves `weights` along `step` as far as lowers `*value`. Returns false once the evaluations are spent. */
static bool descend(MomentProblem *problem, double *weights, const double *step, double *value)
{
    const double rounding = 1e-13 * fmax(1, fabs(weights[1]));
    for (int halvings = 0; problem->evaluations < MAX_EVALUATIONS; halvings++) {
        double tried[ORDER];
        for (size_t i = 0; i < ORDER; i++)
            tried[i] = weights[i] + ldexp(step[i], -halvings);
        const double reached = evaluate(problem, tried);
        if (reached < *value + rounding) {
            memcpy(weights, tried, sizeof tried);
            *value = reached;
            return true;
        }
    }
    return false;
}

bool maxent_quantiles(PearsonShape shape, const double *levels, size_t count, double *quantiles)
{
    shape = pearson_feasible(shape);
    MomentProblem problem = {.moments = {0, 1, shape.skewness, shape.kurtosis}};
    /* A kurtosis of k needs some mass at sqrt(k) deviations or beyond. */
    const double reach = fmax(6, 2 * sqrt(shape.kurtosis));
    for (size_t i = 0; i <= CELLS; i++)
        problem.edges[i] = sinh(asinh(reach) * (2.0 * (double)i / CELLS - 1));

    /* Starting wide gives every cell some mass, so that the first steps see the tails. */
    double weights[ORDER] = {0, -8 / (reach * reach), 0, 0}, step[ORDER];
    double value = evaluate(&problem, weights);
    while (!newton_step(&problem, step))
        if (!descend(&problem, weights, step, &value))
            return false;
    cells_quantiles(&(Cells){CELLS, problem.edges, problem.masses}, levels, count, quantiles);
    return true;
}
