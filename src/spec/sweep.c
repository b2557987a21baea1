#include "spec/sweep.h"

#include "base/error.h"
#include "base/text.h"
#include "spec/ranges.h"
#include "spec/words.h"

#include <string.h>

/* The longest text is Linux's limit for one argument. */
enum { MAX_PARAMETERS = 32, MAX_TEXT_KIBIBYTES = 128 };

GArray *sweep_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(SweepParameter));
}

static size_t name_length(const char *text)
{
    size_t length = 0;
    if (g_ascii_isalpha(*text) || *text == '_')
        while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] == '-')
            length++;
    return length;
}

/* The length of "{name}" at `at`, or 0. */
static size_t braced_length(const char *at)
{
    const size_t length = *at == '{' ? name_length(at + 1) : 0;
    return length > 0 && at[length + 1] == '}' ? length + 2 : 0;
}

/* The same, unless it is a shell's ${name}, or follows a backslash. */
static size_t placeholder_length(const char *text, const char *at)
{
    return at > text && (at[-1] == '$' || at[-1] == '\\') ? 0 : braced_length(at);
}

/* The length of "{{name}}" at `at`, or 0. */
static size_t escape_length(const char *at)
{
    const size_t length = *at == '{' ? braced_length(at + 1) : 0;
    return length > 0 && at[length + 1] == '}' ? length + 2 : 0;
}

static bool check_values(const YamlNode *key, const YamlNode *values, GError **error)
{
    const YamlNode *wrong =
        values->kind == NODE_TEXT || (values->kind == NODE_LIST && yaml_count(values) > 0) ? NULL : values;
    for (size_t i = 0; !wrong && i < yaml_count(values); i++) {
        const YamlNode *value = yaml_item(values, i);
        if (value->kind != NODE_TEXT && value->kind != NODE_LIST)
            wrong = value;
        for (size_t j = 0; !wrong && j < yaml_count(value); j++)
            if (yaml_item(value, j)->kind != NODE_TEXT)
                wrong = yaml_item(value, j);
    }
    return !wrong ||
           yaml_fail(wrong, error, _("the parameter \"%s\" needs a list of values, such as [1, 6, 9]"),
                     key->text);
}

bool sweep_check(const YamlNode *map, GError **error)
{
    if (map->kind != NODE_MAP)
        return yaml_fail(map, error, _("parameters are a map of lists; write them like {level: [1, 6, 9]}"));
    if (yaml_count(map) > MAX_PARAMETERS)
        return yaml_fail(map, error, _("there are more than %d parameters; remove some"), MAX_PARAMETERS);
    for (size_t i = 0; i < yaml_count(map); i++) {
        const YamlNode *key = yaml_key(map, i);
        if (!*key->text || key->text[name_length(key->text)])
            return yaml_fail(key, error,
                             _("\"%s\" cannot name a parameter; start with a letter, and use only a to z, "
                               "digits, _ and -"),
                             key->text);
        if (!check_values(key, yaml_item(map, i), error))
            return false;
    }
    return true;
}

static const YamlNode *join_words(const YamlNode *words, YamlTree *tree)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < yaml_count(words); i++)
        g_string_append_printf(text, "%s%s", i ? " " : "", yaml_item(words, i)->text);
    return yaml_new_text(tree, text->str, words->place);
}

static bool read_values(SweepParameter *parameter, const YamlNode *written, YamlTree *tree, GError **error)
{
    YamlNode *words = yaml_new(tree, NODE_LIST, written->place);
    YamlNode *values = yaml_new(tree, NODE_LIST, written->place);
    if (written->kind == NODE_TEXT && !range_expand(written, words, tree, error))
        return false;
    for (size_t i = 0; i < yaml_count(written); i++)
        if (!range_expand(yaml_item(written, i), words, tree, error))
            return false;
    for (size_t i = 0; i < yaml_count(words); i++) {
        const YamlNode *value = yaml_item(words, i);
        yaml_add(values, NULL, value->kind == NODE_LIST ? join_words(value, tree) : value);
    }
    parameter->words = words;
    parameter->values = values;
    return true;
}

bool sweep_add(GArray *parameters, const YamlNode *map, YamlTree *tree, GError **error)
{
    for (size_t i = 0; i < yaml_count(map); i++) {
        SweepParameter parameter = {.key = yaml_key(map, i)};
        if (!read_values(&parameter, yaml_item(map, i), tree, error))
            return false;
        SweepParameter *earlier = sweep_find(parameters, parameter.key->text);
        if (earlier)
            *earlier = parameter;
        else
            g_array_append_val(parameters, parameter);
    }
    return true;
}

SweepParameter *sweep_find(const GArray *parameters, const char *name)
{
    for (guint i = 0; i < parameters->len; i++)
        if (g_str_equal(g_array_index(parameters, SweepParameter, i).key->text, name))
            return &g_array_index(parameters, SweepParameter, i);
    return NULL;
}

size_t sweep_value_count(const SweepParameter *parameter)
{
    return yaml_count(parameter->values);
}

const char *sweep_value(const SweepParameter *parameter)
{
    return yaml_item(parameter->values, parameter->choice)->text;
}

/* NULL unless the value in force is a list of words. `parameter` may be NULL. */
static const YamlNode *words_in_force(const SweepParameter *parameter)
{
    const YamlNode *words = parameter ? yaml_item(parameter->words, parameter->choice) : NULL;
    return words && words->kind == NODE_LIST ? words : NULL;
}

bool sweep_is_in(const SweepParameter *parameter, const YamlNode *node)
{
    const char *name = parameter->key->text;
    for (const char *at = strchr(node->text, '{'); at; at = strchr(at + MAX(escape_length(at), 1), '{'))
        if (placeholder_length(node->text, at) == strlen(name) + 2 &&
            strncmp(at + 1, name, strlen(name)) == 0)
            return true;
    for (size_t i = 0; i < yaml_count(node); i++)
        if (sweep_is_in(parameter, yaml_item(node, i)))
            return true;
    return false;
}

bool sweep_advance(GArray *parameters)
{
    for (guint i = parameters->len; i-- > 0;) {
        SweepParameter *parameter = &g_array_index(parameters, SweepParameter, i);
        if (parameter->used && ++parameter->choice < sweep_value_count(parameter))
            return true;
        parameter->choice = 0;
    }
    return false;
}

static const char *suggest_parameter(const GArray *parameters, const char *name)
{
    g_autofree const char **names = g_new0(const char *, parameters->len + 1);
    for (guint i = 0; i < parameters->len; i++)
        names[i] = g_array_index(parameters, SweepParameter, i).key->text;
    return text_suggest(name, names);
}

/* Decides whether a {name} that is no parameter may stay. */
static bool check_unknown(const GArray *parameters, const YamlNode *node, const char *name, bool strict,
                          GError **error)
{
    static const char *const awk_statements[] = {"print", "next", "exit", "getline", NULL};
    if (!strict && (strlen(name) == 1 || g_strv_contains(awk_statements, name)))
        return true;
    const char *similar = suggest_parameter(parameters, name);
    if (similar)
        return yaml_fail(node, error,
                         _("unknown parameter {%s}; did you mean {%s}? Write {{%s}} to keep the braces"),
                         name, similar, name);
    if (strict && node->place.line == 0)
        return yaml_fail(node, error,
                         _("unknown parameter {%s}; give its values with --parameter %s=A,B, or write {{%s}} "
                           "to keep the braces"),
                         name, name, name);
    return !strict || yaml_fail(node, error,
                                _("unknown parameter {%s}; list its values under \"parameters\", or write "
                                  "{{%s}} to keep the braces"),
                                name, name);
}

/* One text on its way through the expansion. */
typedef struct {
    const GArray *parameters;
    const YamlNode *node;
    Expansion expansion;
    Quoting quoting;
    GString *result;
} Expander;

static bool expand_placeholder(Expander *expander, const char *at, size_t length, GError **error)
{
    g_autofree char *name = g_strndup(at + 1, length - 2);
    const SweepParameter *parameter = sweep_find(expander->parameters, name);
    const YamlNode *words = words_in_force(parameter);
    if (words && expander->expansion == EXPAND_LINE && !expander->quoting.quote)
        for (size_t i = 0; i < yaml_count(words); i++)
            words_append_literal(g_string_append(expander->result, i ? " " : ""), expander->quoting,
                                 yaml_item(words, i)->text);
    else if (parameter && expander->expansion == EXPAND_LINE)
        words_append_literal(expander->result, expander->quoting, sweep_value(parameter));
    else if (parameter)
        g_string_append(expander->result, sweep_value(parameter));
    else
        g_string_append_len(expander->result, at, (gssize)length);
    /* As in git's HEAD^{tree} and @{upstream}, and curl's %{time_total}. */
    const bool has_sigil = at > expander->node->text && strchr("^@%", at[-1]);
    const bool strict = expander->expansion != EXPAND_LENIENT && !expander->quoting.quote && !has_sigil;
    return parameter || check_unknown(expander->parameters, expander->node, name, strict, error);
}

bool sweep_check_length(const YamlNode *node, size_t length, GError **error)
{
    return length < MAX_TEXT_KIBIBYTES << 10 ||
           yaml_fail(node, error, _("this text is longer than %d KiB; move it to a script"),
                     MAX_TEXT_KIBIBYTES);
}

static bool expand_text(Expander *expander, GError **error)
{
    const char *text = expander->node->text;
    for (const char *at = text; *at;) {
        const size_t escape = escape_length(at), placeholder = placeholder_length(text, at);
        if (escape > 0)
            g_string_append_len(expander->result, at + 1, (gssize)escape - 2);
        else if (placeholder == 0)
            g_string_append_c(expander->result, *at);
        else if (!expand_placeholder(expander, at, placeholder, error))
            return false;
        if (!sweep_check_length(expander->node, expander->result->len, error))
            return false;
        if (expander->expansion == EXPAND_LINE)
            quoting_step(&expander->quoting, *at);
        at += MAX(escape + placeholder, 1);
    }
    return true;
}

/* An item of a list that is nothing but a placeholder for words gives way to them. */
static bool splice_words(const GArray *parameters, const char *text, YamlNode *list)
{
    const size_t length = braced_length(text);
    g_autofree char *name = length > 0 && !text[length] ? g_strndup(text + 1, length - 2) : NULL;
    const YamlNode *words = name ? words_in_force(sweep_find(parameters, name)) : NULL;
    for (size_t i = 0; words && i < yaml_count(words); i++)
        yaml_add(list, NULL, yaml_item(words, i));
    return words != NULL;
}

const YamlNode *sweep_expand(const GArray *parameters, const YamlNode *node, Expansion expansion,
                             YamlTree *tree, GError **error)
{
    if (node->kind == NODE_TEXT) {
        g_autoptr(GString) result = g_string_new(NULL);
        Expander expander = {
            .parameters = parameters, .node = node, .expansion = expansion, .result = result};
        return expand_text(&expander, error) ? yaml_new_text(tree, result->str, node->place) : NULL;
    }
    /* The words of a list reach the program as they are. */
    const Expansion inner = expansion == EXPAND_LINE ? EXPAND_LENIENT : expansion;
    YamlNode *copy = yaml_new(tree, node->kind, node->place);
    for (size_t i = 0; i < yaml_count(node); i++) {
        if (node->kind == NODE_LIST && splice_words(parameters, yaml_item(node, i)->text, copy))
            continue;
        const YamlNode *item = sweep_expand(parameters, yaml_item(node, i), inner, tree, error);
        if (!item)
            return NULL;
        yaml_add(copy, node->kind == NODE_MAP ? yaml_key(node, i) : NULL, item);
    }
    return copy;
}

const YamlNode *sweep_escape(const YamlNode *node, YamlTree *tree)
{
    if (node->kind != NODE_TEXT) {
        YamlNode *copy = yaml_new(tree, node->kind, node->place);
        for (size_t i = 0; i < yaml_count(node); i++)
            yaml_add(copy, node->kind == NODE_MAP ? yaml_key(node, i) : NULL,
                     sweep_escape(yaml_item(node, i), tree));
        return copy;
    }
    const char *text = node->text;
    g_autoptr(GString) escaped = g_string_new(NULL);
    for (const char *at = text; *at;) {
        const size_t length = placeholder_length(text, at);
        if (length > 0)
            g_string_append_printf(escaped, "{%.*s}", (int)length, at);
        else
            g_string_append_c(escaped, *at);
        at += MAX(length, 1);
    }
    return yaml_new_text(tree, escaped->str, node->place);
}
