#include "learn/matrix.h"

Matrix *matrix_new(size_t rows, size_t columns)
{
    Matrix *matrix = g_malloc0(sizeof *matrix + rows * columns * sizeof(double));
    matrix->rows = rows;
    matrix->columns = columns;
    return matrix;
}
