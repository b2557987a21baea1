#include "learn/forest.h"

#include "base/error.h"
#include "base/pool.h"
#include "learn/classifier.h"

typedef struct {
    const TreeExamples *set;
    const ForestOptions *options;
    Progress *progress;
    Forest *forest;
} ForestWork;

static Forest *forest_new(size_t feature_count, size_t output_count, size_t tree_count)
{
    Forest *forest = g_malloc0(sizeof *forest + tree_count * sizeof(Tree *));
    forest->feature_count = feature_count;
    forest->output_count = output_count;
    forest->tree_count = tree_count;
    return forest;
}

/* Draws among the rows that have weight, so that a fold can be left out by weight alone. */
static double *bootstrap_weights(const TreeExamples *set, Random *random)
{
    const size_t rows = set->targets->rows;
    g_autofree size_t *candidates = g_new(size_t, rows);
    size_t count = 0;
    for (size_t row = 0; row < rows; row++)
        if (!set->weights || set->weights[row] > 0)
            candidates[count++] = row;
    double *weights = g_new0(double, rows);
    for (size_t i = 0; i < count; i++) {
        const size_t row = candidates[random_below(random, count)];
        weights[row] += set->weights ? set->weights[row] : 1;
    }
    return weights;
}

static void grow_tree(size_t index, void *data)
{
    const ForestWork *work = data;
    if (progress_cancelled(work->progress, NULL))
        return;
    Random random = random_stream(work->options->seed, index);
    TreeExamples set = *work->set;
    g_autofree double *drawn = work->options->bootstrap ? bootstrap_weights(&set, &random) : NULL;
    if (drawn)
        set.weights = drawn;
    work->forest->trees[index] = tree_grow(&set, &work->options->tree, &random);
    progress_advance(work->progress, 1);
}

Forest *forest_grow(const TreeExamples *set, const ForestOptions *options, Progress *progress)
{
    g_autoptr(Forest) forest =
        forest_new(set->features->column_count, set->targets->columns, options->tree_count);
    ForestWork work = {set, options, progress, forest};
    pool_for_each(options->tree_count, options->threads, grow_tree, &work);
    return progress_cancelled(progress, NULL) ? NULL : g_steal_pointer(&forest);
}

void forest_free(Forest *forest)
{
    if (!forest)
        return;
    for (size_t i = 0; i < forest->tree_count; i++)
        tree_free(forest->trees[i]);
    g_free(forest);
}

void forest_predict(const Forest *forest, const double *features, double *outputs)
{
    for (size_t output = 0; output < forest->output_count; output++)
        outputs[output] = 0;
    for (size_t i = 0; i < forest->tree_count; i++) {
        const Tree *tree = forest->trees[i];
        const double *values = matrix_row(tree->leaves, tree_leaf(tree, features));
        for (size_t output = 0; output < forest->output_count; output++)
            outputs[output] += values[output];
    }
    for (size_t output = 0; output < forest->output_count; output++)
        outputs[output] /= (double)forest->tree_count;
}

void forest_write(const Forest *forest, GByteArray *bytes)
{
    bytes_put_size(bytes, forest->tree_count);
    for (size_t i = 0; i < forest->tree_count; i++)
        tree_write(forest->trees[i], bytes);
}

Forest *forest_read(ByteReader *reader, size_t feature_count, size_t output_count)
{
    const size_t tree_count = bytes_get_count(reader, 2);
    reader->failed |= tree_count == 0;
    g_autoptr(Forest) forest = forest_new(feature_count, output_count, tree_count);
    for (size_t i = 0; i < tree_count && !reader->failed; i++)
        forest->trees[i] = tree_read(reader, feature_count, output_count);
    return reader->failed ? NULL : g_steal_pointer(&forest);
}

/* A decision tree and a random forest, as classifiers. The model of either is a Forest. */

enum { FOREST_TREES = 100 };

static Forest *grow(const Examples *examples, const ForestOptions *options)
{
    g_autoptr(RankedMatrix) ranked = ranks_new(examples->features);
    g_autoptr(Matrix) targets = examples_targets(examples);
    return forest_grow(&(TreeExamples){ranked, targets, NULL}, options, NULL);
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

const Classifier classifier_dt = {.name = "dt",
                                  .title = N_("decision tree"),
                                  .typical_s = 0.01,
                                  .fit = fit_tree,
                                  .predict = predict,
                                  .free = (GDestroyNotify)forest_free};

const Classifier classifier_rf = {.name = "rf",
                                  .title = N_("random forest"),
                                  .typical_s = 0.06,
                                  .fit = fit_forest,
                                  .predict = predict,
                                  .free = (GDestroyNotify)forest_free};
