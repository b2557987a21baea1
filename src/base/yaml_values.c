#include "base/yaml_values.h"

#include "base/error.h"
#include "base/number.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <string.h>

enum { MAX_DAYS = 365, SECONDS_IN_DAY = 86400 };

bool value_is_text(const YamlNode *node, GError **error)
{
    switch (node->kind) {
    case NODE_TEXT:
        return true;
    case NODE_EMPTY:
        return yaml_fail(node, error, _("a value is missing here; write one, or remove the line"));
    case NODE_LIST:
        return yaml_fail(node, error,
                         _("one value is needed here, not a list; put quotation marks around "
                           "text that starts with a bracket"));
    default:
        return yaml_fail(node, error,
                         _("one value is needed here, not a map; put quotation marks around "
                           "text that starts with a brace or holds a colon"));
    }
}

bool value_read_name(const YamlNode *node, char **name, GError **error)
{
    if (!value_is_text(node, error))
        return false;
    g_free(*name);
    *name = g_strstrip(g_strdup(node->text));
    return **name || yaml_fail(node, error, _("a name cannot be empty; write one, or leave it out"));
}

bool value_read_whole(const YamlNode *node, size_t lowest, size_t highest, size_t *whole, GError **error)
{
    if (!value_is_text(node, error))
        return false;
    g_autofree char *text = g_strstrip(g_strdelimit(g_strdup(node->text), "_", ' '));
    const Number number = number_parse(text, DECIMAL_UNKNOWN);
    if (*number.unit || !(number.value >= (double)lowest && number.value <= (double)highest) ||
        number.value != floor(number.value))
        return yaml_fail(node, error,
                         _("\"%s\" does not fit here; write a whole number from %zu to %zu, in digits alone"),
                         node->text, lowest, highest);
    *whole = (size_t)number.value;
    return true;
}

bool value_read_duration(const YamlNode *node, double *seconds, GError **error)
{
    if (!value_is_text(node, error))
        return false;
    *seconds = 0;
    if (g_ascii_strcasecmp(node->text, VALUE_NONE) == 0)
        return true;
    if (!units_parse_duration(node->text, seconds, error))
        return yaml_locate(node, error);
    return (*seconds > 0 && *seconds <= MAX_DAYS * SECONDS_IN_DAY) ||
           yaml_fail(node, error,
                     _("a duration must be above 0 and at most %d days; write \"none\" for no limit"),
                     MAX_DAYS);
}

bool value_read_choice(const YamlNode *node, const char *const *words, size_t *index, GError **error)
{
    if (!value_is_text(node, error))
        return false;
    for (*index = 0; words[*index]; ++*index)
        if (g_ascii_strcasecmp(node->text, words[*index]) == 0)
            return true;
    const char *similar = text_suggest(node->text, words);
    if (similar)
        return yaml_fail(node, error, _("unknown value \"%s\"; did you mean \"%s\"?"), node->text, similar);
    g_autofree char *list = g_strjoinv(", ", (char **)words);
    return yaml_fail(node, error, _("unknown value \"%s\"; choose one of: %s"), node->text, list);
}

bool value_read_bool(const YamlNode *node, bool *truth, GError **error)
{
    size_t choice;
    if (!value_read_choice(node, (const char *[]){"false", "true", "no", "yes", NULL}, &choice, error))
        return false;
    *truth = choice % 2;
    return true;
}

const YamlNode *value_as_list(const YamlNode *node, YamlTree *tree, GError **error)
{
    if (node->kind == NODE_LIST)
        return node;
    if (!value_is_text(node, error))
        return NULL;
    YamlNode *list = yaml_new(tree, NODE_LIST, node->place);
    g_auto(GStrv) parts = g_strsplit(node->text, ",", -1);
    for (char **part = parts; *part; part++)
        yaml_add(list, NULL, yaml_new_text(tree, g_strstrip(*part), node->place));
    return list;
}

bool value_has_keys(const YamlNode *node, const char *const *keys, GError **error)
{
    if (node->kind != NODE_MAP) {
        g_autofree char *list = g_strjoinv(", ", (char **)keys);
        return yaml_fail(node, error, _("a map is needed here; its keys are: %s"), list);
    }
    for (size_t i = 0; i < yaml_count(node); i++)
        if (!g_strv_contains(keys, yaml_key(node, i)->text))
            return value_fail_unknown_key(yaml_key(node, i), keys, error);
    return true;
}

bool value_fail_unknown_key(const YamlNode *key, const char *const *known, GError **error)
{
    if (strchr(key->text, ':'))
        return yaml_fail(key, error, _("unknown key \"%s\"; put a space after the colon"), key->text);
    const char *similar = text_suggest(key->text, known);
    if (similar)
        return yaml_fail(key, error, _("unknown key \"%s\"; did you mean \"%s\"?"), key->text, similar);
    g_autofree char *list = g_strjoinv(", ", (char **)known);
    return yaml_fail(key, error, _("unknown key \"%s\"; the keys here are: %s"), key->text, list);
}
