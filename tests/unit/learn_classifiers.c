/* Expected values are scikit-learn 1.2's and SciPy 1.10's, on the examples of `wave` below. */
#include "learn/folds.h"
#include "learn/percentiles.h"
#include "learn/permutation.h"
#include "learn/preprocess.h"
#include "learn/scores.h"
#include "learn/spearman.h"

#include <gsl/gsl_errno.h>
#include <string.h>

enum { ROWS = 200, COLUMNS = 3 };

/* Sets `labels`, unless it is NULL. */
static Matrix *wave(size_t first, size_t rows, bool *labels)
{
    Matrix *features = matrix_new(rows, COLUMNS);
    for (size_t row = 0; row < rows; row++) {
        const double i = (double)(first + row);
        double *x = matrix_edit_row(features, row);
        x[0] = sin(i * 1.3);
        x[1] = cos(i * 0.7) + 0.5 * x[0];
        x[2] = sin(i * i * 0.11);
        if (labels)
            labels[row] = x[0] + x[1] * x[1] + 0.9 * sin(i * 2.9) > 1;
    }
    return features;
}

static void fit_and_predict(const Classifier *classifier, const Examples *examples, FitOptions options,
                            const Matrix *test, double *chances)
{
    void *model = classifier->fit(examples, &options);
    classifier->predict(model, test, chances);
    classifier->free(model);
}

static void test_chances_match_sklearn(void)
{
    const struct {
        const Classifier *classifier;
        double chances[3], tolerance;
    } cases[] = {
        {&classifier_nb, {0.547216, 0.109913, 0.066523}, 1e-5},
        {&classifier_knn, {0.4, 0.2, 0.4}, 1e-9},
        {&classifier_lr, {0.63138, 0.199823, 0.106941}, 1e-5},
        {&classifier_lda, {0.680965, 0.185646, 0.088327}, 1e-5},
        {&classifier_lsvm, {0.653154, 0.218048, 0.120165}, 1e-2}, /* its solver stops earlier */
        {&classifier_rsvm, {0.408, 0.256882, 0.299661}, 1e-3},
        {&classifier_gb, {0.110098, 0.118806, 0.888033}, 1e-4},
    };
    bool labels[ROWS];
    g_autoptr(Matrix) features = wave(0, ROWS, labels);
    g_autoptr(Matrix) test = wave(ROWS, 3, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        if (!library_load(cases[i].classifier->library, "", NULL))
            continue;
        double chances[3];
        fit_and_predict(cases[i].classifier, &(Examples){features, labels}, (FitOptions){0}, test, chances);
        g_test_message("%s: %f %f %f", cases[i].classifier->name, chances[0], chances[1], chances[2]);
        for (size_t row = 0; row < 3; row++)
            g_assert_cmpfloat_with_epsilon(chances[row], cases[i].chances[row], cases[i].tolerance);
    }
}

/* The reference gave the rows weights of 1, 2 and 3 in turn, which is the same as repeating them. */
static void test_penalty(void)
{
    bool labels[ROWS], repeated_labels[3 * ROWS];
    size_t rows[3 * ROWS], count = 0;
    double chances[3];
    g_autoptr(Matrix) features = wave(0, ROWS, labels);
    g_autoptr(Matrix) test = wave(ROWS, 3, NULL);
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t copy = 0; copy <= row % 3; copy++) {
            repeated_labels[count] = labels[row];
            rows[count++] = row;
        }
    }
    g_autoptr(Matrix) repeated = matrix_new(count, features->columns);
    for (size_t i = 0; i < count; i++)
        memcpy(matrix_edit_row(repeated, i), matrix_row(features, rows[i]),
               features->columns * sizeof(double));
    fit_and_predict(&classifier_lr, &(Examples){repeated, repeated_labels}, (FitOptions){.c = 0.1}, test,
                    chances);
    g_assert_cmpfloat_with_epsilon(chances[0], 0.62682996, 1e-5);
    g_assert_cmpfloat_with_epsilon(chances[2], 0.13350866, 1e-5);
}

/* These depend on random numbers, so their AUC is compared, as a mean over three seeds. */
static void test_auc_matches_sklearn(void)
{
    const struct {
        const Classifier *classifier;
        double auc;
    } cases[] = {{&classifier_ab, 0.845},    {&classifier_dt, 0.791},       {&classifier_rf, 0.884},
                 {&classifier_nn, 0.881},    {&classifier_stratified, 0.5}, {&classifier_most_frequent, 0.5},
                 {&classifier_uniform, 0.5}, {&classifier_prior, 0.5}};
    bool labels[ROWS], test_labels[1000];
    double chances[1000];
    g_autoptr(Matrix) features = wave(0, ROWS, labels);
    g_autoptr(Matrix) test = wave(ROWS, 1000, test_labels);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double auc = 0;
        for (uint64_t seed = 0; seed < 3; seed++) {
            fit_and_predict(cases[i].classifier, &(Examples){features, labels}, (FitOptions){.seed = seed},
                            test, chances);
            auc += scores_of(&(Predictions){chances, test_labels, 1000}, SCORES_CUT_OFF).of[SCORE_AUC] / 3;
        }
        g_test_message("%s: %f", cases[i].classifier->name, auc);
        g_assert_cmpfloat_with_epsilon(auc, cases[i].auc, 0.02);
    }
}

/* One example of each class, which differ or are the same. */
static void test_least_examples(void)
{
    g_autoptr(Matrix) features = matrix_new(2, 1);
    for (int gap = 0; gap < 2; gap++) {
        features->values[1] = gap;
        for (const Classifier *const *each = classifiers; *each; each++) {
            if (!library_load((*each)->library, "", NULL))
                continue;
            double chances[2];
            fit_and_predict(*each, &(Examples){features, (bool[]){false, true}}, (FitOptions){0}, features,
                            chances);
            g_assert_true(chances[0] >= 0 && chances[0] <= 1 && chances[1] >= 0 && chances[1] <= 1);
        }
    }
}

static void test_scores(void)
{
    const double chances[] = {.9, .8, .8, .6, .55, .5, .4, .4, .2, .1};
    const Predictions predictions = {chances, (bool[]){1, 1, 0, 1, 0, 1, 0, 1, 0, 0}, 10};
    const Scores scores = scores_of(&predictions, SCORES_CUT_OFF), expected = {{0.76, 0.2, 0.6, 0.6, 0.6}};
    for (Score score = 0; score < SCORE_COUNT; score++)
        g_assert_cmpfloat_with_epsilon(scores.of[score], expected.of[score], 1e-12);
    const Confusion confusion = scores_confusion(&predictions, 0.85);
    g_assert_cmpmem(&confusion, sizeof confusion, (&(Confusion){1, 0, 4, 5}), sizeof confusion);
    g_autoptr(ScoreCurve) curve = scores_curve(&predictions);
    g_assert_cmpuint(curve->count, ==, 8);
    g_assert_cmpmem(&curve->points[1], sizeof(ScoreCurvePoint), (&(ScoreCurvePoint){0.8, 0.2, 0.4, 2.0 / 3}),
                    sizeof(ScoreCurvePoint));

    const Scores one_class = scores_of(&(Predictions){chances + 8, (bool[]){0, 0}, 2}, SCORES_CUT_OFF);
    g_assert_true(isnan(one_class.of[SCORE_AUC]) && isnan(one_class.of[SCORE_PRECISION]));
}

static void test_folds(void)
{
    Random random = random_stream(1, 0);
    size_t groups[103], sizes[2][5] = {{0}};
    for (size_t row = 0; row < 103; row++)
        groups[row] = row < 90 ? 0 : 1 + row % 4;
    g_autofree size_t *shuffled = folds_random(103, 5, &random);
    g_autofree size_t *grouped = folds_by_group(groups, 103, 5, &random);
    for (size_t row = 0; row < 103; row++) {
        sizes[0][shuffled[row]]++;
        sizes[1][grouped[row]]++;
        for (size_t other = 0; other < row; other++)
            g_assert_true((groups[row] == groups[other]) == (grouped[row] == grouped[other]));
    }
    for (size_t fold = 0; fold < 5; fold++)
        g_assert_true((sizes[0][fold] == 20 || sizes[0][fold] == 21) && sizes[1][fold] > 0);
}

static void test_spearman_with_ties(void)
{
    g_autoptr(Matrix) features = wave(0, ROWS, NULL);
    for (size_t i = 0; i < features->rows * COLUMNS; i++)
        features->values[i] = rint(2 * features->values[i]);
    g_autoptr(Matrix) correlations = spearman_matrix(features);
    g_assert_cmpfloat_with_epsilon(matrix_row(correlations, 0)[1], 0.41834848, 1e-8);
    g_assert_cmpfloat_with_epsilon(matrix_row(correlations, 2)[1], -0.09990894, 1e-8);
}

/* Column 5 is the sum of the five before it, but correlates with none above 0.7. Columns 6 and 7 rank alike.
 */
static void test_autospearman(void)
{
    g_autoptr(Matrix) features = matrix_new(500, 8);
    Random random = random_stream(1, 0);
    for (size_t row = 0; row < features->rows; row++) {
        double *x = matrix_edit_row(features, row);
        for (size_t i = 0; i < 5; i++)
            x[5] += x[i] = random_normal(&random);
        x[7] = exp(x[6] = random_normal(&random));
    }
    bool kept[8];
    spearman_select(features, kept);
    g_assert_cmpmem(kept, 6, ((bool[]){1, 1, 1, 1, 1, 0}), 6);
    g_assert_true(kept[6] != kept[7]);
}

static void test_preprocessing_ignores_held_out_rows(void)
{
    bool labels[ROWS], held_out[ROWS];
    g_autoptr(Matrix) features = wave(0, ROWS, labels);
    for (size_t row = 0; row < ROWS; row++) {
        held_out[row] = row % 4 == 0;
        matrix_edit_row(features, row)[1] = 7;
    }
    const FoldRows holdout = {features, labels, held_out, NULL};
    g_autoptr(PreparedFold) before = preprocess_fold(&holdout, PREPROCESS_BOTH, 1);
    for (size_t row = 0; row < ROWS; row += 4) {
        labels[row] = true;
        memcpy(matrix_edit_row(features, row), (double[]){1e6, (double)row, 1e6}, sizeof(double[COLUMNS]));
    }
    g_autoptr(PreparedFold) after = preprocess_fold(&holdout, PREPROCESS_BOTH, 1);
    g_assert_cmpmem(after->columns, after->training->columns * sizeof(size_t), ((size_t[]){0, 2}),
                    sizeof(size_t[2]));
    g_assert_cmpmem(before->training->values, before->training->rows * sizeof(double[2]),
                    after->training->values, after->training->rows * sizeof(double[2]));
    g_assert_cmpuint(after->test->rows, ==, ROWS / 4);
    g_assert_cmpfloat(after->test->values[0], >, 1e5);
}

/* The rarer class lies in two far clusters of six, so five neighbours never lead from one to the other. */
static void test_smote(void)
{
    bool labels[ROWS], held_out[ROWS] = {0};
    g_autoptr(Matrix) features = matrix_new(ROWS, 1);
    for (size_t row = 0; row < ROWS; row++) {
        labels[row] = row < 6 || row >= ROWS - 6;
        features->values[row] = (double)row;
    }
    g_autoptr(PreparedFold) fold =
        preprocess_fold(&(FoldRows){features, labels, held_out, NULL}, PREPROCESS_SMOTE, 1);
    g_assert_cmpfloat(examples_prior(&(Examples){fold->training, fold->training_labels}), ==, 0.5);
    const double *values = fold->training->values;
    for (size_t row = ROWS; row < fold->training->rows; row++)
        g_assert_true(fabs(values[row]) > values[ROWS - 6] && fabs(values[row]) < values[ROWS - 1]);
}

static void test_permutation_importance(void)
{
    bool labels[ROWS], test_labels[ROWS];
    double chances[ROWS];
    g_autoptr(Matrix) features = wave(0, ROWS, labels);
    g_autoptr(Matrix) test = wave(ROWS, ROWS, test_labels);
    void *model = classifier_lr.fit(&(Examples){features, labels}, &(FitOptions){0});
    classifier_lr.predict(model, test, chances);
    const PermutationTest shuffling = {&classifier_lr, model, &(Examples){test, test_labels}, 10};
    Random random = random_stream(1, 0);
    g_assert_cmpfloat(permutation_importance(&shuffling, chances, 0, &random), >, 0.25);
    g_assert_cmpfloat_with_epsilon(permutation_importance(&shuffling, chances, 2, &random), 0, 0.05);
    classifier_lr.free(model);
}

/* SciPy's percentileofscore, with kind="mean", gives 37.5, 75 and 100 for 0, 1 and 7 in the first column, and
 * 12.5 and 50 for 1 and 2.5 in the second. */
static void test_percentiles(void)
{
    g_autoptr(Matrix) training = matrix_new(4, 2);
    memcpy(training->values, (double[]){0, 4, 5, 2, 0, 1, 0, 3}, 8 * sizeof(double));
    g_autoptr(Percentiles) percentiles = percentiles_fit(training);
    double rows[][2] = {{0, 1}, {1, 2.5}, {7, NAN}};
    const double expected[][2] = {{37.5, 12.5}, {75, 50}, {100, 50}};
    for (size_t row = 0; row < G_N_ELEMENTS(rows); row++) {
        percentiles_apply(percentiles, rows[row]);
        for (size_t column = 0; column < 2; column++)
            g_assert_cmpfloat_with_epsilon(50 + 100 * rows[row][column] / sqrt(12), expected[row][column],
                                           1e-9);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    gsl_set_error_handler_off();
    g_test_add_func("/classifiers/match-sklearn", test_chances_match_sklearn);
    g_test_add_func("/classifiers/penalty", test_penalty);
    g_test_add_func("/classifiers/auc", test_auc_matches_sklearn);
    g_test_add_func("/classifiers/least-examples", test_least_examples);
    g_test_add_func("/classifiers/scores", test_scores);
    g_test_add_func("/classifiers/folds", test_folds);
    g_test_add_func("/classifiers/spearman", test_spearman_with_ties);
    g_test_add_func("/classifiers/autospearman", test_autospearman);
    g_test_add_func("/classifiers/no-leak", test_preprocessing_ignores_held_out_rows);
    g_test_add_func("/classifiers/percentiles", test_percentiles);
    g_test_add_func("/classifiers/smote", test_smote);
    g_test_add_func("/classifiers/permutation", test_permutation_importance);
    return g_test_run();
}
