/* A bisection as JSON; see doc/reference/json.md. */
#pragma once

#include "base/json.h"
#include "results/bisection.h"

/* Sets keys of `root`. */
void bisection_write_json(const Campaign *campaign, const Bisection *bisection, json_object *root);
