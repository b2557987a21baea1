/* What stability models learn from: benchmarks, their source features, and how much they varied after a
 * number of iterations. This is the layout that Laaber, Basmaci and Salza (2021) published. */
#pragma once

#include "golang/features.h"
#include "stats/measure.h"

#include <glib.h>

typedef struct {
    const char *project, *name;
    double features[FEATURE_COUNT]; /* all NaN for a benchmark with no source */
    double percent[MEASURE_COUNT];  /* the variability after the table's iterations; NaN where unknown */
    const double *times_s;          /* its first runs, in order */
    size_t time_count;              /* may be 0, or more than the table's iterations */
} StabilityRow;

typedef struct {
    size_t iterations;
    const char *source; /* for messages: the file that its first row came from, or the store */
    size_t count;
    StabilityRow *rows;
} StabilityTable;

/* Owns its tables and all that they point to. Once filled, threads may share it. */
typedef struct StabilityData StabilityData;

StabilityData *stability_data_new(void);
void stability_data_free(StabilityData *data);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StabilityData, stability_data_free)

/* Copies the row, with its texts and times, to the table for `iterations`. Returns false, and adds nothing,
 * if that table has the benchmark already. */
bool stability_data_add(StabilityData *data, size_t iterations, const char *source, const StabilityRow *row);

/* Adds a CSV file, or "-", in the published layout. Each row's `executions` chooses its table. The file needs
 * the 116 features and at least one measure: rciw99mjhd, rciw99 or rmadhd. */
bool stability_data_read(StabilityData *data, const char *path, GError **error);

/* Gives times to the rows that have been added, from a file of runs (see runs_file_import) whose benchmarks
 * are named PROJECT:FUNCTION. It is an error if none of them matches. */
bool stability_data_read_runs(StabilityData *data, const char *path, GError **error);

/* Tables are in ascending order of iterations, and none is empty. */
size_t stability_data_table_count(const StabilityData *data);
const StabilityTable *stability_data_table(const StabilityData *data, size_t index);

/* NULL if there is none. */
const StabilityTable *stability_data_find(const StabilityData *data, size_t iterations);

/* The published column that holds a measure. */
const char *stability_column_name(Measure measure);

/* A number from 0 for each row's project, as folds_by_group takes them. Free with g_free. */
size_t *stability_table_projects(const StabilityTable *table, size_t *project_count);

/* For a row whose measure is known. */
static inline bool stability_row_unstable(const StabilityRow *row, StabilityRule rule)
{
    return row->percent[rule.measure] >= rule.threshold_percent;
}
