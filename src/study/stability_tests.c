#include "study/stability_tests.h"

#include "base/error.h"

#include <math.h>

const char *const study_axis_names[AXIS_COUNT] = {"model", "preprocess", "threshold", "iterations",
                                                  "measure"};

static bool differ_only_along(const Configuration *a, const Configuration *b, StudyAxis axis)
{
    const bool same[AXIS_COUNT] = {
        [AXIS_MODEL] = a->candidate == b->candidate,
        [AXIS_PREPROCESSING] = a->preprocessing == b->preprocessing || !candidate_is_papers(b->candidate),
        [AXIS_THRESHOLD] = a->setting->rule.threshold_percent == b->setting->rule.threshold_percent,
        [AXIS_ITERATIONS] = a->setting->iterations == b->setting->iterations,
        [AXIS_MEASURE] = a->setting->rule.measure == b->setting->rule.measure,
    };
    for (StudyAxis other = 0; other < AXIS_COUNT; other++)
        if (other != axis && !same[other])
            return false;
    return a->split == b->split;
}

/* The results that differ from `first` along the axis alone, which are then `grouped`. */
static GPtrArray *gather(const GPtrArray *results, const StabilityResult *first, StudyAxis axis,
                         bool *grouped)
{
    GPtrArray *group = g_ptr_array_new();
    for (size_t i = 0; i < results->len; i++) {
        StabilityResult *result = results->pdata[i];
        if (differ_only_along(&first->of, &result->of, axis)) {
            g_ptr_array_add(group, result);
            grouped[i] = true;
        }
    }
    return group;
}

GPtrArray *stability_groups(const StabilityFindings *findings, StudyAxis axis)
{
    const GPtrArray *results = findings->results[PURPOSE_LEADERBOARD];
    GPtrArray *groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autofree bool *grouped = g_new0(bool, results->len);
    /* The paper's classifiers start groups first, since they decide a group's preprocessing. */
    for (size_t turn = 0; turn < 2 * (size_t)results->len; turn++) {
        const StabilityResult *first = results->pdata[turn % results->len];
        const Candidate *candidate = first->of.candidate;
        if (grouped[turn % results->len] || candidate->baseline ||
            (turn < results->len && !candidate_is_papers(candidate)))
            continue;
        g_autoptr(GPtrArray) group = gather(results, first, axis, grouped);
        if (group->len > 1)
            g_ptr_array_add(groups, g_steal_pointer(&group));
    }
    return groups;
}

static TestResult test_pairs(const StabilityResult *first, const StabilityResult *second, Score score)
{
    if (first == second || first->of.setting != second->of.setting)
        return (TestResult){NAN, NAN};
    g_autofree double *differences = findings_differences(first, second, score);
    return hypothesis_wilcoxon(differences, first->folds->rows);
}

GroupTests *stability_test_group(const GPtrArray *results, Score score)
{
    const size_t count = results->len;
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(owned, findings_column(((const StabilityResult *)results->pdata[i])->folds, score));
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

TestResult stability_test_normality(const StabilityResult *result, Score score)
{
    g_autoptr(SortedSample) sample = findings_column(result->folds, score);
    return hypothesis_dagostino(sample);
}

const char *stability_tests_caveat(void)
{
    return _("Folds overlap: they share most of their training rows, and each repeat uses the same "
             "benchmarks again. "
             "These tests take them as independent, so their p-values are too small, and shrink with more "
             "repeats. "
             "Go by the effect size, and by the recommendation, whose t-test allows for the overlap.");
}
