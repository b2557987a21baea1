/* Keeps output files off the stores. */
#include "base/error.h"
#include "store/schema.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Where a write to `path` would land, also if no file is there yet. */
static char *resolve(const char *path)
{
    enum { MOST_LINKS = 40 };
    char *resolved = g_strdup(path);
    for (int i = 0; i < MOST_LINKS; i++) {
        g_autofree char *parent = g_path_get_dirname(resolved), *name = g_path_get_basename(resolved);
        g_autofree char *real = realpath(parent, NULL);
        g_autofree char *folder = g_canonicalize_filename(real ? real : parent, NULL);
        g_autofree char *target = g_file_read_link(resolved, NULL);
        g_free(resolved);
        if (!target)
            return g_build_filename(folder, name, NULL);
        resolved = g_path_is_absolute(target) ? g_strdup(target) : g_build_filename(folder, target, NULL);
    }
    return resolved;
}

static bool is_same_file(const char *first, const char *second)
{
    struct stat a, b;
    return g_str_equal(first, second) ||
           (stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

/* Not for a store that this process has open: closing the file would drop SQLite's locks on it. */
static bool is_a_store(const char *path)
{
    enum { APPLICATION_ID_OFFSET = 68 };
    const int fd = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    guint32 id = 0;
    const bool read = pread(fd, &id, sizeof id, APPLICATION_ID_OFFSET) == sizeof id;
    close(fd);
    return read && GUINT32_FROM_BE(id) == STORE_APPLICATION_ID;
}

bool store_check_output(const char *store_path, const char *path, GError **error)
{
    static const char *const suffixes[] = {"", "-wal", "-shm", "-journal", "-lock", "-host"};
    g_autofree char *store = resolve(store_path), *output = resolve(path);
    bool destroys = false;
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *own = g_strconcat(store, suffixes[i], NULL);
        destroys = destroys || is_same_file(own, output);
    }
    return !(destroys || is_a_store(output)) ||
           error_set(error, ERROR_INPUT,
                     _("%s: writing there would destroy a store of results; name another file"), path);
}
