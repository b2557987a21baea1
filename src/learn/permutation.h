/* Permutation importance (Breiman, 2001): how much worse a model does once a feature's values are shuffled.
 */
#pragma once

#include "base/random.h"
#include "learn/classifier.h"

typedef struct {
    const Classifier *classifier; /* not a baseline */
    const void *model;
    const Examples *examples; /* which the model was not fitted to */
    size_t shuffles;          /* of each feature; at least 1 */
} PermutationTest;

/* The mean fall in MCC when the column is shuffled. `chances` are the model's for the examples as they are.
 */
double permutation_importance(const PermutationTest *test, const double *chances, size_t column,
                              Random *random);
