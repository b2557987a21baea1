/* What serves every table of keys: the plain kinds of value, and writing a spec back as a campaign file. */
#include "base/number.h"
#include "base/yaml_values.h"
#include "spec/spec_loader.h"

const SpecKey *key_find(const SpecKey *keys, const char *name)
{
    for (; keys->name; keys++)
        if (g_str_equal(keys->name, name))
            return keys;
    return NULL;
}

void keys_free_texts(const SpecKey *keys, void *spec)
{
    for (; keys->name; keys++)
        if (keys->write == key_write_text)
            g_free(G_STRUCT_MEMBER(char *, spec, keys->offset));
}

bool key_read_bool(Draft *draft, const YamlNode *value, GError **error)
{
    return value_read_bool(value, draft->field, error);
}

bool key_read_duration(Draft *draft, const YamlNode *value, GError **error)
{
    return value_read_duration(value, draft->field, error);
}

bool key_read_name(Draft *draft, const YamlNode *value, GError **error)
{
    return value_read_name(value, draft->field, error);
}

/* A blank one turns an inherited line off. */
bool key_read_line(Draft *draft, const YamlNode *value, GError **error)
{
    char **line = draft->field;
    if (!value_is_text(value, error))
        return false;
    g_free(*line);
    *line = g_strstrip(g_strdup(value->text));
    if (!**line)
        g_clear_pointer(line, g_free);
    return true;
}

const YamlNode *text_node(YamlTree *tree, const char *text)
{
    return text ? yaml_new_text(tree, text, (YamlPlace){0}) : NULL;
}

const YamlNode *number_node(YamlTree *tree, double value, const char *unit)
{
    g_autofree char *text = g_strconcat(number_format(value).text, unit, NULL);
    return text_node(tree, text);
}

const YamlNode *key_write_bool(YamlTree *tree, const void *field)
{
    return text_node(tree, *(const bool *)field ? "true" : "false");
}

const YamlNode *key_write_count(YamlTree *tree, const void *field)
{
    return number_node(tree, (double)*(const size_t *)field, "");
}

const YamlNode *key_write_duration(YamlTree *tree, const void *field)
{
    const double seconds = *(const double *)field;
    return seconds > 0 ? number_node(tree, seconds, "s") : text_node(tree, VALUE_NONE);
}

const YamlNode *key_write_text(YamlTree *tree, const void *field)
{
    return text_node(tree, *(char *const *)field);
}

const YamlNode *key_write_words(YamlTree *tree, const void *field)
{
    char *const *words = *(char **const *)field;
    YamlNode *list = words ? yaml_new(tree, NODE_LIST, (YamlPlace){0}) : NULL;
    for (; words && *words; words++)
        yaml_add(list, NULL, text_node(tree, *words));
    return list;
}

const YamlNode *key_write_numbers(YamlTree *tree, const void *field)
{
    const GArray *numbers = *(GArray *const *)field;
    YamlNode *list = yaml_new(tree, NODE_LIST, (YamlPlace){0});
    for (guint i = 0; i < numbers->len; i++)
        yaml_add(list, NULL, number_node(tree, g_array_index(numbers, unsigned, i), ""));
    return list;
}

const YamlNode *keys_write(const SpecKey *keys, const void *spec, YamlTree *tree)
{
    YamlNode *map = yaml_new(tree, NODE_MAP, (YamlPlace){0});
    for (; keys->name; keys++) {
        const YamlNode *value = keys->write ? keys->write(tree, (const char *)spec + keys->offset) : NULL;
        if (value)
            yaml_set(tree, map, keys->name, value);
    }
    return map;
}

char *spec_to_text(const CampaignSpec *spec)
{
    g_autoptr(YamlTree) tree = yaml_tree_new();
    return yaml_to_text(keys_write(campaign_keys, spec, tree));
}
