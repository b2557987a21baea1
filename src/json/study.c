#include "json/study.h"

#include "base/json.h"
#include "study/importance.h"
#include "study/tests.h"
#include "view/study.h"

/* By Lead. */
static const char *const lead_names[] = {"unknown", "no_better_than_baseline", "no_better_than_runner_up",
                                         "clear"};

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

static void add_result(json_object *array, const StudyResult *result)
{
    json_object *object = append_configuration(array, &result->of);
    json_set_bool(object, "baseline", result->of.candidate->baseline);
    for (Score score = 0; score < SCORE_COUNT; score++)
        json_set_number(object, score_names[score], result->scores[score]);
    json_set_count(object, "folds", result->folds_done);
    json_set_count(object, "one_class_folds", result->one_class_folds);
    json_object *normality = json_set_object(object, "dagostino_k2");
    for (size_t i = 0; i < G_N_ELEMENTS(tested_scores); i++)
        set_test(normality, score_names[tested_scores[i]],
                 stability_test_normality(result, tested_scores[i]));
    json_object *per_fold = json_set_object(object, "per_fold");
    for (Score score = 0; score < SCORE_COUNT; score++) {
        json_object *values = json_set_array(per_fold, score_names[score]);
        for (size_t fold = 0; fold < result->rows->rows; fold++)
            json_object_array_add(values, json_new_number(matrix_row(result->rows, fold)[score]));
    }
}

static void set_cautions(json_object *object, const Findings *findings, const StudyResult *result)
{
    json_object *texts = json_set_array(object, "cautions");
    g_autoptr(GPtrArray) cautions = study_cautions(findings, result);
    for (size_t i = 0; i < cautions->len; i++)
        json_object_array_add(texts, json_object_new_string(cautions->pdata[i]));
}

static void add_setting(json_object *array, const Findings *findings, const StudyResult *result)
{
    const StabilitySetting *setting = result->of.setting;
    json_object *object = json_append_object(array);
    set_setting(object, setting);
    json_set_count(object, "benchmarks", setting->count);
    json_set_count(object, "unstable", setting->unstable_count);
    json_set_count(object, "projects", setting->project_count);
    json_set_count(object, "left_out", setting->left_out_count);
    set_cautions(object, findings, result);
}

static void set_draws(json_object *object, const StudyResult *result)
{
    const Dataset *dataset = result->dataset;
    json_set_text(object, "system", dataset->to ? dataset->to : dataset->from);
    json_set_text(object, "from_system", dataset->from);
    if (result->training.runs == ALL_RUNS)
        json_set_text(object, "from_runs", NULL);
    else
        json_set_count(object, "from_runs", result->training.runs);
    json_set_text(object, "draw", result->training.runs == ALL_RUNS ? NULL : draw_names[result->draw]);
}

static void add_method(json_object *array, const StudyResult *result)
{
    json_object *object = json_append_object(array);
    json_set_text(object, "model", result->method->learner);
    json_set_text(object, "representation", result->method->representation);
    json_set_text(object, "method", result->method->name);
    json_set_bool(object, "baseline", result->baseline);
    json_set_number(object, "k", result->facets.of[FACET_K] ? (double)result->training.k : NAN);
    json_set_text(object, "distance", result->facets.of[FACET_DISTANCE]);
    json_set_text(object, "split", "benchmark");
    json_set_count(object, "folds", result->folds);
    set_draws(object, result);
    json_set_number(object, "ks", result->scores[KS_SHAPE]);
    json_set_number(object, "ks_seconds", result->scores[KS_SECONDS]);
    json_set_number(object, "level_error", result->scores[KS_LEVEL]);
    json_set_count(object, "predictions", result->trials);
    json_set_count(object, "not_converged",
                   (size_t)round(result->scores[KS_APPROXIMATE] * (double)result->trials));
    json_object *held = json_set_object(object, "ranges_held");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        json_set_number(held, percentile_names[i], result->scores[KS_RANGES_HELD + i]);
    json_object *benchmarks = json_set_array(object, "benchmarks");
    for (size_t i = 0; i < result->dataset->count; i++) {
        json_object *benchmark = json_append_object(benchmarks);
        json_set_text(benchmark, "benchmark", result->dataset->examples[i]->name);
        json_set_number(benchmark, "ks", matrix_row(result->rows, i)[KS_SHAPE]);
        json_set_number(benchmark, "ks_seconds", matrix_row(result->rows, i)[KS_SECONDS]);
    }
}

/* A method is given by its name, and a classifier by an object. */
static void set_contender(json_object *parent, const char *key, const StudyResult *result, const double *p)
{
    if (!result || result->dataset) {
        json_set_text(parent, key, result ? result->name : NULL);
        return;
    }
    json_object *object = json_set_object(parent, key);
    set_model(object, &result->of);
    json_set_number(object, "auc", result->scores[SCORE_AUC]);
    if (p)
        json_set_number(object, "p", *p);
}

static void add_recommendation(json_object *array, const Findings *findings, const Leaderboard *board)
{
    const Recommendation *best = &board->recommendation;
    json_object *object = json_append_object(array);
    if (board->first->dataset) {
        set_draws(object, board->first);
        json_set_number(object, "runner_up_p", best->runner_up_p);
        json_set_number(object, "baseline_p", best->baseline_p);
        set_cautions(object, findings, board->first);
    } else {
        set_setting(object, board->first->of.setting);
        json_set_text(object, "split", fold_split_names[board->first->of.split]);
    }
    json_set_text(object, "verdict", lead_names[best->lead]);
    set_contender(object, "leader", best->leader, NULL);
    set_contender(object, "runner_up", best->runner_up, &best->runner_up_p);
    set_contender(object, "baseline", best->baseline, &best->baseline_p);
    g_autofree char *text = recommendation_text(board);
    json_set_text(object, "text", text);
}

/* Results are named by their place in `results`. */
static void add_group(json_object *array, GPtrArray *results, const GPtrArray *group, Facet facet,
                      Score score)
{
    g_autoptr(GroupTests) tests = stability_test_group(group, score);
    json_object *object = json_append_object(array);
    json_set_text(object, "varies", facet_names[facet]);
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

static void add_tests(json_object *array, const Findings *findings, Facet facet)
{
    g_autoptr(GPtrArray) groups = stability_groups(findings, facet);
    for (size_t i = 0; i < groups->len; i++)
        for (size_t j = 0; j < G_N_ELEMENTS(tested_scores); j++)
            add_group(array, findings->results, groups->pdata[i], facet, tested_scores[j]);
}

static void add_features(json_object *array, const Findings *findings, const StudyResult *result)
{
    g_autoptr(GArray) features = importance_of_features(findings, result);
    for (size_t i = 0; i < features->len; i++) {
        const FeatureImportance *feature = &g_array_index(features, FeatureImportance, i);
        json_object *object = json_append_object(array);
        json_set_text(object, "feature", features_name(feature->feature));
        json_set_count(object, "rank", feature->rank);
        json_set_number(object, "median", feature->median);
        json_set_number(object, "mean", feature->mean);
        json_set_count(object, "folds", feature->falls->count);
    }
}

static void add_categories(json_object *array, const Findings *findings, const StudyResult *result)
{
    g_autoptr(GArray) entries = importance_of_categories(findings, result);
    for (size_t i = 0; i < entries->len; i++) {
        const CategoryImportance *entry = &g_array_index(entries, CategoryImportance, i);
        json_object *object = json_append_object(array);
        json_set_text(object, "category", entry->category->name);
        json_set_number(object, "mcc", entry->without->scores[SCORE_MCC]);
        json_set_number(object, "change", entry->change);
        set_test(object, "wilcoxon", entry->wilcoxon);
        set_effect(object, entry->a12);
    }
}

static void add_importance(json_object *array, const Findings *findings)
{
    g_autoptr(GPtrArray) explained = importance_subjects(findings);
    for (size_t i = 0; i < explained->len; i++) {
        const StudyResult *result = explained->pdata[i];
        json_object *object = append_configuration(array, &result->of);
        json_set_number(object, "mcc", result->scores[SCORE_MCC]);
        add_categories(json_set_array(object, "categories"), findings, result);
        add_features(json_set_array(object, "features"), findings, result);
        g_autoptr(GPtrArray) dropped = importance_dropped(findings, result);
        json_object *names = json_set_array(object, "dropped");
        for (size_t j = 0; j < dropped->len; j++)
            json_object_array_add(names, json_object_new_string(dropped->pdata[j]));
        json_set_text(object, "note", importance_caveat());
    }
}

static void add_published(json_object *array, const Findings *findings, const GArray *scores)
{
    for (size_t i = 0; i < scores->len; i++) {
        const PublishedScore *published = &g_array_index(scores, PublishedScore, i);
        const StudyResult *ours = published_find(published, findings);
        json_object *object = json_append_object(array);
        json_set_text(object, "source", published->source);
        for (Facet facet = 0; facet < FACET_COUNT; facet++)
            if (published->facets.of[facet])
                json_set_text(object, facet_names[facet], published->facets.of[facet]);
        json_set_text(object, "score", published->score_name);
        json_set_number(object, "published", published->value);
        json_set_number(object, "ours", ours ? ours->scores[published->score] : NAN);
    }
}

json_object *study_to_json(const Findings *findings, const StudyFile *file)
{
    const bool of_stability = findings->plan->kind == STUDY_STABILITY;
    json_object *root = json_object_new_object();
    json_object *recommendations = json_set_array(root, "recommendations"),
                *results = json_set_array(root, "results");
    for (size_t i = 0; i < findings->leaderboards->len; i++)
        add_recommendation(recommendations, findings, findings->leaderboards->pdata[i]);
    for (size_t i = 0; i < findings->results->len; i++)
        (of_stability ? add_result : add_method)(results, findings->results->pdata[i]);
    json_set_count(root, "repeats", findings->plan->repeats);
    json_set_count(root, "seed", findings->plan->seed);
    add_published(json_set_array(root, "published"), findings, file->published);
    if (!of_stability)
        return root;

    json_set_count(root, "folds", ((const StudyResult *)findings->results->pdata[0])->of.setting->folds);
    json_object *settings = json_set_array(root, "settings"), *tests = json_set_array(root, "tests");
    g_autoptr(GPtrArray) groups = results_group(findings->results, FACETS_OF_MODEL | FACET(SPLIT));
    for (size_t i = 0; i < groups->len; i++)
        add_setting(settings, findings, ((const GPtrArray *)groups->pdata[i])->pdata[0]);
    for (Facet facet = FACET_MODEL; facet <= FACET_MEASURE; facet++)
        add_tests(tests, findings, facet);
    json_set_text(root, "tests_note", tests_caveat());
    add_importance(json_set_array(root, "importance"), findings);
    return root;
}
