#include "base/unpack.h"

#include "base/error.h"

#include <archive.h>
#include <errno.h>

struct Unpacker {
    struct archive *archive;
    FILE *source;
    const char *name;
    bool empty;
};

static void fail(const Unpacker *unpacker, GError **error)
{
    if (ferror(unpacker->source))
        error_set(
            error, ERROR_INPUT, _("%s: cannot read it: %s"), unpacker->name,
            g_strerror(archive_errno(unpacker->archive) > 0 ? archive_errno(unpacker->archive) : errno));
    else
        error_set(error, ERROR_INPUT, _("%s: cannot unpack it: it is damaged or cut short"), unpacker->name);
}

Unpacker *unpacker_new(FILE *source, const char *name, GError **error)
{
    struct archive *archive = archive_read_new();
    g_autoptr(Unpacker) unpacker = g_new(Unpacker, 1);
    *unpacker = (Unpacker){archive, source, name, false};
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_format_raw(archive);
    archive_read_support_format_empty(archive);
    struct archive_entry *entry;
    int status = archive_read_open_FILE(archive, source);
    if (status == ARCHIVE_OK)
        status = archive_read_next_header(archive, &entry);
    unpacker->empty = status == ARCHIVE_EOF;
    if (status >= ARCHIVE_OK && !ferror(source))
        return g_steal_pointer(&unpacker);
    fail(unpacker, error);
    return NULL;
}

void unpacker_free(Unpacker *unpacker)
{
    archive_read_free(unpacker->archive);
    g_free(unpacker);
}

bool unpacker_is_compressed(const Unpacker *unpacker)
{
    return archive_filter_count(unpacker->archive) > 1;
}

gssize unpacker_read(Unpacker *unpacker, void *bytes, size_t size, GError **error)
{
    const gssize count = unpacker->empty ? 0 : archive_read_data(unpacker->archive, bytes, size);
    if (count >= 0 && !ferror(unpacker->source))
        return count;
    fail(unpacker, error);
    return -1;
}

char *unpacked_name(const char *path)
{
    static const char *const extensions[] = {".gz", ".xz", ".zst", ".bz2", NULL};
    const char *extension = strrchr(path, '.');
    return extension && g_strv_contains(extensions, extension) ? g_strndup(path, (size_t)(extension - path))
                                                               : g_strdup(path);
}
