#include "learn/classifier.h"

const Classifier *const classifiers[] = {&classifier_nb,
                                         &classifier_knn,
                                         &classifier_lr,
                                         &classifier_nn,
                                         &classifier_dt,
                                         &classifier_lda,
                                         &classifier_lsvm,
                                         &classifier_rsvm,
                                         &classifier_rf,
                                         &classifier_ab,
                                         &classifier_gb,
                                         &classifier_stratified,
                                         &classifier_most_frequent,
                                         &classifier_uniform,
                                         &classifier_prior,
                                         NULL};

double examples_prior(const Examples *examples)
{
    double positive = 0, total = 0;
    for (size_t row = 0; row < examples->features->rows; row++) {
        total += examples_weight(examples, row);
        positive += examples->labels[row] ? examples_weight(examples, row) : 0;
    }
    return positive / total;
}
