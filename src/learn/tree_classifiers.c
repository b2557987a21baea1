/* A decision tree and a random forest, as classifiers. The model of either is a Forest. */
#include "base/error.h"
#include "learn/classifier.h"
#include "learn/forest.h"

enum { FOREST_TREES = 100 };

static Forest *grow(const Examples *examples, const ForestOptions *options)
{
    g_autoptr(RankedMatrix) ranked = ranks_new(examples->features);
    g_autoptr(Matrix) targets = matrix_new(ranked->rows, 1);
    for (size_t row = 0; row < targets->rows; row++)
        targets->values[row] = examples->labels[row];
    return forest_grow(&(TreeExamples){ranked, targets, examples->weights}, options, NULL);
}

static void *fit_tree(const Examples *examples, const FitOptions *options)
{
    return grow(examples, &(ForestOptions){.tree_count = 1, .seed = options->seed, .threads = 1});
}

static void *fit_forest(const Examples *examples, const FitOptions *options)
{
    const size_t tried = (size_t)sqrt((double)examples->features->columns);
    return grow(examples, &(ForestOptions){.tree_count = FOREST_TREES,
                                           .tree.max_features = tried,
                                           .bootstrap = true,
                                           .seed = options->seed,
                                           .threads = 1});
}

static void predict(const void *model, const Matrix *features, double *chances)
{
    for (size_t row = 0; row < features->rows; row++)
        forest_predict(model, matrix_row(features, row), &chances[row]);
}

static void free_model(void *model)
{
    forest_free(model);
}

const Classifier classifier_dt = {.name = "dt",
                                  .title = N_("decision tree"),
                                  .weighted = true,
                                  .typical_s = 0.01,
                                  .fit = fit_tree,
                                  .predict = predict,
                                  .free = free_model};

const Classifier classifier_rf = {.name = "rf",
                                  .title = N_("random forest"),
                                  .weighted = true,
                                  .typical_s = 0.06,
                                  .fit = fit_forest,
                                  .predict = predict,
                                  .free = free_model};
