/* The Go program that parses and type-checks for a scan. It ships as source, in data/goscan. */
#pragma once

#include "golang/toolchain.h"

/* The program's path in the user's cache, where it is built once for each toolchain and version of its
 * source. Any number of processes may ask at once. The caller frees the result. */
char *helper_provide(const Toolchain *toolchain, Progress *progress, GError **error);
