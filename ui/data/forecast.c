#include "ui/data/forecast.h"

#include "stats/ks.h"
#include "ui/data/detail.h"

static void trace_gaps(Forecast *forecast, const SortedSample *seen, const RunTable *runs,
                       const Progress *progress)
{
    for (size_t count = seen->count + 1; count <= runs->count && !progress_cancelled(progress, NULL);
         count = trail_step(count, runs->count)) {
        g_autoptr(SortedSample) sample = sample_sort(runs->series->values, count);
        if (sample->count == 0)
            continue;
        const Gap gap = distribution_gap(&forecast->prediction->distribution, sample, SCALE_SECONDS);
        g_array_append_vals(forecast->trail, &(Point){(double)count, gap.ks}, 1);
        g_array_append_vals(forecast->baseline_trail,
                            &(Point){(double)count, ks_between_samples(seen, sample)}, 1);
    }
}

static void test_forecast(Forecast *forecast, const RunTable *runs, bool traced, const Progress *progress)
{
    const Prediction *prediction = forecast->prediction;
    g_autoptr(SortedSample) measured = sample_sort(runs->series->values, runs->count);
    forecast->tested = measured->count > prediction->from_runs;
    if (!forecast->tested)
        return;
    g_autoptr(SortedSample) seen = sample_sort(runs->series->values, prediction->from_runs);
    forecast->gap = distribution_gap(&prediction->distribution, measured, SCALE_SECONDS);
    forecast->ks_shape = distribution_gap(&prediction->distribution, measured, SCALE_RELATIVE).ks;
    forecast->ks_baseline = ks_between_samples(seen, measured);
    if (traced)
        trace_gaps(forecast, seen, runs, progress);
}

static Forecast *make_forecast(const Inquiry *inquiry, bool traced, GError **error)
{
    const Benchmark *benchmark = inquiry->question.benchmark;
    g_autoptr(Model) model = inquiry_model(inquiry, error);
    g_autoptr(RunTable) runs =
        model ? store_load_runs(inquiry->store, benchmark->id, LOAD_ALL_METRICS, error) : NULL;
    Prediction *prediction =
        runs ? prediction_new(model, benchmark, runs, (size_t)inquiry->question.option, error) : NULL;
    if (!prediction)
        return NULL;
    Forecast *forecast = g_new0(Forecast, 1);
    forecast->prediction = prediction;
    forecast->quantiles = sample_sort(prediction->distribution.quantiles_s, QUANTILE_COUNT);
    forecast->shape = shape_new(forecast->quantiles);
    forecast->trail = g_array_new(FALSE, FALSE, sizeof(Point));
    forecast->baseline_trail = g_array_new(FALSE, FALSE, sizeof(Point));
    test_forecast(forecast, runs, traced, inquiry->progress);
    return forecast;
}

static void *answer_plain(const Inquiry *inquiry, GError **error)
{
    return make_forecast(inquiry, false, error);
}

static void *answer_traced(const Inquiry *inquiry, GError **error)
{
    return make_forecast(inquiry, true, error);
}

static void free_forecast(void *data)
{
    Forecast *forecast = data;
    g_array_unref(forecast->trail);
    g_array_unref(forecast->baseline_trail);
    shape_free(forecast->shape);
    g_free(forecast->quantiles);
    prediction_unref(forecast->prediction);
    g_free(forecast);
}

const QueryType forecast_query = {answer_plain, free_forecast, JOB_URGENT, .kept_frames = 50};
const QueryType traced_forecast_query = {answer_traced, free_forecast, JOB_URGENT, .kept_frames = 50};
