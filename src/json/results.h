/* Results and status as JSON. doc/reference/json.md describes the keys. */
#pragma once

#include "results/result.h"

#include <json.h>

/* Appends to `series` an object for each benchmark and metric. */
bool report_write_json(Store *store, const Campaign *campaign, const ResultOptions *options,
                       json_object *series, Progress *progress, GError **error);

/* Appends one object to `campaigns`. */
bool status_write_json(Store *store, const Campaign *campaign, json_object *campaigns, GError **error);

/* Sets `problems` in the object, with kind, text, file and line for each. */
void problems_to_json(json_object *object, const GPtrArray *problems);
