#include "study/plan.h"

#include "base/error.h"
#include "base/units.h"
#include "base/yaml_values.h"
#include "learn/preprocess.h"

const char *const fold_split_names[] = {"random", "project", NULL};
static const char *const kind_names[] = {"distribution", "stability", NULL};
static const char *const candidate_groups[] = {"all", "quick", "paper", "own", NULL};

static bool is_word(const char *text, const char *word)
{
    return g_ascii_strcasecmp(text, word) == 0;
}

/* A group does without the methods whose library is missing. */
static bool is_method_in_group(const Method *method, const char *group)
{
    return is_word(group, "all") || is_word(group, method->representation) ||
           (is_word(group, "paper") && method->kind == METHOD_PAPER);
}

static bool add_methods(GPtrArray *named, const char *item, Use use, GError **error)
{
    const size_t before = named->len;
    for (const Method *const *method = methods; *method; method++)
        if (method_serves(*method, use) &&
            (is_word(item, (*method)->learner) ||
             (is_method_in_group(*method, item) && library_load((*method)->library, item, NULL))))
            g_ptr_array_add(named, (Method *)*method);
    if (named->len > before)
        return true;
    const Method *method = method_find(item, use, error);
    g_ptr_array_add(named, (Method *)method);
    return method != NULL;
}

GPtrArray *study_plan_methods(const StudyPlan *plan, GError **error)
{
    const Use use = plan->to ? USE_ACROSS_SYSTEMS : USE_FEW_RUNS;
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    for (size_t i = 0; i < plan->models.count; i++)
        if (!add_methods(named, plan->models.at[i], use, error))
            return NULL;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (const Method *const *method = methods; *method; method++) {
        if (!method_serves(*method, use) ||
            ((*method)->kind != METHOD_BASELINE && !g_ptr_array_find(named, *method, NULL)))
            continue;
        if (!library_load((*method)->library, (*method)->name, error))
            return NULL;
        g_ptr_array_add(chosen, (Method *)*method);
    }
    return g_steal_pointer(&chosen);
}

static bool is_in_group(const Candidate *candidate, const char *group)
{
    return !candidate->baseline && (is_word(group, "all") || (is_word(group, "quick") && candidate->quick) ||
                                    (is_word(group, "paper") && candidate_is_papers(candidate)) ||
                                    (is_word(group, "own") && candidate->learner));
}

GPtrArray *study_plan_candidates(const StudyPlan *plan, bool grouped)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (const char *const *word = plan->models.at; *word; word++)
        for (const Candidate *each = candidates_all(); each->name; each++)
            if (grouped ? is_in_group(each, *word) && candidate_load(each, NULL) : is_word(*word, each->name))
                g_ptr_array_add(chosen, (Candidate *)each);
    return chosen;
}

char *study_plan_missing_library(const StudyPlan *plan)
{
    g_autoptr(GError) error = NULL;
    for (const char *const *word = plan->models.at; *word; word++) {
        for (const Method *const *method = methods; plan->kind == STUDY_DISTRIBUTION && *method; method++)
            if (is_method_in_group(*method, *word) &&
                !library_load((*method)->library, (*method)->learner, &error))
                return g_strdup(error->message);
        for (const Candidate *each = candidates_all(); plan->kind == STUDY_STABILITY && each->name; each++)
            if (is_in_group(each, *word) && !candidate_load(each, &error))
                return g_strdup(error->message);
    }
    return NULL;
}

/* The readers of the keys. */

static void *field(const PlanKey *key, StudyPlan *plan)
{
    return (char *)plan + key->offset;
}

static void add_value(PlanValues *list, double value)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->at[i] == value)
            return;
    list->at[list->count++] = value;
}

static void put_name(const PlanKey *key, StudyPlan *plan, const char *text)
{
    if (!key->most_items) {
        *(const char **)field(key, plan) = g_intern_string(text);
        return;
    }
    PlanNames *list = field(key, plan);
    list->at[list->count++] = g_intern_string(text);
    list->at[list->count] = NULL;
}

static bool read_kind(G_GNUC_UNUSED const PlanKey *key, StudyPlan *plan, const YamlNode *node, GError **error)
{
    size_t kind;
    return value_read_choice(node, kind_names, &kind, error) &&
           (kind == plan->kind ||
            yaml_fail(node, error, _("this is the other study; run it with \"varscope study %s\""),
                      kind_names[kind]));
}

/* A file's paths are relative to it. */
static bool read_path(const PlanKey *key, StudyPlan *plan, const YamlNode *node, GError **error)
{
    if (!value_is_text(node, error))
        return false;
    g_autofree char *folder = g_path_get_dirname(node->place.source);
    g_autofree char *path = node->place.line == 0 || g_path_is_absolute(node->text)
                                ? g_strdup(node->text)
                                : g_build_filename(folder, node->text, NULL);
    g_autofree char *source = g_strconcat(key->most_items ? "file:" : "", path, NULL);
    put_name(key, plan, g_str_has_prefix(node->text, "campaign:") ? node->text : source);
    return true;
}

static bool read_system(const PlanKey *key, StudyPlan *plan, const YamlNode *node, GError **error)
{
    g_autofree char *name = NULL;
    if (!value_read_name(node, &name, error))
        return false;
    put_name(key, plan, name + (g_str_has_prefix(name, "system:") ? strlen("system:") : 0));
    return true;
}

/* The name is checked here, where its place is known. A later key may yet change the use. */
static bool read_method(const PlanKey *key, StudyPlan *plan, const YamlNode *node, GError **error)
{
    g_autoptr(GPtrArray) named = g_ptr_array_new();
    if (!value_is_text(node, error))
        return false;
    put_name(key, plan, node->text);
    return add_methods(named, node->text, plan->to ? USE_FEW_RUNS : USE_ACROSS_SYSTEMS, NULL) ||
           add_methods(named, node->text, plan->to ? USE_ACROSS_SYSTEMS : USE_FEW_RUNS, error) ||
           yaml_locate(node, error);
}

static bool read_candidate(const PlanKey *key, StudyPlan *plan, const YamlNode *node, GError **error)
{
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    for (const Candidate *each = candidates_all(); each->name; each++)
        g_ptr_array_add(words, (char *)each->name);
    for (size_t i = 0; i < G_N_ELEMENTS(candidate_groups); i++)
        g_ptr_array_add(words, (char *)candidate_groups[i]);
    size_t index;
    if (!value_read_choice(node, (const char *const *)words->pdata, &index, error))
        return false;
    put_name(key, plan, words->pdata[index]);
    return true;
}

static bool read_whole(const PlanKey *key, StudyPlan *plan, const YamlNode *node, GError **error)
{
    size_t whole = ALL_RUNS;
    const bool all_runs = field(key, plan) == &plan->run_counts && is_word(node->text, "all");
    if (!all_runs && !value_read_whole(node, key->lowest, key->highest, &whole, error))
        return false;
    if (key->most_items)
        add_value(field(key, plan), (double)whole);
    else
        *(size_t *)field(key, plan) = whole;
    return true;
}

/* One of the key's words, "all" or, of two words, "both". */
static bool read_choice(const PlanKey *key, StudyPlan *plan, const YamlNode *node, GError **error)
{
    const size_t count = g_strv_length((char **)key->words);
    const bool all = is_word(node->text, "all") || (count == 2 && is_word(node->text, "both"));
    size_t chosen = 0;
    if (!all && !value_read_choice(node, key->words, &chosen, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (all || i == chosen)
            add_value(field(key, plan), (double)i);
    return true;
}

static bool read_threshold(const PlanKey *key, StudyPlan *plan, const YamlNode *node, GError **error)
{
    double percent;
    if (!value_is_text(node, error))
        return false;
    if (!units_parse_percent(node->text, &percent, error))
        return yaml_locate(node, error);
    add_value(field(key, plan), percent);
    return percent > 0 || yaml_fail(node, error, _("a threshold must be above 0; write one such as 3%%"));
}

static bool read_switch(const PlanKey *key, StudyPlan *plan, const YamlNode *node, GError **error)
{
    return value_read_bool(node, field(key, plan), error);
}

static bool read_seed(const PlanKey *key, StudyPlan *plan, const YamlNode *node, GError **error)
{
    return value_is_text(node, error) &&
           (g_ascii_string_to_unsigned(node->text, 10, 0, G_MAXINT64, field(key, plan), NULL) ||
            yaml_fail(node, error, _("a seed is a whole number from 0 up, not \"%s\""), node->text));
}

#define ONE(reader, member) .read = (reader), .offset = offsetof(StudyPlan, member)
#define LIST(reader, member) ONE(reader, member), .most_items = PLAN_MAX_ITEMS

/* `study` is the first, so that a file of the other study is told so before its keys are found fault with. */
const PlanKey plan_keys[] = {
    {"study", STUDY_KINDS, ONE(read_kind, kind)},
    {"data", STUDY_KINDS, LIST(read_path, data)},

    {"from", STUDY_DISTRIBUTION, N_("Use only the runs on this system"), N_("SYSTEM"),
     ONE(read_system, from)},
    {"to", STUDY_DISTRIBUTION, N_("Predict for this other system"), N_("SYSTEM"), ONE(read_system, to)},
    {"models", STUDY_DISTRIBUTION, N_("Only these beside the baselines, such as knn,rf+pearson or paper"),
     N_("LIST"), LIST(read_method, models)},
    {"runs", STUDY_DISTRIBUTION,
     N_("Predict from so many runs, such as 1,2,3,5,10,20 (default 10; all with --to)"), N_("LIST"),
     LIST(read_whole, run_counts), 1, 1000000000},
    {"draw", STUDY_DISTRIBUTION, N_("Take them at random (default), in a row, or both"), "random,row",
     LIST(read_choice, draws), .words = draw_names},
    {"k", STUDY_DISTRIBUTION, N_("The numbers of neighbours for knn, such as 5,15,25 (default 15)"),
     N_("LIST"), LIST(read_whole, ks), 1, 100000},
    {"distance", STUDY_DISTRIBUTION, N_("Between them: cosine (default), euclidean, or both"), N_("LIST"),
     LIST(read_choice, distances), .words = distance_names},
    {"repeats", STUDY_DISTRIBUTION, N_("Draws for each benchmark (default 10)"), "N",
     ONE(read_whole, repeats), .lowest = 1, 1000},
    {"folds", STUDY_DISTRIBUTION, N_("Retrain only so many times (default: once for each benchmark)"), "N",
     ONE(read_whole, folds), .lowest = 2, 100000},

    {"models", STUDY_STABILITY,
     N_("Only these beside the baselines, such as rf,lr; also all, paper, own, or quick (default)"),
     N_("LIST"), LIST(read_candidate, models)},
    {"measure", STUDY_STABILITY, N_("rciw_mj (default), rciw_boot, rmad, or all"), N_("LIST"),
     LIST(read_choice, measures), .words = measure_names},
    {"threshold", STUDY_STABILITY, N_("Unstable from these percentages, such as 1,3,5,10 (default 3)"),
     N_("LIST"), LIST(read_threshold, thresholds)},
    {"iterations", STUDY_STABILITY, N_("After so many runs, such as 10,30 (default: those of the files)"),
     N_("LIST"), LIST(read_whole, iterations), 1, 1000000},
    {"preprocess", STUDY_STABILITY, N_("none (default), autospearman, smote, both, or all"), N_("LIST"),
     LIST(read_choice, preprocessings), .words = preprocess_names},
    {"split", STUDY_STABILITY, N_("Only random folds, or only folds by project (default: both)"),
     "random|project", LIST(read_choice, splits), .words = fold_split_names},
    {"folds", STUDY_STABILITY, N_("Folds of the cross-validation (default 10, or as the data allows)"), "N",
     ONE(read_whole, folds), .lowest = 2, 100000},
    {"repeats", STUDY_STABILITY, N_("Shuffle and repeat it so many times (default 3; the paper has 30)"), "N",
     ONE(read_whole, repeats), .lowest = 1, 1000},
    {"runs", STUDY_STABILITY, N_("The benchmarks' times, for the models that look at the first runs"),
     N_("FILE"), ONE(read_path, runs_file)},
    {"importance", STUDY_STABILITY, ONE(read_switch, importance)},
    {"shuffles", STUDY_STABILITY, N_("With --importance, shuffles of each feature in each fold (default 5)"),
     "N", ONE(read_whole, shuffles), .lowest = 0, 1000},

    {"threads", STUDY_KINDS, N_("Use this many threads (default: all CPUs)"), "N", ONE(read_whole, threads),
     .lowest = 1, 256},
    {"seed", STUDY_KINDS, N_("Seed the random numbers (default 1)"), "N", ONE(read_seed, seed)},
    {.name = NULL},
};

StudyPlan study_plan(StudyKind kind)
{
    const StabilityRule rule = STABILITY_RULE_DEFAULT;
    return (StudyPlan){.kind = kind,
                       .models = {1, {kind == STUDY_STABILITY ? "quick" : "all"}},
                       .repeats = kind == STUDY_STABILITY ? 3 : 10,
                       .seed = 1,
                       .draws = {1, {DRAW_RANDOM}},
                       .ks = {1, {PAPER_NEIGHBOURS}},
                       .distances = {1, {DISTANCE_COSINE}},
                       .measures = {1, {rule.measure}},
                       .thresholds = {1, {rule.threshold_percent}},
                       .preprocessings = {1, {PREPROCESS_NONE}},
                       .shuffles = 5};
}

static bool read_key(const PlanKey *key, StudyPlan *plan, const YamlNode *node, YamlTree *tree,
                     GError **error)
{
    if (!key->most_items)
        return key->read(key, plan, node, error);
    const YamlNode *list = value_as_list(node, tree, error);
    if (!list)
        return false;
    if (yaml_count(list) == 0 || yaml_count(list) > key->most_items)
        return yaml_fail(node, error, _("this list has %zu values; give from 1 to %d"), yaml_count(list),
                         PLAN_MAX_ITEMS);
    *(size_t *)field(key, plan) = 0; /* both kinds of list start with their count */
    for (size_t i = 0; i < yaml_count(list); i++)
        if (!key->read(key, plan, yaml_item(list, i), error))
            return false;
    return true;
}

bool study_plan_read(StudyPlan *plan, const YamlNode *map, YamlTree *tree, const char *const *other_keys,
                     GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const PlanKey *key = plan_keys; key->name; key++) {
        if (!plan_key_applies(key, plan->kind))
            continue;
        g_ptr_array_add(names, (char *)key->name);
        const YamlNode *node = yaml_get(map, key->name);
        if (node && !other_keys && key->offset < offsetof(StudyPlan, models))
            return yaml_fail(node, error,
                             _("all the parts of a study share \"%s\"; move it to the top of the file"),
                             key->name);
        if (node && !read_key(key, plan, node, tree, error))
            return false;
    }
    for (; other_keys && *other_keys; other_keys++)
        g_ptr_array_add(names, (char *)*other_keys);
    g_ptr_array_add(names, NULL);
    return value_has_keys(map, (const char *const *)names->pdata, error);
}

bool study_plan_set(StudyPlan *plan, const char *name, const char *text, GError **error)
{
    const PlanKey *key = plan_keys;
    while (!g_str_equal(key->name, name) || !plan_key_applies(key, plan->kind))
        key++;
    g_autofree char *flag = g_strconcat("--", name, NULL);
    g_autofree char *valid = key->read == read_path ? g_strdup(text) : g_utf8_make_valid(text, -1);
    g_autoptr(YamlTree) tree = yaml_tree_new();
    return read_key(key, plan, yaml_new_text(tree, valid, (YamlPlace){.source = flag}), tree, error);
}
