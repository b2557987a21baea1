#include "study/stability_plan.h"

#include "base/error.h"
#include "base/units.h"
#include "learn/preprocess.h"
#include "predict/instability/store.h"
#include "spec/spec_values.h"

enum { DEFAULT_FOLDS = 10, DEFAULT_REPEATS = 3, DEFAULT_SHUFFLES = 5, MAX_ITERATIONS = 1000000 };

const char *const fold_split_names[] = {"random", "project", NULL};

static void add_candidate(GPtrArray *list, const Candidate *candidate)
{
    if (!g_ptr_array_find(list, candidate, NULL))
        g_ptr_array_add(list, (Candidate *)candidate);
}

static bool is_word(const YamlNode *node, const char *word)
{
    return g_ascii_strcasecmp(node->text, word) == 0;
}

/* One of `words`, or "all". */
static bool add_choice(GArray *list, const YamlNode *node, const char *const *words, GError **error)
{
    size_t index = 0;
    if (is_word(node, "all")) {
        for (; words[index]; index++)
            plan_add_once(list, &index);
        return true;
    }
    if (!value_read_choice(node, words, &index, error))
        return false;
    plan_add_once(list, &index);
    return true;
}

static bool read_model(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    static const char *const groups[] = {"all", "quick", "paper", "own"};
    const Candidate *all = candidates_all();
    g_autoptr(GPtrArray) words = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (const Candidate *each = all; each->name; each++)
        g_ptr_array_add(words, (char *)each->name);
    const size_t count = words->len;
    for (size_t i = 0; i < G_N_ELEMENTS(groups); i++)
        g_ptr_array_add(words, (char *)groups[i]);
    size_t index;
    if (!value_read_choice(node, (const char *const *)words->pdata, &index, error))
        return false;
    if (index < count) {
        add_candidate(plan->named, &all[index]);
        return true;
    }
    for (const Candidate *each = all; each->name; each++) {
        const bool in_group[G_N_ELEMENTS(groups)] = {true, each->quick, candidate_is_papers(each),
                                                     each->learner};
        if (in_group[index - count] && !each->baseline)
            add_candidate(plan->optional, each);
    }
    return true;
}

static bool read_measure(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    return add_choice(plan->measures, node, measure_names, error);
}

static bool read_preprocessing(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    return add_choice(plan->preprocessings, node, preprocess_names, error);
}

static bool read_split(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    return add_choice(plan->splits, is_word(node, "both") ? &(YamlNode){.text = "all"} : node,
                      fold_split_names, error);
}

static bool read_threshold(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    double percent;
    if (!value_is_text(node, error))
        return false;
    if (!units_parse_percent(node->text, &percent, error))
        return yaml_locate(node, error);
    plan_add_once(plan->thresholds, &percent);
    return percent > 0 || yaml_fail(node, error, _("a threshold must be above 0; write one such as 3%%"));
}

static bool read_iterations(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    size_t iterations;
    if (!value_read_whole(node, 1, MAX_ITERATIONS, &iterations, error))
        return false;
    plan_add_once(plan->iterations, &iterations);
    return true;
}

static bool read_folds(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    return value_read_whole(node, 2, PLAN_MAX_FOLDS, &plan->folds, error);
}

static bool read_repeats(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    return value_read_whole(node, 1, PLAN_MAX_REPEATS, &plan->repeats, error);
}

static bool read_shuffles(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    return value_read_whole(node, 0, PLAN_MAX_REPEATS, &plan->shuffles, error);
}

static bool read_threads(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    return value_read_whole(node, 1, PLAN_MAX_THREADS, &plan->threads, error);
}

static bool read_seed(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    return plan_read_seed(node, &plan->seed, error);
}

static bool read_importance(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    size_t index;
    if (!value_read_choice(node, (const char *const[]){"no", "yes", "false", "true", NULL}, &index, error))
        return false;
    plan->importance = index % 2;
    return true;
}

static bool read_subject(void *plan G_GNUC_UNUSED, const YamlNode *node, GError **error)
{
    return plan_read_subject(node, "stability", error);
}

static bool read_file(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    if (!value_is_text(node, error))
        return false;
    g_ptr_array_add(plan->files, plan_path_of(node));
    return true;
}

static bool read_runs_file(void *data, const YamlNode *node, GError **error)
{
    StabilityPlan *plan = data;
    if (!value_is_text(node, error))
        return false;
    g_free(plan->runs_file);
    plan->runs_file = plan_path_of(node);
    return true;
}

static void empty_list(void *data, const char *key)
{
    StabilityPlan *plan = data;
    const struct {
        const char *key;
        GArray *list;
    } grid[] = {{"measure", plan->measures},
                {"threshold", plan->thresholds},
                {"iterations", plan->iterations},
                {"preprocess", plan->preprocessings},
                {"split", plan->splits}};
    for (size_t i = 0; i < G_N_ELEMENTS(grid); i++)
        if (g_str_equal(key, grid[i].key))
            g_array_set_size(grid[i].list, 0);
    if (g_str_equal(key, "models")) {
        g_ptr_array_set_size(plan->named, 0);
        g_ptr_array_set_size(plan->optional, 0);
    }
}

const PlanKey stability_keys[] = {
    {"study", read_subject, NULL},
    {"data", read_file, empty_list},
    {"runs", read_runs_file, NULL},
    {"models", read_model, empty_list},
    {"measure", read_measure, empty_list},
    {"threshold", read_threshold, empty_list},
    {"iterations", read_iterations, empty_list},
    {"preprocess", read_preprocessing, empty_list},
    {"split", read_split, empty_list},
    {"folds", read_folds, NULL},
    {"repeats", read_repeats, NULL},
    {"importance", read_importance, NULL},
    {"shuffles", read_shuffles, NULL},
    {"seed", read_seed, NULL},
    {"threads", read_threads, NULL},
    {NULL, NULL, NULL},
};

bool stability_plan_set(StabilityPlan *plan, const char *key, const char *text, GError **error)
{
    return plan_keys_set(stability_keys, plan, key, text, error);
}

StabilityPlan *stability_plan_new(void)
{
    StabilityPlan *plan = g_new(StabilityPlan, 1);
    *plan = (StabilityPlan){.files = g_ptr_array_new_with_free_func(g_free),
                            .named = g_ptr_array_new(),
                            .optional = g_ptr_array_new(),
                            .measures = g_array_new(FALSE, FALSE, sizeof(size_t)),
                            .iterations = g_array_new(FALSE, FALSE, sizeof(size_t)),
                            .preprocessings = g_array_new(FALSE, FALSE, sizeof(size_t)),
                            .splits = g_array_new(FALSE, FALSE, sizeof(size_t)),
                            .thresholds = g_array_new(FALSE, FALSE, sizeof(double)),
                            .folds = DEFAULT_FOLDS,
                            .repeats = DEFAULT_REPEATS,
                            .shuffles = DEFAULT_SHUFFLES,
                            .seed = PLAN_DEFAULT_SEED};
    const StabilityRule rule = STABILITY_RULE_DEFAULT;
    plan_add_once(plan->measures, &(size_t){rule.measure});
    plan_add_once(plan->thresholds, &rule.threshold_percent);
    stability_plan_set(plan, "models", "quick", NULL);
    stability_plan_set(plan, "preprocess", "none", NULL);
    stability_plan_set(plan, "split", "all", NULL);
    return plan;
}

void stability_plan_free(StabilityPlan *plan)
{
    g_ptr_array_unref(plan->files);
    g_free(plan->runs_file);
    g_ptr_array_unref(plan->named);
    g_ptr_array_unref(plan->optional);
    g_array_unref(plan->measures);
    g_array_unref(plan->iterations);
    g_array_unref(plan->preprocessings);
    g_array_unref(plan->splits);
    g_array_unref(plan->thresholds);
    g_free(plan);
}

StabilityData *stability_plan_load(const StabilityPlan *plan, Store *store, GError **error)
{
    if (plan->files->len == 0 && plan->runs_file) {
        error_set(error, ERROR_INPUT, _("%s: these runs belong to tables of features; name those files too"),
                  plan->runs_file);
        return NULL;
    }
    if (plan->files->len == 0)
        return stability_data_from_store(store, error);
    g_autoptr(StabilityData) data = stability_data_new();
    for (size_t i = 0; i < plan->files->len; i++)
        if (!stability_data_read(data, plan->files->pdata[i], error))
            return NULL;
    if (plan->runs_file && !stability_data_read_runs(data, plan->runs_file, error))
        return NULL;
    return g_steal_pointer(&data);
}
