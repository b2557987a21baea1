/* A Go project that needs no Go, and a stability model that is the same everywhere. */
#pragma once

#include "ui/core/sources.h"

/* example.com/shop for a folder with a go.mod; the real scan for any other. */
Scan *project_scan(const ScanRequest *request, Progress *progress, GError **error);

/* It has learned that goroutines and locks make a benchmark unstable, and that widely spread first runs do.
 */
StabilityModel *project_model(Store *store, const char *path, GError **error);
