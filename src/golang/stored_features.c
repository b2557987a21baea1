#include "golang/stored_features.h"

#include "base/error.h"
#include "base/pool.h"
#include "golang/packages.h"
#include "measure/stop_rules.h"
#include "predict/instability/store.h"

struct GoSource {
    GHashTable *scannings; /* those that have ended, by scan_key */
    Pool *pool;            /* NULL until it is needed, so that other campaigns have no thread */
    Job *job;              /* in progress, or NULL */
};

/* Reference-counted. */
typedef struct {
    GoSource *source;
    char *folder, *tags;
    Scan *scan;
    GError *error; /* without a scan */
} Scanning;

static void clear_scanning(void *data)
{
    Scanning *scanning = data;
    g_free(scanning->folder);
    g_free(scanning->tags);
    scan_free(scanning->scan);
    g_clear_error(&scanning->error);
}

static void release_scanning(void *scanning)
{
    g_rc_box_release_full(scanning, clear_scanning);
}

GoSource *go_source_new(void)
{
    GoSource *source = g_new0(GoSource, 1);
    source->scannings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_scanning);
    return source;
}

void go_source_free(GoSource *source)
{
    g_clear_pointer(&source->pool, pool_free);
    g_hash_table_unref(source->scannings);
    g_free(source);
}

/* The root of the package's module; but in the standard library, where the path from the root is the whole
 * import path, the package's folder. Outside a module it is a folder from which a scan arrives at the same
 * import path. */
static char *folder_to_scan(const BenchmarkSpec *package)
{
    g_autofree char *root = go_module_root(package->cwd);
    if (root) {
        g_autofree char *if_standard = g_build_filename(root, package->go.package, NULL);
        return g_strdup(g_str_equal(if_standard, package->cwd) ? package->cwd : root);
    }
    char *folder = g_strdup(package->cwd);
    g_autofree char *path = g_strdup(package->go.package);
    while (!go_path_has_host(path) && strchr(path, '/') && go_path_go_up(folder, path))
        continue;
    return folder;
}

static char *scan_key(const char *folder, const char *tags)
{
    return g_strjoin("\n", folder, tags, NULL);
}

/* NULL until it has ended. */
static const Scanning *find_scanning(const GoSource *source, const BenchmarkSpec *package)
{
    g_autofree char *folder = folder_to_scan(package), *key = scan_key(folder, package->go.tags);
    return g_hash_table_lookup(source->scannings, key);
}

static void run_scan(void *data, Progress *progress)
{
    Scanning *scanning = data;
    scanning->scan = scan_project(&(ScanRequest){.folder = scanning->folder, .tags = scanning->tags},
                                  progress, &scanning->error);
}

static void finish_scan(void *data)
{
    Scanning *scanning = data;
    g_hash_table_insert(scanning->source->scannings, scan_key(scanning->folder, scanning->tags),
                        g_rc_box_acquire(scanning));
}

static void end_scan(void *data)
{
    ((Scanning *)data)->source->job = NULL;
    release_scanning(data);
}

bool go_source_want(GoSource *source, const BenchmarkSpec *package)
{
    static const JobType type = {run_scan, finish_scan, end_scan};
    if (!source->pool)
        source->pool = pool_new(1);
    pool_collect(source->pool);
    if (find_scanning(source, package))
        return true;
    if (!source->job) {
        Scanning scanning = {
            .source = source, .folder = folder_to_scan(package), .tags = g_strdup(package->go.tags)};
        source->job = pool_submit(source->pool, JOB_NORMAL, &type, g_rc_box_dup(sizeof scanning, &scanning));
    }
    return false;
}

void go_source_rest(GoSource *source)
{
    if (source->job)
        progress_cancel(pool_job_progress(source->job));
}

bool go_source_keep(GoSource *source, Schedule *schedule, const BenchmarkSpec *package, GError **error)
{
    const Scanning *scanning = find_scanning(source, package);
    if (!scanning) /* go.mod has come or gone since */
        return true;
    if (scanning->scan)
        return stability_keep_source(schedule->store, schedule->campaign, scanning->scan, error) &&
               stop_predicted_by_source(schedule, error);
    g_autofree char *notice = g_strdup_printf(
        _("The source could not be scanned, so nothing is predicted from it: %s"), scanning->error->message);
    return store_add_notice(schedule->store, schedule->campaign, 0, "scan", notice, error);
}
