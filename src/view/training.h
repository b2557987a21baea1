/* What training a model or calibrating a system came to, as text and as JSON. The texts are safe for a
 * terminal, and the caller frees them. */
#pragma once

#include "predict/distribution/calibration.h"

#include <json.h>

char *training_to_text(const Model *model, size_t width);
json_object *training_to_json(const Model *model);

/* For the result of calibration_judge. */
char *calibrations_to_text(const GPtrArray *calibrations, size_t width);
json_object *calibrations_to_json(const GPtrArray *calibrations);
