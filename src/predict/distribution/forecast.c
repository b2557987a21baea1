#include "predict/distribution/forecast.h"

#include "base/error.h"
#include "predict/distribution/choice.h"

typedef struct {
    Store *store;
    ForecastRequest request;
    Progress *progress;
    GHashTable *models; /* by system; NULL for one that has nothing in common with `to` */
    Forecast *forecast;
} Forecaster;

static void entry_free(void *data)
{
    ForecastEntry *entry = data;
    g_free(entry->campaign);
    series_free(entry->benchmark);
    prediction_free(entry->prediction);
    g_free(entry);
}

void forecast_free(Forecast *forecast)
{
    if (!forecast)
        return;
    g_ptr_array_unref(forecast->entries);
    g_ptr_array_unref(forecast->notices);
    g_free(forecast);
}

/* Makes a request agree with the model that it names. */
static bool follow_model(ForecastRequest *request, GError **error)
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

/* Settles which systems to predict from and for. */
static bool check_request(Store *store, ForecastRequest *request, GError **error)
{
    g_auto(GStrv) systems = dataset_systems(store, error);
    if (!systems || !dataset_check_system(systems, request->from, error))
        return false;
    if (!request->model)
        return dataset_check_system(systems, request->to, error);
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

/* Leaves `*model` NULL for a system that is passed over. */
static bool find_model(Forecaster *forecaster, const char *system, Model **model, GError **error)
{
    const ForecastRequest *request = &forecaster->request;
    *model = request->model;
    if (*model || g_hash_table_lookup_extended(forecaster->models, system, NULL, (void **)model))
        return true;

    g_autoptr(GError) cause = NULL;
    *model = choice_model(forecaster->store,
                          &(ModelRequest){system, request->to, request->method, .seed = request->seed},
                          forecaster->progress, &cause);
    g_hash_table_insert(forecaster->models, g_strdup(system), *model);
    if (*model)
        return true;
    if (request->to && g_error_matches(cause, VARSCOPE_ERROR, ERROR_INPUT)) {
        g_ptr_array_add(forecaster->forecast->notices, g_strdup(cause->message));
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static void score_entry(ForecastEntry *entry, const RunTable *runs)
{
    const Prediction *prediction = entry->prediction;
    g_autoptr(SortedSample) measured = sample_sort(runs->metrics[0].values, runs->count);
    const bool testable = prediction->model->use == USE_FEW_RUNS && prediction->from_runs < measured->count;
    entry->ks = testable ? distribution_gap(&prediction->distribution, measured, SCALE_RELATIVE).ks : NAN;
    entry->ks_seconds =
        testable ? distribution_gap(&prediction->distribution, measured, SCALE_SECONDS).ks : NAN;
}

/* Takes over `*benchmark` if there is a prediction for it. */
static bool add_benchmark(Forecaster *forecaster, const Campaign *campaign, Series **benchmark,
                          GError **error)
{
    const ForecastRequest *request = &forecaster->request;
    const char *system = (*benchmark)->system;
    if (request->from ? !g_str_equal(system, request->from) : g_strcmp0(system, request->to) == 0)
        return true;
    Model *model;
    if (progress_cancelled(forecaster->progress, error) || !find_model(forecaster, system, &model, error))
        return false;
    if (!model)
        return true;
    g_autoptr(RunTable) runs = store_load_runs(forecaster->store, (*benchmark)->id, LOAD_ALL_METRICS, error);
    if (!runs)
        return false;
    Prediction *prediction = prediction_new(model, *benchmark, runs, request->runs, NULL);
    if (!prediction) {
        g_ptr_array_add(forecaster->forecast->notices,
                        g_strdup_printf(_("\"%s\" in the campaign \"%s\" has no good run to predict from"),
                                        (*benchmark)->name, campaign->name));
        return true;
    }
    ForecastEntry *entry = g_new(ForecastEntry, 1);
    *entry = (ForecastEntry){g_strdup(campaign->name), g_steal_pointer(benchmark), prediction, NAN, NAN};
    score_entry(entry, runs);
    g_ptr_array_add(forecaster->forecast->entries, entry);
    return true;
}

static int compare_systems(const void *a, const void *b)
{
    return strcmp((*(Series *const *)a)->system, (*(Series *const *)b)->system);
}

static bool add_campaign(Forecaster *forecaster, const Campaign *campaign, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(forecaster->store, campaign->id, error);
    if (!benchmarks)
        return false;
    g_ptr_array_sort(benchmarks, compare_systems); /* stable */
    progress_expect(forecaster->progress, 1);
    while (benchmarks->len > 0) {
        g_autoptr(Series) benchmark = g_ptr_array_steal_index(benchmarks, 0);
        if (!add_benchmark(forecaster, campaign, &benchmark, error))
            return false;
    }
    progress_advance(forecaster->progress, 1);
    return true;
}

static void explain_nothing(const Forecaster *forecaster, GError **error)
{
    const GPtrArray *notices = forecaster->forecast->notices;
    if (notices->len > 0)
        error_set(error, ERROR_INPUT, "%s", (const char *)notices->pdata[0]);
    else if (forecaster->request.campaign && forecaster->request.from)
        error_set(error, ERROR_INPUT,
                  _("the campaign \"%s\" has no runs on \"%s\", which the prediction starts from; name "
                    "another campaign, or another system with --from"),
                  forecaster->request.campaign, forecaster->request.from);
    else if (forecaster->request.to)
        error_set(error, ERROR_INPUT,
                  _("there are no runs from another system to predict \"%s\" from; run \"varscope "
                    "calibrate\" here, then measure your own benchmarks. If two machines have that name, "
                    "import the other's runs with --system NAME"),
                  forecaster->request.to);
    else
        error_set(
            error, ERROR_INPUT,
            _("there are no runs to predict from; measure some with \"varscope run\", or load some with "
              "\"varscope import\""));
}

Forecast *forecast_make(Store *store, const ForecastRequest *request, Progress *progress, GError **error)
{
    g_autoptr(Forecast) forecast = g_new(Forecast, 1);
    *forecast =
        (Forecast){g_ptr_array_new_with_free_func(entry_free), g_ptr_array_new_with_free_func(g_free)};
    g_autoptr(GHashTable) models =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)model_unref);
    Forecaster forecaster = {store, *request, progress, models, forecast};
    if (!check_request(store, &forecaster.request, error))
        return NULL;

    g_autoptr(GPtrArray) campaigns =
        dataset_campaigns(store, (const char *const[]){request->campaign, NULL}, error);
    if (!campaigns)
        return NULL;
    for (size_t i = 0; i < campaigns->len; i++)
        if (!add_campaign(&forecaster, campaigns->pdata[i], error))
            return NULL;
    if (forecast->entries->len == 0) {
        explain_nothing(&forecaster, error);
        return NULL;
    }
    return g_steal_pointer(&forecast);
}
