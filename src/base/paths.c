#include "base/paths.h"

#include "base/bundle.h"
#include "base/unpack.h"

#include <ftw.h>
#include <glib.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/utsname.h>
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

/* Where a folder that configure named lies now: in the same place as seen from the program, wherever the tree
 * has been moved. A program that was taken out of its tree still finds the original. */
static char *installed_folder(const char *configured)
{
    g_autofree char *folder = g_canonicalize_filename(configured, "/");
    g_autofree char *bin = g_canonicalize_filename(BINDIR, "/");
    g_auto(GStrv) from = g_strsplit(bin, "/", -1);
    g_auto(GStrv) to = g_strsplit(folder, "/", -1);
    size_t shared = 0;
    while (from[shared] && to[shared] && g_str_equal(from[shared], to[shared]))
        shared++;
    g_autofree char *program = paths_program();
    g_autoptr(GString) way = g_string_new(program);
    for (size_t i = shared; i <= g_strv_length(from); i++)
        g_string_append(way, "/..");
    for (size_t i = shared; to[i]; i++)
        g_string_append_printf(way, "/%s", to[i]);
    char *moved = g_canonicalize_filename(way->str, "/");
    if (g_file_test(moved, G_FILE_TEST_IS_DIR) || !g_file_test(folder, G_FILE_TEST_IS_DIR))
        return moved;
    g_free(moved);
    return g_steal_pointer(&folder);
}

char *paths_data(const char *relative_path)
{
    g_autofree char *build = build_folder();
    g_autofree char *data = build ? g_build_filename(build, DATA_LINK, NULL) : installed_folder(PKGDATADIR);
    return g_build_filename(data, relative_path, NULL);
}

char *paths_helper(const char *name)
{
    g_autofree char *build = build_folder();
    g_autofree char *helpers = build ? g_steal_pointer(&build) : installed_folder(PKGLIBEXECDIR);
    return g_build_filename(helpers, name, NULL);
}

char *paths_helper_for(const char *architecture, const char *name)
{
    struct utsname here;
    uname(&here);
    if (g_str_equal(architecture, here.machine))
        return paths_helper(name);
    g_autofree char *relative_path = g_build_filename(architecture, name, NULL);
    return paths_helper(relative_path);
}

char *paths_catalogues(void)
{
    g_autofree char *build = build_folder();
    return build ? g_build_filename(build, "po", NULL) : installed_folder(LOCALEDIR);
}

char *paths_program(void)
{
    const char *build = g_getenv("VARSCOPE_BUILD");
    if (build)
        return g_build_filename(build, "varscope", NULL);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    if (!program)
        return g_strdup(BINDIR "/varscope");
    if (!g_str_has_suffix(program, BUNDLE_LOADER))
        return g_steal_pointer(&program);
    program[strlen(program) - strlen(BUNDLE_LOADER)] = '\0';
    return g_strconcat(program, BUNDLE_LAUNCHER, NULL);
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
