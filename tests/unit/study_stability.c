/* What a front end sees of a study: snapshots, cancelling, resuming, and pooled predictions. */
#include "base/error.h"
#include "base/random.h"
#include "study/study.h"

#include <string.h>

enum { BENCHMARKS = 60, PROJECTS = 6 };

/* The first feature decides. */
static StabilityData *make_data(void)
{
    StabilityData *data = stability_data_new();
    Random random = random_stream(1, 0);
    for (size_t i = 0; i < BENCHMARKS; i++) {
        g_autofree char *project = g_strdup_printf("p%zu", i % PROJECTS);
        g_autofree char *name = g_strdup_printf("b%zu", i);
        StabilityRow row = {project,
                            name,
                            {6 * random_uniform(&random), random_uniform(&random)},
                            .times_s = (double[]){1, 2, 3, 4},
                            .time_count = 4};
        row.percent[MEASURE_RCIW_MJ] = row.features[0];
        g_assert_true(stability_data_add(data, 30, "test", &row));
    }
    return data;
}

/* A model that checks what it is shown. */
static void spy(const StabilityTrial *trial, double *chances)
{
    for (size_t i = 0; i < trial->test->count; i++) {
        const StabilityRow *row = &trial->test->rows[i];
        g_assert_true(isnan(row->percent[MEASURE_RCIW_MJ]) && row->time_count == 2);
        for (size_t j = 0; j < trial->training->count; j++)
            g_assert_cmpstr(row->project, !=, trial->training->rows[j].project);
        chances[i] = 1;
    }
}

static const StudyResult *first_of(const Findings *findings)
{
    return findings->results->pdata[0];
}

static StudyPlan plan_by_project(void)
{
    StudyPlan plan = study_plan(STUDY_STABILITY);
    g_assert_true(study_plan_set(&plan, "models", "rf", NULL) &&
                  study_plan_set(&plan, "split", "project", NULL));
    plan.threads = 1;
    return plan;
}

static void test_held_out_rows_hide_the_answer(void)
{
    g_autoptr(StabilityData) data = make_data();
    const StudyPlan plan = plan_by_project();
    g_autoptr(GPtrArray) settings = stability_settings_new(&plan, data, false, NULL);
    const Candidate spying = {
        .name = "spy", .learner = &(const StabilityLearner){.predict = spy}, .first_runs = 2};
    const Configuration of = {settings->pdata[0], &spying, .split = FOLDS_BY_PROJECT};
    g_assert_cmpuint(of.setting->folds, ==, PROJECTS);
    g_autofree bool *held_out = stability_setting_hold_out(of.setting, 1, FOLDS_BY_PROJECT, 0);
    double chances[BENCHMARKS / PROJECTS] = {0};
    trial_predict(&(Trial){&of, held_out, .seed = 1}, chances);
    g_assert_cmpfloat(chances[G_N_ELEMENTS(chances) - 1], ==, 1);
}

static void test_cancel_and_resume(void)
{
    g_auto(StudyData) data = {.tables = make_data()};
    StudyPlan plan = plan_by_project();
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    plan.repeats = 1;
    g_autoptr(Study) first = study_new(&plan, &data, NULL);
    g_assert_true(study_resume(first, store, false, NULL) && study_run(first, store, NULL, NULL, NULL));

    plan.repeats = 3;
    g_autoptr(Study) second = study_new(&plan, &data, NULL);
    const double whole_s = study_status(second).seconds_left;
    g_assert_true(study_resume(second, store, false, NULL));
    g_assert_cmpfloat(study_status(second).seconds_left, <, whole_s);
    g_autoptr(GError) error = NULL;
    g_assert_false(study_run(second, store, &(Progress){.cancelled = true}, NULL, &error));
    g_assert_error(error, VARSCOPE_ERROR, ERROR_CANCELLED);
    g_autoptr(Findings) partial = study_findings(second);
    g_assert_false(partial->complete);

    Progress progress = {0};
    g_assert_true(study_run(second, store, &progress, NULL, NULL));
    g_assert_cmpfloat(progress_fraction(&progress), ==, 1);
    g_assert_cmpfloat(study_status(second).seconds_left, ==, 0);
    g_autoptr(Findings) whole = study_findings(second);
    const StudyResult *result = first_of(whole);
    g_assert_cmpuint(result->folds_done, ==, (size_t)3 * PROJECTS);
    g_assert_cmpuint(first_of(partial)->folds_done, ==, PROJECTS); /* a snapshot does not change */

    /* Each pooled chance belongs to its own benchmark, and the score is the median of the repeats'. */
    g_assert_cmpuint(result->pooled.count, ==, BENCHMARKS);
    g_assert_cmpfloat(scores_of(&result->pooled, SCORES_CUT_OFF).of[SCORE_AUC], >, 0.99);
    g_assert_cmpuint(result->summed->rows, ==, 3);
}

/* The sizes are those of the paper's tables 1 and 2. */
static void test_categories_cover_the_features(void)
{
    const size_t expected[CATEGORY_COUNT] = {58, 58, 10, 46, 22, 8, 16, 60, 26, 18, 8, 4, 4};
    size_t sizes[CATEGORY_COUNT] = {0};
    for (size_t feature = 0; feature < FEATURE_COUNT; feature++) {
        size_t kinds = 0;
        for (size_t i = 0; i < CATEGORY_COUNT; i++) {
            const bool held = category_holds(&categories[i], feature);
            sizes[i] += held;
            kinds += held && (strchr(categories[i].name, '-') || g_str_equal(categories[i].name, "meta"));
        }
        g_assert_cmpuint(kinds, ==, 1);
    }
    g_assert_cmpmem(sizes, sizeof sizes, expected, sizeof expected);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/study-stability/cancel-and-resume", test_cancel_and_resume);
    g_test_add_func("/study-stability/held-out", test_held_out_rows_hide_the_answer);
    g_test_add_func("/study-stability/categories", test_categories_cover_the_features);
    return g_test_run();
}
