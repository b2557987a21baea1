/* Binary classifiers: the eleven of Laaber, Basmaci and Salza (2021), section 4.5.1, with the defaults of
 * scikit-learn 0.24, and four baselines that ignore the features. */
#pragma once

#include "base/progress.h"
#include "learn/library.h"
#include "learn/matrix.h"

#include <stdint.h>

typedef struct {
    const Matrix *features; /* best standardised; only the classifiers made of trees accept missing values */
    const bool *labels;     /* both classes occur */
} Examples;

typedef struct {
    uint64_t seed;
    double c;                 /* the inverse of the penalty in logistic regression and the SVMs; 0 means 1 */
    const Progress *progress; /* once it is cancelled, a fit ends early with a model that is of no use */
} FitOptions;

enum { CLASSIFIER_TYPICAL_ROWS = 2800 };

/* Each works on the calling thread alone, and many threads may share a fitted model. */
typedef struct {
    const char *name;  /* as in flags and JSON */
    const char *title; /* for gettext */
    bool baseline;
    double typical_s; /* to fit CLASSIFIER_TYPICAL_ROWS examples of 100 features, on the machine of
                         doc/figures.md */
    bool quadratic;   /* that time grows with the square of the rows */
    Library *library; /* to be loaded before `fit`; NULL for most */
    void *(*fit)(const Examples *examples, const FitOptions *options);
    /* For each row, the chance that its label is true. Above one half is a prediction of true. */
    void (*predict)(const void *model, const Matrix *features, double *chances);
    void (*free)(void *model);
} Classifier;

extern const Classifier classifier_nb, classifier_knn, classifier_lr, classifier_nn, classifier_dt,
    classifier_lda, classifier_lsvm, classifier_rsvm, classifier_rf, classifier_ab, classifier_gb;
extern const Classifier classifier_stratified, classifier_most_frequent, classifier_uniform, classifier_prior;

/* Ends in NULL. */
extern const Classifier *const classifiers[];

static inline double fit_options_c(const FitOptions *options)
{
    return options->c > 0 ? options->c : 1;
}

/* The share of the labels that are true. */
double examples_prior(const Examples *examples);

/* The labels as one column of 0 and 1. */
Matrix *examples_targets(const Examples *examples);
