/* A campaign's rows as they were written, for handing them on. */
#pragma once

#include "store/campaigns.h"
#include "store/runs.h"

/* The run, and what it points to, is valid during the call. */
typedef void (*RunVisitor)(const Run *run, void *data);

/* The good and failed runs that `benchmark` counts, and the counted runs among them, in order and one at a
 * time. Later ones are left out, so that two passes over a live campaign agree. */
bool store_each_run(Store *store, const Series *benchmark, RunVisitor visit, void *data, GError **error);

/* Fills in the name, unit and direction. The caller frees the first two. */
bool store_describe_metric(Store *store, StoreId metric, MetricColumn *series, GError **error);

typedef struct {
    StoreId id;
    char *system, *node;
    char *record; /* JSON */
} StoredMachine;

/* Of StoredMachine, oldest first; NULL on an error. */
GPtrArray *store_machines(Store *store, StoreId campaign, GError **error);
