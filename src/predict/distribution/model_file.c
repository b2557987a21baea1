#include "predict/distribution/model_file.h"

#include "base/error.h"
#include "predict/envelope.h"

static const Envelope envelope = {.signature = "varscope distribution model\n",
                                  .version = 1,
                                  .other_kind = N_("this is not a distribution model, or its start is "
                                                   "damaged; \"varscope train distribution\" writes one")};

GBytes *model_to_bytes(const Model *model)
{
    GByteArray *bytes = envelope_begin(&envelope);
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
    return envelope_seal(bytes);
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
        return envelope_refuse_damaged(place, error);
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
    return (model->state && !reader->failed && reader->left == 0) || envelope_refuse_damaged(place, error);
}

static Model *read_model(GBytes *bytes, const char *name, const char *place, GError **error)
{
    g_autoptr(Model) model = model_new(name);
    ByteReader body;
    if (!envelope_open(&envelope, bytes, place, &body, error) || !read_body(model, &body, place, error))
        return NULL;
    return g_steal_pointer(&model);
}

Model *model_from_bytes(GBytes *bytes, const char *name, GError **error)
{
    return read_model(bytes, name, name, error);
}

bool model_check_destination(const char *path, GError **error)
{
    return envelope_check_destination(&envelope, path, error);
}

bool model_save(const Model *model, const char *path, GError **error)
{
    g_autoptr(GBytes) bytes = model_to_bytes(model);
    return envelope_write(&envelope, bytes, path, error);
}

Model *model_load(const char *path, const char *name, GError **error)
{
    g_autoptr(GBytes) bytes = envelope_read(path, error);
    return bytes ? read_model(bytes, name, path, error) : NULL;
}
