/* Finding the benchmarks in a Go test binary: one command lists its functions, and then one for each runs a
 * single iteration of it, since only running reveals sub-benchmarks. */
#pragma once

#include "remote/launch.h"

typedef struct {
    GPtrArray *functions; /* those left to run; NULL until they are listed */
    GPtrArray *paths;     /* of the benchmarks found so far */
    GPtrArray *left_out;  /* functions to pass over, which the caller sets and owns; or NULL */
} GoDiscovery;

/* Leaves it all zeros, as it starts. */
void go_discovery_clear(GoDiscovery *discovery);

/* The words of the next command, which stay the same until go_discovery_take. */
char **go_discovery_words(const GoDiscovery *discovery, const BenchmarkSpec *spec, const char *binary);

/* Takes that command's result; false if the binary could not list its functions. It has ended when no
 * function is left. */
bool go_discovery_take(GoDiscovery *discovery, const BenchmarkSpec *spec, const LaunchResult *result);
