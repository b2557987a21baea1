#include "study/stability_importance.h"

#include "base/error.h"
#include "stats/scott_knott.h"

#include <math.h>

static int compare(double a, double b)
{
    return (a > b) - (a < b);
}

static int by_rank(const void *a, const void *b)
{
    const FeatureImportance *first = a, *second = b;
    if (first->rank != second->rank)
        return first->rank < second->rank ? -1 : 1;
    return first->median != second->median ? compare(second->median, first->median)
                                           : compare(second->mean, first->mean);
}

static Configuration plain(const StabilityResult *like)
{
    return (Configuration){
        .setting = like->of.setting, .candidate = like->of.candidate, .split = like->of.split};
}

GArray *stability_feature_importance(const StabilityFindings *findings, const StabilityResult *like)
{
    Configuration wanted = plain(like);
    wanted.preprocessing = PREPROCESS_AUTOSPEARMAN;
    const StabilityResult *result = findings_find(findings, PURPOSE_FEATURES, &wanted);
    GArray *features = g_array_new(FALSE, FALSE, sizeof(FeatureImportance));
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func(g_free);
    for (size_t feature = 0; result && feature < FEATURE_COUNT; feature++) {
        g_autoptr(SortedSample) falls = findings_column(result->folds, feature);
        if (falls->count == 0)
            continue;
        const FeatureImportance entry = {feature, 0, falls->count, sample_quantile(falls, 0.5),
                                         sample_mean(falls)};
        g_array_append_val(features, entry);
        g_ptr_array_add(samples, g_steal_pointer(&falls));
    }
    size_t ranks[FEATURE_COUNT];
    scott_knott_rank((const SortedSample *const *)samples->pdata, samples->len, ranks);
    for (size_t i = 0; i < features->len; i++)
        g_array_index(features, FeatureImportance, i).rank = ranks[i];
    g_array_sort(features, by_rank);
    return features;
}

const char *stability_importance_caveat(void)
{
    return _("A feature that the variance filter or AutoSpearman removed is missing from that fold, and a "
             "fold with "
             "one class has no importances. Missing values are left out, not imputed as in the paper and not "
             "counted "
             "as 0: each feature is ranked on the folds that had it, and one that no fold had has no rank.");
}

static const StabilityResult *with_every_feature(const StabilityFindings *findings,
                                                 const StabilityResult *like)
{
    const Configuration wanted = plain(like);
    const StabilityResult *result = findings_find(findings, PURPOSE_LEADERBOARD, &wanted);
    return result ? result : findings_find(findings, PURPOSE_CATEGORIES, &wanted);
}

static int by_change(const void *a, const void *b)
{
    const double first = ((const CategoryImportance *)a)->change,
                 second = ((const CategoryImportance *)b)->change;
    return compare(isnan(first) ? INFINITY : first, isnan(second) ? INFINITY : second);
}

static CategoryImportance weigh_category(const StabilityResult *without, const StabilityResult *whole)
{
    g_autofree double *differences = findings_differences(without, whole, SCORE_MCC);
    g_autoptr(SortedSample) lacking = findings_column(without->folds, SCORE_MCC);
    g_autoptr(SortedSample) having = findings_column(whole->folds, SCORE_MCC);
    return (CategoryImportance){
        without->of.without, without, without->scores.of[SCORE_MCC] - whole->scores.of[SCORE_MCC],
        hypothesis_wilcoxon(differences, whole->folds->rows), hypothesis_a12(lacking, having)};
}

GArray *stability_category_importance(const StabilityFindings *findings, const StabilityResult *like)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(CategoryImportance));
    const StabilityResult *whole = with_every_feature(findings, like);
    Configuration wanted = plain(like);
    for (wanted.without = categories; wanted.without < categories + CATEGORY_COUNT; wanted.without++) {
        const StabilityResult *without = findings_find(findings, PURPOSE_CATEGORIES, &wanted);
        if (without) {
            const CategoryImportance entry = weigh_category(without, whole);
            g_array_append_val(entries, entry);
        }
    }
    g_array_sort(entries, by_change);
    return entries;
}

GPtrArray *stability_explained_results(const StabilityFindings *findings)
{
    const GPtrArray *removals = findings->results[PURPOSE_CATEGORIES];
    GPtrArray *results = g_ptr_array_new();
    for (size_t i = 0; i < removals->len; i++) {
        const StabilityResult *removal = removals->pdata[i];
        if (removal->of.without == categories)
            g_ptr_array_add(results, (StabilityResult *)with_every_feature(findings, removal));
    }
    return results;
}
