/* Both studies as JSON. */
#pragma once

#include "study/file.h"

#include <json.h>

/* Of a complete study. `file` may be NULL. */
json_object *study_to_json(const Findings *findings, const StudyFile *file);
