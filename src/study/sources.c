#include "study/sources.h"

#include "base/error.h"
#include "formats/import.h"
#include "results/selection.h"

/* Sets `*path` to the file that a name means, or to NULL for a campaign. */
static bool find_file(Store *store, const char *name, const char **path, GError **error)
{
    const char *prefix = selection_prefixes[SELECT_FILE];
    *path = g_str_has_prefix(name, prefix) ? name + strlen(prefix) : name;
    if (*path != name || g_str_equal(name, "-"))
        return true;
    const bool exists = g_file_test(name, G_FILE_TEST_EXISTS) && !g_file_test(name, G_FILE_TEST_IS_DIR);
    g_autoptr(Campaign) campaign = store ? store_find_campaign(store, name, NULL) : NULL;
    if (exists && campaign)
        return error_set(error, ERROR_INPUT,
                         _("\"%s\" is both a file and a campaign; write file: or campaign: before it"), name);
    const bool like_a_path =
        strpbrk(name, "./") && !g_str_has_prefix(name, selection_prefixes[SELECT_CAMPAIGN]);
    if (store && !exists && (campaign || !like_a_path))
        *path = NULL;
    return true;
}

GPtrArray *sources_load(Store *store, DatasetQuery query, bool pooled, GPtrArray *notices, GError **error)
{
    g_autoptr(Store) files = NULL;
    for (const char *const *name = query.campaigns; *name; name++) {
        const char *path;
        if (!find_file(store, *name, &path, error))
            return NULL;
        if (name > query.campaigns && (path != NULL) != (files != NULL)) {
            error_set(error, ERROR_INPUT,
                      _("name either campaigns or files; to learn from both, import the files first"));
            return NULL;
        }
        if (path && !files)
            files = store_open(STORE_IN_MEMORY, error);
        if (path && (!files || !runs_file_import(files, path, notices, error)))
            return NULL;
    }
    if (files) {
        store = files;
        query.campaigns = NULL;
    }
    if (!pooled)
        return dataset_load_each(store, &query, notices, error);
    g_autoptr(GPtrArray) datasets = g_ptr_array_new_with_free_func((GDestroyNotify)dataset_free);
    g_ptr_array_add(datasets, dataset_load(store, &query, error));
    return datasets->pdata[0] ? g_steal_pointer(&datasets) : NULL;
}
