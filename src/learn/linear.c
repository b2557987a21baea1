#include "learn/linear.h"

#include "learn/dense.h"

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
