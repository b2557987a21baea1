#include "golang/helper.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

enum { HASH_DIGITS = 24 };

/* Adds every file of the folder to the checksum, in the order of their names. */
static bool hash_source(GChecksum *checksum, const char *source, GError **error)
{
    g_autoptr(GDir) folder = g_dir_open(source, 0, error);
    if (!folder)
        return false;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(folder));)
        g_ptr_array_add(paths, g_build_filename(source, name, NULL));
    text_sort(paths);
    for (size_t i = 0; i < paths->len; i++) {
        g_autofree char *text = NULL;
        if (!g_file_get_contents(paths->pdata[i], &text, NULL, error))
            return false;
        g_checksum_update(checksum, (const guchar *)text, -1);
    }
    return true;
}

/* The machine's kind is in the name because a home folder may be shared by several. */
static char *cached_path(const Toolchain *toolchain, const char *source, GError **error)
{
    g_autofree char *identity = g_strjoin("\n", toolchain->version, toolchain->root, toolchain->host_system,
                                          toolchain->host_architecture, NULL);
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)identity, -1);
    g_autoptr(GError) cause = NULL;
    if (!hash_source(checksum, source, &cause)) {
        error_set(error, ERROR_FAILED, _("cannot read the Go parser's source (%s); install varscope again"),
                  cause->message);
        return NULL;
    }
    g_autofree char *name = g_strdup_printf("goscan-%.*s", HASH_DIGITS, g_checksum_get_string(checksum));
    return g_build_filename(g_get_user_cache_dir(), "varscope", name, NULL);
}

static bool compile(const Toolchain *toolchain, const char *source, const char *output, Progress *progress,
                    GError **error)
{
    /* Whatever the user has set for their own project, such as another platform, must not apply here. */
    const char *const settings[] = {"GOOS",        toolchain->host_system,
                                    "GOARCH",      toolchain->host_architecture,
                                    "GOFLAGS",     "-buildvcs=false",
                                    "GO111MODULE", "on",
                                    "GOWORK",      "off",
                                    "CGO_ENABLED", "0",
                                    NULL};
    const ToolchainCommand command = {.arguments = (const char *[]){"build", "-o", output, ".", NULL},
                                      .folder = source,
                                      .settings = settings};
    if (toolchain_run(toolchain, &command, progress, error))
        return true;
    if (!progress_cancelled(progress, NULL))
        g_prefix_error(error, _("%s cannot build the Go parser: "), toolchain->version);
    return false;
}

static bool cache_error(const char *cache, GError **error)
{
    return error_set(error, ERROR_FAILED,
                     _("cannot write in %s: %s; set XDG_CACHE_HOME to a folder that you can write in"), cache,
                     g_strerror(errno));
}

/* Builds in a private folder and renames, so that nobody sees half a program. Scans that race each build the
 * same one, and it does not matter whose stays; a lock would be less safe, as caches are often on NFS. */
static bool build(const Toolchain *toolchain, const char *source, const char *path, Progress *progress,
                  GError **error)
{
    g_autofree char *cache = g_path_get_dirname(path);
    g_autofree char *folder = g_build_filename(cache, "building-XXXXXX", NULL);
    if (g_mkdir_with_parents(cache, 0700) != 0 || !g_mkdtemp(folder))
        return cache_error(cache, error);
    g_autofree char *output = g_build_filename(folder, "goscan", NULL);
    const bool built = compile(toolchain, source, output, progress, error) &&
                       (g_rename(output, path) == 0 || cache_error(cache, error));
    g_unlink(output);
    g_rmdir(folder);
    return built;
}

char *helper_provide(const Toolchain *toolchain, Progress *progress, GError **error)
{
    g_autofree char *source = paths_data("goscan");
    g_autofree char *cached = cached_path(toolchain, source, error);
    if (!cached)
        return NULL;
    g_autofree char *path = g_canonicalize_filename(cached, NULL); /* go runs in another folder */
    if (!g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) && !build(toolchain, source, path, progress, error))
        return NULL;
    return g_steal_pointer(&path);
}
