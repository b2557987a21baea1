#include "study/plan_keys.h"

#include "base/error.h"
#include "spec/spec_values.h"

#include <string.h>

enum { MAX_ITEMS = 100 };

static bool read_value(const PlanKey *key, void *plan, const YamlNode *node, YamlTree *tree, GError **error)
{
    if (!key->empty)
        return key->read(plan, node, error);
    const YamlNode *list = value_as_list(node, tree, error);
    if (!list)
        return false;
    if (yaml_count(list) == 0 || yaml_count(list) > MAX_ITEMS)
        return yaml_fail(node, error, _("this list has %zu values; give from 1 to %d"), yaml_count(list),
                         MAX_ITEMS);
    key->empty(plan, key->name);
    for (size_t i = 0; i < yaml_count(list); i++)
        if (!key->read(plan, yaml_item(list, i), error))
            return false;
    return true;
}

bool plan_keys_read(const PlanKey *keys, void *plan, const char *path, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, NULL, TRUE);
    for (const PlanKey *key = keys; key->name; key++)
        g_ptr_array_add(names, (char *)key->name);
    g_autoptr(YamlTree) tree = yaml_tree_new();
    const YamlNode *root = yaml_parse_file(tree, path, error);
    /* A file of the other study is told so, before its keys are found fault with. */
    const YamlNode *first = root ? yaml_get(root, keys->name) : NULL;
    if (!root || (first && !read_value(keys, plan, first, tree, error)) ||
        !value_has_keys(root, (const char *const *)names->pdata, error))
        return false;
    for (const PlanKey *key = keys + 1; key->name; key++) {
        const YamlNode *node = yaml_get(root, key->name);
        if (node && !read_value(key, plan, node, tree, error))
            return false;
    }
    return true;
}

bool plan_keys_set(const PlanKey *keys, void *plan, const char *name, const char *text, GError **error)
{
    while (!g_str_equal(keys->name, name))
        keys++;
    g_autofree char *flag = g_strconcat("--", name, NULL);
    /* A path need not be UTF-8. */
    g_autofree char *valid =
        g_file_test(text, G_FILE_TEST_EXISTS) && !keys->empty ? g_strdup(text) : g_utf8_make_valid(text, -1);
    g_autoptr(YamlTree) tree = yaml_tree_new();
    return read_value(keys, plan, yaml_new_text(tree, valid, (YamlPlace){.source = flag}), tree, error);
}

bool plan_read_subject(const YamlNode *node, const char *subject, GError **error)
{
    static const char *const subjects[] = {"distribution", "stability", NULL};
    size_t index;
    return value_read_choice(node, subjects, &index, error) &&
           (g_str_equal(subjects[index], subject) ||
            yaml_fail(node, error, _("this is the other study; run it with \"varscope study %s\""),
                      subjects[index]));
}

bool plan_read_seed(const YamlNode *node, guint64 *seed, GError **error)
{
    return value_is_text(node, error) &&
           (g_ascii_string_to_unsigned(node->text, 10, 0, G_MAXINT64, seed, NULL) ||
            yaml_fail(node, error, _("a seed is a whole number from 0 up, not \"%s\""), node->text));
}

char *plan_path_of(const YamlNode *node)
{
    if (node->place.line == 0 || g_path_is_absolute(node->text))
        return g_strdup(node->text);
    g_autofree char *folder = g_path_get_dirname(node->place.source);
    return g_build_filename(folder, node->text, NULL);
}

void plan_add_once(GArray *list, const void *item)
{
    const size_t size = g_array_get_element_size(list);
    for (size_t i = 0; i < list->len; i++)
        if (memcmp(list->data + i * size, item, size) == 0)
            return;
    g_array_append_vals(list, item, 1);
}
