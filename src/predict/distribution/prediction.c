#include "predict/distribution/prediction.h"

#include "base/error.h"

#include <gsl/gsl_statistics_double.h>

static const struct {
    const char *name, *text;
} warnings[WARNING_COUNT] = {
    [WARNING_UNFAMILIAR] = {"unfamiliar",
                            N_("This benchmark is unlike any that the model learned from, so its "
                               "error may be larger than expected.")},
    [WARNING_MISSING_COUNTERS] =
        {"missing_counters", N_("These runs have none of the counters that the model learned from, so it "
                                "goes by their times alone.")},
    [WARNING_CONSTANT_TIMES] =
        {"constant_times", N_("Every run took the same time, so the runs say nothing about the spread.")},
    [WARNING_LEARNED_FROM] = {"learned_from",
                              N_("The model learned from this very benchmark, so a close match "
                                 "with its measured runs proves nothing.")},
    [WARNING_APPROXIMATE] = {"approximate",
                             N_("The method's solver did not converge, so a simpler shape stands in.")},
};

const char *warning_name(Warning warning)
{
    return warnings[warning].name;
}

const char *warning_text(Warning warning)
{
    return _(warnings[warning].text);
}

void prediction_free(Prediction *prediction)
{
    if (prediction)
        model_unref(prediction->model);
    g_free(prediction);
}

/* Where a method has failed to give a number and nothing was held out, the prediction claims the least. */
static void take_estimate(Prediction *prediction, const MethodOutput *estimate)
{
    const Distribution *distribution = &estimate->distribution;
    const double *quantiles = distribution->quantiles_s;
    prediction->distribution = *distribution;
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        prediction->relative[i] =
            distribution->mean_s > 0 ? fmin(quantiles[i] / distribution->mean_s, FLT_MAX) : 1;
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        const double value = quantiles[percentile_indexes[i]];
        const Range range = estimate->ranges[i];
        prediction->percentiles_s[i] = value;
        prediction->ranges[i] = isfinite(range.low_s) && isfinite(range.high_s)
                                    ? (Range){CLAMP(range.low_s, 0, value), fmax(range.high_s, value)}
                                    : (Range){quantiles[0], quantiles[QUANTILE_COUNT - 1]};
    }
    prediction->expected_ks = fmax(0, fmin(estimate->expected_ks, 1));
    prediction->expected_ks_seconds = fmax(0, fmin(estimate->expected_ks_seconds, 1));
}

static void find_warnings(Prediction *prediction, const MethodOutput *estimate, const Series *benchmark,
                          const Observed *runs)
{
    const Catalogue *catalogue = prediction->model->catalogue;
    const bool learns = prediction->model->method->kind != METHOD_BASELINE;
    double least, greatest;
    gsl_stats_minmax(&least, &greatest, runs->times, 1, runs->count);

    bool *found = prediction->warnings;
    found[WARNING_UNFAMILIAR] = estimate->novelty > 1 || catalogue_finds_unfamiliar(catalogue, runs);
    found[WARNING_MISSING_COUNTERS] = learns && catalogue_misses_counters(catalogue, runs);
    found[WARNING_CONSTANT_TIMES] = runs->count > 1 && least == greatest;
    found[WARNING_LEARNED_FROM] =
        learns && benchmark && catalogue_has(catalogue, benchmark->name, benchmark->system);
    found[WARNING_APPROXIMATE] = estimate->approximate;
}

Prediction *prediction_new(Model *model, const Series *benchmark, const RunTable *runs, size_t count,
                           GError **error)
{
    g_autoptr(Observed) observed = observed_new(runs, count);
    if (observed->count == 0) {
        error_set(error, ERROR_INPUT, _("a prediction takes at least one good run with a time"));
        return NULL;
    }
    MethodOutput estimate;
    method_estimate(model->method, model->state, observed, &estimate);
    if (model->assessment)
        assessment_complete(model->assessment, observed->count, &estimate);

    Prediction *prediction = g_new0(Prediction, 1);
    prediction->model = model_ref(model);
    prediction->from_runs = observed->count;
    prediction->similar_count = catalogue_similar(model->catalogue, observed, prediction->similar);
    take_estimate(prediction, &estimate);
    find_warnings(prediction, &estimate, benchmark, observed);
    return prediction;
}
