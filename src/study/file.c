#include "study/file.h"

#include "base/error.h"
#include "base/number.h"
#include "base/yaml_values.h"

#include <math.h>

StudyFile *study_file_new(StudyKind kind)
{
    StudyFile *file = g_new(StudyFile, 1);
    *file = (StudyFile){study_plan(kind), g_array_new(FALSE, FALSE, sizeof(StudyPlan)),
                        g_array_new(FALSE, FALSE, sizeof(PublishedScore)), NULL,
                        g_ptr_array_new_with_free_func(g_free)};
    g_array_append_val(file->parts, file->plan);
    return file;
}

void study_file_free(StudyFile *file)
{
    g_array_unref(file->parts);
    g_array_unref(file->published);
    g_ptr_array_unref(file->notes);
    g_free(file->title);
    g_free(file);
}

static bool read_part(StudyFile *file, const YamlNode *node, YamlTree *tree, GError **error)
{
    StudyPlan part = file->plan;
    if (!study_plan_read(&part, node, tree, NULL, error))
        return false;
    g_array_append_val(file->parts, part);
    return true;
}

static bool read_note(StudyFile *file, const YamlNode *node, G_GNUC_UNUSED YamlTree *tree, GError **error)
{
    g_ptr_array_add(file->notes, g_strdup(node->text));
    return value_is_text(node, error);
}

/* A map of a source, facets and scores. The tolerances are the spread that other folds and seeds give. */
static bool read_published(StudyFile *file, const YamlNode *node, G_GNUC_UNUSED YamlTree *tree,
                           GError **error)
{
    static const char *const ks_names[] = {[KS_SHAPE] = "ks", [KS_SECONDS] = "ks_seconds", NULL};
    const bool of_stability = file->plan.kind == STUDY_STABILITY;
    const char *const *scores = of_stability ? score_names : ks_names;
    const char *keys[FACET_COUNT + SCORE_COUNT + 2] = {"source"};
    memcpy(keys + 1, facet_names, FACET_COUNT * sizeof *keys);
    memcpy(keys + 1 + FACET_COUNT, scores, g_strv_length((char **)scores) * sizeof *keys);
    if (!value_has_keys(node, keys, error))
        return false;
    for (size_t i = 0; i < yaml_count(node); i++)
        if (!value_is_text(yaml_item(node, i), error))
            return false;
    PublishedScore published = {
        .source = yaml_get(node, "source") ? g_intern_string(yaml_get(node, "source")->text) : NULL};
    for (Facet facet = 0; facet < FACET_COUNT; facet++) {
        const YamlNode *value = yaml_get(node, facet_names[facet]);
        if (value)
            published.facets.of[facet] =
                g_intern_string(facet == FACET_THRESHOLD
                                    ? number_format(number_parse(value->text, DECIMAL_UNKNOWN).value).text
                                    : value->text);
    }
    for (size_t score = 0; scores[score]; score++) {
        const YamlNode *value = yaml_get(node, scores[score]);
        if (!value)
            continue;
        const Number number = number_parse(value->text, DECIMAL_UNKNOWN);
        if (*number.unit || !(fabs(number.value) <= 1))
            return yaml_fail(value, error, _("a score is a number from -1 to 1, not \"%s\""), value->text);
        published.score_name = scores[score];
        published.score = score;
        published.value = number.value;
        published.tolerance = of_stability && score != SCORE_AUC ? 0.05 : 0.03;
        g_array_append_val(file->published, published);
    }
    return published.score_name ||
           yaml_fail(node, error, _("a score is missing here; add one, such as %s: 0.5"), scores[0]);
}

bool study_file_read(StudyFile *file, const char *path, GError **error)
{
    static const char *const own_keys[] = {"notes", "parts", "published", "title", NULL};
    static bool (*const readers[])(StudyFile *, const YamlNode *, YamlTree *,
                                   GError **) = {read_note, read_part, read_published};
    g_autoptr(YamlTree) tree = yaml_tree_new();
    const YamlNode *root = yaml_parse_file(tree, path, error);
    if (!root || !study_plan_read(&file->plan, root, tree, own_keys, error) ||
        (yaml_get(root, "title") && !value_read_name(yaml_get(root, "title"), &file->title, error)))
        return false;
    g_array_set_size(file->parts, 0);
    for (size_t key = 0; key < G_N_ELEMENTS(readers); key++) {
        const YamlNode *node = yaml_get(root, own_keys[key]);
        const bool list = node && node->kind == NODE_LIST;
        if (list && yaml_count(node) > PLAN_MAX_ITEMS)
            return yaml_fail(node, error, _("this list has %zu values; give from 1 to %d"), yaml_count(node),
                             PLAN_MAX_ITEMS);
        for (size_t i = 0; node && i < (list ? yaml_count(node) : 1); i++)
            if (!readers[key](file, list ? yaml_item(node, i) : node, tree, error))
                return false;
    }
    if (file->parts->len == 0)
        g_array_append_val(file->parts, file->plan);
    return true;
}

bool study_file_set(StudyFile *file, const char *key, const char *text, GError **error)
{
    for (size_t i = 0; i < file->parts->len; i++)
        if (!study_plan_set(&g_array_index(file->parts, StudyPlan, i), key, text, error))
            return false;
    return study_plan_set(&file->plan, key, text, error);
}

const StudyResult *published_find(const PublishedScore *published, const Findings *findings)
{
    const char *const *wanted = published->facets.of;
    for (size_t i = 0; i < findings->all->len; i++) {
        const StudyResult *result = findings->all->pdata[i];
        /* A result across systems, or of importance, has to be asked for. */
        bool fits = result->facets.of[FACET_TO] == wanted[FACET_TO] &&
                    result->facets.of[FACET_WITHOUT] == wanted[FACET_WITHOUT];
        for (Facet facet = 0; facet < FACET_COUNT; facet++)
            fits &= !wanted[facet] || wanted[facet] == result->facets.of[facet];
        if (fits)
            return result;
    }
    return NULL;
}
