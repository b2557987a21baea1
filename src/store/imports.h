/* What only an import needs of the store: to know a file again, and to write many runs in any order. */
#pragma once

#include "store/runs.h"

/* The ids (StoreId) of the campaigns that were imported from content with this digest; NULL on an error. */
GArray *store_imported_campaigns(Store *store, const char *digest, GError **error);

bool store_set_digest(Store *store, StoreId campaign, const char *digest, GError **error);

/* Writes one new benchmark's runs. Set `benchmark`, and leave the rest 0. */
typedef struct {
    StoreId benchmark;
    gint64 written, good, failed;
    gint64 last_number;
    bool out_of_order;
} RunWriter;

#define RUN_NUMBER_MAX G_MAXINT32

/* Runs are ordered by `number`, from 0 to RUN_NUMBER_MAX, and those with the same number as they came. */
bool run_writer_add(Store *store, RunWriter *writer, gint64 number, const Run *run, GError **error);

/* Must follow the last run, in the same transaction. */
bool run_writer_finish(Store *store, const RunWriter *writer, GError **error);
