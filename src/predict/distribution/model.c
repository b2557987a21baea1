#include "predict/distribution/model.h"

#include "base/error.h"
#include "predict/envelope.h"

static void model_clear(void *data)
{
    Model *model = data;
    if (model->state)
        model->method->free(model->state);
    catalogue_free(model->catalogue);
    g_free(model->assessment);
    g_free(model->name);
    g_free(model->from);
    g_free(model->to);
}

static Model *model_new(const char *name)
{
    Model *model = g_atomic_rc_box_new0(Model);
    model->name = g_utf8_make_valid(name, -1);
    model->typical_ratio = NAN;
    return model;
}

Model *model_ref(Model *model)
{
    return g_atomic_rc_box_acquire(model);
}

void model_unref(Model *model)
{
    if (model)
        g_atomic_rc_box_release_full(model, model_clear);
}

size_t model_usual_runs(Use use)
{
    return use == USE_FEW_RUNS ? MODEL_USUAL_RUNS : ALL_RUNS;
}

Model *model_train(const char *name, const Method *method, const Dataset *dataset,
                   const TrainOptions *options, Progress *progress, GError **error)
{
    if (!dataset_check_spread(dataset, error))
        return NULL;
    g_autoptr(Model) model = model_new(name);
    model->method = method;
    model->use = dataset->use;
    model->from = dataset->from ? g_utf8_make_valid(dataset->from, -1) : NULL;
    model->to = dataset->to ? g_utf8_make_valid(dataset->to, -1) : NULL;
    model->benchmark_count = dataset->count;
    model->trained_runs = method->tied_to_runs ? options->runs : ALL_RUNS;
    model->typical_ratio = dataset_typical_ratio(dataset);
    model->catalogue = catalogue_new(dataset);

    progress_expect(progress, 1);
    if (!method->assesses_itself) {
        model->assessment = assessment_make(method, dataset, options, progress, error);
        if (!model->assessment)
            return NULL;
    }
    model->state = method->train(method, dataset, options, progress, error);
    progress_advance(progress, 1);
    return model->state ? g_steal_pointer(&model) : NULL;
}

/* Files */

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
