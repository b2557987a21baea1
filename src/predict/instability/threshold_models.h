/* A logistic regression for each threshold of the four. Private to the stability models. */
#pragma once

#include "base/bytes.h"
#include "learn/linear.h"
#include "predict/instability/thresholds.h"

/* `percents` has a variability for each row of `inputs`. The penalty on the weights is as strong as the
 * evidence of `prior_rows` rows. Where all rows fall on one side of the threshold, the result is a constant.
 */
Linear *threshold_model_fit(const Matrix *inputs, const double *percents, size_t threshold, double prior_rows);

void threshold_model_write(const Linear *linear, GByteArray *bytes);

/* Fails the reader unless the weights are sound. */
Linear *threshold_model_read(ByteReader *reader, size_t columns);
