#include "predict/instability/threshold_models.h"

/* No fit comes near this, and sums of such weights cannot overflow. */
#define LARGEST_WEIGHT 1e6

Linear *threshold_model_fit(const Matrix *inputs, const double *percents, size_t threshold, double prior_rows)
{
    g_autofree bool *labels = g_new(bool, inputs->rows);
    size_t unstable = 0;
    for (size_t row = 0; row < inputs->rows; row++) {
        labels[row] = percents[row] >= threshold_percents[threshold];
        unstable += labels[row];
    }
    const double rate = ((double)unstable + 1) / ((double)inputs->rows + 2); /* Laplace's rule */
    if (unstable > 0 && unstable < inputs->rows)
        return logistic_fit(&(Examples){inputs, labels, NULL}, 1 / (prior_rows * rate * (1 - rate)));
    Linear *constant = linear_new(inputs->columns);
    constant->intercept = log(rate / (1 - rate));
    return constant;
}

void threshold_model_write(const Linear *linear, GByteArray *bytes)
{
    bytes_put_double(bytes, linear->intercept);
    bytes_put_doubles(bytes, linear->weights, linear->columns);
}

static double read_weight(ByteReader *reader)
{
    const double weight = bytes_get_double(reader);
    reader->failed |= !(fabs(weight) < LARGEST_WEIGHT);
    return weight;
}

Linear *threshold_model_read(ByteReader *reader, size_t columns)
{
    Linear *linear = linear_new(columns);
    linear->intercept = read_weight(reader);
    for (size_t i = 0; i < columns; i++)
        linear->weights[i] = read_weight(reader);
    return linear;
}
