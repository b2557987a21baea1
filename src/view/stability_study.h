/* A study of stability, as text and as JSON. */
#pragma once

#include "study/stability_findings.h"

#include <json.h>

/* The tests are shown for a single setting, and for a grid only `with_all_tests`. */
char *stability_study_to_text(const StabilityFindings *findings, bool with_all_tests, size_t width);

json_object *stability_study_to_json(const StabilityFindings *findings);
