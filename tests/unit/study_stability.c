/* What a front end sees of a study: snapshots, cancelling, resuming, and pooled predictions. */
#include "base/error.h"
#include "base/random.h"
#include "study/stability_study.h"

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

static size_t trials_left; /* until `spy` cancels the study */
static StabilityStudy *watched;

/* A model that checks what it is shown, and takes a snapshot in the middle of the run. */
static void spy(const StabilityTrial *trial, double *chances)
{
    for (size_t i = 0; i < trial->test->count; i++) {
        const StabilityRow *row = &trial->test->rows[i];
        g_assert_true(isnan(row->percent[MEASURE_RCIW_MJ]) && row->time_count == 2);
        for (size_t j = 0; j < trial->training->count; j++)
            g_assert_cmpstr(row->project, !=, trial->training->rows[j].project);
        chances[i] = row->features[0] / 6;
    }
    findings_free(stability_study_findings(watched));
    const FoldStatus status = fold_runner_status(stability_study_runner(watched));
    g_assert_cmpuint(status.folds_done, <, status.fold_count);
    if (--trials_left == 0)
        progress_cancel((Progress *)trial->progress);
}

static const Candidate spying = {
    .name = "spy", .learner = &(const StabilityLearner){.predict = spy}, .first_runs = 2};

static const StabilityResult *result_at(const StabilityFindings *findings, size_t index)
{
    return findings->results[PURPOSE_LEADERBOARD]->pdata[index];
}

static void test_cancel_and_resume(void)
{
    g_autoptr(StabilityData) data = make_data();
    g_autoptr(StabilityPlan) plan = stability_plan_new();
    g_assert_true(stability_plan_set(plan, "models", "rf", NULL) &&
                  stability_plan_set(plan, "split", "project", NULL));
    g_ptr_array_add(plan->named, (Candidate *)&spying);
    plan->folds = 3;
    plan->threads = 1;
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, NULL);
    g_autoptr(StabilityStudy) first = watched = stability_study_new(plan, data, NULL);
    const double whole_s = fold_runner_status(stability_study_runner(first)).seconds_left;
    g_autoptr(GError) error = NULL;
    trials_left = 3;
    g_assert_true(fold_runner_resume(stability_study_runner(first), store, false, NULL));
    g_assert_false(fold_runner_run(stability_study_runner(first), store, &(Progress){0}, NULL, NULL, &error));
    g_assert_error(error, VARSCOPE_ERROR, ERROR_CANCELLED);

    g_autoptr(StabilityStudy) second = watched = stability_study_new(plan, data, NULL);
    g_assert_true(fold_runner_resume(stability_study_runner(second), store, false, NULL));
    g_assert_cmpfloat(fold_runner_status(stability_study_runner(second)).seconds_left, <, whole_s);
    g_autoptr(StabilityFindings) partial = stability_study_findings(second);
    g_assert_cmpuint(result_at(partial, 0)->folds_done, ==, 3);
    g_assert_cmpuint(result_at(partial, 1)->folds_done, ==, 2); /* the cancelled fold is not kept */
    g_assert_cmpuint(result_at(partial, 1)->pooled.count, ==, 0);

    Progress progress = {0};
    trials_left = 100;
    g_assert_true(fold_runner_run(stability_study_runner(second), store, &progress, NULL, NULL, NULL));
    g_assert_cmpuint(trials_left, ==, 100 - 7);
    g_assert_cmpfloat(progress_fraction(&progress), ==, 1);
    g_assert_cmpfloat(fold_runner_status(stability_study_runner(second)).seconds_left, ==, 0);
    g_autoptr(StabilityFindings) whole = stability_study_findings(second);
    const Predictions *pooled = &result_at(whole, 1)->pooled;
    g_assert_cmpuint(pooled->count, ==, BENCHMARKS);
    for (size_t row = 0; row < BENCHMARKS; row++)
        g_assert_cmpfloat(pooled->chances[row], ==, stability_data_table(data, 0)->rows[row].features[0] / 6);
    g_assert_cmpuint(result_at(partial, 1)->folds_done, ==, 2);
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
    g_test_add_func("/study-stability/categories", test_categories_cover_the_features);
    return g_test_run();
}
