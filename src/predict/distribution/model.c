#include "predict/distribution/model.h"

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

Model *model_new(const char *name)
{
    Model *model = g_atomic_rc_box_new0(Model);
    model->name = g_utf8_make_valid(name, -1);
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
