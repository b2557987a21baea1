#include "study/distribution.h"

#include "base/error.h"
#include "stats/moments.h"

#include <gsl/gsl_cdf.h>

static void count_trials(DistributionResult *result, const Holdout *holdout, size_t count_index)
{
    result->trials = holdout->example_count * holdout->repeats;
    for (size_t example = 0; example < holdout->example_count; example++) {
        const Trial *trials = holdout_trials(holdout, example, count_index);
        for (const Trial *trial = trials; trial < trials + holdout->repeats; trial++) {
            result->approximate_trials += trial->approximate;
            for (size_t i = 0; i < PERCENTILE_COUNT; i++)
                result->ranges_held[i] +=
                    trial->ranges[i].low_s <= trial->true_s[i] && trial->true_s[i] <= trial->ranges[i].high_s;
        }
    }
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        result->ranges_held[i] =
            result->method->assesses_itself ? result->ranges_held[i] / (double)result->trials : NAN;
}

static DistributionResult *summarise(const Dataset *dataset, const Method *method, const HoldoutPlan *plan,
                                     const Holdout *holdout, size_t count_index)
{
    DistributionResult *result = g_malloc(sizeof *result + dataset->count * sizeof(BenchmarkScore));
    *result = (DistributionResult){
        .dataset = dataset,
        .method = method,
        .draw = plan->draws[count_index],
        .runs = plan->run_counts[count_index],
        .folds = plan->folds,
        .ks = holdout_mean_ks(holdout, count_index, SCALE_RELATIVE),
        .ks_seconds = holdout_mean_ks(holdout, count_index, SCALE_SECONDS),
    };
    g_free(dataset_folds(dataset, &result->folds, plan->seed));
    count_trials(result, holdout, count_index);
    for (size_t i = 0; i < dataset->count; i++)
        result->benchmarks[i] = (BenchmarkScore){dataset->examples[i]->name,
                                                 holdout_example_ks(holdout, i, count_index, SCALE_RELATIVE),
                                                 holdout_example_ks(holdout, i, count_index, SCALE_SECONDS)};
    return result;
}

/* `crossed` has every number of runs for every draw, so that the draws share their trainings. */
static bool study_dataset(const DistributionStudyPlan *plan, const HoldoutPlan *crossed,
                          const Dataset *dataset, GPtrArray *results, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) holdouts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < plan->methods->len; i++) {
        g_ptr_array_add(holdouts, holdout_run(plan->methods->pdata[i], dataset, crossed, progress, error));
        if (!holdouts->pdata[i])
            return false;
    }
    const size_t counts = plan->holdout.run_count_count;
    for (size_t draw = 0; draw < plan->draws->len; draw++)
        for (size_t i = 0; i < plan->methods->len; i++)
            for (size_t count = 0; count < counts; count++)
                g_ptr_array_add(results, summarise(dataset, plan->methods->pdata[i], crossed,
                                                   holdouts->pdata[i], draw * counts + count));
    return true;
}

GPtrArray *distribution_study_run(const DistributionStudyPlan *plan, Progress *progress, GError **error)
{
    HoldoutPlan crossed = plan->holdout;
    crossed.run_count_count *= plan->draws->len;
    g_autofree size_t *run_counts = g_new(size_t, crossed.run_count_count);
    g_autofree Draw *draws = g_new(Draw, crossed.run_count_count);
    for (size_t i = 0; i < crossed.run_count_count; i++) {
        run_counts[i] = plan->holdout.run_counts[i % plan->holdout.run_count_count];
        draws[i] = g_array_index(plan->draws, Draw, i / plan->holdout.run_count_count);
    }
    crossed.run_counts = run_counts;
    crossed.draws = draws;

    for (size_t i = 0; i < plan->datasets->len; i++)
        for (size_t j = 0; j < plan->methods->len; j++)
            progress_expect(progress,
                            holdout_steps(plan->methods->pdata[j], plan->datasets->pdata[i], &crossed));
    g_autoptr(GPtrArray) results = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < plan->datasets->len; i++)
        if (!study_dataset(plan, &crossed, plan->datasets->pdata[i], results, progress, error))
            return NULL;
    return g_steal_pointer(&results);
}

bool distribution_study_leads_clearly(const DistributionResult *leader, const DistributionResult *other)
{
    const size_t count = leader->dataset->count;
    g_autofree double *leads = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        leads[i] = other->benchmarks[i].ks - leader->benchmarks[i].ks;
    const Moments moments = moments_of(leads, count);
    const double freedom = (double)count - 1;
    return moments.mean > gsl_cdf_tdist_Pinv(0.975, freedom) * moments.sd / sqrt(freedom);
}

static bool is_family_of(const Method *method, const char *item)
{
    return g_ascii_strcasecmp(item, method->learner) == 0 ||
           g_ascii_strcasecmp(item, method->representation) == 0 ||
           (method->kind == METHOD_PAPER && g_ascii_strcasecmp(item, "paper") == 0);
}

static bool add_named(GPtrArray *named, const char *item, Use use, GError **error)
{
    const size_t before = named->len;
    for (const Method *const *method = methods; *method; method++)
        if (method_serves(*method, use) && is_family_of(*method, item))
            g_ptr_array_add(named, (Method *)*method);
    if (named->len > before)
        return true;
    const Method *method = method_find(item, use, error);
    g_ptr_array_add(named, (Method *)method);
    return method != NULL;
}

GPtrArray *distribution_study_methods(const char *list, Use use, GError **error)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    g_auto(GStrv) items = g_strsplit(list ? list : "", ",", -1);
    for (char **item = items; *item; item++)
        if (!add_named(named, g_strstrip(*item), use, error))
            return NULL;

    GPtrArray *chosen = g_ptr_array_new();
    for (const Method *const *method = methods; *method; method++)
        if (method_serves(*method, use) &&
            (!list || (*method)->kind == METHOD_BASELINE || g_ptr_array_find(named, *method, NULL)))
            g_ptr_array_add(chosen, (Method *)*method);
    return chosen;
}
