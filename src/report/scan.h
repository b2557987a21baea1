/* A scan of Go source, as text and as JSON. */
#pragma once

#include "gosource/scan.h"

#include <json.h>

/* A table for each package, as safe text. The caller frees the result. */
char *scan_to_text(const Scan *scan, size_t width);

json_object *scan_to_json(const Scan *scan);
