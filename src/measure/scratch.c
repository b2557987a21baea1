#include "measure/scratch.h"

#include "base/error.h"
#include "base/paths.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

char *scratch_create(const Campaign *campaign, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("%s/varscope-%u-%" G_GINT64_FORMAT, g_get_tmp_dir(), geteuid(), campaign->created_us);
    paths_remove_tree(path);
    if (mkdir(path, 0700) == 0)
        return g_steal_pointer(&path);
    error_set(error, ERROR_FAILED,
              _("%s: cannot create the campaign's scratch folder: %s; set TMPDIR to a writable folder"), path,
              g_strerror(errno));
    return NULL;
}
