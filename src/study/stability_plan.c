#include "study/stability_plan.h"

#include "base/error.h"
#include "base/units.h"
#include "campaign/spec_values.h"
#include "learn/preprocess.h"
#include "predict/stability_store.h"

#include <string.h>

enum { DEFAULT_FOLDS = 10, DEFAULT_REPEATS = 3, DEFAULT_SHUFFLES = 5, DEFAULT_SEED = 1 };
enum { MAX_ITEMS = 100, MAX_FOLDS = 100000, MAX_REPEATS = 1000, MAX_ITERATIONS = 1000000, MAX_THREADS = 256 };

const char *const fold_split_names[] = {"random", "project", NULL};

static void add_once(GArray *list, const void *item)
{
    const size_t size = g_array_get_element_size(list);
    for (size_t i = 0; i < list->len; i++)
        if (memcmp(list->data + i * size, item, size) == 0)
            return;
    g_array_append_vals(list, item, 1);
}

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
            add_once(list, &index);
        return true;
    }
    if (!value_read_choice(node, words, &index, error))
        return false;
    add_once(list, &index);
    return true;
}

static bool read_model(StabilityPlan *plan, const YamlNode *node, GError **error)
{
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

static bool read_measure(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    return add_choice(plan->measures, node, measure_names, error);
}

static bool read_preprocessing(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    return add_choice(plan->preprocessings, node, preprocess_names, error);
}

static bool read_split(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    return add_choice(plan->splits, is_word(node, "both") ? &(YamlNode){.text = "all"} : node,
                      fold_split_names, error);
}

static bool read_threshold(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    double percent;
    if (!value_is_text(node, error))
        return false;
    if (!units_parse_percent(node->text, &percent, error))
        return yaml_locate(node, error);
    add_once(plan->thresholds, &percent);
    return percent > 0 || yaml_fail(node, error, _("a threshold must be above 0; write one such as 3%%"));
}

static bool read_iterations(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    size_t iterations;
    if (!value_read_whole(node, 1, MAX_ITERATIONS, &iterations, error))
        return false;
    add_once(plan->iterations, &iterations);
    return true;
}

static bool read_folds(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    return value_read_whole(node, 2, MAX_FOLDS, &plan->folds, error);
}

static bool read_repeats(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    return value_read_whole(node, 1, MAX_REPEATS, &plan->repeats, error);
}

static bool read_shuffles(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    return value_read_whole(node, 0, MAX_REPEATS, &plan->shuffles, error);
}

static bool read_threads(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    return value_read_whole(node, 1, MAX_THREADS, &plan->threads, error);
}

static bool read_seed(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    return value_is_text(node, error) &&
           (g_ascii_string_to_unsigned(node->text, 10, 0, G_MAXINT64, &plan->seed, NULL) ||
            yaml_fail(node, error, _("a seed is a whole number from 0 up, not \"%s\""), node->text));
}

static bool read_importance(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    size_t index;
    if (!value_read_choice(node, (const char *const[]){"no", "yes", "false", "true", NULL}, &index, error))
        return false;
    plan->importance = index % 2;
    return true;
}

static bool read_subject(StabilityPlan *plan G_GNUC_UNUSED, const YamlNode *node, GError **error)
{
    size_t index;
    return value_read_choice(node, (const char *const[]){"stability", NULL}, &index, error);
}

/* A file's paths are relative to it. */
static char *path_of(const YamlNode *node)
{
    if (node->place.line == 0 || g_path_is_absolute(node->text))
        return g_strdup(node->text);
    g_autofree char *folder = g_path_get_dirname(node->place.source);
    return g_build_filename(folder, node->text, NULL);
}

static bool read_file(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    if (!value_is_text(node, error))
        return false;
    g_ptr_array_add(plan->files, path_of(node));
    return true;
}

static bool read_runs_file(StabilityPlan *plan, const YamlNode *node, GError **error)
{
    if (!value_is_text(node, error))
        return false;
    g_free(plan->runs_file);
    plan->runs_file = path_of(node);
    return true;
}

typedef struct {
    const char *name;
    bool (*read)(StabilityPlan *plan, const YamlNode *node, GError **error);
    bool is_list;       /* `read` then adds one item */
    size_t grid_offset; /* of its GArray in the plan, or 0 */
} Key;

#define GRID(field) true, offsetof(StabilityPlan, field)

static const Key keys[] = {
    {"study", read_subject, false, 0},
    {"data", read_file, true, 0},
    {"runs", read_runs_file, false, 0},
    {"models", read_model, true, 0},
    {"measure", read_measure, GRID(measures)},
    {"threshold", read_threshold, GRID(thresholds)},
    {"iterations", read_iterations, GRID(iterations)},
    {"preprocess", read_preprocessing, GRID(preprocessings)},
    {"split", read_split, GRID(splits)},
    {"folds", read_folds, false, 0},
    {"repeats", read_repeats, false, 0},
    {"importance", read_importance, false, 0},
    {"shuffles", read_shuffles, false, 0},
    {"seed", read_seed, false, 0},
    {"threads", read_threads, false, 0},
};

static void empty_list(StabilityPlan *plan, const Key *key)
{
    if (key->grid_offset) {
        g_array_set_size(G_STRUCT_MEMBER(GArray *, plan, key->grid_offset), 0);
    } else if (key->read == read_model) {
        g_ptr_array_set_size(plan->named, 0);
        g_ptr_array_set_size(plan->optional, 0);
    }
}

static bool read_value(StabilityPlan *plan, const Key *key, const YamlNode *node, YamlTree *tree,
                       GError **error)
{
    if (!key->is_list)
        return key->read(plan, node, error);
    const YamlNode *list = value_as_list(node, tree, error);
    if (!list)
        return false;
    if (yaml_count(list) == 0 || yaml_count(list) > MAX_ITEMS)
        return yaml_fail(node, error, _("this list has %zu values; give from 1 to %d"), yaml_count(list),
                         MAX_ITEMS);
    empty_list(plan, key);
    for (size_t i = 0; i < yaml_count(list); i++)
        if (!key->read(plan, yaml_item(list, i), error))
            return false;
    return true;
}

bool stability_plan_read(StabilityPlan *plan, const char *path, GError **error)
{
    const char *names[G_N_ELEMENTS(keys) + 1] = {NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        names[i] = keys[i].name;
    g_autoptr(YamlTree) tree = yaml_tree_new();
    const YamlNode *root = yaml_parse_file(tree, path, error);
    if (!root || !value_has_keys(root, names, error))
        return false;
    for (const Key *key = keys; key < keys + G_N_ELEMENTS(keys); key++) {
        const YamlNode *node = yaml_get(root, key->name);
        if (node && !read_value(plan, key, node, tree, error))
            return false;
    }
    return true;
}

bool stability_plan_set(StabilityPlan *plan, const char *key, const char *text, GError **error)
{
    const Key *found = keys;
    while (!g_str_equal(found->name, key))
        found++;
    g_autofree char *flag = g_strconcat("--", key, NULL);
    g_autofree char *valid = found->read == read_runs_file ? g_strdup(text) : g_utf8_make_valid(text, -1);
    g_autoptr(YamlTree) tree = yaml_tree_new();
    return read_value(plan, found, yaml_new_text(tree, valid, (YamlPlace){.source = flag}), tree, error);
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
                            .seed = DEFAULT_SEED};
    const StabilityRule rule = STABILITY_RULE_DEFAULT;
    add_once(plan->measures, &(size_t){rule.measure});
    add_once(plan->thresholds, &rule.threshold_percent);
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
