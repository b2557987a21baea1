/* The grids of a study of distributions, as text and as JSON. */
#pragma once

#include "study/distribution.h"

#include <json.h>

/* Safe for a terminal; the caller frees it. */
char *distribution_study_to_text(const GPtrArray *grids, bool per_benchmark, size_t width);

json_object *distribution_study_to_json(const GPtrArray *grids);
