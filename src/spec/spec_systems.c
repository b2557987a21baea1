/* The key `systems`: read, and written back. */
#include "base/error.h"
#include "base/number.h"
#include "base/units.h"
#include "base/yaml_values.h"
#include "machine/record.h"
#include "spec/spec_loader.h"

#include <math.h>

enum { DEFAULT_PATIENCE_S = 20, MAX_RETRIES = 10000, SECONDS_IN_MINUTE = 60 };

/* No option, and nothing for the shell of a ProxyCommand, in which ssh expands the host and the user. */
#define HOST_PATTERN "^(?:ssh://)?(?:\\w[\\w.+-]*@){0,2}[\\w:[][\\w.:%+\\]-]*\\z"

/* Minutes, M:S, H:M:S, D-H, D-H:M or D-H:M:S, from srun(1). */
#define SLURM_TIME_PATTERN "^(?:(?:[0-9]+-)?[0-9]+(?::[0-9]+){0,2}|(?i)unlimited|infinite)\\z"

static const struct {
    const char *key;
    size_t offset;
} slurm_texts[] = {{"partition", offsetof(SlurmSpec, partition)},
                   {"account", offsetof(SlurmSpec, account)},
                   {"constraint", offsetof(SlurmSpec, constraint)},
                   {"time", offsetof(SlurmSpec, time)}};

static void free_system(void *data)
{
    SystemSpec *system = data;
    for (size_t i = 0; system->slurm && i < G_N_ELEMENTS(slurm_texts); i++)
        g_free(G_STRUCT_MEMBER(char *, system->slurm, slurm_texts[i].offset));
    if (system->slurm)
        g_strfreev(system->slurm->options);
    g_free(system->slurm);
    g_free(system->name);
    g_free(system->ssh);
    g_strfreev(system->ssh_options);
    g_free(system->runner);
    g_free(system);
}

static SystemSpec *add_system(GPtrArray *systems)
{
    SystemSpec *system = g_new(SystemSpec, 1);
    *system = (SystemSpec){.ssh_options = g_new0(char *, 1), .patience_s = DEFAULT_PATIENCE_S, .retries = -1};
    g_ptr_array_add(systems, system);
    return system;
}

GPtrArray *systems_new(void)
{
    GPtrArray *systems = g_ptr_array_new_with_free_func(free_system);
    add_system(systems);
    return systems;
}

bool system_is_local(const SystemSpec *system)
{
    return !system->ssh && !system->slurm;
}

bool spec_runs_here(const CampaignSpec *spec)
{
    for (guint i = 0; i < spec->systems->len; i++)
        if (system_is_local(spec->systems->pdata[i]))
            return true;
    return false;
}

bool loader_checks_machine(const Loader *loader)
{
    return !loader->stored && spec_runs_here(loader->spec);
}

/* A list of words, or one text that is split as a shell would. `value` may be NULL. */
static bool read_options(const YamlNode *value, char ***words, GError **error)
{
    if (!value)
        return true;
    g_strfreev(*words);
    *words = g_new0(char *, yaml_count(value) + 1);
    for (size_t i = 0; value->kind == NODE_LIST && i < yaml_count(value); i++) {
        if (!value_is_text(yaml_item(value, i), error))
            return false;
        (*words)[i] = g_strdup(yaml_item(value, i)->text);
    }
    char **split;
    if (value->kind == NODE_TEXT && g_shell_parse_argv(value->text, NULL, &split, NULL)) {
        g_strfreev(*words);
        *words = split;
    }
    return (**words ? ***words == '-' : value->kind == NODE_LIST) ||
           yaml_fail(value, error,
                     _("this is not a list of options; write it "
                       "like [-p, \"2222\"] or [--qos=debug]"));
}

/* ssh runs in another folder than the file's, where the paths of a key and a configuration start. */
static void anchor_paths(const YamlNode *options, char **words)
{
    g_autofree char *parent = g_path_get_dirname(options->place.source);
    g_autofree char *folder = g_canonicalize_filename(parent, NULL);
    for (; words[0] && words[1]; words++) {
        const bool names_file = g_str_equal(words[0], "-i") || g_str_equal(words[0], "-F");
        if (!names_file || g_path_is_absolute(words[1]) || g_str_equal(words[1], VALUE_NONE))
            continue;
        g_autofree char *path = words[1];
        words[1] = g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 1, NULL)
                                                : g_build_filename(folder, path, NULL);
    }
}

static bool read_ssh(SystemSpec *system, const YamlNode *map, GError **error)
{
    const YamlNode *host = yaml_get(map, "ssh"), *options = yaml_get(map, "ssh_options");
    if (!host)
        return !options || yaml_fail(options, error, _("these options need a host; add the key \"ssh\""));
    if (!value_read_name(host, &system->ssh, error))
        return false;
    if (!g_regex_match_simple(HOST_PATTERN, system->ssh, 0, 0))
        return yaml_fail(
            host, error,
            _("\"%s\" is not a host; write it like lab1 or user@lab1.example.org, and put options "
              "under \"ssh_options\""),
            system->ssh);
    if (!read_options(options, &system->ssh_options, error))
        return false;
    if (options)
        anchor_paths(options, system->ssh_options);
    return true;
}

static bool convert_time(const YamlNode *value, char **time, GError **error)
{
    double seconds;
    if (g_regex_match_simple(SLURM_TIME_PATTERN, *time, 0, 0))
        return true;
    if (!units_parse_duration(*time, &seconds, NULL) || !(seconds > 0 && seconds < G_MAXINT))
        return yaml_fail(value, error, _("\"%s\" is not a time limit; write it like 30m, 2h or 1-12:00:00"),
                         *time);
    g_free(*time);
    *time = g_strdup_printf("%.0f", ceil(seconds / SECONDS_IN_MINUTE));
    return true;
}

static bool read_slurm(SystemSpec *system, const YamlNode *map, GError **error)
{
    SlurmSpec *slurm = system->slurm = g_new0(SlurmSpec, 1);
    slurm->options = g_new0(char *, 1);
    const char *const keys[] = {"partition", "account", "constraint", "time", "nodes", "options", NULL};
    if (map->kind != NODE_EMPTY && !value_has_keys(map, keys, error))
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(slurm_texts); i++) {
        const YamlNode *value = yaml_get(map, slurm_texts[i].key);
        if (value && !value_read_name(value, G_STRUCT_MEMBER_P(slurm, slurm_texts[i].offset), error))
            return false;
    }
    const YamlNode *nodes = yaml_get(map, "nodes");
    return (!slurm->time || convert_time(yaml_get(map, "time"), &slurm->time, error)) &&
           (!nodes || value_read_whole(nodes, 1, SPEC_MAX_MACHINES, &slurm->nodes, error)) &&
           read_options(yaml_get(map, "options"), &slurm->options, error);
}

static bool read_link_settings(SystemSpec *system, const YamlNode *map, GError **error)
{
    const YamlNode *runner = yaml_get(map, "runner"), *patience = yaml_get(map, "patience"),
                   *retries = yaml_get(map, "retries");
    const YamlNode *any = runner ? runner : patience ? patience : retries;
    if (any && system_is_local(system))
        return yaml_fail(any, error, _("this is for another machine; add the key \"ssh\" or \"slurm\""));
    size_t count;
    if (retries && !value_read_whole(retries, 0, MAX_RETRIES, &count, error))
        return false;
    system->retries = retries ? (int)count : -1;
    if ((runner && !value_read_name(runner, &system->runner, error)) ||
        (patience && !value_read_duration(patience, &system->patience_s, error)))
        return false;
    return system->patience_s >= 1 || yaml_fail(patience, error, _("the patience must be 1s or more"));
}

static char *usual_name(const SystemSpec *system)
{
    if (system->slurm)
        return g_strdup(system->slurm->partition ? system->slurm->partition : "slurm");
    if (!system->ssh) {
        g_autoptr(MachineRecord) machine = machine_record_read(MACHINE_ROOT);
        return g_strdup(machine->short_name);
    }
    const char *host = system->ssh + strlen(system->ssh);
    while (host > system->ssh && !strchr("@/", host[-1]))
        host--;
    return g_ascii_isdigit(*host) ? g_strdup(host) : g_strndup(host, strcspn(host, "."));
}

static bool read_system(SystemSpec *system, const YamlNode *map, GError **error)
{
    const char *const keys[] = {"name", "ssh", "ssh_options", "slurm", "runner", "patience", "retries", NULL};
    const YamlNode *name = yaml_get(map, "name"), *slurm = yaml_get(map, "slurm");
    if (!value_has_keys(map, keys, error) || !read_ssh(system, map, error) ||
        (slurm && !read_slurm(system, slurm, error)) || !read_link_settings(system, map, error))
        return false;
    system->name = usual_name(system);
    return !name || value_read_name(name, &system->name, error);
}

bool draft_read_systems(Draft *draft, const YamlNode *list, GError **error)
{
    if (list->kind != NODE_LIST || yaml_count(list) == 0)
        return yaml_fail(list, error,
                         _("\"systems\" is a list; write it like:\n"
                           "  systems:\n"
                           "    - {name: lab1, ssh: user@lab1}"));
    GPtrArray *systems = draft->campaign->systems;
    g_ptr_array_set_size(systems, 0);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    size_t machines = 0;
    for (size_t i = 0; i < yaml_count(list); i++) {
        const YamlNode *map = yaml_item(list, i);
        SystemSpec *system = add_system(systems);
        if (!read_system(system, map, error))
            return false;
        if (!g_hash_table_add(names, system->name))
            return yaml_fail(map, error, _("two systems are named \"%s\"; give each a \"name\" of its own"),
                             system->name);
        machines += system->slurm ? MAX(system->slurm->nodes, 1) : 1;
        if (machines > SPEC_MAX_MACHINES)
            return yaml_fail(map, error, _("there are more than %d machines; remove some"),
                             SPEC_MAX_MACHINES);
    }
    return true;
}

static void set_given(YamlTree *tree, YamlNode *map, const char *key, const char *text)
{
    if (text)
        yaml_set(tree, map, key, yaml_new_text(tree, text, map->place));
}

static void set_words(YamlTree *tree, YamlNode *map, const char *key, char *const *words)
{
    YamlNode *list = yaml_new(tree, NODE_LIST, map->place);
    for (; *words; words++)
        yaml_add(list, NULL, yaml_new_text(tree, *words, map->place));
    if (yaml_count(list) > 0)
        yaml_set(tree, map, key, list);
}

static const YamlNode *slurm_node(YamlTree *tree, const SlurmSpec *slurm)
{
    YamlNode *map = yaml_new(tree, NODE_MAP, (YamlPlace){0});
    for (size_t i = 0; i < G_N_ELEMENTS(slurm_texts); i++)
        set_given(tree, map, slurm_texts[i].key, G_STRUCT_MEMBER(const char *, slurm, slurm_texts[i].offset));
    if (slurm->nodes)
        set_given(tree, map, "nodes", number_format((double)slurm->nodes).text);
    set_words(tree, map, "options", slurm->options);
    return map;
}

const YamlNode *systems_write(YamlTree *tree, const void *field)
{
    const GPtrArray *systems = *(GPtrArray *const *)field;
    if (!((const SystemSpec *)systems->pdata[0])->name)
        return NULL;
    YamlNode *list = yaml_new(tree, NODE_LIST, (YamlPlace){0});
    for (guint i = 0; i < systems->len; i++) {
        const SystemSpec *system = systems->pdata[i];
        g_autofree char *patience = g_strconcat(number_format(system->patience_s).text, "s", NULL);
        YamlNode *map = yaml_new(tree, NODE_MAP, list->place);
        set_given(tree, map, "name", system->name);
        set_given(tree, map, "ssh", system->ssh);
        set_words(tree, map, "ssh_options", system->ssh_options);
        if (system->slurm)
            yaml_set(tree, map, "slurm", slurm_node(tree, system->slurm));
        set_given(tree, map, "runner", system->runner);
        set_given(tree, map, "patience", system_is_local(system) ? NULL : patience);
        if (system->retries >= 0)
            set_given(tree, map, "retries", number_format(system->retries).text);
        yaml_add(list, NULL, map);
    }
    return list;
}
