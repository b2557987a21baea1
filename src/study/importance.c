#include "study/importance.h"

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

static void clear_feature(void *entry)
{
    g_free(((FeatureImportance *)entry)->falls);
}

GArray *importance_of_features(const Findings *findings, const StudyResult *whole)
{
    Facets wanted = whole->facets;
    wanted.of[FACET_PREPROCESS] = g_intern_string(preprocess_names[PREPROCESS_AUTOSPEARMAN]);
    const StudyResult *result = findings_find(findings, wanted, FACET_WITHOUT, "each");
    GArray *features = g_array_new(FALSE, FALSE, sizeof(FeatureImportance));
    g_array_set_clear_func(features, clear_feature);
    g_autoptr(GPtrArray) samples = g_ptr_array_new();
    for (size_t feature = 0; result && feature < FEATURE_COUNT; feature++) {
        g_autoptr(SortedSample) falls = scores_column(result->rows, feature);
        if (falls->count == 0)
            continue;
        const FeatureImportance entry = {feature, 0, falls, sample_quantile(falls, 0.5), sample_mean(falls)};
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

GPtrArray *importance_dropped(const Findings *findings, const StudyResult *whole)
{
    g_autoptr(GArray) ranked = importance_of_features(findings, whole);
    bool kept[FEATURE_COUNT] = {false};
    for (size_t i = 0; i < ranked->len; i++)
        kept[g_array_index(ranked, FeatureImportance, i).feature] = true;
    GPtrArray *names = g_ptr_array_new();
    for (size_t feature = 0; ranked->len > 0 && feature < FEATURE_COUNT; feature++)
        if (!kept[feature])
            g_ptr_array_add(names, (char *)features_name(feature));
    return names;
}

static int by_change(const void *a, const void *b)
{
    const double first = ((const CategoryImportance *)a)->change,
                 second = ((const CategoryImportance *)b)->change;
    return compare(isnan(first) ? INFINITY : first, isnan(second) ? INFINITY : second);
}

GArray *importance_of_categories(const Findings *findings, const StudyResult *whole)
{
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(CategoryImportance));
    g_autoptr(SortedSample) having = scores_column(whole->rows, SCORE_MCC);
    for (const Category *category = categories; category < categories + CATEGORY_COUNT; category++) {
        const StudyResult *without = findings_find(findings, whole->facets, FACET_WITHOUT, category->name);
        g_autofree double *differences = scores_differences(without, whole, SCORE_MCC);
        g_autoptr(SortedSample) lacking = scores_column(without->rows, SCORE_MCC);
        const CategoryImportance entry = {
            category, without, without->scores[SCORE_MCC] - whole->scores[SCORE_MCC],
            hypothesis_wilcoxon(differences, whole->rows->rows), hypothesis_a12(lacking, having)};
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, by_change);
    return entries;
}

GPtrArray *importance_subjects(const Findings *findings)
{
    GPtrArray *subjects = g_ptr_array_new();
    for (size_t i = 0; i < findings->all->len; i++) {
        const StudyResult *result = findings->all->pdata[i];
        if (result->of.without != categories)
            continue;
        const StudyResult *whole = findings_find(findings, result->facets, FACET_WITHOUT, NULL);
        g_ptr_array_add(
            subjects,
            (StudyResult *)(whole ? whole : findings_find(findings, result->facets, FACET_WITHOUT, "none")));
    }
    return subjects;
}
