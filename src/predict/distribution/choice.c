#include "predict/distribution/choice.h"

#include "base/error.h"
#include "base/paths.h"
#include "formats/import.h"
#include "predict/distribution/model.h"
#include "store/campaigns.h"
#include "store/models.h"

Model *choice_default_model(GError **error)
{
    g_autofree char *path = paths_data("models/distribution.model");
    return model_load(path, "default", error);
}

static Model *usual_model(Store *store, const char *system, GError **error)
{
    g_autoptr(GBytes) bytes = NULL;
    if (!store_calibrated_model(store, system, &bytes, error))
        return NULL;
    if (!bytes)
        return choice_default_model(error);

    g_autofree char *name = g_strconcat("calibrated:", system, NULL);
    g_autoptr(GError) cause = NULL;
    Model *model = model_from_bytes(bytes, name, &cause);
    if (!model)
        error_set(error, ERROR_INPUT, _("%s (it is kept in %s, and \"varscope calibrate\" replaces it)"),
                  cause->message, store_path(store));
    return model;
}

Dataset *calibration_dataset(Store *store, StoreId campaign, const char *system, const char *to,
                             GError **error)
{
    g_autoptr(Campaign) found = store_campaign(store, campaign, error);
    if (!found)
        return NULL;
    g_autofree char *name = g_strconcat("campaign:", found->name, NULL);
    const char *const names[] = {name, NULL};
    return dataset_load(store, &(DatasetQuery){system, to, names}, error);
}

Dataset *choice_bundled_dataset(GError **error)
{
    g_autofree char *path = paths_data("calibration/runs.csv.xz");
    g_autoptr(Store) store = store_open(STORE_IN_MEMORY, error);
    if (!store || !runs_file_import(store, path, NULL, error))
        return NULL;
    return dataset_load(store, &(DatasetQuery){0}, error);
}

/* Sets `*name` to what a model of it will be called. */
static Dataset *dataset_for(Store *store, const ModelRequest *request, char **name, GError **error)
{
    if (request->to) {
        *name = g_strdup_printf("%s>%s", request->system, request->to);
        return dataset_load(store, &(DatasetQuery){.from = request->system, .to = request->to}, error);
    }
    StoreId campaign;
    if (!store_newest_calibration(store, request->system, true, &campaign, error))
        return NULL;
    *name = campaign ? g_strconcat("calibrated:", request->system, NULL) : g_strdup("bundled-runs");
    return campaign ? calibration_dataset(store, campaign, request->system, NULL, error)
                    : choice_bundled_dataset(error);
}

static char *default_subject(const char *from, const char *to)
{
    return to ? g_strdup_printf("distribution:%s>%s", from, to) : g_strdup("distribution");
}

bool choice_make_default(Store *store, const char *from, const char *to, const Model *model, GError **error)
{
    g_autofree char *subject = default_subject(from, to);
    g_autoptr(GBytes) bytes = model ? model_to_bytes(model) : NULL;
    return store_set_default_model(store, subject, bytes, error);
}

/* Sets `*model` to the store's default, or to NULL. */
static bool find_chosen(Store *store, const ModelRequest *request, Model **model, GError **error)
{
    g_autofree char *subject = default_subject(request->system, request->to);
    g_autoptr(GBytes) bytes = NULL;
    g_autoptr(GError) cause = NULL;
    if (!store_default_model(store, subject, &bytes, error))
        return false;
    *model = bytes ? model_from_bytes(bytes, "chosen-in-study", &cause) : NULL;
    return !cause ||
           error_set(
               error, ERROR_INPUT,
               _("%s (it is kept in %s, and \"varscope study distribution --make-default none\" drops it)"),
               cause->message, store_path(store));
}

Model *choice_model(Store *store, const ModelRequest *request, Progress *progress, GError **error)
{
    g_autoptr(Model) chosen = NULL;
    if (!find_chosen(store, request, &chosen, error))
        return NULL;
    if (chosen && (!request->method || request->method == chosen->method))
        return g_steal_pointer(&chosen);
    if (!request->to) {
        g_autoptr(Model) usual = usual_model(store, request->system, error);
        if (!usual || !request->method || request->method == usual->method)
            return g_steal_pointer(&usual);
    }

    const Use use = request->to ? USE_ACROSS_SYSTEMS : USE_FEW_RUNS;
    const Method *method = request->method ? method_find(request->method->name, use, error) : methods[0];
    g_autofree char *name = NULL;
    g_autoptr(Dataset) dataset = method ? dataset_for(store, request, &name, error) : NULL;
    if (!dataset)
        return NULL;
    const TrainOptions options = {.runs = model_usual_runs(use), .seed = request->seed};
    return model_train(name, method, dataset, &options, progress, error);
}

size_t choice_fold(const Model *whole, const char *benchmark)
{
    const size_t place = whole->to ? catalogue_place(whole->catalogue, benchmark, whole->from) : 0;
    return place > 0 ? (place - 1) % CHOICE_FOLDS + 1 : 0;
}

Model *choice_hold_out(Store *store, Model *whole, size_t fold, guint64 seed, Progress *progress,
                       GError **error)
{
    g_autoptr(Dataset) dataset =
        dataset_load(store, &(DatasetQuery){.from = whole->from, .to = whole->to}, NULL);
    if (!dataset)
        return model_ref(whole);
    g_autofree bool *keep = g_new(bool, dataset->count);
    for (size_t i = 0; i < dataset->count; i++)
        keep[i] = choice_fold(whole, dataset->examples[i]->name) != fold;
    g_autoptr(Dataset) rest = dataset_subset(dataset, keep);
    if (rest->count < DATASET_MIN_BENCHMARKS - 1)
        return model_ref(whole);
    const TrainOptions options = {.runs = whole->trained_runs, .seed = seed};
    return model_train(whole->name, whole->method, rest, &options, progress, error);
}
