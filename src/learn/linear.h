/* Models whose log-odds are a weighted sum of the features. */
#pragma once

#include "learn/classifier.h"

#include <math.h>

typedef struct {
    size_t columns;
    double intercept;
    double weights[];
} Linear;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Linear, g_free)

/* All zeros. */
Linear *linear_new(size_t columns);

double linear_log_odds(const Linear *model, const double *features);

/* A Classifier's `predict`, for a Linear. */
void linear_predict(const void *model, const Matrix *features, double *chances);

/* Logistic regression: minimises c × the log loss + half the sum of the squared weights. */
Linear *logistic_fit(const Examples *examples, double c);

static inline double logistic(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}
