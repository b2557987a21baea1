#include "results/predictor.h"

#include "base/error.h"
#include "predict/distribution/choice.h"

/* Makes a request agree with the model that it names. */
static bool follow_model(PredictionRequest *request, GError **error)
{
    const Model *model = request->model;
    if (request->method && request->method != model->method)
        return error_set(error, ERROR_INPUT,
                         _("%s: this model's method is \"%s\"; leave out --method or --model"), model->name,
                         model->method->name);
    if (request->to && !model->to)
        return error_set(error, ERROR_INPUT,
                         _("%s: this model predicts from a few runs on the same system; for --to, leave out "
                           "--model, or train one with --from and --to"),
                         model->name);
    if (request->to && !g_str_equal(request->to, model->to))
        return error_set(error, ERROR_INPUT, _("%s: this model predicts for \"%s\", not for \"%s\""),
                         model->name, model->to, request->to);
    request->to = model->to;
    return true;
}

/* Settles which systems to predict from and for. A file that has runs on the target is also learned from. */
static bool check_request(Predictor *predictor, GError **error)
{
    PredictionRequest *request = &predictor->request;
    Store *source = predictor->selection ? predictor->selection->store : predictor->store;
    g_auto(GStrv) systems = dataset_systems(source, error);
    if (!systems || !dataset_check_system(systems, request->from, error))
        return false;
    if (request->to && g_strv_contains((const char *const *)systems, request->to))
        predictor->store = source;
    if (!request->model) {
        g_auto(GStrv) targets = dataset_systems(predictor->store, error);
        return targets && dataset_check_system(targets, request->to, error);
    }
    if (!follow_model(request, error))
        return false;
    if (!request->to || request->from)
        return true;
    request->from = request->model->from;
    return !*systems || g_strv_contains((const char *const *)systems, request->from) ||
           error_set(
               error, ERROR_INPUT,
               _("%s: this model starts from runs on \"%s\", and the store has none; if another system here "
                 "is the same machine, name it with --from"),
               request->model->name, request->from);
}

static bool select_campaigns(Predictor *predictor, GError **error)
{
    Store *store = predictor->store;
    const char *name = predictor->request.name;
    if (!name) {
        predictor->campaigns = store_campaigns(store, error);
        return predictor->campaigns != NULL;
    }
    g_autoptr(Campaign) campaign = store_find_campaign(store, name, NULL);
    predictor->selection = campaign ? selection_of_campaign(store, campaign->id, NULL, error)
                                    : selection_find(&(SelectionScope){.store = store}, name, error);
    if (!predictor->selection)
        return false;
    predictor->campaigns = g_ptr_array_ref(predictor->selection->campaigns);
    return true;
}

Predictor *predictor_new(Store *store, const PredictionRequest *request, GError **error)
{
    g_autoptr(Predictor) predictor = g_new(Predictor, 1);
    *predictor = (Predictor){
        store, *request,
        .models = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)model_unref),
        .notices = g_ptr_array_new_with_free_func(g_free)};
    return select_campaigns(predictor, error) && check_request(predictor, error) ? g_steal_pointer(&predictor)
                                                                                 : NULL;
}

void predictor_free(Predictor *predictor)
{
    g_hash_table_unref(predictor->models);
    g_ptr_array_unref(predictor->notices);
    g_clear_pointer(&predictor->campaigns, g_ptr_array_unref);
    g_clear_pointer(&predictor->selection, selection_free);
    g_free(predictor);
}

/* With fold 0, the system's model; else `*model` again without that fold. Leaves `*model` NULL for a system
 * that is passed over. */
static bool find_model(Predictor *predictor, const char *system, size_t fold, Model **model,
                       Progress *progress, GError **error)
{
    const PredictionRequest *request = &predictor->request;
    Model *whole = *model;
    g_autofree char *key = g_strdup_printf("%zu %s", fold, system);
    if (g_hash_table_lookup_extended(predictor->models, key, NULL, (void **)model))
        return true;

    g_autoptr(GError) cause = NULL;
    const ModelRequest wanted = {system, request->to, request->method, request->seed};
    *model = fold ? choice_hold_out(predictor->store, whole, fold, request->seed, progress, &cause)
                  : choice_model(predictor->store, &wanted, progress, &cause);
    g_hash_table_insert(predictor->models, g_steal_pointer(&key), *model);
    if (*model)
        return true;
    if (request->to && g_error_matches(cause, VARSCOPE_ERROR, ERROR_INPUT)) {
        g_ptr_array_add(predictor->notices, g_strdup(cause->message));
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static bool choose_model(Predictor *predictor, const Series *series, Model **model, Progress *progress,
                         GError **error)
{
    *model = predictor->request.model;
    if (*model)
        return true;
    if (!find_model(predictor, series->system, 0, model, progress, error))
        return false;
    return !*model ||
           find_model(predictor, series->system, choice_fold(*model, series->name), model, progress, error);
}

static int compare_systems(const void *a, const void *b)
{
    return strcmp((*(Series *const *)a)->system, (*(Series *const *)b)->system);
}

bool predictor_visit(Predictor *predictor, const Campaign *campaign, PredictionVisitor visit, void *data,
                     Progress *progress, GError **error)
{
    const PredictionRequest *request = &predictor->request;
    g_autoptr(Selection) whole =
        predictor->selection ? NULL : selection_of_campaign(predictor->store, campaign->id, NULL, error);
    const Selection *selection = predictor->selection ? predictor->selection : whole;
    if (!selection)
        return false;
    g_ptr_array_sort(selection->series, compare_systems); /* stable */
    progress_expect(progress, selection->series->len);
    for (guint i = 0; i < selection->series->len; i++, progress_advance(progress, 1)) {
        const Series *series = selection->series->pdata[i];
        if (series->campaign != campaign->id || (request->from ? !g_str_equal(series->system, request->from)
                                                               : g_strcmp0(series->system, request->to) == 0))
            continue;
        Model *model;
        if (progress_cancelled(progress, error) || !choose_model(predictor, series, &model, progress, error))
            return false;
        if (!model)
            continue;
        g_autoptr(GError) cause = NULL;
        Prediction *prediction = prediction_load(selection->store, model, series, request->runs,
                                                 request->with_trail, progress, &cause);
        if (prediction) {
            predictor->count++;
            visit(prediction, data);
        } else if (g_error_matches(cause, VARSCOPE_ERROR, ERROR_INPUT)) {
            g_ptr_array_add(predictor->notices,
                            g_strdup_printf(_("\"%s\" in the campaign \"%s\": %s"), series->name,
                                            campaign->name, cause->message));
        } else {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
    }
    return true;
}

bool predictor_check_any(const Predictor *predictor, GError **error)
{
    const GPtrArray *notices = predictor->notices;
    if (predictor->count > 0)
        return true;
    if (notices->len > 0)
        return error_set(error, ERROR_INPUT, "%s", (const char *)notices->pdata[0]);
    if (predictor->request.name && predictor->request.from)
        return error_set(error, ERROR_INPUT,
                         _("\"%s\" has no runs on \"%s\", which the prediction starts from; name other runs, "
                           "or another system with --from"),
                         predictor->request.name, predictor->request.from);
    if (predictor->request.to)
        return error_set(
            error, ERROR_INPUT,
            _("there are no runs from another system to predict \"%s\" from; run \"varscope "
              "calibrate\" here, then measure your own benchmarks. If two machines have that name, "
              "import the other's runs with --system NAME"),
            predictor->request.to);
    return error_set(
        error, ERROR_INPUT,
        _("there are no runs to predict from; measure some with \"varscope run\", or load some with "
          "\"varscope import\""));
}
