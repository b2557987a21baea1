/* Sweeps as JSON. doc/reference/json.md describes the keys. */
#pragma once

#include "results/sweeps.h"

/* Appends an object for each sweep to `array`. */
void sweeps_write_json(const Sweeps *sweeps, const Campaign *campaign, json_object *array);
