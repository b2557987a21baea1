/* The runs that the user has named to learn from: campaigns, or files, or with no name the whole store. */
#pragma once

#include "predict/distribution/dataset.h"

/* The datasets (see dataset_load_each) of `query`, whose `campaigns` may name files instead. With `pooled`
 * there is one, of all systems together. `store` may be NULL if there are names. */
GPtrArray *sources_load(Store *store, DatasetQuery query, bool pooled, GPtrArray *notices, GError **error);
