/* A spec as a campaign file for people to keep: without what is the default, and with paths from its folder.
 */
#include "spec/spec_loader.h"

#include <string.h>

static bool lies_in(const char *path, const char *folder)
{
    const size_t length = strlen(folder);
    return g_str_has_prefix(path, folder) && (!path[length] || path[length] == '/');
}

/* From `folder` or the one above it; a path that lies elsewhere stays whole. The caller frees it. */
static char *path_from(const char *folder, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    if (lies_in(path, folder))
        return g_strconcat(".", path + strlen(folder), NULL);
    return lies_in(path, parent) ? g_strconcat("..", path + strlen(parent), NULL) : g_strdup(path);
}

static bool is_default(const YamlNode *value, const YamlNode *usual)
{
    g_autofree char *text = yaml_to_text(value), *usual_text = usual ? yaml_to_text(usual) : NULL;
    return g_strcmp0(text, usual_text) == 0;
}

static const YamlNode *write_portably(const SpecKey *key, const void *spec, const void *usual,
                                      const char *folder, YamlTree *tree)
{
    static const char *const paths[] = {"cwd", "stdin", "output", "repository", NULL};
    const YamlNode *value = key->write ? key->write(tree, (const char *)spec + key->offset) : NULL;
    if (!value || is_default(value, key->write(tree, (const char *)usual + key->offset)))
        return NULL;
    if (!g_strv_contains(paths, key->name) || !g_path_is_absolute(value->text))
        return value;
    g_autofree char *path = path_from(folder, value->text);
    return text_node(tree, path);
}

/* Undoes what draft_choose_package and draft_finish have done to it. */
static BenchmarkSpec as_written(const BenchmarkSpec *spec, char *folder, char *path, char *label, char **env)
{
    BenchmarkSpec written = *spec;
    written.name = label;
    written.go.package = path;
    written.cwd = folder;
    written.env = env;
    written.output = OUTPUT_DISCARD;
    return written;
}

/* What stands in parentheses after the package in its name, or NULL. */
static char *label_of(const BenchmarkSpec *spec)
{
    const char *rest = spec->name + strlen(spec->go.package);
    return g_str_has_prefix(rest, " (") && g_str_has_suffix(rest, ")") ? g_strndup(rest + 2, strlen(rest) - 3)
                                                                       : NULL;
}

static const YamlNode *write_entry(const BenchmarkSpec *spec, const char *folder, YamlTree *tree)
{
    g_autoptr(BenchmarkSpec) usual = benchmark_spec_new(folder);
    const bool is_go = spec->go.package != NULL;
    g_autofree char *path = is_go ? path_from(folder, spec->cwd) : NULL,
                    *label = is_go ? label_of(spec) : NULL;
    g_auto(GStrv) env = g_strdupv(spec->env);
    if (g_strcmp0(g_environ_getenv(env, "GO111MODULE"), "auto") == 0)
        env = g_environ_unsetenv(env, "GO111MODULE");
    BenchmarkSpec written = is_go ? as_written(spec, usual->cwd, path, label, env) : *spec;
    if (g_strcmp0(written.name, written.display) == 0)
        written.name = NULL;

    YamlNode *entry = yaml_new(tree, NODE_MAP, (YamlPlace){0});
    for (const SpecKey *key = benchmark_keys; key->name; key++) {
        const YamlNode *value = write_portably(key, &written, usual, folder, tree);
        if (g_str_equal(key->name, "runs") && spec->min_runs == spec->max_runs)
            value = key_write_count(tree, &spec->min_runs);
        if (value)
            yaml_set(tree, entry, key->name, value);
    }
    return sweep_escape(entry, tree);
}

char *spec_to_file_text(const CampaignSpec *spec, const char *folder)
{
    g_autoptr(YamlTree) tree = yaml_tree_new();
    g_autoptr(CampaignSpec) usual = campaign_spec_new();
    usual->budget_spares_minimum = true;
    usual->repository = g_strdup(folder);
    YamlNode *root = yaml_new(tree, NODE_MAP, (YamlPlace){0}),
             *list = yaml_new(tree, NODE_LIST, (YamlPlace){0});
    for (guint i = 0; i < spec->benchmarks->len; i++)
        yaml_add(list, NULL, write_entry(spec->benchmarks->pdata[i], folder, tree));
    for (const SpecKey *key = campaign_keys; key->name; key++) {
        const YamlNode *value =
            g_str_equal(key->name, "benchmarks") ? list : write_portably(key, spec, usual, folder, tree);
        if (value)
            yaml_set(tree, root, key->name, value);
    }
    return yaml_to_text(root);
}
