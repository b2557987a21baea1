/* What only an import needs of the store: to know a file again, and to write many runs in any order. */
#pragma once

#include "store/runs.h"

/* The ids (StoreId) of the campaigns that were imported from content with this digest; NULL on an error. */
GArray *store_imported_campaigns(Store *store, const char *digest, GError **error);

bool store_set_digest(Store *store, StoreId campaign, const char *digest, GError **error);

/* Writes the runs of new benchmarks, within one transaction. It holds a bounded number back and writes them a
 * benchmark at a time, since rows that alternate between benchmarks take the store several times as long. */
typedef struct RunLoader RunLoader;

/* One benchmark's place in a loader, which owns it. */
typedef struct RunQueue RunQueue;

RunLoader *run_loader_new(Store *store);
void run_loader_free(RunLoader *loader);

RunQueue *run_loader_add_benchmark(RunLoader *loader, StoreId benchmark);

#define RUN_NUMBER_MAX G_MAXINT32

/* Runs are ordered by `number`, from 0 to RUN_NUMBER_MAX, and those with the same number as they came. */
bool run_loader_add(RunLoader *loader, RunQueue *queue, gint64 number, const Run *run, GError **error);

/* Must follow the last run. */
bool run_loader_finish(RunLoader *loader, GError **error);
