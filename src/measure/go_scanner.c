#include "measure/go_scanner.h"

#include "base/pool.h"
#include "golang/packages.h"

struct GoScanner {
    GHashTable *ended; /* those that have ended, by scan_key */
    Pool *pool;        /* NULL until it is needed, so that other campaigns have no thread */
    Job *job;          /* in progress, or NULL */
};

/* Reference-counted. */
typedef struct {
    GoScanner *scanner;
    char *folder, *tags;
    Scan *scan;
    GError *error; /* without a scan */
} ScanJob;

static void clear_scan_job(void *data)
{
    ScanJob *job = data;
    g_free(job->folder);
    g_free(job->tags);
    scan_free(job->scan);
    g_clear_error(&job->error);
}

static void release_scan_job(void *job)
{
    g_rc_box_release_full(job, clear_scan_job);
}

GoScanner *go_scanner_new(void)
{
    GoScanner *scanner = g_new0(GoScanner, 1);
    scanner->ended = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, release_scan_job);
    return scanner;
}

void go_scanner_free(GoScanner *scanner)
{
    g_clear_pointer(&scanner->pool, pool_free);
    g_hash_table_unref(scanner->ended);
    g_free(scanner);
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
static const ScanJob *find_scan_job(const GoScanner *scanner, const BenchmarkSpec *package)
{
    g_autofree char *folder = folder_to_scan(package), *key = scan_key(folder, package->go.tags);
    return g_hash_table_lookup(scanner->ended, key);
}

static void run_scan(void *data, Progress *progress)
{
    ScanJob *job = data;
    job->scan = scan_project(&(ScanRequest){.folder = job->folder, .tags = job->tags}, progress, &job->error);
}

static void finish_scan(void *data)
{
    ScanJob *job = data;
    g_hash_table_insert(job->scanner->ended, scan_key(job->folder, job->tags), g_rc_box_acquire(job));
}

static void end_scan(void *data)
{
    ((ScanJob *)data)->scanner->job = NULL;
    release_scan_job(data);
}

bool go_scanner_want(GoScanner *scanner, const BenchmarkSpec *package)
{
    static const JobType type = {run_scan, finish_scan, end_scan};
    if (!scanner->pool)
        scanner->pool = pool_new(1);
    pool_collect(scanner->pool);
    if (find_scan_job(scanner, package))
        return true;
    if (!scanner->job) {
        ScanJob job = {
            .scanner = scanner, .folder = folder_to_scan(package), .tags = g_strdup(package->go.tags)};
        scanner->job = pool_submit(scanner->pool, JOB_NORMAL, &type, g_rc_box_dup(sizeof job, &job));
    }
    return false;
}

void go_scanner_rest(GoScanner *scanner)
{
    if (scanner->job)
        progress_cancel(pool_job_progress(scanner->job));
}

const Scan *go_scanner_result(const GoScanner *scanner, const BenchmarkSpec *package, const char **cause)
{
    const ScanJob *job = find_scan_job(scanner, package);
    if (job && job->error)
        *cause = job->error->message;
    return job ? job->scan : NULL;
}
