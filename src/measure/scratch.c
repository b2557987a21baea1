#include "measure/scratch.h"

#include "base/error.h"
#include "base/paths.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

char *scratch_create(const Store *store, const Campaign *campaign, bool keep_contents, GError **error)
{
    g_autofree char *path = g_strdup_printf("%s/varscope-%u-%08x-%" G_GINT64_FORMAT, g_get_tmp_dir(),
                                            geteuid(), g_str_hash(store_path(store)), campaign->created_us);
    struct stat status;
    if (keep_contents && lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid())
        return g_steal_pointer(&path);
    paths_remove_tree(path);
    if (mkdir(path, 0700) == 0)
        return g_steal_pointer(&path);
    error_set(error, ERROR_FAILED,
              _("%s: cannot create the campaign's scratch folder: %s; set TMPDIR to a writable folder"), path,
              g_strerror(errno));
    return NULL;
}

void scratch_export(const char *scratch)
{
    g_autofree char *helpers = paths_helper("");
    const char *path = g_getenv("PATH");
    g_autofree char *longer = g_strjoin(":", path ? path : "/usr/bin:/bin", helpers, NULL);
    g_setenv("PATH", longer, TRUE);
    g_setenv("VARSCOPE_SCRATCH", scratch, TRUE);
}
