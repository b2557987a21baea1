/* varscope's own JSON of raw runs, which doc/reference/export.md describes. */
#pragma once

#define JSON_RUNS_FORMAT "varscope-runs"

/* It rises only for a change that an older reader would misread. */
enum { JSON_RUNS_VERSION = 1 };
