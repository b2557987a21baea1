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
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredSource, stored_source_free)

/* Does nothing if the campaign has the function already. */
bool store_add_source(Store *store, StoreId campaign, const StoredSource *source, GError **error);

/* Sets `*source` to NULL if the campaign has none of that function. */
bool store_find_source(Store *store, StoreId campaign, const char *package, const char *function,
                       StoredSource **source, GError **error);

/* The packages of a project that any campaign has a source of. */
GPtrArray *store_source_packages(Store *store, const char *project, GError **error);
