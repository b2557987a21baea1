/* Trees and forests. The reference figures are scikit-learn 1.2's, on the data of make_problem. */
#include "learn/forest.h"

enum { ROWS = 400, FEATURES = 4 };

typedef struct {
    Matrix *features, *targets;
    RankedMatrix *ranked;
    double weights[ROWS];
} Problem;

static void problem_clear(Problem *problem)
{
    g_free(problem->features);
    g_free(problem->targets);
    ranks_free(problem->ranked);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Problem, problem_clear)

/* Three features are spread evenly and one is a count, mostly 0. There are two outputs, or one class. */
static Problem make_problem(size_t first, bool classes)
{
    static const double primes[FEATURES] = {2, 3, 5, 7};
    Problem problem = {matrix_new(ROWS, FEATURES), matrix_new(ROWS, classes ? 1 : 2)};
    for (size_t row = 0; row < ROWS; row++) {
        double *x = matrix_edit_row(problem.features, row), *y = matrix_edit_row(problem.targets, row);
        for (size_t i = 0; i < FEATURES; i++)
            x[i] = fmod((double)(first + row + 1) * sqrt(primes[i]), 1);
        x[3] = floor(5 * pow(x[3], 4));
        y[0] = sin(6 * x[0]) + x[1] * x[3];
        if (classes)
            y[0] = y[0] > 0.5;
        else
            y[1] = x[2] * x[2] - x[0];
        problem.weights[row] = (double)(1 + row % 3);
    }
    problem.ranked = ranks_new(problem.features);
    return problem;
}

static Forest *grow(const Problem *problem, const double *weights, ForestOptions options)
{
    return forest_grow(&(TreeExamples){problem->ranked, problem->targets, weights}, &options, NULL);
}

static double squared_error(const Forest *forest, const Problem *problem)
{
    double sum = 0, outputs[2];
    for (size_t row = 0; row < ROWS; row++) {
        forest_predict(forest, matrix_row(problem->features, row), outputs);
        for (size_t i = 0; i < forest->output_count; i++)
            sum += pow(outputs[i] - matrix_row(problem->targets, row)[i], 2);
    }
    return sum / (double)(ROWS * forest->output_count);
}

static GBytes *written(const Forest *forest)
{
    GByteArray *bytes = g_byte_array_new();
    forest_write(forest, bytes);
    return g_byte_array_free_to_bytes(bytes);
}

/* DecisionTreeRegressor(max_depth=5, min_samples_leaf=7), with sample weights. Two features tie at one node,
 * so only the error on the known rows is the same for every seed. */
static void test_regression_tree(void)
{
    g_auto(Problem) known = make_problem(0, false);
    g_autoptr(Forest) one =
        grow(&known, known.weights, (ForestOptions){1, {.max_depth = 5, .min_leaf_rows = 7}});
    g_assert_cmpuint(one->trees[0]->leaves->rows, ==, 24);
    g_assert_cmpfloat_with_epsilon(squared_error(one, &known), 0.06228893, 1e-6);
}

/* DecisionTreeClassifier(max_depth=3), which uses the Gini criterion, with sample weights. */
static void test_classification_tree(void)
{
    g_auto(Problem) known = make_problem(0, true), unseen = make_problem(ROWS, true);
    g_autoptr(Forest) one = grow(&known, known.weights, (ForestOptions){1, {.max_depth = 3}});
    g_assert_cmpuint(one->trees[0]->leaves->rows, ==, 7);
    g_assert_cmpfloat_with_epsilon(squared_error(one, &unseen), 0.03086873, 1e-6);
}

/* RandomForestRegressor and ExtraTreesRegressor(100, max_features=2): the mean of six seeds, within three of
 * their deviations. */
static void test_forests(void)
{
    g_auto(Problem) known = make_problem(0, false), unseen = make_problem(ROWS, false);
    g_autoptr(Forest) bagged = grow(&known, NULL, (ForestOptions){100, {SPLIT_BEST, 2}, .bootstrap = true});
    g_autoptr(Forest) extra = grow(&known, NULL, (ForestOptions){100, {SPLIT_RANDOM, 2}});
    g_assert_cmpfloat_with_epsilon(squared_error(bagged, &unseen), 0.0349, 3 * 0.0021);
    g_assert_cmpfloat_with_epsilon(squared_error(extra, &unseen), 0.0266, 3 * 0.0009);
}

/* A full tree must send each row to the leaf that it grew in, however awkward the values. */
static void test_missing_and_extreme_values(void)
{
    static const double values[] = {NAN, -INFINITY, -1e30, -1, 0, 1e-30, 1, 1 + 0x1p-23, 1e300};
    const size_t count = G_N_ELEMENTS(values);
    g_autoptr(Matrix) features = matrix_new(count * count, 3), targets = matrix_new(count * count, 1);
    for (size_t row = 0; row < features->rows; row++) {
        matrix_edit_row(features, row)[0] = values[row % count];
        matrix_edit_row(features, row)[1] = values[row / count];
        matrix_edit_row(features, row)[2] = NAN;
        targets->values[row] = (double)(row * 37 % features->rows);
    }
    g_autoptr(RankedMatrix) ranked = ranks_new(features);
    for (uint64_t seed = 0; seed < 20; seed++) {
        Random random = random_stream(seed, 0);
        const TreeOptions options = {seed % 2 ? SPLIT_BEST : SPLIT_RANDOM, .max_features = 1};
        g_autoptr(Tree) tree = tree_grow(&(TreeExamples){ranked, targets}, &options, &random);
        for (size_t row = 0; row < features->rows; row++)
            g_assert_cmpfloat(tree->leaves->values[tree_leaf(tree, matrix_row(features, row))], ==,
                              targets->values[row]);
    }
}

static void test_more_values_than_ranks(void)
{
    g_autoptr(Matrix) features = matrix_new(100000, 1), targets = matrix_new(100000, 1);
    for (size_t row = 0; row < features->rows; row++) {
        features->values[row] = (double)row;
        targets->values[row] = row >= 70000;
    }
    g_autoptr(RankedMatrix) ranked = ranks_new(features);
    g_autoptr(Tree) stump =
        tree_grow(&(TreeExamples){ranked, targets}, &(TreeOptions){.max_depth = 1}, &(Random){0});
    g_assert_cmpfloat_with_epsilon(stump->nodes[0].threshold, 70000, 2);
}

static void test_rows_without_weight_are_left_out(void)
{
    g_auto(Problem) problem = make_problem(0, true);
    for (size_t row = 0; row < ROWS; row++)
        problem.weights[row] = problem.targets->values[row];
    g_autoptr(Forest) forest = grow(&problem, problem.weights, (ForestOptions){1, .bootstrap = true});
    g_assert_cmpuint(forest->trees[0]->node_count, ==, 1);
    g_assert_cmpfloat(forest->trees[0]->leaves->values[0], ==, 1);
}

static void test_threads_do_not_matter(void)
{
    g_auto(Problem) problem = make_problem(0, false);
    g_autoptr(Forest) alone = grow(&problem, NULL, (ForestOptions){9, {SPLIT_BEST, 2}, true, .threads = 1});
    g_autoptr(Forest) shared = grow(&problem, NULL, (ForestOptions){9, {SPLIT_BEST, 2}, true, .threads = 4});
    g_autoptr(GBytes) alone_bytes = written(alone), shared_bytes = written(shared);
    g_assert_true(g_bytes_equal(alone_bytes, shared_bytes));
}

/* Whatever is read from damaged bytes must be safe to predict with; the sanitizers judge that. */
static void test_bytes(void)
{
    g_auto(Problem) problem = make_problem(0, false);
    g_autoptr(Forest) forest = grow(&problem, NULL, (ForestOptions){2, {SPLIT_RANDOM, .max_depth = 3}});
    size_t size;
    g_autofree guint8 *data = g_bytes_unref_to_data(written(forest), &size);
    ByteReader reader = bytes_reader(data, size);
    g_autoptr(Forest) copy = forest_read(&reader, FEATURES, 2);
    g_assert_cmpuint(reader.left, ==, 0);
    g_assert_cmpfloat(squared_error(copy, &problem), ==, squared_error(forest, &problem));

    for (size_t i = 0; i < size; i++) {
        reader = bytes_reader(data, i);
        g_assert_null(forest_read(&reader, FEATURES, 2));
        const guint8 kept = data[i];
        for (data[i] = 0; data[i] < 12; data[i]++) {
            reader = bytes_reader(data, size);
            g_autoptr(Forest) damaged = forest_read(&reader, FEATURES, 2);
            g_assert_true(damaged ? isfinite(squared_error(damaged, &problem)) : reader.failed);
        }
        data[i] = kept;
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/trees/regression", test_regression_tree);
    g_test_add_func("/trees/classification", test_classification_tree);
    g_test_add_func("/trees/forests", test_forests);
    g_test_add_func("/trees/awkward-values", test_missing_and_extreme_values);
    g_test_add_func("/trees/many-values", test_more_values_than_ranks);
    g_test_add_func("/trees/no-weight", test_rows_without_weight_are_left_out);
    g_test_add_func("/trees/threads", test_threads_do_not_matter);
    g_test_add_func("/trees/bytes", test_bytes);
    return g_test_run();
}
