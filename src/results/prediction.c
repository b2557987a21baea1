#include "results/prediction.h"

#include "base/error.h"
#include "predict/distribution/choice.h"
#include "results/result.h"
#include "store/search.h"

#include <gsl/gsl_statistics_double.h>

/* A trail's steps grow by this share, so that all of it costs a few times its last score. */
enum { TRAIL_STEP_DIVISOR = 8 };

void prediction_free(Prediction *prediction)
{
    model_unref(prediction->model);
    g_free(prediction->benchmark);
    g_free(prediction->system);
    g_array_unref(prediction->trail);
    g_clear_pointer(&prediction->on_target, summary_free);
    g_free(prediction);
}

/* Where a method has failed to give a number and nothing was held out, the prediction claims the least. */
static void take_estimate(Prediction *prediction, const MethodOutput *estimate)
{
    const Distribution *distribution = &estimate->distribution;
    const double *quantiles = distribution->quantiles_s;
    prediction->distribution = *distribution;
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const double value = quantiles[percentile_indexes[i]];
        const Range range = estimate->ranges[i];
        prediction->percentiles_s[i] = value;
        prediction->ranges[i] = isfinite(range.low_s) && isfinite(range.high_s)
                                    ? (Range){CLAMP(range.low_s, 0, value), fmax(range.high_s, value)}
                                    : (Range){quantiles[0], quantiles[QUANTILE_COUNT - 1]};
        prediction->typical_error_percent[i] = range_typical_error_percent(prediction->ranges[i], value);
    }
    prediction->expected_ks = fmax(0, fmin(estimate->expected_ks, 1));
    prediction->expected_ks_seconds = fmax(0, fmin(estimate->expected_ks_seconds, 1));
}

static void find_warnings(Prediction *prediction, const MethodOutput *estimate, const Series *benchmark,
                          const RunTable *runs)
{
    const Catalogue *catalogue = prediction->model->catalogue;
    const bool learns = prediction->model->method->kind != METHOD_BASELINE;
    double least, greatest;
    gsl_stats_minmax(&least, &greatest, runs_times(runs), 1, runs->count);

    bool *found = prediction->warnings;
    found[WARNING_UNFAMILIAR] = estimate->novelty > 1 || catalogue_finds_unfamiliar(catalogue, runs);
    found[WARNING_MISSING_COUNTERS] = learns && catalogue_misses_counters(catalogue, runs);
    found[WARNING_CONSTANT_TIMES] = runs->count > 1 && least == greatest;
    found[WARNING_LEARNED_FROM] =
        learns && benchmark && catalogue_has(catalogue, benchmark->name, benchmark->system);
    found[WARNING_APPROXIMATE] = estimate->approximate;
}

static PredictionScore score_against(const Prediction *prediction, const Distribution *baseline,
                                     const double *truth, size_t count)
{
    g_autoptr(SortedSample) measured = sample_sort(truth, count);
    const Gap gap = distribution_gap(&prediction->distribution, measured, SCALE_SECONDS);
    return (PredictionScore){.runs = count,
                             .ks = distribution_gap(&prediction->distribution, measured, SCALE_RELATIVE).ks,
                             .ks_seconds = gap.ks,
                             .baseline_ks = distribution_gap(baseline, measured, SCALE_RELATIVE).ks,
                             .baseline_ks_seconds = distribution_gap(baseline, measured, SCALE_SECONDS).ks,
                             .gap = gap};
}

/* `measured` has the runs on the system that is predicted for, or is NULL. */
static Prediction *predict_and_score(Model *model, const Series *series, const RunTable *runs, size_t count,
                                     const RunTable *measured, bool with_trail, const Progress *progress,
                                     GError **error)
{
    g_autoptr(RunTable) seen = runs_for_model(runs, count);
    if (seen->count == 0) {
        error_set(error, ERROR_INPUT, _("a prediction takes at least one good run with a time"));
        return NULL;
    }
    MethodOutput estimate;
    method_estimate(model->method, model->state, seen, &estimate);
    if (model->assessment)
        assessment_complete(model->assessment, seen->count, &estimate);

    Prediction *prediction = g_new(Prediction, 1);
    *prediction = (Prediction){.model = model_ref(model),
                               .benchmark = g_strdup(series ? series->name : NULL),
                               .system = g_strdup(series ? series->system : NULL),
                               .from_runs = seen->count,
                               .score = {0, NAN, NAN, NAN, NAN, {NAN, NAN, NAN, NAN}},
                               .trail = g_array_new(FALSE, FALSE, sizeof(PredictionScore))};
    prediction->similar_count = catalogue_similar(model->catalogue, seen, prediction->similar);
    prediction->basis.machine_known =
        model->to || (series && catalogue_has(model->catalogue, NULL, series->system));
    take_estimate(prediction, &estimate);
    find_warnings(prediction, &estimate, series, seen);
    if (!measured || progress_cancelled(progress, NULL))
        return prediction;

    g_autofree double *truth = g_new(double, measured->count);
    const size_t truth_count = runs_sound_times(measured, measured->count, truth, NULL);
    const size_t first_unseen = model->to ? 1 : seen->count + 1;
    if (truth_count < first_unseen)
        return prediction;
    method_estimate(&method_runs, NULL, seen, &estimate);
    prediction->score = score_against(prediction, &estimate.distribution, truth, truth_count);
    for (size_t n = first_unseen; with_trail && n < truth_count && !progress_cancelled(progress, NULL);
         n += MAX(1, n / TRAIL_STEP_DIVISOR)) {
        const PredictionScore score = score_against(prediction, &estimate.distribution, truth, n);
        g_array_append_vals(prediction->trail, &score, 1);
    }
    g_array_append_vals(prediction->trail, &prediction->score, with_trail);
    return prediction;
}

Prediction *prediction_new(Model *model, const Series *series, const RunTable *runs, size_t count,
                           GError **error)
{
    return predict_and_score(model, series, runs, count, model->to ? NULL : runs, false, NULL, error);
}

GPtrArray *prediction_find_on_target(Store *store, const Series *series, const char *system, GError **error)
{
    return store_newest_series(store, &(NewestQuery){system, series->name, .least_good_runs = 1}, error);
}

Prediction *prediction_load(Store *store, Model *model, const Series *series, size_t count, bool with_trail,
                            const Progress *progress, GError **error)
{
    g_autoptr(RunTable) runs = run_table_new(LOAD_ALL_METRICS);
    if (!store_read_runs(store, series->id, runs, progress, error))
        return NULL;
    if (!model->to)
        return predict_and_score(model, series, runs, count, runs, with_trail, progress, error);

    g_autoptr(GPtrArray) found = prediction_find_on_target(store, series, model->to, error);
    if (!found)
        return NULL;
    if (found->len == 0)
        return prediction_new(model, series, runs, count, error);
    const Series *target = found->pdata[0];
    g_autoptr(Campaign) campaign = store_campaign(store, target->campaign, error);
    g_autoptr(Result) result =
        campaign
            ? result_load(store, campaign, target, &(ResultOptions){.metric = METRIC_TIME}, progress, error)
            : NULL;
    Prediction *prediction =
        result ? predict_and_score(model, series, runs, count, result->runs, with_trail, progress, error)
               : NULL;
    if (prediction && result->summary->n > 0)
        prediction->on_target = g_steal_pointer(&result->summary);
    return prediction;
}

/* Whole campaigns */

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

/* Settles which systems to predict from and for. */
static bool check_request(Store *store, PredictionRequest *request, GError **error)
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

Predictor *predictor_new(Store *store, const PredictionRequest *request, GError **error)
{
    g_autoptr(Predictor) predictor = g_new(Predictor, 1);
    *predictor = (Predictor){
        store, *request, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)model_unref),
        g_ptr_array_new_with_free_func(g_free), 0};
    return check_request(store, &predictor->request, error) ? g_steal_pointer(&predictor) : NULL;
}

void predictor_free(Predictor *predictor)
{
    g_hash_table_unref(predictor->models);
    g_ptr_array_unref(predictor->notices);
    g_free(predictor);
}

/* Leaves `*model` NULL for a system that is passed over. */
static bool find_model(Predictor *predictor, const char *system, Model **model, Progress *progress,
                       GError **error)
{
    const PredictionRequest *request = &predictor->request;
    *model = request->model;
    if (*model || g_hash_table_lookup_extended(predictor->models, system, NULL, (void **)model))
        return true;

    g_autoptr(GError) cause = NULL;
    *model = choice_model(predictor->store,
                          &(ModelRequest){system, request->to, request->method, .seed = request->seed},
                          progress, &cause);
    g_hash_table_insert(predictor->models, g_strdup(system), *model);
    if (*model)
        return true;
    if (request->to && g_error_matches(cause, VARSCOPE_ERROR, ERROR_INPUT)) {
        g_ptr_array_add(predictor->notices, g_strdup(cause->message));
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static int compare_systems(const void *a, const void *b)
{
    return strcmp((*(Series *const *)a)->system, (*(Series *const *)b)->system);
}

GPtrArray *predictor_predict(Predictor *predictor, const Campaign *campaign, Progress *progress,
                             GError **error)
{
    const PredictionRequest *request = &predictor->request;
    g_autoptr(GPtrArray) all = store_series(predictor->store, campaign->id, error);
    if (!all)
        return NULL;
    g_ptr_array_sort(all, compare_systems); /* stable */
    g_autoptr(GPtrArray) predictions = g_ptr_array_new_with_free_func((GDestroyNotify)prediction_free);
    progress_expect(progress, all->len);
    for (guint i = 0; i < all->len; i++, progress_advance(progress, 1)) {
        const Series *series = all->pdata[i];
        if (request->from ? !g_str_equal(series->system, request->from)
                          : g_strcmp0(series->system, request->to) == 0)
            continue;
        Model *model;
        if (progress_cancelled(progress, error) ||
            !find_model(predictor, series->system, &model, progress, error))
            return NULL;
        if (!model)
            continue;
        g_autoptr(RunTable) runs = store_load_runs(predictor->store, series->id, LOAD_ALL_METRICS, error);
        if (!runs)
            return NULL;
        Prediction *prediction = prediction_new(model, series, runs, request->runs, NULL);
        if (prediction)
            g_ptr_array_add(predictions, prediction);
        else
            g_ptr_array_add(
                predictor->notices,
                g_strdup_printf(_("\"%s\" in the campaign \"%s\" has no good run to predict from"),
                                series->name, campaign->name));
    }
    predictor->count += predictions->len;
    return g_steal_pointer(&predictions);
}

bool predictor_check_any(const Predictor *predictor, GError **error)
{
    const GPtrArray *notices = predictor->notices;
    if (predictor->count > 0)
        return true;
    if (notices->len > 0)
        return error_set(error, ERROR_INPUT, "%s", (const char *)notices->pdata[0]);
    if (predictor->request.campaign && predictor->request.from)
        return error_set(
            error, ERROR_INPUT,
            _("the campaign \"%s\" has no runs on \"%s\", which the prediction starts from; name "
              "another campaign, or another system with --from"),
            predictor->request.campaign, predictor->request.from);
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
