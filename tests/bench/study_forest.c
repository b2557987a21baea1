/* The random forest in the study of stability: its speed, and the figures of Laaber, Basmaci and Salza
 * (2021). An argument chooses one part: speed, range or categories. */
#include "study/importance.h"
#include "study/study.h"
#include "tests/bench/sklearn.h"
#include "tests/bench/target.h"
#include "tests/support.h"

#include <math.h>

typedef struct {
    Study *study;
    Findings *findings;
    double seconds;
} Outcome;

static void outcome_clear(Outcome *outcome)
{
    findings_free(outcome->findings);
    study_free(outcome->study);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Outcome, outcome_clear)

static char *table_path(int iterations)
{
    g_autofree char *name = g_strdup_printf("data/go-stability/variabilities_%d_iterations.csv", iterations);
    return shared_file(name);
}

/* `keys` alternates keys and values. The time covers the baselines and the store too. */
static Outcome study_forest(const StabilityData *data, const char *const *keys)
{
    Outcome outcome = {0};
    StudyPlan plan = study_plan(STUDY_STABILITY);
    g_assert_true(study_plan_set(&plan, "models", "rf", NULL));
    g_assert_true(study_plan_set(&plan, "split", "random", NULL));
    for (; *keys; keys += 2)
        g_assert_true(study_plan_set(&plan, keys[0], keys[1], NULL));
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    g_autoptr(GTimer) timer = g_timer_new();
    outcome.study = study_new(&plan, &(StudyData){.tables = (StabilityData *)data}, NULL);
    g_assert_true(outcome.study && study_resume(outcome.study, store, false, NULL) &&
                  study_run(outcome.study, store, NULL, NULL, NULL));
    outcome.findings = study_findings(outcome.study);
    outcome.seconds = g_timer_elapsed(timer, NULL);
    return outcome;
}

static const StudyResult *first_of(const Outcome *outcome)
{
    return outcome->findings->results->pdata[0];
}

static bool time_sklearn(const Outcome *ours, Performance *performance)
{
    const StabilitySetting *setting = first_of(ours)->of.setting;
    g_autofree size_t *folds = g_new0(size_t, setting->count);
    for (size_t fold = 0; fold < setting->folds; fold++) {
        g_autofree bool *held_out =
            stability_setting_hold_out(setting, ours->findings->plan->seed, FOLDS_RANDOM, fold);
        for (size_t row = 0; row < setting->count; row++)
            folds[row] += held_out[row] * fold;
    }
    g_autofree char *path = table_path(30);
    return sklearn_run(path, setting->rule.threshold_percent, "rf", folds, setting->count, performance);
}

static bool check_speed(const StabilityData *data)
{
    g_auto(Outcome) one =
        study_forest(data, (const char *[]){"iterations", "30", "repeats", "30", "threads", "1", NULL});
    g_auto(Outcome) two =
        study_forest(data, (const char *[]){"iterations", "30", "repeats", "30", "threads", "2", NULL});
    Performance theirs;
    if (!time_sklearn(&one, &theirs))
        return false;
    const double their_s = theirs.fold_s * (double)first_of(&one)->folds;
    const double *scores = first_of(&one)->scores;
    printf("10 x 30 folds, AUC %.3f, MCC %.3f: %.1f s on one core and %.1f s on two\n"
           "scikit-learn: %.0f s, which is 30 times what it took on the first 10 of the same folds\n",
           scores[SCORE_AUC], scores[SCORE_MCC], one.seconds, two.seconds, their_s);
    const bool fast = target_at_least("speed on one core over scikit-learn's", their_s / one.seconds, 5);
    if (g_get_num_processors() < 2) {
        puts("skipped: the speed on two cores, as there is only one");
        return fast;
    }
    return target_at_least("speed on two cores over that on one", one.seconds / two.seconds, 1.8) && fast;
}

static bool near_paper(const char *what, double ours, double papers, double tolerance)
{
    g_autofree char *label = g_strdup_printf("%s %.3f: distance from the paper's %.2f", what, ours, papers);
    return target_at_most(label, fabs(ours - papers), tolerance);
}

static bool check_range(const StabilityData *data)
{
    g_auto(Outcome) outcome = study_forest(
        data, (const char *[]){"iterations", "5,10,20,30", "threshold", "1,3,5,10", "repeats", "5", NULL});
    g_autoptr(GPtrArray) grids =
        results_group(outcome.findings->results, FACET(THRESHOLD) | FACET(ITERATIONS));
    const GPtrArray *grid = grids->pdata[0];
    Interval auc = {1, 0}, mcc = {1, 0};
    puts("AUC (MCC) of 10 x 5 folds, at 1%, 3%, 5% and 10%");
    for (size_t i = 0; i < grid->len; i++) {
        const StudyResult *result = grid->pdata[i];
        const double *scores = result->scores;
        printf("  %.2f (%.2f)", scores[SCORE_AUC], scores[SCORE_MCC]);
        if ((i + 1) % outcome.findings->plan->thresholds.count == 0)
            printf("  after %zu iterations\n", result->of.setting->iterations);
        auc = (Interval){fmin(auc.low, scores[SCORE_AUC]), fmax(auc.high, scores[SCORE_AUC])};
        mcc = (Interval){fmin(mcc.low, scores[SCORE_MCC]), fmax(mcc.high, scores[SCORE_MCC])};
    }
    bool met = near_paper("lowest AUC", auc.low, 0.79, 0.03);
    met &= near_paper("highest AUC", auc.high, 0.90, 0.03);
    met &= near_paper("lowest MCC", mcc.low, 0.43, 0.05);
    return near_paper("highest MCC", mcc.high, 0.61, 0.05) && met;
}

/* At the setting of the paper's table 4. */
static bool check_categories(const StabilityData *data)
{
    g_auto(Outcome) outcome =
        study_forest(data, (const char *[]){"iterations", "30", "threshold", "10", "repeats", "5",
                                            "importance", "yes", "shuffles", "0", NULL});
    const StudyResult *whole = first_of(&outcome);
    g_autoptr(GArray) entries = importance_of_categories(outcome.findings, whole);
    double code_fall = NAN, other_fall = 0;
    printf("MCC of 10 x 5 folds with every feature: %.3f\n", whole->scores[SCORE_MCC]);
    for (size_t i = 0; i < entries->len; i++) {
        const CategoryImportance *entry = &g_array_index(entries, CategoryImportance, i);
        printf("  without %-10s %+.3f  A12 %.2f\n", entry->category->name, entry->change, entry->a12);
        if (g_str_equal(entry->category->name, "code"))
            code_fall = -entry->change;
        else
            other_fall = fmax(other_fall, -entry->change);
    }
    return target_at_least("fall in MCC without code, less the greatest other fall", code_fall - other_fall,
                           0.001);
}

int main(int argc, char **argv)
{
    g_autoptr(StabilityData) data = stability_data_new();
    for (const int *iterations = (const int[]){5, 10, 20, 30, 0}; *iterations; iterations++) {
        g_autofree char *path = table_path(*iterations);
        if (!path) {
            puts("skipped: the public data is absent");
            return 0;
        }
        g_assert_true(stability_data_read(data, path, NULL));
    }
    bool met = true;
    if (argc == 1 || g_str_equal(argv[1], "speed"))
        met &= check_speed(data);
    if (argc == 1 || g_str_equal(argv[1], "range"))
        met &= check_range(data);
    if (argc == 1 || g_str_equal(argv[1], "categories"))
        met &= check_categories(data);
    return !met;
}
