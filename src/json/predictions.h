/* Predictions and trained models as JSON. */
#pragma once

#include "predict/distribution/calibration.h"
#include "predict/instability/model.h"
#include "results/prediction.h"

#include <json.h>

json_object *prediction_to_json(const Prediction *prediction, const char *campaign);
json_object *training_to_json(const Model *model, double error_percent);

/* For the result of calibration_judge. */
json_object *calibrations_to_json(const GPtrArray *calibrations);

json_object *stability_model_to_json(const StabilityModel *model);

/* Sets `p_unstable` and `prediction`; both are null where there is no chance. Returns the latter. */
json_object *stability_chance_to_json(json_object *object, const StabilityChance *chance);
