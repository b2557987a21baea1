/* A plan for a slow suite, as JSON. */
#pragma once

#include "base/json.h"
#include "results/suite_plan.h"

json_object *suite_plan_to_json(const SuitePlan *plan);
