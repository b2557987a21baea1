#include "predict/model_file.h"

#include "base/error.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

/* The file is: the signature, the format's version, the body, and a digest of all three. */
static const char signature[] = "varscope distribution model\n";

enum {
    FORMAT_VERSION = 1,
    SIGNATURE_SIZE = sizeof signature - 1,
    DIGEST_SIZE = 16,
    MAX_FILE_MIB = 256,
};

/* MD5 is GLib's fastest. It guards against damage; against forgery, every reader checks what it reads. */
static void digest_of(const guint8 *data, size_t size, guint8 *digest)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    gsize digest_size = DIGEST_SIZE;
    g_checksum_update(checksum, data, (gssize)size);
    g_checksum_get_digest(checksum, digest, &digest_size);
}

GBytes *model_to_bytes(const Model *model)
{
    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (const guint8 *)signature, SIGNATURE_SIZE);
    bytes_put_size(bytes, FORMAT_VERSION);
    bytes_put_string(bytes, model->method->name);
    bytes_put_size(bytes, model->use);
    bytes_put_string(bytes, model->from ? model->from : "");
    bytes_put_string(bytes, model->to ? model->to : "");
    bytes_put_size(bytes, model->benchmark_count);
    bytes_put_size(bytes, model->trained_runs);
    catalogue_write(model->catalogue, bytes);
    if (model->assessment)
        assessment_write(model->assessment, bytes);
    model->method->write(model->state, bytes);

    guint8 digest[DIGEST_SIZE];
    digest_of(bytes->data, bytes->len, digest);
    return g_byte_array_free_to_bytes(g_byte_array_append(bytes, digest, DIGEST_SIZE));
}

static bool refuse_damaged(const char *place, GError **error)
{
    return error_set(error, ERROR_INPUT,
                     _("%s: the model is damaged or cut short; copy it again, or train it anew"), place);
}

/* Leaves `body` over what lies between the version and the digest. */
static bool open_envelope(GBytes *bytes, const char *place, ByteReader *body, GError **error)
{
    gsize size;
    const guint8 *data = g_bytes_get_data(bytes, &size);
    if (size == 0 || memcmp(data, signature, MIN(size, SIGNATURE_SIZE)) != 0)
        return error_set(error, ERROR_INPUT,
                         _("%s: this is not a distribution model, or its start is damaged; \"varscope train "
                           "distribution\" writes one"),
                         place);
    if (size <= SIGNATURE_SIZE + DIGEST_SIZE)
        return refuse_damaged(place, error);

    *body = bytes_reader(data + SIGNATURE_SIZE, size - SIGNATURE_SIZE - DIGEST_SIZE);
    const size_t version = bytes_get_size(body, G_MAXINT32);
    if (version > FORMAT_VERSION)
        return error_set(error, ERROR_INPUT,
                         _("%s: a newer varscope wrote this model (format %zu; this one reads up to %d); "
                           "upgrade varscope, or train the model again"),
                         place, version, FORMAT_VERSION);
    guint8 digest[DIGEST_SIZE];
    digest_of(data, size - DIGEST_SIZE, digest);
    return (version > 0 && memcmp(digest, data + size - DIGEST_SIZE, DIGEST_SIZE) == 0) ||
           refuse_damaged(place, error);
}

static char *read_system(ByteReader *reader)
{
    g_autofree char *system = bytes_get_string(reader);
    return *system ? g_steal_pointer(&system) : NULL;
}

static bool read_body(Model *model, ByteReader *reader, const char *place, GError **error)
{
    g_autofree char *method = bytes_get_string(reader);
    model->use = (Use)bytes_get_size(reader, USE_ACROSS_SYSTEMS);
    model->from = read_system(reader);
    model->to = read_system(reader);
    model->benchmark_count = bytes_get_size(reader, G_MAXINT32);
    model->trained_runs = bytes_get_size(reader, G_MAXINT32);
    if (reader->failed || (model->use == USE_FEW_RUNS ? model->to != NULL : !model->from || !model->to))
        return refuse_damaged(place, error);
    model->method = method_find(method, model->use, NULL);
    if (!model->method)
        return error_set(
            error, ERROR_INPUT,
            _("%s: the model uses the method \"%s\" of a newer varscope; upgrade varscope, or train "
              "the model again"),
            place, method);

    model->catalogue = catalogue_read(reader);
    if (!model->method->assesses_itself)
        model->assessment = assessment_read(reader);
    model->state = model->method->read(model->method, reader);
    return (model->state && !reader->failed && reader->left == 0) || refuse_damaged(place, error);
}

static Model *read_model(GBytes *bytes, const char *name, const char *place, GError **error)
{
    g_autoptr(Model) model = model_new(name);
    ByteReader body;
    if (!open_envelope(bytes, place, &body, error) || !read_body(model, &body, place, error))
        return NULL;
    return g_steal_pointer(&model);
}

Model *model_from_bytes(GBytes *bytes, const char *name, GError **error)
{
    return read_model(bytes, name, name, error);
}

static bool is_replaceable(const char *path)
{
    char start[SIGNATURE_SIZE];
    FILE *file = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? fopen(path, "rb") : NULL;
    if (!file)
        return false;
    const size_t size = fread(start, 1, sizeof start, file);
    fclose(file);
    return memcmp(start, signature, size) == 0;
}

bool model_check_destination(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_access(folder, W_OK | X_OK) != 0)
        return error_set(error, ERROR_INPUT, _("%s: cannot write the model: %s"), path, g_strerror(errno));
    return !g_file_test(path, G_FILE_TEST_EXISTS) || is_replaceable(path) ||
           error_set(error, ERROR_INPUT,
                     _("%s: this exists and is not a model; name another file, or remove it"), path);
}

bool model_save(const Model *model, const char *path, GError **error)
{
    if (!model_check_destination(path, error))
        return false;
    g_autoptr(GBytes) bytes = model_to_bytes(model);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes),
                               &cause) ||
           error_set(error, ERROR_FAILED, _("%s: cannot write the model: %s"), path, cause->message);
}

static GBytes *read_file(const char *path, GError **error)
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

Model *model_load(const char *path, const char *name, GError **error)
{
    g_autoptr(GBytes) bytes = read_file(path, error);
    return bytes ? read_model(bytes, name, path, error) : NULL;
}
