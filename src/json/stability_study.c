#include "view/stability_study.h"

#include "base/json.h"
#include "study/stability_advice.h"
#include "study/stability_importance.h"
#include "study/stability_tests.h"

/* The scores that the paper tests. */
static const Score tested_scores[] = {SCORE_AUC, SCORE_MCC};

static void set_setting(json_object *object, const StabilitySetting *setting)
{
    json_set_text(object, "measure", measure_names[setting->rule.measure]);
    json_set_number(object, "threshold", setting->rule.threshold_percent);
    json_set_count(object, "iterations", setting->iterations);
}

static void set_model(json_object *object, const Configuration *of)
{
    json_set_text(object, "model", of->candidate->name);
    json_set_text(object, "preprocess",
                  candidate_is_papers(of->candidate) ? preprocess_names[of->preprocessing] : NULL);
}

static json_object *append_configuration(json_object *array, const Configuration *of)
{
    json_object *object = json_append_object(array);
    set_model(object, of);
    json_set_text(object, "split", fold_split_names[of->split]);
    set_setting(object, of->setting);
    return object;
}

static void set_test(json_object *parent, const char *key, TestResult test)
{
    json_object *object = json_set_object(parent, key);
    json_set_number(object, "statistic", test.statistic);
    json_set_number(object, "p", test.p);
}

static void set_effect(json_object *object, double a12)
{
    json_set_number(object, "a12", a12);
    json_set_text(object, "effect", effect_size_name(hypothesis_effect_size(a12)));
}

static void add_result(json_object *array, const StabilityResult *result)
{
    json_object *object = append_configuration(array, &result->of);
    json_object_object_add(object, "baseline", json_object_new_boolean(result->of.candidate->baseline));
    for (Score score = 0; score < SCORE_COUNT; score++)
        json_set_number(object, score_names[score], result->scores.of[score]);
    json_set_count(object, "folds", result->folds_done);
    json_set_count(object, "one_class_folds", result->one_class_folds);
    json_object *normality = json_set_object(object, "dagostino_k2");
    for (size_t i = 0; i < G_N_ELEMENTS(tested_scores); i++)
        set_test(normality, score_names[tested_scores[i]],
                 stability_test_normality(result, tested_scores[i]));
    json_object *per_fold = json_set_object(object, "per_fold");
    for (Score score = 0; score < SCORE_COUNT; score++) {
        json_object *values = json_set_array(per_fold, score_names[score]);
        for (size_t fold = 0; fold < result->folds->rows; fold++)
            json_object_array_add(values, json_new_number(matrix_row(result->folds, fold)[score]));
    }
}

static void add_setting(json_object *array, const StabilitySetting *setting, const StabilityPlan *plan)
{
    json_object *object = json_append_object(array);
    set_setting(object, setting);
    json_set_count(object, "benchmarks", setting->count);
    json_set_count(object, "unstable", setting->unstable_count);
    json_set_count(object, "projects", setting->project_count);
    json_set_count(object, "left_out", setting->left_out_count);
    json_object *texts = json_set_array(object, "cautions");
    g_autoptr(GPtrArray) cautions = stability_setting_cautions(setting, plan);
    for (size_t i = 0; i < cautions->len; i++)
        json_object_array_add(texts, json_object_new_string(cautions->pdata[i]));
}

static void set_contender(json_object *parent, const char *key, const StabilityResult *result,
                          const double *p)
{
    if (!result) {
        json_set_text(parent, key, NULL);
        return;
    }
    json_object *object = json_set_object(parent, key);
    set_model(object, &result->of);
    json_set_number(object, "auc", result->scores.of[SCORE_AUC]);
    if (p)
        json_set_number(object, "p", *p);
}

static void add_advice(json_object *array, const StabilityFindings *findings, const StabilitySetting *setting,
                       FoldSplit split)
{
    g_autoptr(StabilityAdvice) advice = stability_advise(findings, setting, split);
    json_object *object = json_append_object(array);
    set_setting(object, setting);
    json_set_text(object, "split", fold_split_names[split]);
    json_set_text(object, "verdict", advice_names[advice->kind]);
    set_contender(object, "leader", advice->leader, NULL);
    set_contender(object, "runner_up", advice->runner_up, &advice->runner_up_p);
    set_contender(object, "baseline", advice->baseline, &advice->baseline_p);
    json_set_text(object, "text", advice->text);
}

/* Results are named by their place in `results`. */
static void add_group(json_object *array, GPtrArray *results, const GPtrArray *group, StudyAxis axis,
                      Score score)
{
    g_autoptr(GroupTests) tests = stability_test_group(group, score);
    json_object *object = json_append_object(array);
    json_set_text(object, "varies", study_axis_names[axis]);
    json_set_text(object, "score", score_names[score]);
    g_autofree unsigned *places = g_new0(unsigned, group->len);
    json_object *members = json_set_array(object, "results");
    for (size_t i = 0; i < group->len; i++) {
        g_ptr_array_find(results, group->pdata[i], &places[i]);
        json_object_array_add(members, json_object_new_int64(places[i]));
    }
    set_test(object, "kruskal_wallis", tests->kruskal_wallis);
    json_object *pairs = json_set_array(object, "pairs");
    for (size_t a = 0; a < group->len; a++) {
        for (size_t b = a + 1; b < group->len; b++) {
            const PairTests *pair = &tests->pairs[a * group->len + b];
            json_object *entry = json_append_object(pairs);
            json_set_count(entry, "a", places[a]);
            json_set_count(entry, "b", places[b]);
            set_test(entry, "dunn", pair->dunn);
            set_test(entry, "wilcoxon", pair->wilcoxon);
            set_effect(entry, pair->a12);
        }
    }
}

static void add_tests(json_object *array, const StabilityFindings *findings, StudyAxis axis)
{
    g_autoptr(GPtrArray) groups = stability_groups(findings, axis);
    for (size_t i = 0; i < groups->len; i++)
        for (size_t j = 0; j < G_N_ELEMENTS(tested_scores); j++)
            add_group(array, findings->results[PURPOSE_LEADERBOARD], groups->pdata[i], axis,
                      tested_scores[j]);
}

static void add_features(json_object *array, const StabilityFindings *findings, const StabilityResult *result)
{
    g_autoptr(GArray) features = stability_feature_importance(findings, result);
    for (size_t i = 0; i < features->len; i++) {
        const FeatureImportance *feature = &g_array_index(features, FeatureImportance, i);
        json_object *object = json_append_object(array);
        json_set_text(object, "feature", features_name(feature->feature));
        json_set_count(object, "rank", feature->rank);
        json_set_number(object, "median", feature->median);
        json_set_number(object, "mean", feature->mean);
        json_set_count(object, "folds", feature->folds);
    }
}

static void add_categories(json_object *array, const StabilityFindings *findings,
                           const StabilityResult *result)
{
    g_autoptr(GArray) entries = stability_category_importance(findings, result);
    for (size_t i = 0; i < entries->len; i++) {
        const CategoryImportance *entry = &g_array_index(entries, CategoryImportance, i);
        json_object *object = json_append_object(array);
        json_set_text(object, "category", entry->category->name);
        json_set_number(object, "mcc", entry->without->scores.of[SCORE_MCC]);
        json_set_number(object, "change", entry->change);
        set_test(object, "wilcoxon", entry->wilcoxon);
        set_effect(object, entry->a12);
    }
}

static void add_importance(json_object *array, const StabilityFindings *findings)
{
    g_autoptr(GPtrArray) explained = stability_explained_results(findings);
    for (size_t i = 0; i < explained->len; i++) {
        const StabilityResult *result = explained->pdata[i];
        json_object *object = append_configuration(array, &result->of);
        json_set_number(object, "mcc", result->scores.of[SCORE_MCC]);
        add_categories(json_set_array(object, "categories"), findings, result);
        add_features(json_set_array(object, "features"), findings, result);
        json_set_text(object, "note", stability_importance_caveat());
    }
}

json_object *stability_study_to_json(const StabilityFindings *findings)
{
    const StabilityPlan *plan = findings->plan;
    json_object *root = json_object_new_object();
    json_set_count(root, "folds", plan->folds);
    json_set_count(root, "repeats", plan->repeats);
    json_set_count(root, "seed", plan->seed);
    json_object *settings = json_set_array(root, "settings"),
                *advice = json_set_array(root, "recommendations");
    for (size_t i = 0; i < findings->settings->len; i++) {
        add_setting(settings, findings->settings->pdata[i], plan);
        for (size_t j = 0; j < plan->splits->len; j++)
            add_advice(advice, findings, findings->settings->pdata[i], (FoldSplit)plan_item(plan->splits, j));
    }
    json_object *results = json_set_array(root, "results"), *tests = json_set_array(root, "tests");
    for (size_t i = 0; i < findings->results[PURPOSE_LEADERBOARD]->len; i++)
        add_result(results, findings->results[PURPOSE_LEADERBOARD]->pdata[i]);
    for (StudyAxis axis = 0; axis < AXIS_COUNT; axis++)
        add_tests(tests, findings, axis);
    json_set_text(root, "tests_note", stability_tests_caveat());
    add_importance(json_set_array(root, "importance"), findings);
    return root;
}
