/* What a format's writer takes its runs from. It has been through them once, so that a header can name every
 * column, and it holds no run, and only one campaign's series, in memory. */
#pragma once

#include "store/raw.h"

#include <stdio.h>

typedef struct {
    Store *store;
    const GPtrArray *campaigns;
    GPtrArray *states;     /* see run_source_series */
    GPtrArray *parameters; /* their names, as they first appear */
    GArray *metrics;       /* of MetricColumn without values: all but `time`, as they first appear */
    GHashTable *positions; /* see run_source_position */
    bool with_output;      /* otherwise the runs and series are without what failed runs printed */
    bool has_rounds, has_processes, has_failures, has_counted;
    bool spans_systems; /* some campaign does */
} RunSource;

RunSource *run_source_new(Store *store, const GPtrArray *campaigns, bool with_output, GError **error);
void run_source_free(RunSource *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunSource, run_source_free)

/* The Series of the campaign at `index`, as they were when the source was made, though it may have run on. */
GPtrArray *run_source_series(const RunSource *source, guint index, GError **error);

/* Of the reading's metric, in `metrics`. */
size_t run_source_position(const RunSource *source, const Reading *reading);

typedef struct {
    const Campaign *campaign;
    const Series *benchmark;
    size_t
        number; /* within the benchmark, from 1; a counted run takes none, and has that of the run before */
} RunPlace;

typedef void (*PlacedRunVisitor)(const RunPlace *place, const Run *run, void *data);

/* The good, failed and counted runs, a benchmark at a time. */
bool run_source_each(const RunSource *source, PlacedRunVisitor visit, void *data, GError **error);

/* The writers. The caller checks the stream for errors. */
typedef bool (*RunWriter)(const RunSource *source, FILE *stream, GError **error);
bool csv_write_runs(const RunSource *source, FILE *stream, GError **error);
bool json_write_runs(const RunSource *source, FILE *stream, GError **error);
bool go_write_runs(const RunSource *source, FILE *stream, GError **error);

/* varscope's own JSON of raw runs, which doc/reference/json.md describes. */

#define JSON_RUNS_FORMAT "varscope-runs"

/* It rises only for a change that an older reader would misread. */
enum { JSON_RUNS_VERSION = 1 };
