/* The source features of the Go functions that campaigns measured. Models learn from them long after the
 * source has changed or gone. */
#pragma once

#include "store/store.h"

typedef struct {
    char *project, *package, *function;
    char *file; /* without its folder */
    double *features;
    size_t feature_count;
} StoredSource;

void stored_source_free(StoredSource *source);

/* Does nothing if the campaign has the function already. */
bool store_add_source(Store *store, StoreId campaign, const StoredSource *source, GError **error);

/* An array that owns its StoredSource elements; NULL on an error. */
GPtrArray *store_sources(Store *store, StoreId campaign, GError **error);
