#include "results/prediction.h"

#include "base/error.h"
#include "results/background.h"
#include "results/result.h"
#include "stats/estimate.h"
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
    g_clear_pointer(&prediction->source, summary_free);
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
        prediction->typical_error_percent[i] =
            forecast_typical_error_percent(&prediction->basis, prediction->ranges[i], value);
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

static Prediction *predict(Model *model, const Series *series, const RunTable *runs, size_t count,
                           const Background *background, GError **error)
{
    g_autoptr(RunTable) seen = runs_for_model(runs, count);
    if (seen->count == 0) {
        error_set(error, ERROR_INPUT, _("a prediction takes at least one good run with a time"));
        return NULL;
    }
    MethodOutput estimate;
    const PredictionBasis basis = forecast_make(model, seen, background, &estimate);

    Prediction *prediction = g_new(Prediction, 1);
    *prediction = (Prediction){.model = model_ref(model),
                               .benchmark = g_strdup(series ? series->name : NULL),
                               .system = g_strdup(series ? series->system : NULL),
                               .from_runs = seen->count,
                               .basis = basis,
                               .measured_s = {NAN, NAN, NAN},
                               .baseline_s = {NAN, NAN, NAN},
                               .score = {0, NAN, NAN, NAN, NAN, NAN, NAN, {NAN, NAN, NAN, NAN}},
                               .trail = g_array_new(FALSE, FALSE, sizeof(PredictionScore))};
    prediction->similar_count = catalogue_similar(model->catalogue, seen, prediction->similar);
    take_estimate(prediction, &estimate);
    find_warnings(prediction, &estimate, series, seen);
    return prediction;
}

Prediction *prediction_new(Model *model, const Series *series, const RunTable *runs, size_t count,
                           GError **error)
{
    g_autoptr(Background) background = g_new0(Background, 1);
    background->system_known = true;
    return predict(model, series, runs, count, background, error);
}

double prediction_usual_error_percent(Model *model, const Dataset *dataset)
{
    g_autofree double *errors = g_new(double, dataset->count);
    for (size_t i = 0; i < dataset->count; i++) {
        g_autoptr(Prediction) prediction =
            prediction_new(model, NULL, dataset->examples[i]->runs, model_usual_runs(model->use), NULL);
        errors[i] = prediction->typical_error_percent[PERCENTILE_95];
    }
    return gsl_stats_median(errors, 1, dataset->count);
}

/* Scoring */

/* Returns false if the ratio between the systems is unknown. */
static bool find_baseline(Prediction *prediction, const RunTable *runs, Distribution *baseline)
{
    const double ratio = prediction->model->to ? prediction->model->typical_ratio : 1;
    if (isnan(ratio))
        return false;
    g_autofree double *times_s = g_new(double, prediction->from_runs);
    runs_sound_times(runs, prediction->from_runs, times_s, NULL);
    for (size_t i = 0; i < prediction->from_runs; i++)
        times_s[i] *= ratio;
    g_autoptr(SortedSample) sample = sample_sort(times_s, prediction->from_runs);
    distribution_from_sample(baseline, sample);
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        prediction->baseline_s[i] = estimate_level(sample, distribution_level(percentile_indexes[i]), false);
    return true;
}

static double error_percent(double predicted_s, double measured_s)
{
    return measured_s > 0 ? 100 * (predicted_s / measured_s - 1) : NAN;
}

/* `baseline` may be NULL. */
static PredictionScore score_against(const Prediction *prediction, const Distribution *baseline,
                                     const double *times_s, size_t count)
{
    g_autoptr(SortedSample) measured = sample_sort(times_s, count);
    const Gap gap = distribution_gap(&prediction->distribution, measured, SCALE_SECONDS);
    /* Without the runs that timed out, p95 would seem lower than it is. */
    const bool has_p95 = !prediction_measured(prediction)->censored && estimate_has_quantile(count, 0.95);
    const double p95_s = has_p95 ? estimate_level(measured, 0.95, false) : NAN;
    return (PredictionScore){
        .runs = count,
        .p95_error_percent = error_percent(prediction->percentiles_s[PERCENTILE_95], p95_s),
        .baseline_p95_error_percent = error_percent(prediction->baseline_s[PERCENTILE_95], p95_s),
        .ks = distribution_gap(&prediction->distribution, measured, SCALE_RELATIVE).ks,
        .ks_seconds = gap.ks,
        .baseline_ks = baseline ? distribution_gap(baseline, measured, SCALE_RELATIVE).ks : NAN,
        .baseline_ks_seconds = baseline ? distribution_gap(baseline, measured, SCALE_SECONDS).ks : NAN,
        .gap = gap};
}

/* `measured` has the runs of prediction_measured. */
static void score(Prediction *prediction, const Distribution *baseline, const RunTable *measured,
                  bool with_trail, const Progress *progress)
{
    const Summary *summary = prediction_measured(prediction);
    prediction->measured_s[PERCENTILE_50] = summary->median;
    prediction->measured_s[PERCENTILE_95] = summary_tail(summary, 0.95);
    prediction->measured_s[PERCENTILE_99] = summary_tail(summary, 0.99);

    g_autofree double *times_s = g_new(double, measured->count);
    const size_t count = runs_sound_times(measured, measured->count, times_s, NULL);
    const size_t first_unseen = prediction->model->to ? 1 : prediction->from_runs + 1;
    if (count < first_unseen || progress_cancelled(progress, NULL))
        return;
    prediction->score = score_against(prediction, baseline, times_s, count);
    for (size_t n = first_unseen; with_trail && n < count && !progress_cancelled(progress, NULL);
         n += MAX(1, n / TRAIL_STEP_DIVISOR)) {
        const PredictionScore step = score_against(prediction, baseline, times_s, n);
        g_array_append_vals(prediction->trail, &step, 1);
    }
    g_array_append_vals(prediction->trail, &prediction->score, with_trail);
}

/* The runs of a series' Result, so without a warm-up. Sets `*summary` to that of their times. */
static RunTable *load_runs(Store *store, const Series *series, Summary **summary, const Progress *progress,
                           GError **error)
{
    const ResultOptions options = {.metric = METRIC_TIME, .all_metrics = true, .without_modes = true};
    g_autoptr(Campaign) campaign = store_campaign(store, series->campaign, error);
    g_autoptr(Result) result =
        campaign ? result_load(store, campaign, series, &options, progress, error) : NULL;
    if (!result)
        return NULL;
    *summary = result->summary->n > 0 ? g_steal_pointer(&result->summary) : NULL;
    return run_table_ref(result->runs);
}

Prediction *prediction_load(Store *store, Model *model, const Series *series, size_t count, bool with_trail,
                            const Progress *progress, GError **error)
{
    g_autoptr(Summary) source = NULL;
    g_autoptr(RunTable) runs = load_runs(store, series, &source, progress, error);
    g_autoptr(Background) background =
        runs ? background_load(store, model, series, runs, count, error) : NULL;
    g_autoptr(Prediction) prediction =
        background ? predict(model, series, runs, count, background, error) : NULL;
    if (!prediction)
        return NULL;
    prediction->source = g_steal_pointer(&source);
    Distribution baseline;
    const bool has_baseline = find_baseline(prediction, runs, &baseline);

    g_autoptr(RunTable) on_target = NULL;
    if (model->to) {
        g_autoptr(GPtrArray) found =
            store_newest_series(store, &(NewestQuery){model->to, series->name, .least_good_runs = 1}, error);
        if (found && found->len > 0)
            on_target = load_runs(store, found->pdata[0], &prediction->on_target, progress, error);
        if (!found || (found->len > 0 && !on_target))
            return NULL;
    }
    if (prediction_measured(prediction))
        score(prediction, has_baseline ? &baseline : NULL, model->to ? on_target : runs, with_trail,
              progress);
    return g_steal_pointer(&prediction);
}
