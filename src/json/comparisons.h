/* Comparisons as JSON. doc/reference/json.md lists the keys. */
#pragma once

#include "results/comparisons.h"

#include <json.h>

/* Adds to `comparisons` and the arrays beside it, which it makes if `root` has none. So it may be called for
 * each of several campaigns, or with NULL. */
void comparisons_write_json(const Comparisons *comparisons, json_object *root);
