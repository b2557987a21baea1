/* A command line as the nodes that a campaign file would give. Each node's place is its flag. */
#include "base/error.h"
#include "spec/spec_loader.h"

#include <string.h>

typedef struct {
    const char *flag;
    const char *group; /* the top-level key that holds `key`, or NULL */
    const char *key;
    const char *text;
} FlagValue;

static YamlNode *text_node(YamlTree *tree, const char *source, const char *text, GError **error)
{
    YamlNode *node = yaml_new_text(tree, text, (YamlPlace){.source = source});
    if (g_utf8_validate(text, -1, NULL))
        return node;
    yaml_fail(node, error,
              _("this is not UTF-8 text; rename the file that it names, or move it to a script"));
    return NULL;
}

static bool add_flag(YamlTree *tree, YamlNode *root, const FlagValue *flag, GError **error)
{
    const YamlNode *value = text_node(tree, flag->flag, flag->text, error);
    if (!value)
        return false;
    YamlNode *map = flag->group ? (YamlNode *)yaml_get(root, flag->group) : root;
    if (!map) {
        map = yaml_new(tree, NODE_MAP, value->place);
        yaml_set(tree, root, flag->group, map);
    }
    if (map->kind != NODE_MAP)
        return yaml_fail(value, error, _("--runs already gives the exact number; leave one of them out"));
    yaml_set(tree, map, flag->key, value);
    return true;
}

/* "a,b" gives two values, and "a\,b" one. */
static const YamlNode *split_values(YamlTree *tree, const char *text, YamlPlace place)
{
    YamlNode *list = yaml_new(tree, NODE_LIST, place);
    g_auto(GStrv) parts = g_regex_split_simple("(?<!\\\\), *", text, 0, 0);
    for (char **part = parts; *part; part++) {
        g_autoptr(GString) value = g_string_new(*part);
        g_string_replace(value, "\\,", ",", 0);
        yaml_add(list, NULL, yaml_new_text(tree, value->str, place));
    }
    return list;
}

static bool add_parameters(YamlTree *tree, YamlNode *root, char *const *texts, GError **error)
{
    YamlNode *map = yaml_new(tree, NODE_MAP, (YamlPlace){.source = "--parameter"});
    for (; texts && *texts; texts++) {
        const YamlNode *node = text_node(tree, map->place.source, *texts, error);
        if (!node)
            return false;
        g_auto(GStrv) halves = g_strsplit(node->text, "=", 2);
        if (g_strv_length(halves) != 2 || !*halves[1])
            return yaml_fail(node, error, _("\"%s\" gives no values; write it like level=1,6,9"), node->text);
        if (yaml_get(map, g_strstrip(halves[0])))
            return yaml_fail(node, error, _("\"%s\" is given twice; list all its values at once"), halves[0]);
        yaml_set(tree, map, halves[0], split_values(tree, halves[1], node->place));
    }
    yaml_set(tree, root, "parameters", map);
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
        if (!add_flag(tree, system, &(FlagValue){"--ssh", NULL, "ssh", *host}, error))
            return false;
        yaml_add(list, NULL, system);
    }
    if (flags->systems && !add_file_systems(tree, list, flags->systems, error))
        return false;
    yaml_set(tree, root, "systems", list);
    return true;
}

const YamlNode *flags_to_nodes(const SpecFlags *flags, YamlTree *tree, GError **error)
{
    const FlagValue values[] = {
        {"--runs", NULL, "runs", flags->runs},
        {"--min-runs", "runs", "min", flags->min_runs},
        {"--max-runs", "runs", "max", flags->max_runs},
        {"--warmup", NULL, "warmup", flags->warmup},
        {"--timeout", NULL, "timeout", flags->timeout},
        {"--budget", NULL, "budget", flags->budget},
        {"--threshold", "stability", "threshold", flags->threshold},
        {"--measure", "stability", "measure", flags->measure},
        {"--margin", NULL, "margin", flags->margin},
        {"--until-decided", NULL, "until_decided", flags->until_decided ? "true" : NULL},
        {"--predicted-unstable", NULL, "predicted_unstable", flags->predicted_unstable},
        {"--max-risk", NULL, "max_risk", flags->max_risk},
        {"--counters", NULL, "counters", flags->counters},
        {"--cpus", NULL, "cpus", flags->cpus},
        {"--seed", NULL, "seed", flags->seed},
        {"--prepare", NULL, "prepare", flags->prepare},
        {"--setup", NULL, "setup", flags->setup},
        {"--cleanup", NULL, "cleanup", flags->cleanup},
        {"--expect-exit", NULL, "expect_exit", flags->expect_exit},
        {"--input", NULL, "stdin", flags->input},
        {"--output", NULL, "output", flags->output},
        {"--match", NULL, "match", flags->match},
        {"--benchtime", NULL, "benchtime", flags->benchtime},
        {"--tags", NULL, "tags", flags->tags},
        {"--name", NULL, "name", flags->name},
    };
    YamlNode *root = yaml_new(tree, NODE_MAP, (YamlPlace){.source = _("the command line")});
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        if (values[i].text && !add_flag(tree, root, &values[i], error))
            return NULL;
    return add_parameters(tree, root, flags->parameters, error) && add_systems(tree, root, flags, error)
               ? root
               : NULL;
}

static const YamlNode *command_entry(YamlTree *tree, const char *command, const char *name, bool shell,
                                     GError **error)
{
    g_autofree char *quoted = g_strdup_printf("'%s'", command);
    const char *source = yaml_new_text(tree, quoted, (YamlPlace){0})->text; /* so that the tree owns it */
    const YamlNode *line = text_node(tree, source, command, error);
    const YamlNode *label = line && name ? text_node(tree, source, name, error) : NULL;
    if (!line || (name && !label))
        return NULL;
    YamlNode *entry = yaml_new(tree, NODE_MAP, line->place);
    yaml_set(tree, entry, go_is_pattern(command) ? "go" : shell ? "shell" : "command", line);
    if (label)
        yaml_set(tree, entry, "name", label);
    return entry;
}

static bool check_go_flags(const char *const *commands, const SpecFlags *flags, GError **error)
{
    const char *flag = flags->match       ? "--match"
                       : flags->benchtime ? "--benchtime"
                       : flags->tags      ? "--tags"
                                          : NULL;
    for (size_t i = 0; commands[i]; i++)
        if (go_is_pattern(commands[i]))
            return true;
    return !flag ||
           error_set(
               error, ERROR_INPUT,
               _("%s is for Go benchmarks, and \"%s\" is a command; name packages like ./... or ./folder"),
               flag, commands[0]);
}

const YamlNode *commands_to_nodes(const char *const *commands, const SpecFlags *flags, YamlTree *tree,
                                  GError **error)
{
    const size_t count = g_strv_length((char **)commands);
    const size_t name_count = flags->benchmark_names ? g_strv_length(flags->benchmark_names) : 0;
    if (count == 0 || name_count > count) {
        error_set(error, ERROR_INPUT, "%s",
                  count == 0 ? _("there is nothing to measure; give a command")
                             : _("there are more benchmark names than commands; give at most one for each"));
        return NULL;
    }
    if (!check_go_flags(commands, flags, error))
        return NULL;
    const YamlPlace place = {.source = _("the command line")};
    YamlNode *list = yaml_new(tree, NODE_LIST, place);
    for (size_t i = 0; i < count; i++) {
        const char *name = i < name_count ? flags->benchmark_names[i] : NULL;
        const YamlNode *entry = command_entry(tree, commands[i], name, flags->shell, error);
        if (!entry)
            return NULL;
        yaml_add(list, NULL, entry);
    }
    YamlNode *root = yaml_new(tree, NODE_MAP, place);
    yaml_set(tree, root, "benchmarks", list);
    return root;
}
