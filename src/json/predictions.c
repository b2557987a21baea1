#include "json/predictions.h"

#include "base/json.h"
#include "view/prediction.h"

/* Distributions */

static void set_quantiles(json_object *object, const char *key, const double *quantiles)
{
    json_object *array = json_set_array(object, key);
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        json_object_array_add(array, json_new_number(quantiles[i]));
}

static void set_percentiles(json_object *object, const Prediction *prediction)
{
    for (size_t i = 0; i < PERCENTILE_COUNT; i++) {
        json_object *percentile = json_set_object(object, percentile_names[i]);
        json_set_number(percentile, "value", prediction->percentiles_s[i]);
        json_set_number(percentile, "low", prediction->ranges[i].low_s);
        json_set_number(percentile, "high", prediction->ranges[i].high_s);
        json_set_number(percentile, "typical_error", prediction->typical_error_percent[i]);
    }
}

/* Null unless they are known. */
static json_object *set_known_percentiles(json_object *parent, const char *key, const double *values_s,
                                          bool known)
{
    json_object *object = known ? json_object_new_object() : NULL;
    for (size_t i = 0; known && i < PERCENTILE_COUNT; i++)
        json_set_number(object, percentile_names[i], values_s[i]);
    json_object_object_add(parent, key, object);
    return object;
}

static void set_scores(json_object *object, const Prediction *prediction)
{
    const PredictionScore *score = &prediction->score;
    const Summary *summary = prediction_measured(prediction);
    json_set_number(object, "ks", score->ks);
    json_set_number(object, "ks_seconds", score->ks_seconds);
    json_set_number(object, "p95_error", score->p95_error_percent);
    json_object *measured =
        set_known_percentiles(object, "measured", prediction->measured_s, summary != NULL);
    if (summary)
        json_set_count(measured, "n", summary->n);
    json_object *baseline = set_known_percentiles(object, "baseline", prediction->baseline_s,
                                                  !isnan(prediction->baseline_s[PERCENTILE_50]));
    if (!baseline || !prediction_is_scored(prediction))
        return;
    json_set_number(baseline, "ks", score->baseline_ks);
    json_set_number(baseline, "ks_seconds", score->baseline_ks_seconds);
    json_set_number(baseline, "p95_error", score->baseline_p95_error_percent);
}

static void set_basis(json_object *parent, const PredictionBasis *basis)
{
    json_object *object = json_set_object(parent, "basis");
    json_set_bool(object, "machine_known", basis->machine_known);
    json_set_count(object, "probes", basis->probes);
    if (basis->probes > 0)
        json_set_number(object, "mood", basis->mood_percent);
    json_set_count(object, "past_runs", basis->past_runs);
    json_set_count(object, "past_campaigns", basis->past_campaigns);
    json_set_number(object, "past_weight", basis->past_weight);
    json_set_bool(object, "past_differs", basis->past_differs);
}

static void set_context(json_object *object, const Prediction *prediction)
{
    json_object *similars = json_set_array(object, "similar");
    for (size_t i = 0; i < prediction->similar_count; i++) {
        json_object *similar = json_append_object(similars);
        json_set_text(similar, "benchmark", prediction->similar[i].name);
        json_set_text(similar, "system", prediction->similar[i].system);
        json_set_number(similar, "distance", prediction->similar[i].distance);
        json_set_number(similar, "median", prediction->similar[i].median_s);
        json_set_number(similar, "spread", prediction->similar[i].spread_percent);
    }
    static const char *const names[WARNING_COUNT] = {"unfamiliar", "missing_counters", "constant_times",
                                                     "learned_from", "approximate"};
    json_object *warnings = json_set_array(object, "warnings");
    for (Warning warning = 0; warning < WARNING_COUNT; warning++)
        if (prediction->warnings[warning]) {
            json_object *item = json_append_object(warnings);
            json_set_text(item, "kind", names[warning]);
            json_set_text(item, "text", prediction_warning(warning));
        }
}

json_object *prediction_to_json(const Prediction *prediction, const char *campaign)
{
    json_object *object = json_object_new_object();
    const Model *model = prediction->model;
    json_set_text(object, "campaign", campaign);
    json_set_text(object, "benchmark", prediction->benchmark);
    json_set_text(object, "system", model->to ? model->to : prediction->system);
    json_set_text(object, "from_system", prediction->system);
    json_set_text(object, "model", model->name);
    json_set_text(object, "method", model->method->name);
    json_set_count(object, "from_runs", prediction->from_runs);
    json_set_number(object, "expected_ks", prediction->expected_ks);
    json_set_number(object, "expected_ks_seconds", prediction->expected_ks_seconds);
    set_scores(object, prediction);
    set_basis(object, &prediction->basis);
    json_set_number(object, "mean", prediction->distribution.mean_s);
    set_percentiles(object, prediction);
    set_context(object, prediction);
    set_quantiles(object, "quantiles", prediction->distribution.quantiles_s);
    const double mean_s = prediction->distribution.mean_s;
    double relative[QUANTILE_COUNT];
    for (size_t i = 0; i < QUANTILE_COUNT; i++)
        relative[i] = mean_s > 0 ? fmin(prediction->distribution.quantiles_s[i] / mean_s, FLT_MAX) : 1;
    set_quantiles(object, "relative_quantiles", relative);
    return object;
}

json_object *training_to_json(const Model *model, double error_percent)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "model", model->name);
    json_set_text(root, "method", model->method->name);
    json_set_text(root, "from_system", model->from);
    json_set_text(root, "system", model->to ? model->to : model->from);
    json_set_count(root, "benchmarks", model->benchmark_count);
    json_set_number(json_set_object(root, "typical_error"), "p95", error_percent);
    return root;
}

static void set_score(json_object *root, const char *key, CalibrationScore score)
{
    json_object *object = json_set_object(root, key);
    json_set_number(object, "ks", score.ks);
    json_set_number(object, "ks_seconds", score.ks_seconds);
    json_object *errors = json_set_object(object, "typical_error");
    for (size_t i = 0; i < PERCENTILE_COUNT; i++)
        json_set_number(errors, percentile_names[i], score.typical_error_percent[i]);
}

static json_object *calibration_to_json(const Calibration *calibration)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "campaign", calibration->campaign);
    json_set_text(root, "system", calibration->system);
    json_set_text(root, "method", calibration->method->name);
    json_set_count(root, "benchmarks", calibration->benchmark_count);
    json_set_count(root, "runs", calibration->typical_runs);
    json_set_count(root, "from_runs", calibration->from_runs);
    set_score(root, "calibrated", calibration->calibrated);
    set_score(root, "default", calibration->by_default);
    set_score(root, "normal", calibration->normal_fit);
    json_set_bool(root, "adopted", calibration->adopted);
    return root;
}

static void set_pair(json_object *object, const Calibration *pair)
{
    json_set_text(object, "from_system", pair->system);
    json_set_text(object, "system", pair->to);
    json_set_count(object, "benchmarks", pair->benchmark_count);
    set_score(object, "calibrated", pair->calibrated);
    set_score(object, "source", pair->unchanged);
    set_score(object, "scaled", pair->scaled);
    set_score(object, "typical", pair->typical);
}

json_object *calibrations_to_json(const GPtrArray *calibrations)
{
    json_object *root = calibration_to_json(calibrations->pdata[0]);
    json_object *others = json_set_array(root, "other_systems"), *pairs = json_set_array(root, "pairs");
    for (guint i = 1; i < calibrations->len; i++) {
        const Calibration *calibration = calibrations->pdata[i];
        if (calibration->to)
            set_pair(json_append_object(pairs), calibration);
        else
            json_object_array_add(others, calibration_to_json(calibration));
    }
    return root;
}

/* Instability */

static void describe_score(json_object *object, const HeldOutScore *score, double threshold_percent)
{
    json_set_number(object, "threshold", threshold_percent);
    json_set_number(object, "auc", score->auc);
    json_set_number(object, "mcc", score->mcc);
    json_set_number(object, "ece", score->ece);
    json_set_number(object, "brier", score->brier);
    json_set_number(object, "base_rate_brier", score->base_brier);
}

json_object *stability_model_to_json(const StabilityModel *model)
{
    json_object *root = json_object_new_object();
    json_set_text(root, "model", model->name);
    json_set_text(root, "measure", measure_names[model->measure]);
    json_set_count(root, "iterations", model->iterations);
    json_set_count(root, "benchmarks", model->benchmark_count);
    json_set_count(root, "projects", model->project_count);
    json_set_text(root, "classifier", model->chosen ? model->chosen->classifier->name : NULL);
    json_set_number(root, "classifier_auc", model->chosen ? model->chosen->auc : NAN);
    json_set_number(root, "classifier_mcc", model->chosen ? model->chosen->mcc : NAN);
    json_object *scores = json_set_array(root, "held_out");
    for (StabilityLevel level = 0; level < LEVEL_COUNT; level++)
        for (size_t threshold = 0; threshold < THRESHOLD_COUNT && stability_model_has_level(model, level);
             threshold++) {
            json_object *score = json_append_object(scores);
            json_set_text(score, "level", stability_level_name(level));
            describe_score(score, &model->scores[level][threshold], threshold_percents[threshold]);
        }
    return root;
}

json_object *stability_chance_to_json(json_object *object, const StabilityChance *chance)
{
    json_set_number(object, "p_unstable", chance->chance);
    if (isnan(chance->chance)) {
        json_object_object_add(object, "prediction", NULL);
        return NULL;
    }
    json_object *prediction = json_set_object(object, "prediction");
    json_set_text(prediction, "level", stability_level_name(chance->level));
    describe_score(json_set_object(prediction, "held_out"), &chance->score, chance->scored_percent);
    return prediction;
}
