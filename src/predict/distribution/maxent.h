/* The distribution of greatest entropy that has mean 0, deviation 1, and a given skewness and kurtosis. */
#pragma once

#include "predict/distribution/pearson.h"

#include <stdbool.h>

/* As pearson_quantiles. Returns false, and leaves `quantiles` alone, if the solver does not converge. */
bool maxent_quantiles(PearsonShape shape, const double *levels, size_t count, double *quantiles);
