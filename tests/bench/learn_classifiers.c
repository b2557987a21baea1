/* Each classifier beside scikit-learn's, on the same ten random folds of the published table for 30
 * iterations. Times are CPU time on one thread, with the preprocessing. Arguments choose some of the
 * classifiers. */
#include "learn/folds.h"
#include "learn/preprocess.h"
#include "learn/scores.h"
#include "predict/instability/data.h"
#include "stats/sample.h"
#include "tests/bench/sklearn.h"
#include "tests/bench/target.h"
#include "tests/support.h"

#include <string.h>
#include <time.h>

enum { FOLDS = 10 };

static double fold_auc(const Classifier *classifier, const Examples *all, const size_t *folds, size_t number)
{
    const size_t rows = all->features->rows;
    g_autofree bool *held_out = g_new(bool, rows);
    g_autofree bool *labels = g_new0(bool, rows);
    size_t count = 0;
    for (size_t row = 0; row < rows; row++) {
        held_out[row] = folds[row] == number;
        if (held_out[row])
            labels[count++] = all->labels[row];
    }
    g_autoptr(PreparedFold) fold =
        preprocess_fold(&(FoldRows){all->features, all->labels, held_out, NULL}, PREPROCESS_NONE, number);
    void *model =
        classifier->fit(&(Examples){fold->training, fold->training_labels}, &(FitOptions){.seed = number});
    g_autofree double *chances = g_new(double, rows);
    classifier->predict(model, fold->test, chances);
    classifier->free(model);
    return scores_of(&(Predictions){chances, labels, count}, SCORES_CUT_OFF).of[SCORE_AUC];
}

static Performance cross_validate(const Classifier *classifier, const Examples *all, const size_t *folds)
{
    double aucs[FOLDS];
    const clock_t start = clock();
    for (size_t number = 0; number < FOLDS; number++)
        aucs[number] = fold_auc(classifier, all, folds, number);
    const double seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    g_autoptr(SortedSample) sorted = sample_sort(aucs, FOLDS);
    return (Performance){sample_quantile(sorted, 0.5), seconds / FOLDS};
}

static bool compare(const Classifier *classifier, const Performance *ours, const Performance *theirs)
{
    const bool noisy = classifier == &classifier_dt || classifier == &classifier_nn;
    g_autofree char *accuracy = g_strdup_printf("%s: median AUC %.3f less scikit-learn's %.3f",
                                                classifier->name, ours->median_auc, theirs->median_auc);
    g_autofree char *speed = g_strdup_printf("%s: %.1f ms a fold over scikit-learn's %.1f ms",
                                             classifier->name, 1e3 * ours->fold_s, 1e3 * theirs->fold_s);
    const bool accurate =
        target_at_least(accuracy, ours->median_auc - theirs->median_auc, noisy ? -0.03 : -0.02);
    return target_at_most(speed, ours->fold_s / theirs->fold_s, classifier == &classifier_rf ? 0.2 : 1.5) &&
           accurate;
}

int main(int argc, char **argv)
{
    g_autofree char *path = shared_file("data/go-stability/variabilities_30_iterations.csv");
    if (!path) {
        puts("skipped: the public data is absent");
        return 0;
    }
    g_autoptr(StabilityData) data = stability_data_new();
    g_assert_true(stability_data_read(data, path, NULL));
    const StabilityTable *table = stability_data_table(data, 0);
    const StabilityRule rule = STABILITY_RULE_DEFAULT;
    g_autoptr(Matrix) features = matrix_new(table->count, FEATURE_COUNT);
    g_autofree bool *labels = g_new0(bool, table->count);
    for (size_t row = 0; row < table->count; row++) {
        memcpy(matrix_edit_row(features, row), table->rows[row].features, sizeof table->rows[row].features);
        labels[row] = stability_row_unstable(&table->rows[row], rule);
    }
    Random random = random_stream(1, 0);
    g_autofree size_t *folds = folds_random(table->count, FOLDS, &random);

    bool met = true;
    for (const Classifier *const *each = classifiers; *each; each++) {
        g_assert_true(library_load((*each)->library, "", NULL));
        if ((*each)->baseline || (argc > 1 && !g_strv_contains((const char *const *)argv + 1, (*each)->name)))
            continue;
        Performance theirs;
        if (!sklearn_run(path, rule.threshold_percent, (*each)->name, folds, table->count, &theirs))
            return 1;
        const Performance ours = cross_validate(*each, &(Examples){features, labels}, folds);
        met &= compare(*each, &ours, &theirs);
    }
    return !met;
}
