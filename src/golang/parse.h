/* Runs the Go parser on a folder, and reads what it prints. */
#pragma once

#include "golang/scan.h"

/* Sets the scan's Go version, graph and warnings, from its folder. `tags` may be NULL. */
bool parse_project(Scan *scan, const char *tags, Progress *progress, GError **error);
