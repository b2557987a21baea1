#include "predict/envelope.h"

#include "base/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

enum { DIGEST_SIZE = 16, MAX_FILE_MIB = 256 };

/* MD5 is GLib's fastest. It guards against damage; against forgery, every reader checks what it reads. */
static void digest_of(const guint8 *data, size_t size, guint8 *digest)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    gsize digest_size = DIGEST_SIZE;
    g_checksum_update(checksum, data, (gssize)size);
    g_checksum_get_digest(checksum, digest, &digest_size);
}

GByteArray *envelope_begin(const Envelope *envelope)
{
    GByteArray *bytes = g_byte_array_new();
    g_byte_array_append(bytes, (const guint8 *)envelope->signature, (guint)strlen(envelope->signature));
    bytes_put_size(bytes, envelope->version);
    return bytes;
}

GBytes *envelope_seal(GByteArray *bytes)
{
    guint8 digest[DIGEST_SIZE];
    digest_of(bytes->data, bytes->len, digest);
    return g_byte_array_free_to_bytes(g_byte_array_append(bytes, digest, DIGEST_SIZE));
}

bool envelope_refuse_damaged(const char *place, GError **error)
{
    return error_set(error, ERROR_INPUT,
                     _("%s: the model is damaged or cut short; copy it again, or train it anew"), place);
}

bool envelope_open(const Envelope *envelope, GBytes *bytes, const char *place, ByteReader *body,
                   GError **error)
{
    const size_t signature_size = strlen(envelope->signature);
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    if (size == 0 || memcmp(data, envelope->signature, MIN(size, signature_size)) != 0)
        return error_set(error, ERROR_INPUT, "%s: %s", place, _(envelope->other_kind));
    if (size <= signature_size + DIGEST_SIZE)
        return envelope_refuse_damaged(place, error);

    *body = bytes_reader(data + signature_size, size - signature_size - DIGEST_SIZE);
    const size_t version = bytes_get_size(body, G_MAXINT32);
    if (version > envelope->version)
        return error_set(error, ERROR_INPUT,
                         _("%s: a newer varscope wrote this model (format %zu; this one reads up to %zu); "
                           "upgrade varscope, or train the model again"),
                         place, version, envelope->version);
    guint8 digest[DIGEST_SIZE];
    digest_of(data, size - DIGEST_SIZE, digest);
    return (version > 0 && memcmp(digest, data + size - DIGEST_SIZE, DIGEST_SIZE) == 0) ||
           envelope_refuse_damaged(place, error);
}

static bool is_replaceable(const Envelope *envelope, const char *path)
{
    g_autofree char *start = g_malloc(strlen(envelope->signature));
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    const size_t size = fread(start, 1, strlen(envelope->signature), file);
    fclose(file);
    return memcmp(start, envelope->signature, size) == 0;
}

bool envelope_check_destination(const Envelope *envelope, const char *path, GError **error)
{
    if (g_str_equal(path, "-"))
        return error_set(error, ERROR_INPUT, _("a model cannot go to standard output; name a file"));
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_access(folder, W_OK | X_OK) != 0)
        return error_set(error, ERROR_INPUT, _("%s: cannot write the model: %s"), path, g_strerror(errno));
    return !g_file_test(path, G_FILE_TEST_EXISTS) || is_replaceable(envelope, path) ||
           error_set(error, ERROR_INPUT,
                     _("%s: this exists and is not a model of this kind; name another file, or remove it"),
                     path);
}

bool envelope_write(const Envelope *envelope, GBytes *bytes, const char *path, GError **error)
{
    if (!envelope_check_destination(envelope, path, error))
        return false;
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                               &cause) ||
           error_set(error, ERROR_FAILED, _("%s: cannot write the model: %s"), path, cause->message);
}

GBytes *envelope_read(const char *path, GError **error)
{
    GStatBuf status;
    char *data;
    gsize size;
    g_autoptr(GError) cause = NULL;
    if (g_stat(path, &status) != 0)
        error_set(error, ERROR_INPUT, _("%s: cannot read the model: %s"), path, g_strerror(errno));
    else if (!S_ISREG(status.st_mode) || status.st_size > (goffset)MAX_FILE_MIB << 20)
        error_set(error, ERROR_INPUT, _("%s: this is not a model, which is a plain file of at most %d MiB"),
                  path, MAX_FILE_MIB);
    else if (!g_file_get_contents(path, &data, &size, &cause))
        error_set(error, ERROR_INPUT, _("%s: cannot read the model: %s"), path, cause->message);
    else
        return g_bytes_new_take(data, size);
    return NULL;
}
