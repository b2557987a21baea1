/* Predicted distributions, as text and as JSON. */
#pragma once

#include "predict/distribution/forecast.h"

#include <json.h>

/* Safe for a terminal; the caller frees it. */
char *forecast_to_text(const Forecast *forecast, size_t width);

json_object *forecast_to_json(const Forecast *forecast);
