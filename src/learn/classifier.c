#include "learn/classifier.h"

const Classifier *const classifiers[] = {&classifier_lr, &classifier_rf, NULL};

double examples_prior(const Examples *examples)
{
    double positive = 0, total = 0;
    for (size_t row = 0; row < examples->features->rows; row++) {
        total += examples_weight(examples, row);
        positive += examples->labels[row] ? examples_weight(examples, row) : 0;
    }
    return positive / total;
}
