/* The ways to a CampaignSpec: from a file, from commands, and from the store. */
#include "spec/spec.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "base/yaml_values.h"
#include "spec/spec_loader.h"

#include <math.h>
#include <string.h>

enum { BUDGET_PER_BENCHMARK_S = 60, PROGRAMS_IN_NAME = 3, PROGRAM_NAME_COLUMNS = 40 };

enum { BUDGET_IN_BENCHTIMES = 60, LEAST_GO_BUDGET_S = 6 };

static const SpecFlags no_flags;

/* As does `defaults: &defaults {...}`, or a map of several such. */
static bool holds_anchors(const YamlNode *value)
{
    bool all = yaml_count(value) > 0;
    for (size_t i = 0; i < yaml_count(value); i++)
        all = all && yaml_item(value, i)->aliased;
    return value->aliased || all;
}

static bool check_key(const YamlNode *key, const YamlNode *value, GError **error)
{
    const SpecKey *setting = key_find(benchmark_keys, key->text);
    const bool spare = g_str_has_prefix(key->text, "x-") || key->text[0] == '.';
    if (spare || key_find(campaign_keys, key->text) || (setting && setting->inherited))
        return true;
    if (setting)
        return yaml_fail(key, error,
                         _("\"%s\" belongs to one benchmark; indent it under an entry of \"benchmarks\""),
                         key->text);
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (setting = campaign_keys; setting->name; setting++)
        g_ptr_array_add(known, (void *)setting->name);
    for (setting = benchmark_keys; setting->name; setting++)
        if (setting->inherited && !key_find(campaign_keys, setting->name))
            g_ptr_array_add(known, (void *)setting->name);
    g_ptr_array_add(known, NULL);
    const char *const *names = (const char *const *)known->pdata;
    return (holds_anchors(value) && !text_suggest(key->text, names)) ||
           value_fail_unknown_key(key, names, error);
}

static bool check_root(const YamlNode *root, GError **error)
{
    for (size_t i = 0; root->kind == NODE_MAP && i < yaml_count(root); i++)
        if (!check_key(yaml_key(root, i), yaml_item(root, i), error))
            return false;
    return yaml_get(root, "benchmarks") ||
           yaml_fail(root, error,
                     _("a campaign file needs the key \"benchmarks\"; write it like:\n"
                       "  benchmarks:\n"
                       "    - command: gzip -c input.txt"));
}

/* A budget that nobody asked for must not cut short a number of runs that somebody did. */
static double default_budget_s(const GPtrArray *benchmarks)
{
    for (guint i = 0; i < benchmarks->len; i++) {
        const BenchmarkSpec *benchmark = benchmarks->pdata[i];
        if (benchmark->min_runs == benchmark->max_runs)
            return 0;
    }
    return (double)benchmarks->len * BUDGET_PER_BENCHMARK_S;
}

static const YamlNode *value_in_force(const Loader *loader, const char *key)
{
    const YamlNode *flag = yaml_get(loader->flags, key);
    return flag ? flag : yaml_get(loader->root, key);
}

static bool check_keys(const Loader *loader, GError **error)
{
    for (const SpecKey *key = campaign_keys; key->name; key++) {
        const YamlNode *value = value_in_force(loader, key->name);
        if (value && key->check && !key->check(loader->spec, value, error))
            return false;
    }
    const bool has_go = spec_has_go(loader->spec);
    for (const SpecKey *key = benchmark_keys; key->name; key++) {
        const YamlNode *flag = yaml_get(loader->flags, key->name);
        if (flag && key->for_go && !has_go)
            return error_set(
                error, ERROR_INPUT,
                _("%s is for Go benchmarks, and \"%s\" is a command; name packages like ./... or ./folder"),
                flag->place.source, ((const BenchmarkSpec *)loader->spec->benchmarks->pdata[0])->display);
    }
    return true;
}

static bool read_keys(Loader *loader, GError **error)
{
    if (!g_utf8_validate(loader->folder, -1, NULL))
        return error_set(error, ERROR_INPUT, _("%s: this folder's name is not UTF-8; rename it"),
                         loader->folder);
    if (!check_root(loader->root, error))
        return false;
    CampaignSpec *spec = loader->spec;
    for (const SpecKey *key = campaign_keys; key->name; key++) {
        Draft draft = {
            .loader = loader, .tree = loader->tree, .field = (char *)spec + key->offset, .campaign = spec};
        const YamlNode *written = yaml_get(loader->root, key->name),
                       *flag = yaml_get(loader->flags, key->name);
        if ((written && !key->read(&draft, written, error)) || (flag && !key->read(&draft, flag, error)))
            return false;
    }
    spec->budget_spares_minimum = isnan(spec->budget_s);
    if (spec->budget_spares_minimum)
        spec->budget_s = default_budget_s(spec->benchmarks);
    /* A bisection starts by confirming the difference. */
    spec->until_decided |= spec->bisect && !loader->stored && default_budget_s(spec->benchmarks) > 0;
    /* Commands that are typed side by side are rivals. A file or a Go package is a suite. */
    if (!value_in_force(loader, "against_first") && !spec->by)
        spec->against_first =
            spec->until_decided || spec->lockstep || (loader->of_commands && !spec_has_go(spec));
    return check_keys(loader, error);
}

/* `loader` comes with its tree, its folder, and its root unless that has failed. The name may be left NULL.
 */
static CampaignSpec *load(Loader loader, const SpecFlags *flags, GError **error)
{
    g_autoptr(CampaignSpec) spec = campaign_spec_new();
    loader.spec = spec;
    loader.flags = loader.root ? flags_to_nodes(flags, loader.tree, error) : NULL;
    return loader.flags && read_keys(&loader, error) ? g_steal_pointer(&spec) : NULL;
}

CampaignSpec *spec_from_file(const char *path, const SpecFlags *flags, GError **error)
{
    flags = flags ? flags : &no_flags;
    if (flags->shell || (flags->benchmark_names && *flags->benchmark_names)) {
        error_set(
            error, ERROR_INPUT,
            _("%s: --shell and the names of benchmarks are for commands; in a campaign file, use the keys "
              "\"shell\" and \"name\""),
            path);
        return NULL;
    }
    if (flags->for_each) {
        error_set(error, ERROR_INPUT,
                  _("%s: --%.*s is given more than once; set it in each of the file's benchmarks instead"),
                  path, (int)strcspn(flags->for_each[0], "="), flags->for_each[0]);
        return NULL;
    }
    g_autoptr(YamlTree) tree = yaml_tree_new();
    g_autofree char *parent = g_path_get_dirname(path);
    /* A pipe, as in <(generate), is in no folder. */
    g_autofree char *folder = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? realpath(parent, NULL) : NULL;
    if (!folder)
        folder = g_get_current_dir();
    CampaignSpec *spec = load(
        (Loader){.tree = tree, .root = yaml_parse_file(tree, path, error), .folder = folder}, flags, error);
    if (spec && !spec->name)
        spec->name = paths_stem(path);
    return spec;
}

/* The first few programs, such as "gzip-xz". */
static char *name_after_programs(const GPtrArray *benchmarks)
{
    g_auto(GStrv) programs = g_new0(char *, PROGRAMS_IN_NAME + 1);
    for (guint i = 0, count = 0; i < benchmarks->len && count < PROGRAMS_IN_NAME; i++) {
        const char *line = ((const BenchmarkSpec *)benchmarks->pdata[i])->display;
        line += strspn(line, "'\"({ ");
        g_autofree char *word = g_strndup(line, strcspn(line, " \t\n'\";|&<>"));
        g_autofree char *base = g_path_get_basename(word);
        g_autofree char *program = text_shorten(base, PROGRAM_NAME_COLUMNS);
        if (!g_strv_contains((const char *const *)programs, program))
            programs[count++] = g_steal_pointer(&program);
    }
    return g_strjoinv("-", programs);
}

CampaignSpec *spec_from_commands(const char *const *commands, const SpecFlags *flags, GError **error)
{
    flags = flags ? flags : &no_flags;
    g_autoptr(YamlTree) tree = yaml_tree_new();
    g_autofree char *folder = g_get_current_dir();
    const YamlNode *root = commands_to_nodes(commands, flags, tree, error);
    CampaignSpec *spec =
        load((Loader){.tree = tree, .root = root, .folder = folder, .of_commands = true}, flags, error);
    if (spec && !spec->name)
        spec->name = name_after_programs(spec->benchmarks);
    return spec;
}

static CampaignSpec *load_stored(const char *text, const SpecFlags *flags, GError **error)
{
    g_autoptr(YamlTree) tree = yaml_tree_new();
    const YamlNode *root = yaml_parse(tree, _("the stored campaign"), text, strlen(text), error);
    CampaignSpec *spec =
        load((Loader){.tree = tree, .root = root, .folder = "/", .stored = true}, flags, error);
    if (spec && !spec->name)
        spec->name = name_after_programs(spec->benchmarks);
    return spec;
}

CampaignSpec *spec_from_text(const char *text, GError **error)
{
    return load_stored(text, &no_flags, error);
}

CampaignSpec *spec_from_store(Store *store, StoreId campaign, GError **error)
{
    g_autofree char *definition = store_campaign_definition(store, campaign, error);
    return definition ? spec_from_text(definition, error) : NULL;
}

/* The value that each benchmark has for the key, or NULL if they differ. A Go package's folder is its own. */
static const YamlNode *shared_value(const CampaignSpec *spec, const SpecKey *key, YamlTree *tree)
{
    if (!key->inherited || !key->write || (spec_has_go(spec) && g_str_equal(key->name, "cwd")))
        return NULL;
    const YamlNode *value = NULL;
    g_autofree char *first = NULL;
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        value = key->write(tree, (const char *)spec->benchmarks->pdata[i] + key->offset);
        g_autofree char *text = value ? yaml_to_text(value) : NULL;
        if (!text || (first && !g_str_equal(text, first)))
            return NULL;
        if (!first)
            first = g_steal_pointer(&text);
    }
    return sweep_escape(value, tree);
}

static CampaignSpec *load_added(const CampaignSpec *spec, const char *const *added, const SpecFlags *flags,
                                GError **error)
{
    if (added[0] && !added[1] && yaml_has_extension(added[0]) && g_file_test(added[0], G_FILE_TEST_EXISTS))
        return spec_from_file(added[0], flags, error);
    g_autoptr(YamlTree) tree = yaml_tree_new();
    YamlNode *shared = yaml_new(tree, NODE_MAP, (YamlPlace){0});
    for (const SpecKey *key = benchmark_keys; key->name; key++) {
        const YamlNode *value = shared_value(spec, key, tree);
        if (value)
            yaml_set(tree, shared, key->name, value);
    }
    /* Read back, its nodes have a place for an error to name. */
    g_autofree char *text = yaml_to_text(shared), *folder = g_get_current_dir();
    YamlNode *root = (YamlNode *)yaml_parse(tree, _("the stored campaign"), text, strlen(text), error);
    const YamlNode *commands = root ? commands_to_nodes(added, flags, tree, error) : NULL;
    if (!commands)
        return NULL;
    yaml_set(tree, root, "benchmarks", yaml_get(commands, "benchmarks"));
    return load((Loader){.tree = tree, .root = root, .folder = folder, .of_commands = true}, flags, error);
}

CampaignSpec *spec_amend(const char *text, const SpecFlags *flags, const char *const *added,
                         guint *first_added, GError **error)
{
    g_autoptr(CampaignSpec) spec = load_stored(text, &(SpecFlags){.values = flags->values}, error);
    g_autoptr(CampaignSpec) more = spec && added ? load_added(spec, added, flags, error) : NULL;
    if (!spec || (added && !more))
        return NULL;
    *first_added = spec->benchmarks->len;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    while (more && more->benchmarks->len > 0)
        g_ptr_array_add(spec->benchmarks, g_ptr_array_steal_index(more->benchmarks, 0));
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        char *name = ((const BenchmarkSpec *)spec->benchmarks->pdata[i])->name;
        if (!g_hash_table_add(names, name)) {
            error_set(error, ERROR_INPUT,
                      _("the campaign has a benchmark named \"%s\" already; give this one another name"),
                      name);
            return NULL;
        }
    }
    /* Together, they must pass what is asked of a whole campaign. */
    g_autofree char *whole = spec_to_text(spec);
    return spec_from_text(whole, error);
}

double spec_budget_s(const CampaignSpec *spec, size_t benchmark_count)
{
    if (!spec->budget_spares_minimum || spec->budget_s == 0)
        return spec->budget_s;
    size_t commands = 0;
    double go_s = 0;
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const GoSpec *go = &((const BenchmarkSpec *)spec->benchmarks->pdata[i])->go;
        commands += !go->package;
        if (go->package) /* a number of iterations gives NaN, and so the most */
            go_s = fmax(go_s,
                        fmin(BUDGET_IN_BENCHTIMES * go_benchtime_s(go->benchtime), BUDGET_PER_BENCHMARK_S));
    }
    if (go_s == 0)
        return (double)benchmark_count * BUDGET_PER_BENCHMARK_S;
    return (double)commands * BUDGET_PER_BENCHMARK_S +
           (double)(benchmark_count - MIN(commands, benchmark_count)) * fmax(go_s, LEAST_GO_BUDGET_S);
}
