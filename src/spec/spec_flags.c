/* A command line as the nodes that a campaign file would give. Each node's place is its flag. */
#include "base/error.h"
#include "base/text.h"
#include "spec/spec_loader.h"

#include <string.h>

static const SpecKey *const all_keys[] = {benchmark_keys, campaign_keys, NULL};

GPtrArray *spec_flag_list(void)
{
    GPtrArray *list = g_ptr_array_new();
    for (const SpecKey *const *keys = all_keys; *keys; keys++)
        for (const SpecKey *key = *keys; key->name; key++)
            for (size_t i = 0; i < G_N_ELEMENTS(key->flags) && key->flags[i].name; i++)
                g_ptr_array_add(list, (void *)&key->flags[i]);
    return list;
}

void spec_flags_set(SpecFlags *flags, const char *name, const char *value)
{
    if (value)
        flags->values = g_environ_setenv(flags->values, name, value, TRUE);
}

void spec_flags_set_each(SpecFlags *flags, const char *name, char *const *values)
{
    size_t count = 0;
    bool differ = false;
    for (; values && values[count]; count++)
        differ |= !g_str_equal(values[count], values[0]);
    if (!differ) {
        spec_flags_set(flags, name, count ? values[0] : NULL);
        return;
    }
    size_t length = flags->for_each ? g_strv_length(flags->for_each) : 0;
    flags->for_each = g_renew(char *, flags->for_each, length + count + 1);
    for (size_t i = 0; i < count; i++)
        flags->for_each[length++] = g_strconcat(name, "=", values[i], NULL);
    flags->for_each[length] = NULL;
}

const char *spec_flags_get(const SpecFlags *flags, const char *name)
{
    return g_environ_getenv(flags->values, name);
}

void spec_flags_clear(SpecFlags *flags)
{
    g_strfreev(flags->for_each);
    g_strfreev(flags->env);
    g_strfreev(flags->values);
    g_strfreev(flags->benchmark_names);
    g_strfreev(flags->parameters);
    g_strfreev(flags->ssh);
    g_free(flags->systems);
}

static YamlNode *flag_node(YamlTree *tree, const char *source, const char *text, GError **error)
{
    YamlNode *node = yaml_new_text(tree, text, (YamlPlace){.source = source});
    if (g_utf8_validate(text, -1, NULL))
        return node;
    yaml_fail(node, error,
              _("this is not UTF-8 text; rename the file that it names, or move it to a script"));
    return NULL;
}

static bool add_flags(YamlTree *tree, YamlNode *root, const SpecKey *key, const SpecFlags *flags,
                      GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(key->flags) && key->flags[i].name; i++) {
        const SpecFlag *flag = &key->flags[i];
        const char *text = spec_flags_get(flags, flag->name);
        if (!text)
            continue;
        g_autofree char *dashed = g_strconcat("--", flag->name, NULL);
        const YamlNode *value = flag_node(tree, text_node(tree, dashed)->text, text, error);
        if (!value)
            return false;
        const YamlNode *synonym = flag->subkey ? NULL : yaml_get(root, key->name);
        if (synonym)
            return yaml_fail(value, error, _("%s means the same; leave one of them out"),
                             synonym->place.source);
        YamlNode *map = flag->subkey ? (YamlNode *)yaml_get(root, key->name) : root;
        if (!map) {
            map = yaml_new(tree, NODE_MAP, value->place);
            yaml_set(tree, root, key->name, map);
        }
        if (map->kind != NODE_MAP)
            return yaml_fail(value, error, _("--runs already gives the exact number; leave one of them out"));
        yaml_set(tree, map, flag->subkey ? flag->subkey : key->name, value);
    }
    return true;
}

/* "a,b" gives two values, and "a\,b" one. */
static const YamlNode *split_values(YamlTree *tree, const char *text, YamlPlace place)
{
    YamlNode *list = yaml_new(tree, NODE_LIST, place);
    g_auto(GStrv) parts = g_regex_split_simple("(?<!\\\\), *", text, 0, 0);
    for (char **part = parts; *part; part++) {
        g_autofree char *value = text_replace(*part, "\\,", ",");
        yaml_add(list, NULL, yaml_new_text(tree, value, place));
    }
    return list;
}

/* Each of `values` as a list of words. */
static const YamlNode *split_into_words(YamlTree *tree, const YamlNode *values, GError **error)
{
    YamlNode *lists = yaml_new(tree, NODE_LIST, values->place);
    for (size_t i = 0; i < yaml_count(values); i++) {
        const char *text = yaml_item(values, i)->text;
        g_auto(GStrv) words = NULL;
        if (text[strspn(text, " \t")] && !g_shell_parse_argv(text, NULL, &words, NULL)) {
            yaml_fail(values, error, _("\"%s\" ends within quotation marks; complete it"), text);
            return NULL;
        }
        YamlNode *list = yaml_new(tree, NODE_LIST, values->place);
        for (char **word = words; word && *word; word++)
            yaml_add(list, NULL, yaml_new_text(tree, *word, values->place));
        yaml_add(lists, NULL, list);
    }
    return lists;
}

static bool add_parameters(YamlTree *tree, YamlNode *root, char *const *texts, GError **error)
{
    YamlNode *map = yaml_new(tree, NODE_MAP, (YamlPlace){.source = "--parameter"});
    for (; texts && *texts; texts++) {
        const YamlNode *node = flag_node(tree, map->place.source, *texts, error);
        if (!node)
            return false;
        g_auto(GStrv) halves = g_strsplit(node->text, "=", 2);
        if (g_strv_length(halves) != 2 || !*halves[1])
            return yaml_fail(node, error, _("\"%s\" gives no values; write it like level=1,6,9"), node->text);
        const YamlNode *values = split_values(tree, halves[1], node->place);
        if (g_str_has_suffix(g_strstrip(halves[0]), "[]")) {
            halves[0][strlen(halves[0]) - strlen("[]")] = '\0';
            values = split_into_words(tree, values, error);
        }
        if (!values)
            return false;
        if (yaml_get(map, halves[0]))
            return yaml_fail(node, error, _("\"%s\" is given twice; list all its values at once"), halves[0]);
        yaml_set(tree, map, halves[0], values);
    }
    yaml_set(tree, root, "parameters", map);
    return true;
}

static bool add_env(YamlTree *tree, YamlNode *root, char *const *texts, GError **error)
{
    YamlNode *list = yaml_new(tree, NODE_LIST, (YamlPlace){.source = "--env"});
    for (; texts && *texts; texts++) {
        const YamlNode *node = flag_node(tree, list->place.source, *texts, error);
        if (!node)
            return false;
        if (**texts == '=' || !strchr(*texts, '='))
            return yaml_fail(node, error, _("\"%s\" sets no variable; write it like THREADS=4"), *texts);
        yaml_add(list, NULL, node);
    }
    if (yaml_count(list) > 0)
        yaml_set(tree, root, "env", list);
    return true;
}

static bool add_file_systems(YamlTree *tree, YamlNode *list, const char *path, GError **error)
{
    const YamlNode *root = yaml_parse_file(tree, path, error);
    if (!root)
        return false;
    const YamlNode *systems = yaml_get(root, "systems");
    if (!systems || systems->kind != NODE_LIST)
        return yaml_fail(systems ? systems : root, error,
                         _("--systems needs a file with a list under the key \"systems\""));
    for (size_t i = 0; i < yaml_count(systems); i++)
        yaml_add(list, NULL, yaml_item(systems, i));
    return true;
}

static bool add_systems(YamlTree *tree, YamlNode *root, const SpecFlags *flags, GError **error)
{
    if (!flags->local && !flags->ssh && !flags->systems)
        return true;
    YamlNode *list = yaml_new(tree, NODE_LIST, root->place);
    if (flags->local)
        yaml_add(list, NULL, yaml_new(tree, NODE_MAP, (YamlPlace){.source = "--local"}));
    for (char **host = flags->ssh; host && *host; host++) {
        YamlNode *system = yaml_new(tree, NODE_MAP, (YamlPlace){.source = "--ssh"});
        const YamlNode *value = flag_node(tree, "--ssh", *host, error);
        if (!value)
            return false;
        yaml_set(tree, system, "ssh", value);
        yaml_add(list, NULL, system);
    }
    if (flags->systems && !add_file_systems(tree, list, flags->systems, error))
        return false;
    yaml_set(tree, root, "systems", list);
    return true;
}

const YamlNode *flags_to_nodes(const SpecFlags *flags, YamlTree *tree, GError **error)
{
    YamlNode *root = yaml_new(tree, NODE_MAP, (YamlPlace){.source = _("the command line")});
    for (const SpecKey *const *keys = all_keys; *keys; keys++)
        for (const SpecKey *key = *keys; key->name; key++)
            if (!add_flags(tree, root, key, flags, error))
                return NULL;
    return add_parameters(tree, root, flags->parameters, error) && add_env(tree, root, flags->env, error) &&
                   add_systems(tree, root, flags, error)
               ? root
               : NULL;
}

static const YamlNode *command_entry(YamlTree *tree, const char *command, const char *name,
                                     const SpecFlags *flags, GError **error)
{
    g_autofree char *quoted = g_strdup_printf("'%s'", command);
    const char *source = yaml_new_text(tree, quoted, (YamlPlace){0})->text; /* so that the tree owns it */
    const YamlNode *line = flag_node(tree, source, command, error);
    const YamlNode *label = line && name ? flag_node(tree, source, name, error) : NULL;
    if (!line || (name && !label))
        return NULL;
    YamlNode *entry = yaml_new(tree, NODE_MAP, line->place);
    if (go_is_pattern(command) || spec_flags_get(flags, "bench"))
        yaml_set(tree, entry, "go", line);
    else
        yaml_set(tree, entry, flags->shell ? "shell" : "command", line);
    if (label)
        yaml_set(tree, entry, "name", label);
    return entry;
}

/* Hands the values of the key's flag to the entries, if it was given once for each. */
static bool deal_values(YamlTree *tree, const YamlNode *entries, const SpecKey *key, char *const *given,
                        GError **error)
{
    g_autofree char *prefix = g_strconcat(key->flags[0].name, "=", NULL);
    g_autofree char *dashed = g_strconcat("--", key->flags[0].name, NULL);
    size_t count = 0;
    for (; given && *given; given++) {
        if (!g_str_has_prefix(*given, prefix) || count++ >= yaml_count(entries))
            continue;
        const YamlNode *value =
            flag_node(tree, text_node(tree, dashed)->text, *given + strlen(prefix), error);
        if (!value)
            return false;
        yaml_set(tree, (YamlNode *)yaml_item(entries, count - 1), key->name, value);
    }
    return count == 0 || count == yaml_count(entries) ||
           error_set(
               error, ERROR_INPUT,
               ngettext("%s is given %zu times for %zu command; give it once, with {NAME} where a "
                        "parameter's value belongs",
                        "%s is given %zu times for %zu commands; give it once for all, or once for each",
                        yaml_count(entries)),
               dashed, count, yaml_count(entries));
}

static bool check_shell(const char *const *commands, GError **error)
{
    bool all_go = true;
    for (size_t i = 0; commands[i]; i++)
        all_go = all_go && go_is_pattern(commands[i]);
    return !all_go ||
           error_set(error, ERROR_INPUT,
                     _("--shell is for commands, and Go benchmarks run without one; leave it out"));
}

const YamlNode *commands_to_nodes(const char *const *commands, const SpecFlags *flags, YamlTree *tree,
                                  GError **error)
{
    const size_t count = g_strv_length((char **)commands);
    const size_t name_count = flags->benchmark_names ? g_strv_length(flags->benchmark_names) : 0;
    if (count == 0 || name_count > count) {
        error_set(error, ERROR_INPUT, "%s",
                  count == 0 ? _("there is nothing to measure; give a command")
                             : _("there are more benchmark names than commands; give at most one for each, "
                                 "with {NAME} where a parameter's value belongs"));
        return NULL;
    }
    if (flags->shell && !check_shell(commands, error))
        return NULL;
    const YamlPlace place = {.source = _("the command line")};
    YamlNode *list = yaml_new(tree, NODE_LIST, place);
    for (size_t i = 0; i < count; i++) {
        const char *name = i < name_count ? flags->benchmark_names[i] : NULL;
        const YamlNode *entry = command_entry(tree, commands[i], name, flags, error);
        if (!entry)
            return NULL;
        yaml_add(list, NULL, entry);
    }
    for (const SpecKey *key = benchmark_keys; key->name; key++)
        if (key->flags[0].for_each && !deal_values(tree, list, key, flags->for_each, error))
            return NULL;
    YamlNode *root = yaml_new(tree, NODE_MAP, place);
    yaml_set(tree, root, "benchmarks", list);
    return root;
}
