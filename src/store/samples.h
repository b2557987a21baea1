/* The many values of a metric that one run gives, such as the latencies of its requests. */
#pragma once

#include "store/campaigns.h"
#include "store/runs.h"

typedef struct {
    gint64 run;   /* its number among the benchmark's good, failed and left-out runs, from 1 */
    gint64 round; /* as in Run */
    StoreId metric;
    const double *values; /* finite, in the order in which they were printed */
    size_t count;
} RunSamples;

/* RunSamples.run for the benchmark's next run; 0 on an error. */
gint64 store_next_run_number(Store *store, StoreId benchmark, GError **error);

/* After any that the run has already. Call it in the transaction that adds the run. */
bool store_add_samples(Store *store, StoreId benchmark, const RunSamples *samples, GError **error);

/* In order, up to the last run that `series` counts. A run's come in pieces of at most 100,000, each valid
 * during its visit. */
typedef void (*SamplesVisitor)(const RunSamples *samples, void *data);
bool store_each_samples(Store *store, const Series *series, SamplesVisitor visit, void *data, GError **error);

/* Adds to `table->sampled`, for a table that store_read_runs has filled. `metric` may be NULL for all. */
bool store_read_samples(Store *store, StoreId benchmark, const char *metric, RunTable *table, GError **error);

/* Sets Series.auto_warmup for all of the campaign's. */
bool store_set_auto_warmup(Store *store, StoreId campaign, bool on, GError **error);
