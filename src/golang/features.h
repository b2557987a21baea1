/* The 116 source features of Laaber, Basmaci and Salza (2021), under the names and in the order of their
 * published data: 58 counts summed over the code that a benchmark reaches (code_X), then the same 58 for the
 * benchmark function alone (bench_X). doc/methods/features.md says how each is counted. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { FEATURE_KINDS = 58, FEATURE_COUNT = 2 * FEATURE_KINDS };

/* Such as "code_loops" or "bench_net/http", for a feature below FEATURE_COUNT. */
const char *features_name(size_t feature);

/* FEATURE_COUNT for an unknown name. */
size_t features_find(const char *name);

/* What a feature counts, below FEATURE_KINDS. code_X and bench_X are of one kind. */
size_t features_kind(size_t feature);

/* FEATURE_KINDS for an unknown name, such as one that still has its "code_". */
size_t features_find_kind(const char *name);

/* Whether other functions than the benchmark add to the feature. */
bool features_summed(size_t feature);

/* Whether a call into this package of the standard library adds to a kind. It may add to several. */
bool features_kind_covers(size_t kind, const char *import_path);
