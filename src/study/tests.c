#include "study/tests.h"

#include <math.h>

GPtrArray *stability_groups(const Findings *findings, Facet facet)
{
    g_autoptr(GPtrArray) all =
        results_group(findings->results, 1U << facet | (facet == FACET_MODEL ? FACET(PREPROCESS) : 0));
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < all->len; i++) {
        const GPtrArray *results = all->pdata[i];
        g_autoptr(GPtrArray) steps = results_values(results, FACET_PREPROCESS);
        if (facet != FACET_MODEL || steps->len == 0)
            g_ptr_array_insert(steps, 0, NULL);
        for (size_t j = 0; j < (facet == FACET_MODEL ? steps->len : 1); j++) {
            g_autoptr(GPtrArray) group = g_ptr_array_new();
            bool has_model = false;
            for (size_t k = 0; k < results->len; k++) {
                StudyResult *result = results->pdata[k];
                const char *its_steps = result->facets.of[FACET_PREPROCESS];
                if (!steps->pdata[j] || !its_steps || its_steps == steps->pdata[j])
                    g_ptr_array_add(group, result);
                has_model |= !result->baseline;
            }
            if (has_model && group->len > 1)
                g_ptr_array_add(groups, g_steal_pointer(&group));
        }
    }
    return groups;
}

static TestResult test_pairs(const StudyResult *first, const StudyResult *second, Score score)
{
    if (first == second || !stability_setting_is(first->of.setting, second->of.setting))
        return (TestResult){NAN, NAN};
    g_autofree double *differences = scores_differences(first, second, score);
    return hypothesis_wilcoxon(differences, first->rows->rows);
}

GroupTests *stability_test_group(const GPtrArray *results, Score score)
{
    const size_t count = results->len;
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(owned, scores_column(((const StudyResult *)results->pdata[i])->rows, score));
    const SortedSample *const *samples = (const SortedSample *const *)owned->pdata;

    GroupTests *tests = g_malloc(sizeof *tests + count * count * sizeof(PairTests));
    tests->count = count;
    tests->kruskal_wallis = hypothesis_kruskal_wallis(samples, count);
    g_autofree TestResult *dunn = hypothesis_dunn(samples, count);
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a; b < count; b++) {
            const TestResult wilcoxon = test_pairs(results->pdata[a], results->pdata[b], score);
            const double a12 = hypothesis_a12(samples[a], samples[b]);
            tests->pairs[a * count + b] = (PairTests){dunn[a * count + b], wilcoxon, a12};
            tests->pairs[b * count + a] = (PairTests){dunn[b * count + a], wilcoxon, 1 - a12};
        }
    }
    return tests;
}

SortedSample *stability_gains(const Findings *findings, const GPtrArray *results, const char *steps,
                              Score score)
{
    g_autoptr(GArray) gains = g_array_new(FALSE, FALSE, sizeof(double));
    for (size_t i = 0; i < results->len; i++) {
        const StudyResult *result = results->pdata[i];
        const StudyResult *plain =
            findings_find(findings, result->facets, FACET_PREPROCESS, preprocess_names[PREPROCESS_NONE]);
        if (g_strcmp0(result->facets.of[FACET_PREPROCESS], steps) != 0 || !plain)
            continue;
        g_autofree double *differences = scores_differences(result, plain, score);
        g_array_append_vals(gains, differences, (guint)result->rows->rows);
    }
    return sample_sort((const double *)gains->data, gains->len);
}

TestResult stability_test_normality(const StudyResult *result, Score score)
{
    g_autoptr(SortedSample) sample = scores_column(result->rows, score);
    return hypothesis_dagostino(sample);
}
