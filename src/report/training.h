/* What training a model or calibrating a system came to, as text and as JSON. The texts are safe for a
 * terminal, and the caller frees them. */
#pragma once

#include "predict/calibration.h"

#include <json.h>

char *training_to_text(const Model *model, size_t width);
json_object *training_to_json(const Model *model);

char *calibration_to_text(const Calibration *calibration, size_t width);
json_object *calibration_to_json(const Calibration *calibration);
