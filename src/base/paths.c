#include "base/paths.h"

#include "base/unpack.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { OPEN_FOLDERS = 16 };

#define DATA_LINK "varscope-data"

/* NULL for an installed varscope. */
static char *build_folder(void)
{
    g_autofree char *program = paths_program();
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *link = g_build_filename(folder, DATA_LINK, NULL);
    return g_file_test(link, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&folder) : NULL;
}

char *paths_data(const char *relative_path)
{
    g_autofree char *build = build_folder();
    if (build)
        return g_build_filename(build, DATA_LINK, relative_path, NULL);
    return g_build_filename(PKGDATADIR, relative_path, NULL);
}

char *paths_helper(const char *name)
{
    g_autofree char *build = build_folder();
    return g_build_filename(build ? build : PKGLIBEXECDIR, name, NULL);
}

char *paths_catalogues(void)
{
    g_autofree char *build = build_folder();
    return build ? g_build_filename(build, "po", NULL) : g_strdup(LOCALEDIR);
}

char *paths_program(void)
{
    const char *build = g_getenv("VARSCOPE_BUILD");
    if (build)
        return g_build_filename(build, "varscope", NULL);
    char *program = g_file_read_link("/proc/self/exe", NULL);
    return program ? program : g_strdup("varscope");
}

char *paths_default_store(void)
{
    const char *chosen = g_getenv("VARSCOPE_STORE");
    if (chosen && *chosen)
        return g_strdup(chosen);
    return g_build_filename(g_get_user_data_dir(), "varscope", "store.db", NULL);
}

char *paths_stem(const char *path)
{
    g_autofree char *unpacked = unpacked_name(path);
    char *name = g_filename_display_basename(unpacked);
    char *extension = strrchr(name, '.');
    if (extension && extension > name)
        *extension = '\0';
    return name;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status, G_GNUC_UNUSED int kind,
                        G_GNUC_UNUSED struct FTW *place)
{
    remove(path);
    return 0;
}

void paths_remove_tree(const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && status.st_uid == geteuid())
        nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
