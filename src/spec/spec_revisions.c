/* From the keys that name revisions to their commits, and to benchmarks that run in their checkouts. */
#include "base/error.h"
#include "base/yaml_values.h"
#include "git/cache.h"
#include "git/git.h"
#include "spec/spec_loader.h"

enum { MOST_REVISIONS = 100, MOST_BISECTED = 5000 };

bool draft_read_revisions(Draft *draft, const YamlNode *value, GError **error)
{
    const YamlNode *list = value_as_list(value, draft->tree, error);
    if (!list)
        return false;
    if (yaml_count(list) == 0 || yaml_count(list) > MOST_REVISIONS)
        return yaml_fail(value, error, _("name from 1 to %d revisions, as in: main,."), MOST_REVISIONS);
    g_strfreev(draft->campaign->revision_names);
    char **names = draft->campaign->revision_names = g_new0(char *, yaml_count(list) + 1);
    for (size_t i = 0; i < yaml_count(list); i++) {
        const YamlNode *item = yaml_item(list, i);
        if (g_strv_contains((const char *const *)names, item->text))
            return yaml_fail(item, error,
                             _("\"%s\" is named twice; to compare it with itself, write %s~0 once"),
                             item->text, item->text);
        if (!value_read_name(item, &names[i], error))
            return false;
    }
    return true;
}

static bool add_revision(CampaignSpec *spec, const char *name, bool is_base, GError **error)
{
    Revision *revision = g_new0(Revision, 1);
    revision->name = g_strdup(name);
    g_ptr_array_add(spec->revisions, revision);
    const Recipe recipe = {spec->root, spec->repository, spec->build};
    return (is_base ? git_find_base : git_find_commit)(spec->root, name, &revision->commit, error) &&
           cache_assign(&recipe, revision, error);
}

static bool resolve(CampaignSpec *spec, GError **error)
{
    spec->root = git_root(spec->repository, error);
    if (!spec->root)
        return false;
    const char *first = spec->base ? spec->base : spec->anchor;
    const char *const *names = first ? (const char *const[]){first, REVISION_WORKING_TREE, NULL}
                                     : (const char *const *)spec->revision_names;
    if (g_strcmp0(first, REVISION_WORKING_TREE) == 0)
        return error_set(error, ERROR_INPUT,
                         _("\".\" is the working tree, which is measured anyway; name a branch, or HEAD for "
                           "the last commit"));
    if (spec->bisect && (g_strv_length((char **)names) != 2 || g_strv_contains(names, REVISION_WORKING_TREE)))
        return error_set(error, ERROR_INPUT,
                         _("a bisection needs two commits, the older first, such as v1.0 and HEAD"));
    for (size_t i = 0; names[i]; i++)
        if (!add_revision(spec, names[i], spec->base && i == 0, error))
            return false;
    return !spec->bisect || git_add_range(spec->root, spec->revisions, MOST_BISECTED, error);
}

/* Sets `chosen` to the one of those keys that is in force, or NULL. Any flag wins over all of the file's. */
static bool choose_key(const Loader *loader, const YamlNode **chosen, GError **error)
{
    static const char *const keys[] = {"revisions", "base", "anchor"};
    const YamlNode *const layers[] = {loader->flags, loader->root};
    *chosen = NULL;
    size_t key = 0;
    for (size_t layer = 0; layer < G_N_ELEMENTS(layers) && !*chosen; layer++) {
        for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
            const YamlNode *value = yaml_get(layers[layer], keys[i]);
            if (value && *chosen)
                return yaml_fail(value, error,
                                 _("give only one of a list of revisions, a base and an anchor"));
            key = value ? i : key;
            *chosen = value ? value : *chosen;
        }
    }
    if (key != 0)
        g_clear_pointer(&loader->spec->revision_names, g_strfreev);
    if (key != 1)
        g_clear_pointer(&loader->spec->base, g_free);
    if (key != 2)
        g_clear_pointer(&loader->spec->anchor, g_free);
    return true;
}

/* The key, or else the campaign's `cwd`, or else its folder. */
static bool find_repository(const Loader *loader, GError **error)
{
    const YamlNode *named = yaml_get(loader->root, "repository");
    const YamlNode *value = named ? named : yaml_get(loader->root, "cwd");
    const char *text = value && *value->text ? value->text : ".";
    const bool at_home = g_str_has_prefix(text, "~/");
    g_autofree char *path =
        g_canonicalize_filename(at_home ? text + 2 : text, at_home ? g_get_home_dir() : loader->folder);
    g_free(loader->spec->repository);
    loader->spec->repository = realpath(path, NULL);
    if (!loader->spec->repository && named)
        return yaml_fail(named, error, _("there is no folder %s; fix the path"), path);
    if (!loader->spec->repository)
        loader->spec->repository = g_strdup(loader->folder);
    return true;
}

bool loader_find_revisions(const Loader *loader, GError **error)
{
    CampaignSpec *spec = loader->spec;
    const YamlNode *value;
    if (loader->stored)
        return true;
    if (!choose_key(loader, &value, error) || ((value || spec->build) && !find_repository(loader, error)))
        return false;
    if (!value)
        return !spec->bisect ||
               error_set(error, ERROR_INPUT,
                         _("a bisection needs two commits, the older first, such as v1.0 and HEAD"));
    if (!resolve(spec, error)) /* a bisection's come from its arguments, and not from a flag */
        return spec->bisect && value->place.line == 0 ? false : yaml_locate(value, error);
    if (!spec->by && !spec->against_first && spec->revisions->len > 1)
        spec->by = g_strdup(REVISION_PARAMETER);
    return true;
}

bool loader_add_revision_parameter(const Loader *loader, GArray *parameters, GError **error)
{
    const GPtrArray *revisions = loader->spec->revisions;
    if (revisions->len == 0)
        return true;
    const SweepParameter *taken = sweep_find(parameters, REVISION_PARAMETER);
    if (taken)
        return yaml_fail(taken->key, error,
                         _("the revisions are the values of \"rev\"; rename this parameter"));
    YamlNode *map = yaml_new(loader->tree, NODE_MAP, (YamlPlace){0});
    YamlNode *names = yaml_new(loader->tree, NODE_LIST, (YamlPlace){0});
    for (guint i = 0; i < revisions->len; i++)
        if (((const Revision *)revisions->pdata[i])->checkout)
            yaml_add(names, NULL, text_node(loader->tree, ((const Revision *)revisions->pdata[i])->name));
    yaml_set(loader->tree, map, REVISION_PARAMETER, names);
    return sweep_add(parameters, map, loader->tree, error);
}

static void move_path(char **path, const char *from, const char *to)
{
    g_autofree char *old = *path;
    *path = cache_translate(from, to, old);
}

void spec_move_benchmark(BenchmarkSpec *benchmark, const char *from, const char *to)
{
    move_path(&benchmark->cwd, from, to);
    for (char **file = benchmark->files; file && *file; file++)
        move_path(file, from, to);
}

bool draft_enter_revision(Draft *draft, const Revision *revision, GError **error)
{
    BenchmarkSpec *spec = draft->spec;
    const char *root = draft->campaign->root;
    if (spec->cwd)
        spec_move_benchmark(spec, root, revision->checkout);
    if (!spec->cwd || !g_str_has_prefix(spec->cwd, revision->checkout))
        return error_set(error, ERROR_INPUT,
                         _("\"%s\" runs outside the repository %s, so no revision would change it; give it a "
                           "\"cwd\" there"),
                         spec->display, root);
    if (!spec->go.package)
        return true;
    if (g_path_is_absolute(spec->go.package))
        move_path(&spec->go.package, root, revision->checkout);
    return cache_provide(root, revision, error);
}

bool spec_renew_revisions(CampaignSpec *spec, const GPtrArray *former, GError **error)
{
    if (former->len == 0)
        return true;
    if (!resolve(spec, error))
        return false;
    const BenchmarkSpec *first = spec->benchmarks->pdata[0];
    spec->until_decided |= spec->bisect && first->min_runs < first->max_runs;
    for (guint i = spec->benchmarks->len; i-- > 0;) {
        BenchmarkSpec *benchmark = spec->benchmarks->pdata[i];
        const char *name = parameters_get(&benchmark->parameters, REVISION_PARAMETER);
        const Revision *old = revisions_find(former, name), *now = revisions_find(spec->revisions, name);
        if (old && now && now->checkout)
            spec_move_benchmark(benchmark, old->checkout, now->checkout);
        else /* a step of a bisection */
            g_ptr_array_remove_index(spec->benchmarks, i);
    }
    return true;
}
