#include "study/distribution_plan.h"

#include "base/error.h"
#include "spec/spec_values.h"

enum { DEFAULT_REPEATS = 10, MAX_RUNS = 1000000000 };

static bool is_family_of(const Method *method, const char *item)
{
    return g_ascii_strcasecmp(item, method->learner) == 0 ||
           g_ascii_strcasecmp(item, method->representation) == 0 || g_ascii_strcasecmp(item, "all") == 0 ||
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

static Use use_of(const DistributionPlan *plan)
{
    return plan->to ? USE_ACROSS_SYSTEMS : USE_FEW_RUNS;
}

GPtrArray *distribution_plan_methods(const DistributionPlan *plan, GError **error)
{
    for (size_t i = 0; i < plan->run_counts->len; i++) {
        if (plan_item(plan->run_counts, i) == ALL_RUNS && !plan->to) {
            error_set(error, ERROR_INPUT,
                      _("--runs all leaves nothing to predict on the same system; give numbers, such as "
                        "--runs 1,2,3,5,10,20"));
            return NULL;
        }
    }
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    for (size_t i = 0; i < plan->models->len; i++)
        if (!add_named(named, plan->models->pdata[i], use_of(plan), error))
            return NULL;

    GPtrArray *chosen = g_ptr_array_new();
    for (const Method *const *method = methods; *method; method++)
        if (method_serves(*method, use_of(plan)) &&
            (named->len == 0 || (*method)->kind == METHOD_BASELINE || g_ptr_array_find(named, *method, NULL)))
            g_ptr_array_add(chosen, (Method *)*method);
    return chosen;
}

static bool read_subject(void *plan G_GNUC_UNUSED, const YamlNode *node, GError **error)
{
    return plan_read_subject(node, "distribution", error);
}

static bool read_source(void *data, const YamlNode *node, GError **error)
{
    DistributionPlan *plan = data;
    if (!value_is_text(node, error))
        return false;
    g_autofree char *path = plan_path_of(node);
    g_ptr_array_add(plan->sources, g_str_has_prefix(node->text, "campaign:")
                                       ? g_strdup(node->text)
                                       : g_strconcat("file:", path, NULL));
    return true;
}

static bool read_from(void *plan, const YamlNode *node, GError **error)
{
    return value_read_name(node, &((DistributionPlan *)plan)->from, error);
}

static bool read_to(void *plan, const YamlNode *node, GError **error)
{
    return value_read_name(node, &((DistributionPlan *)plan)->to, error);
}

/* The name is checked here, where its place is known. */
static bool read_model(void *data, const YamlNode *node, GError **error)
{
    DistributionPlan *plan = data;
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    if (!value_is_text(node, error))
        return false;
    g_ptr_array_add(plan->models, g_strdup(node->text));
    return add_named(named, node->text, plan->to ? USE_FEW_RUNS : USE_ACROSS_SYSTEMS, NULL) ||
           add_named(named, node->text, use_of(plan), error) || yaml_locate(node, error);
}

static bool read_runs(void *plan, const YamlNode *node, GError **error)
{
    size_t runs = ALL_RUNS;
    if (g_ascii_strcasecmp(node->text, "all") != 0 && !value_read_whole(node, 1, MAX_RUNS, &runs, error))
        return false;
    plan_add_once(((DistributionPlan *)plan)->run_counts, &runs);
    return true;
}

static bool read_draw(void *plan, const YamlNode *node, GError **error)
{
    enum { BOTH = DRAW_IN_A_ROW + 1 };
    const char *const words[] = {draw_names[DRAW_RANDOM], draw_names[DRAW_IN_A_ROW], [BOTH] = "both", NULL};
    size_t index;
    if (!value_read_choice(node, words, &index, error))
        return false;
    for (size_t draw = 0; draw < BOTH; draw++)
        if (index == draw || index == BOTH)
            plan_add_once(((DistributionPlan *)plan)->draws, &draw);
    return true;
}

static bool read_folds(void *plan, const YamlNode *node, GError **error)
{
    return value_read_whole(node, 2, PLAN_MAX_FOLDS, &((DistributionPlan *)plan)->folds, error);
}

static bool read_repeats(void *plan, const YamlNode *node, GError **error)
{
    return value_read_whole(node, 1, PLAN_MAX_REPEATS, &((DistributionPlan *)plan)->repeats, error);
}

static bool read_threads(void *plan, const YamlNode *node, GError **error)
{
    return value_read_whole(node, 1, PLAN_MAX_THREADS, &((DistributionPlan *)plan)->threads, error);
}

static bool read_seed(void *plan, const YamlNode *node, GError **error)
{
    return plan_read_seed(node, &((DistributionPlan *)plan)->seed, error);
}

static void empty_list(void *data, const char *key)
{
    DistributionPlan *plan = data;
    if (g_str_equal(key, "runs") || g_str_equal(key, "draw"))
        g_array_set_size(g_str_equal(key, "runs") ? plan->run_counts : plan->draws, 0);
    else
        g_ptr_array_set_size(g_str_equal(key, "models") ? plan->models : plan->sources, 0);
}

const PlanKey distribution_keys[] = {
    {"study", read_subject, NULL},   {"data", read_source, empty_list},  {"from", read_from, NULL},
    {"to", read_to, NULL},           {"models", read_model, empty_list}, {"runs", read_runs, empty_list},
    {"draw", read_draw, empty_list}, {"folds", read_folds, NULL},        {"repeats", read_repeats, NULL},
    {"seed", read_seed, NULL},       {"threads", read_threads, NULL},    {NULL, NULL, NULL},
};

DistributionPlan *distribution_plan_new(void)
{
    DistributionPlan *plan = g_new(DistributionPlan, 1);
    *plan = (DistributionPlan){.sources = g_ptr_array_new_null_terminated(1, g_free, TRUE),
                               .models = g_ptr_array_new_with_free_func(g_free),
                               .run_counts = g_array_new(FALSE, FALSE, sizeof(size_t)),
                               .draws = g_array_new(FALSE, FALSE, sizeof(size_t)),
                               .repeats = DEFAULT_REPEATS,
                               .seed = PLAN_DEFAULT_SEED};
    plan_add_once(plan->draws, &(size_t){DRAW_RANDOM});
    return plan;
}

void distribution_plan_free(DistributionPlan *plan)
{
    g_ptr_array_unref(plan->sources);
    g_ptr_array_unref(plan->models);
    g_array_unref(plan->run_counts);
    g_array_unref(plan->draws);
    g_free(plan->from);
    g_free(plan->to);
    g_free(plan);
}
