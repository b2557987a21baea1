#include "measure/go_selector.h"

#include "base/error.h"
#include "base/go_name.h"
#include "base/pool.h"
#include "golang/packages.h"

struct GoSelector {
    Pool *pool;
    GHashTable *found; /* the result of go_changes_find, by build_key */
    GHashTable *told;  /* the BenchmarkSpecs whose notices are stored */
};

typedef struct {
    GoSelector *selector;
    char *key;
    GoChangesRequest request;
    GHashTable *changes;
} Search;

GoSelector *go_selector_new(void)
{
    GoSelector *selector = g_new(GoSelector, 1);
    *selector = (GoSelector){
        pool_new(1),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_hash_table_unref),
        g_hash_table_new(NULL, NULL)};
    return selector;
}

void go_selector_free(GoSelector *selector)
{
    pool_free(selector->pool);
    g_hash_table_unref(selector->found);
    g_hash_table_unref(selector->told);
    g_free(selector);
}

/* The same for packages that are built alike. */
static char *build_key(const BenchmarkSpec *package)
{
    g_autofree char *env = g_strjoinv("\n", package->env);
    return g_strjoin("\n", env, package->go.tags, NULL);
}

/* From the root of its checkout. The caller frees it. */
static char *folder_of(const BenchmarkSpec *package, const GPtrArray *revisions)
{
    const Revision *revision =
        revisions_find(revisions, parameters_get(&package->parameters, REVISION_PARAMETER));
    return g_strconcat(".", package->cwd + strlen(revision->checkout), NULL);
}

static void run_search(void *data, Progress *progress)
{
    Search *search = data;
    search->changes = go_changes_find(&search->request, progress);
}

static void finish_search(void *data)
{
    Search *search = data;
    g_hash_table_insert(search->selector->found, g_steal_pointer(&search->key),
                        g_steal_pointer(&search->changes));
}

static void free_search(void *data)
{
    Search *search = data;
    g_clear_pointer(&search->changes, g_hash_table_unref);
    g_free(search->key);
    g_free(search->request.roots[0]);
    g_free(search->request.roots[1]);
    g_free(search->request.tags);
    g_strfreev(search->request.folders);
    g_strfreev(search->request.import_paths);
    g_strfreev(search->request.env);
    g_free(search);
}

/* One search serves every package that is built as this one is, since they share most of their imports. */
static void start_search(GoSelector *selector, const CampaignSpec *spec, const BenchmarkSpec *package,
                         const GPtrArray *revisions)
{
    static const JobType type = {run_search, finish_search, free_search};
    Search *search = g_new(Search, 1);
    *search = (Search){selector, build_key(package),
                       .request = {.tags = g_strdup(package->go.tags), .env = g_strdupv(package->env)}};
    g_autoptr(GHashTable) folders = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const BenchmarkSpec *other = spec->benchmarks->pdata[i];
        g_autofree char *key = other->go.package ? build_key(other) : NULL;
        if (g_strcmp0(key, search->key) != 0)
            continue;
        g_autofree char *module = go_module_root(other->cwd);
        const bool in_go_path = !module && go_path_has_host(other->go.package);
        g_hash_table_insert(folders, folder_of(other, revisions), in_go_path ? other->go.package : "");
    }
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(folders, NULL);
    search->request.folders = g_strdupv(names);
    search->request.import_paths = g_new0(char *, g_hash_table_size(folders) + 1);
    for (size_t i = 0; names[i]; i++)
        search->request.import_paths[i] = g_strdup(g_hash_table_lookup(folders, names[i]));
    for (size_t i = 0; i < G_N_ELEMENTS(search->request.roots); i++)
        search->request.roots[i] = g_strdup(((const Revision *)revisions->pdata[i])->checkout);
    pool_submit(selector->pool, JOB_NORMAL, &type, search);
}

static bool store_notices_of(const Schedule *schedule, const BenchmarkSpec *package, const GoChange *change,
                             GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < change->unchanged->len; i++) {
        g_autofree char *wanted = go_narrow_match(package->go.match, change->unchanged->pdata[i]);
        g_autofree char *name = go_name_shorten(change->unchanged->pdata[i], "");
        if (wanted)
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", name);
    }
    if (names->len == 0 && !change->doubt)
        return true;
    g_autofree char *topic = g_strjoin(":", change->doubt ? NOTICE_DOUBT : NOTICE_UNCHANGED,
                                       change->doubt ? change->doubt : package->go.package,
                                       change->doubt ? NULL : package->go.match, NULL);
    g_autofree char *text = NULL;
    if (schedule->spec->only_changed && change->doubt)
        text = g_strdup_printf(_("All the benchmarks of a package were kept, because %s."), change->doubt);
    else if (schedule->spec->only_changed)
        text = g_strdup_printf(_("Left out of %s, as they reach no changed code: %s."), package->go.package,
                               names->str);
    else if (change->doubt)
        text = g_strdup_printf(_("Identical test binaries were measured all the same, because %s."),
                               change->doubt);
    else if (!change->has_others)
        text = g_strdup_printf(_("Left out %s: its test binary and its data are the same on both sides."),
                               package->go.package);
    else
        return true;
    return store_add_notice(schedule->store, schedule->campaign, 0, topic, text, error);
}

bool go_selector_want(GoSelector *selector, Schedule *schedule, const BenchmarkSpec *package,
                      const GoChange **change, GError **error)
{
    g_autoptr(GPtrArray) revisions = store_revisions(schedule->store, schedule->campaign, error);
    if (!revisions)
        return false;
    pool_collect(selector->pool);
    g_autofree char *key = build_key(package), *folder = folder_of(package, revisions);
    GHashTable *changes = g_hash_table_lookup(selector->found, key);
    *change = changes ? g_hash_table_lookup(changes, folder) : NULL;
    if (!changes && pool_idle(selector->pool))
        start_search(selector, schedule->spec, package, revisions);
    return !*change || !g_hash_table_add(selector->told, (void *)package) ||
           store_notices_of(schedule, package, *change, error);
}

/* A shell line may do something else in each checkout. */
static bool runs_binary_alone(const BenchmarkSpec *package)
{
    return package->go.package && !package->setup && !package->prepare && !package->conclude &&
           !package->stdin_path && package->metrics->len == 0;
}

const BenchmarkSpec *go_selector_find_twin(const CampaignSpec *spec, const BenchmarkSpec *package)
{
    /* An anchor's history needs a point from every campaign. */
    const bool has_two = spec->base || (spec->revision_names && g_strv_length(spec->revision_names) == 2);
    if (!has_two || !spec->until_decided || spec->bisect || spec->build || !runs_binary_alone(package) ||
        g_strcmp0(spec->by, REVISION_PARAMETER) != 0)
        return NULL;
    g_autofree char *key = build_key(package);
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const BenchmarkSpec *other = spec->benchmarks->pdata[i];
        if (!runs_binary_alone(other) || !g_str_equal(other->go.package, package->go.package) ||
            g_str_equal(other->cwd, package->cwd))
            continue;
        g_autofree char *other_key = build_key(other);
        if (g_str_equal(key, other_key))
            return other;
    }
    return NULL;
}
