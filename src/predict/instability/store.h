/* What the store knows that stability models can use. */
#pragma once

#include "golang/scan.h"
#include "predict/instability/data.h"
#include "store/campaigns.h"
#include "store/features.h"

/* Keeps the features of those of the scan's functions that the campaign's benchmarks measure. */
bool stability_keep_source(Store *store, StoreId campaign, const Scan *scan, GError **error);

/* Tables for 5, 10, 20 and 30 iterations, from each benchmark's newest campaign on each system. A Go
 * benchmark's project is its module; any other's is its campaign, and it has no features. It is an error if
 * no benchmark has five runs. */
StabilityData *stability_data_from_store(Store *store, GError **error);

/* "IMPORTPATH.BenchmarkName" from the name of a Go benchmark or sub-benchmark; NULL for any other name. The
 * caller frees it. */
char *stability_function_of(const char *benchmark_name);

/* Sets `*source` to what the series' campaign kept of its function, or to NULL. */
bool stability_find_source(Store *store, const Series *series, StoredSource **source, GError **error);

/* Names a row as the published data does, from its package, its file and what follows the package in a
 * benchmark's name. The caller frees it. */
char *stability_row_name(const char *package, const char *file, const char *function);

/* Each benchmark's newest Series on each system, among those that have five good runs and did not fail, the
 * newest first. `packages` is a set of import paths to keep to, or NULL for every benchmark of any kind. */
GPtrArray *stability_measured_series(Store *store, GHashTable *packages, GError **error);
