/* The Go program that parses and type-checks for a scan. It ships as source, in data/goscan. */
#pragma once

#include "golang/scan.h"
#include "golang/toolchain.h"

/* The program's path in the user's cache, where it is built once for each toolchain and version of its
 * source. Any number of processes may ask at once. The caller frees the result. */
char *go_parser_provide(const Toolchain *toolchain, Progress *progress, GError **error);

/* Sets the scan's Go version, graph and warnings, from its folder. `tags` may be NULL. */
bool go_parser_run(Scan *scan, const char *tags, Progress *progress, GError **error);
