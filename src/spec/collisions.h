/* Whether two benchmarks can be alive at once, as lockstep needs. */
#pragma once

#include "spec/spec.h"

/* NULL if they can; else a translated clause with the cause and the cure, which the caller frees. */
char *collision_between(const BenchmarkSpec *a, const BenchmarkSpec *b);
