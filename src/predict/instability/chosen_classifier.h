/* One of the paper's classifiers, which a study or --method has made the judge of source. It keeps the
 * benchmarks that it learns from, and is fitted when it is used, for the threshold that is asked for. */
#pragma once

#include "base/bytes.h"
#include "learn/classifier.h"
#include "predict/instability/data.h"

typedef struct {
    const Classifier *classifier;
    size_t preprocessing; /* a Preprocessing */
    uint64_t seed;
    double auc, mcc, scored_percent; /* on held-out projects, or NaN; and at which threshold */
    Matrix *features;
    double *percents; /* each row's variability */
} ChosenClassifier;

/* Every row of the table has features, and the rule's measure. */
ChosenClassifier *chosen_classifier_new(const Classifier *classifier, size_t preprocessing, uint64_t seed,
                                        const StabilityTable *table, StabilityRule rule, double auc,
                                        double mcc);
void chosen_classifier_free(ChosenClassifier *chosen);

/* For each row of FEATURE_COUNT features, the chance that its variability reaches the threshold. Free with
 * g_free. */
double *chosen_classifier_predict(const ChosenClassifier *chosen, double threshold_percent,
                                  const Matrix *features);

/* Sets its scores, pooled over the folds that its rows are dealt into. */
void chosen_classifier_score(ChosenClassifier *chosen, const size_t *folds, size_t fold_count,
                             Progress *progress);

void chosen_classifier_write(const ChosenClassifier *chosen, GByteArray *bytes);

/* The result is of use only if the reader has not failed. */
ChosenClassifier *chosen_classifier_read(ByteReader *reader);
