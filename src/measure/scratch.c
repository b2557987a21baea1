#include "measure/scratch.h"

#include "base/error.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

void scratch_remove(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && status.st_uid == geteuid())
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

char *scratch_create(const Campaign *campaign, GError **error)
{
    g_autofree char *path =
        g_strdup_printf("%s/varscope-%u-%" G_GINT64_FORMAT, g_get_tmp_dir(), geteuid(), campaign->created_us);
    scratch_remove(path);
    if (mkdir(path, 0700) == 0)
        return g_steal_pointer(&path);
    error_set(error, ERROR_FAILED,
              _("%s: cannot create the campaign's scratch folder: %s; set TMPDIR to a writable folder"), path,
              g_strerror(errno));
    return NULL;
}
