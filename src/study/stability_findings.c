#include "study/stability_findings.h"

#include <math.h>

static void free_result(void *data)
{
    StabilityResult *result = data;
    g_free(result->folds);
    g_free(result);
}

StabilityFindings *findings_new(const StabilityPlan *plan, const GPtrArray *settings)
{
    StabilityFindings *findings = g_new(StabilityFindings, 1);
    *findings = (StabilityFindings){.plan = plan, .settings = settings};
    for (size_t purpose = 0; purpose < PURPOSE_COUNT; purpose++)
        findings->results[purpose] = g_ptr_array_new_with_free_func(free_result);
    return findings;
}

void findings_free(StabilityFindings *findings)
{
    for (size_t purpose = 0; purpose < PURPOSE_COUNT; purpose++)
        g_ptr_array_unref(findings->results[purpose]);
    g_free(findings);
}

const StabilityResult *findings_find(const StabilityFindings *findings, Purpose purpose,
                                     const Configuration *configuration)
{
    for (size_t i = 0; i < findings->results[purpose]->len; i++) {
        const StabilityResult *result = findings->results[purpose]->pdata[i];
        const Configuration *of = &result->of;
        if (of->setting == configuration->setting && of->candidate == configuration->candidate &&
            of->split == configuration->split && of->preprocessing == configuration->preprocessing &&
            of->without == configuration->without)
            return result;
    }
    return NULL;
}

static double standing(const void *element)
{
    const double auc = (*(const StabilityResult *const *)element)->scores.of[SCORE_AUC];
    return isnan(auc) ? -1 : auc;
}

static int by_falling_auc(const void *a, const void *b)
{
    return (standing(a) < standing(b)) - (standing(a) > standing(b));
}

GPtrArray *findings_leaderboard(const StabilityFindings *findings, const StabilitySetting *setting,
                                FoldSplit split)
{
    const GPtrArray *results = findings->results[PURPOSE_LEADERBOARD];
    GPtrArray *board = g_ptr_array_new();
    for (size_t i = 0; i < results->len; i++) {
        StabilityResult *result = results->pdata[i];
        if (result->of.setting == setting && result->of.split == split)
            g_ptr_array_add(board, result);
    }
    g_ptr_array_sort(board, by_falling_auc);
    return board;
}

StabilityGrid *findings_grid(const StabilityFindings *findings, const StabilityResult *result)
{
    const GPtrArray *settings = findings->settings;
    StabilityGrid *grid = g_malloc(sizeof *grid + settings->len * sizeof grid->cells[0]);
    Configuration wanted = result->of;
    size_t count = 0;
    for (size_t i = 0; i < settings->len; i++) {
        wanted.setting = settings->pdata[i];
        if (wanted.setting->rule.measure != result->of.setting->rule.measure)
            continue;
        grid->cells[count].setting = wanted.setting;
        grid->cells[count++].result = findings_find(findings, PURPOSE_LEADERBOARD, &wanted);
    }
    grid->columns = findings->plan->thresholds->len;
    grid->rows = count / grid->columns;
    return grid;
}

SortedSample *findings_column(const Matrix *folds, size_t column)
{
    g_autofree double *values = g_new(double, folds->rows);
    for (size_t row = 0; row < folds->rows; row++)
        values[row] = matrix_row(folds, row)[column];
    return sample_sort(values, folds->rows);
}

double *findings_differences(const StabilityResult *first, const StabilityResult *second, Score score)
{
    double *differences = g_new(double, first->folds->rows);
    for (size_t row = 0; row < first->folds->rows; row++)
        differences[row] = matrix_row(first->folds, row)[score] - matrix_row(second->folds, row)[score];
    return differences;
}

char *findings_model_name(const StabilityResult *result)
{
    const Preprocessing steps = result->of.preprocessing;
    return g_strconcat(result->of.candidate->name, steps == PREPROCESS_NONE ? NULL : "+",
                       preprocess_names[steps], NULL);
}
