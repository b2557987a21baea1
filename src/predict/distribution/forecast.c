#include "predict/distribution/forecast.h"

#include "predict/distribution/blend.h"

/* A machine that the model has not learned from may drift more than those that it has. */
static const DriftAllowance unknown_machine = {
    .reaches = 2.1, .most = 0.022, .median_factor = 1.12, .tail_factor = 1.35, .moves_tails = true};

/* A short past has missed many of the moods that the probes know. */
static const double machine_worth_runs = 60;

bool forecast_uses_background(const Model *model)
{
    return model->method->kind == METHOD_OWN && model->use == USE_FEW_RUNS;
}

PredictionBasis forecast_make(const Model *model, const RunTable *runs, const Background *background,
                              MethodOutput *estimate)
{
    PredictionBasis basis = {.machine_known = model->to || background->system_known};
    method_estimate(model->method, model->state, runs, estimate);
    if (model->assessment)
        assessment_complete(model->assessment, runs->count, estimate);
    if (!forecast_uses_background(model))
        return basis;

    if (!basis.machine_known)
        ranges_allow_for_drift(estimate, &unknown_machine);
    const MoodFit mood = moods_apply(&background->moods, runs_times(runs), runs->count, estimate);
    if (mood.known) {
        basis.machine_known = true;
        basis.machine_weight = mood.weight;
        basis.probes = background->moods.usual_count;
        basis.mood_percent = 100 * expm1(mood.slowdown);
    }
    const PastFit fit = past_apply(&background->past, runs_times(runs), runs->count,
                                   mood.weight * machine_worth_runs, estimate);
    if (fit.compared) {
        basis.past_runs = background->past.count;
        basis.past_campaigns = background->past.campaigns;
        basis.past_weight = fit.weight;
        basis.past_differs = fit.differs;
    }
    return basis;
}

/* For normal errors it is a fifth of the range, and those of the moods are nearly so. The rest have heavy
 * tails. */
double forecast_typical_error_percent(const PredictionBasis *basis, Range range, double predicted_s)
{
    const double share = between(0.16, 0.22, basis->machine_weight);
    const double low_s = fmax(range.low_s, predicted_s / 100);
    return predicted_s > 0 ? 100 * expm1(share * log(range.high_s / low_s)) : 0;
}
