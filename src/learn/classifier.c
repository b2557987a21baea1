#include "learn/classifier.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/random.h"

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

Matrix *examples_targets(const Examples *examples)
{
    Matrix *targets = matrix_new(examples->features->rows, 1);
    for (size_t row = 0; row < targets->rows; row++)
        targets->values[row] = examples->labels[row];
    return targets;
}

double examples_prior(const Examples *examples)
{
    double positive = 0;
    for (size_t row = 0; row < examples->features->rows; row++)
        positive += examples->labels[row];
    return positive / (double)examples->features->rows;
}

/* The baselines: scikit-learn's four dummy classifiers, which see the labels and nothing else. */

typedef struct {
    double prior;
    uint64_t seed;
} Dummy;

static void *fit(const Examples *examples, const FitOptions *options)
{
    return memory_copy(&(Dummy){examples_prior(examples), options->seed}, sizeof(Dummy));
}

static void predict_stratified(const void *model, const Matrix *features, double *chances)
{
    const Dummy *dummy = model;
    Random random = random_stream(dummy->seed, 0);
    for (size_t row = 0; row < features->rows; row++)
        chances[row] = random_uniform(&random) < dummy->prior;
}

static void predict_uniform(const void *model, const Matrix *features, double *chances)
{
    Random random = random_stream(((const Dummy *)model)->seed, 1);
    for (size_t row = 0; row < features->rows; row++)
        chances[row] = random_uniform(&random);
}

static void predict_most_frequent(const void *model, const Matrix *features, double *chances)
{
    for (size_t row = 0; row < features->rows; row++)
        chances[row] = ((const Dummy *)model)->prior > 0.5;
}

static void predict_prior(const void *model, const Matrix *features, double *chances)
{
    for (size_t row = 0; row < features->rows; row++)
        chances[row] = ((const Dummy *)model)->prior;
}

#define DUMMY(word, phrase)                                                                                  \
    {                                                                                                        \
        .name = #word, .title = (phrase), .baseline = true, .fit = fit, .predict = predict_##word,           \
        .free = g_free                                                                                       \
    }

const Classifier classifier_stratified = DUMMY(stratified, N_("guessing in proportion to the classes"));
const Classifier classifier_most_frequent = DUMMY(most_frequent, N_("always the commoner class"));
const Classifier classifier_uniform = DUMMY(uniform, N_("tossing a coin"));
const Classifier classifier_prior = DUMMY(prior, N_("always the base rate"));
