/* Boosted trees of depth 3: AdaBoost's SAMME.R (Zhu, Zou, Rosset and Hastie, 2009), and gradient boosting of
 * the log loss (Friedman, 2001). Either model sums log-odds over its trees. */
#include "base/error.h"
#include "learn/linear.h"
#include "learn/tree.h"

#include <float.h>

enum { ADAPTIVE_ROUNDS = 50, GRADIENT_ROUNDS = 100, DEPTH = 3, MAX_LEAVES = 1 << DEPTH };

static const double learning_rate = 0.1; /* of gradient boosting */

typedef struct {
    double intercept, scale;
    size_t tree_count;
    Tree *trees[MAX(ADAPTIVE_ROUNDS, GRADIENT_ROUNDS)];
} Boosted;

typedef struct {
    const Examples *examples;
    RankedMatrix *ranked;
    Matrix *targets;
    double *weights;
    size_t *leaves; /* where each row fell in the newest tree */
    Random random;
} Booster;

static Booster booster_start(const Examples *examples, uint64_t seed)
{
    const size_t rows = examples->features->rows;
    const Booster booster = {examples,
                             ranks_new(examples->features),
                             examples_targets(examples),
                             g_new(double, rows),
                             g_new(size_t, rows),
                             random_stream(seed, 0)};
    for (size_t row = 0; row < rows; row++)
        booster.weights[row] = 1;
    return booster;
}

static void booster_clear(Booster *booster)
{
    ranks_free(booster->ranked);
    g_free(booster->targets);
    g_free(booster->weights);
    g_free(booster->leaves);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Booster, booster_clear)

/* Returns the new tree's leaves, for the caller to overwrite with log-odds. */
static Matrix *add_tree(Booster *booster, Boosted *model)
{
    Tree *tree = tree_grow(&(TreeExamples){booster->ranked, booster->targets, booster->weights},
                           &(TreeOptions){.max_depth = DEPTH}, &booster->random);
    for (size_t row = 0; row < booster->targets->rows; row++)
        booster->leaves[row] = tree_leaf(tree, matrix_row(booster->examples->features, row));
    model->trees[model->tree_count++] = tree;
    return tree->leaves;
}

/* Returns whether the new tree gets any row wrong. */
static bool adaptive_round(Booster *booster, Boosted *model)
{
    const bool *labels = booster->examples->labels;
    const size_t rows = booster->targets->rows;
    Matrix *leaves = add_tree(booster, model);
    double weights[MAX_LEAVES][2] = {{0}}, factors[MAX_LEAVES][2] = {{0}}, total = 0, wrong = 0;
    for (size_t row = 0; row < rows; row++)
        weights[booster->leaves[row]][labels[row]] += booster->weights[row];
    for (size_t leaf = 0; leaf < leaves->rows; leaf++) {
        const double *of = weights[leaf], least = fmax(DBL_EPSILON * (of[0] + of[1]), DBL_MIN);
        leaves->values[leaf] = log(fmax(of[1], least) / fmax(of[0], least));
        factors[leaf][0] = exp(leaves->values[leaf] / 2);
        factors[leaf][1] = 1 / factors[leaf][0];
        total += of[0] * factors[leaf][0] + of[1] * factors[leaf][1];
        wrong += fmin(of[0], of[1]);
    }
    /* Weights have a floor, as in scikit-learn since 1.2: lesser ones would be lost in the trees' sums. */
    for (size_t row = 0; row < rows; row++)
        booster->weights[row] =
            fmax(booster->weights[row] * factors[booster->leaves[row]][labels[row]] / total, DBL_EPSILON);
    return wrong > 0;
}

static void *fit_adaptive(const Examples *examples, const FitOptions *options)
{
    g_auto(Booster) booster = booster_start(examples, options->seed);
    Boosted *model = g_new0(Boosted, 1);
    while (adaptive_round(&booster, model) && model->tree_count < ADAPTIVE_ROUNDS)
        continue;
    model->scale = 1 / (double)model->tree_count;
    return model;
}

/* Fits a tree to the residuals, and takes one Newton step in each leaf. */
static void gradient_round(Booster *booster, Boosted *model, double *log_odds)
{
    const bool *labels = booster->examples->labels;
    const size_t rows = booster->targets->rows;
    double *residuals = booster->targets->values;
    for (size_t row = 0; row < rows; row++)
        residuals[row] = labels[row] - logistic(log_odds[row]);
    Matrix *leaves = add_tree(booster, model);
    double slopes[MAX_LEAVES] = {0}, curvatures[MAX_LEAVES] = {0};
    for (size_t row = 0; row < rows; row++) {
        const double chance = labels[row] - residuals[row];
        slopes[booster->leaves[row]] += booster->weights[row] * residuals[row];
        curvatures[booster->leaves[row]] += booster->weights[row] * chance * (1 - chance);
    }
    for (size_t leaf = 0; leaf < leaves->rows; leaf++)
        leaves->values[leaf] = curvatures[leaf] > 1e-150 ? slopes[leaf] / curvatures[leaf] : 0;
    for (size_t row = 0; row < rows; row++)
        log_odds[row] += model->scale * leaves->values[booster->leaves[row]];
}

static void *fit_gradient(const Examples *examples, const FitOptions *options)
{
    g_auto(Booster) booster = booster_start(examples, options->seed);
    const double prior = examples_prior(examples);
    Boosted *model = g_new(Boosted, 1);
    *model = (Boosted){.intercept = log(prior / (1 - prior)), .scale = learning_rate};
    g_autofree double *log_odds = g_new(double, booster.targets->rows);
    for (size_t row = 0; row < booster.targets->rows; row++)
        log_odds[row] = model->intercept;
    while (model->tree_count < GRADIENT_ROUNDS && !progress_cancelled(options->progress, NULL))
        gradient_round(&booster, model, log_odds);
    return model;
}

static void predict(const void *state, const Matrix *features, double *chances)
{
    const Boosted *model = state;
    for (size_t row = 0; row < features->rows; row++) {
        double sum = 0;
        for (size_t i = 0; i < model->tree_count; i++)
            sum += model->trees[i]->leaves->values[tree_leaf(model->trees[i], matrix_row(features, row))];
        chances[row] = logistic(model->intercept + model->scale * sum);
    }
}

static void free_model(void *state)
{
    Boosted *model = state;
    for (size_t i = 0; i < model->tree_count; i++)
        tree_free(model->trees[i]);
    g_free(model);
}

const Classifier classifier_ab = {.name = "ab",
                                  .title = N_("AdaBoost"),
                                  .typical_s = 0.075,
                                  .fit = fit_adaptive,
                                  .predict = predict,
                                  .free = free_model};

const Classifier classifier_gb = {.name = "gb",
                                  .title = N_("gradient boosting"),
                                  .typical_s = 0.14,
                                  .fit = fit_gradient,
                                  .predict = predict,
                                  .free = free_model};
