#include "ui/screens/models_standings.h"

#include "study/stability_advice.h"
#include "study/stability_importance.h"

static void clear_showcase(Showcase *showcase)
{
    g_clear_pointer(&showcase->measured, shape_free);
    g_clear_pointer(&showcase->predicted, shape_free);
    g_free(showcase->quantiles);
}

static void clear_standing(void *data)
{
    Standing *standing = data;
    clear_showcase(&standing->best);
    clear_showcase(&standing->worst);
    g_free(standing->spread);
    g_free(standing->curve);
}

/* The status is taken first, so that it is never ahead of the results. */
static Standings *standings_new(FoldRunner *runner)
{
    Standings *standings = g_new0(Standings, 1);
    standings->status = fold_runner_status(runner);
    for (size_t i = 0; i < G_N_ELEMENTS(standings->boards); i++) {
        standings->boards[i].rows = g_array_new(FALSE, FALSE, sizeof(Standing));
        g_array_set_clear_func(standings->boards[i].rows, clear_standing);
    }
    return standings;
}

void standings_free(Standings *standings)
{
    for (size_t i = 0; i < G_N_ELEMENTS(standings->boards); i++) {
        g_array_unref(standings->boards[i].rows);
        g_free(standings->boards[i].advice);
    }
    g_clear_pointer(&standings->grids, g_ptr_array_unref);
    g_clear_pointer(&standings->findings, findings_free);
    g_clear_pointer(&standings->categories, g_array_unref);
    g_clear_pointer(&standings->features, g_array_unref);
    g_free(standings);
}

bool standings_complete(const Standings *standings)
{
    return standings && standings->status.folds_done == standings->status.fold_count;
}

const Standing *board_find(const Board *board, const char *name)
{
    for (size_t row = 0; row < board->rows->len; row++)
        if (g_strcmp0(board_row(board, row)->name, name) == 0)
            return board_row(board, row);
    return NULL;
}

static Showcase show(const DistributionResult *result, size_t index)
{
    const BenchmarkScore *score = &result->benchmarks[index];
    const Example *example = result->dataset->examples[index];
    if (!score->typical)
        return (Showcase){0};
    double values[QUANTILE_COUNT];
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        values[i] = score->typical->quantiles_s[i] / score->typical->mean_s * example->truth_mean_s;
    g_autoptr(SortedSample) quantiles = sample_sort(values, QUANTILE_COUNT);
    if (quantiles->count == 0)
        return (Showcase){0};
    Shape *predicted = shape_new(quantiles);
    return (Showcase){score->name, score->ks, g_steal_pointer(&quantiles), shape_new(example->truth),
                      predicted};
}

static Standing stand_method(const DistributionResult *result, bool complete)
{
    const size_t count = result->dataset->count;
    g_autofree double *errors = g_new(double, count);
    size_t best = 0, worst = 0;
    for (size_t i = 0; i < count; i++) {
        errors[i] = result->benchmarks[i].ks;
        best = errors[i] < errors[best] ? i : best;
        worst = errors[i] > errors[worst] ? i : worst;
    }
    return (Standing){.name = result->method->name,
                      .title = result->method->summary,
                      .baseline = result->method->kind == METHOD_BASELINE,
                      .score = result->ks,
                      .second_score = result->ks_seconds,
                      .spread = sample_sort(errors, count),
                      .distribution = result,
                      .best = complete ? show(result, best) : (Showcase){0},
                      .worst = complete ? show(result, worst) : (Showcase){0}};
}

Standings *standings_of_distributions(const DistributionStudy *study)
{
    Standings *standings = standings_new(distribution_study_runner(study));
    standings->grids = distribution_study_grids(study);
    Board *board = &standings->boards[0];
    const bool complete = standings_complete(standings);
    g_autoptr(GPtrArray) results = distribution_leaderboard(standings->grids->pdata[0], 0);
    for (size_t i = 0; i < results->len; i++) {
        const Standing standing = stand_method(results->pdata[i], complete);
        g_array_append_val(board->rows, standing);
    }
    if (complete) {
        g_autoptr(DistributionAdvice) advice = distribution_advise(standings->grids->pdata[0], 0);
        *board = (Board){board->rows, advice->kind, g_strdup(advice->text), advice->baseline_p,
                         advice->runner_up_p};
    }
    return standings;
}

static void fill_board(Board *board, const StabilityFindings *findings, FoldSplit split, bool complete)
{
    const StabilitySetting *setting = findings->settings->pdata[0];
    g_autoptr(GPtrArray) results = findings_leaderboard(findings, setting, split);
    for (size_t i = 0; i < results->len; i++) {
        const StabilityResult *result = results->pdata[i];
        const Standing standing = {.name = result->of.candidate->name,
                                   .title = result->of.candidate->title,
                                   .baseline = result->of.candidate->baseline,
                                   .score = result->scores.of[SCORE_AUC],
                                   .second_score = result->scores.of[SCORE_MCC],
                                   .spread = findings_column(result->folds, SCORE_AUC),
                                   .stability = result,
                                   .curve = result->pooled.count ? scores_curve(&result->pooled) : NULL};
        g_array_append_val(board->rows, standing);
    }
    if (complete && results->len > 0) {
        g_autoptr(StabilityAdvice) advice = stability_advise(findings, setting, split);
        *board = (Board){board->rows, advice->kind, g_strdup(advice->text), advice->baseline_p,
                         advice->runner_up_p};
    }
}

Standings *standings_of_stability(StabilityStudy *study)
{
    Standings *standings = standings_new(stability_study_runner(study));
    const StabilityFindings *findings = standings->findings = stability_study_findings(study);
    const bool complete = standings_complete(standings);
    for (size_t split = 0; split < G_N_ELEMENTS(standings->boards); split++)
        fill_board(&standings->boards[split], findings, (FoldSplit)split, complete);
    g_autoptr(GPtrArray) explained = stability_explained_results(findings);
    if (complete && explained->len > 0) {
        standings->categories = stability_category_importance(findings, explained->pdata[0]);
        standings->features = stability_feature_importance(findings, explained->pdata[0]);
    }
    return standings;
}
