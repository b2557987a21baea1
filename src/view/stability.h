/* Stability models and their chances, as text and as JSON. */
#pragma once

#include "predict/instability/model.h"

#include <json.h>

/* What it learned from, and its held-out scores, as safe text. The caller frees the result. */
char *stability_model_to_text(const StabilityModel *model, size_t width);
json_object *stability_model_to_json(const StabilityModel *model);

/* Sets `p_unstable` and `prediction`; both are null where there is no chance. Returns the latter. */
json_object *stability_chance_to_json(json_object *object, const StabilityChance *chance);
