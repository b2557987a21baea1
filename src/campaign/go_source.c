#include "campaign/go_source.h"

#include "base/error.h"
#include "campaign/triage.h"
#include "predict/stability_store.h"

struct GoSource {
    GHashTable *scans; /* by folder and tags; NULL for one that failed */
};

GoSource *go_source_new(void)
{
    GoSource *source = g_new(GoSource, 1);
    source->scans = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)scan_free);
    return source;
}

void go_source_free(GoSource *source)
{
    g_hash_table_unref(source->scans);
    g_free(source);
}

/* The root of the package's module. Outside a module it is the package's folder, and so it is in the standard
 * library, where the path from the root is the whole import path. */
static char *folder_to_scan(const BenchmarkSpec *package)
{
    g_autofree char *folder = g_strdup(package->cwd);
    while (strlen(folder) > 1) {
        g_autofree char *manifest = g_build_filename(folder, "go.mod", NULL);
        g_autofree char *if_standard = g_build_filename(folder, package->go.package, NULL);
        if (g_file_test(manifest, G_FILE_TEST_IS_REGULAR))
            return g_strdup(g_str_equal(if_standard, package->cwd) ? package->cwd : folder);
        char *parent = g_path_get_dirname(folder);
        g_free(folder);
        folder = parent;
    }
    return g_strdup(package->cwd);
}

bool go_source_keep(GoSource *source, Schedule *schedule, const BenchmarkSpec *package, GError **error)
{
    g_autofree char *folder = folder_to_scan(package);
    g_autofree char *key = g_strjoin("\n", folder, package->go.tags, NULL);
    g_autoptr(GError) cause = NULL;
    if (!g_hash_table_contains(source->scans, key))
        g_hash_table_insert(
            source->scans, g_strdup(key),
            scan_project(&(ScanRequest){.folder = folder, .tags = package->go.tags}, NULL, &cause));
    if (cause) {
        g_autofree char *notice = g_strdup_printf(
            _("The source could not be scanned, so nothing is predicted from it: %s"), cause->message);
        return store_add_notice(schedule->store, schedule->campaign, 0, "scan", notice, error);
    }
    const Scan *scan = g_hash_table_lookup(source->scans, key);
    return !scan || (stability_keep_source(schedule->store, schedule->campaign, scan, error) &&
                     triage_by_source(schedule, error));
}
