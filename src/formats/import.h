/* Reads a file of results into a store. doc/reference/formats.md describes the formats. */
#pragma once

#include "base/input.h"
#include "base/number.h"
#include "base/progress.h"
#include "store/campaigns.h"
#include "store/store.h"

typedef struct ImportOptions {
    const char *name;   /* of the campaign; NULL for the file's */
    const char *system; /* for all the runs; NULL for the one that they name, or else "imported" */
    StabilityRule rule;
    bool measure_given, threshold_given; /* so that they win over a file's own */
    /* These settle what a table leaves open. */
    const char *time_unit; /* one that units_seconds_in knows, or NULL */
    DecimalSign decimal;
    const char *time_column; /* or NULL, like the lists below */
    const char *const *ignored_columns, *const *benchmark_columns, *const *parameter_columns,
                                                                       *const *counter_columns;
    bool auto_warmup; /* sets that of every Series, also in a file that was imported before */
} ImportOptions;

#define IMPORT_OPTIONS_DEFAULT ((ImportOptions){.rule = STABILITY_RULE_DEFAULT})

typedef struct {
    GArray *campaigns;  /* of StoreId: one, unless the file names several */
    bool known;         /* these campaigns already held the file, so nothing was added */
    GPtrArray *notices; /* of strings: what was left out or looked odd. The store has them too. */
} ImportResult;

/* Recognises the format by content. Stores all of the file, or nothing. `progress` may be NULL. */
ImportResult *import_input(Store *store, InputFile *input, const ImportOptions *options, Progress *progress,
                           GError **error);

/* The same, for a path or "-". */
ImportResult *import_file(Store *store, const char *path, const ImportOptions *options, Progress *progress,
                          GError **error);

void import_result_free(ImportResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ImportResult, import_result_free)

/* Imports a file or "-" into `store`, which is meant to be STORE_IN_MEMORY. What
 * the import has to say is added to `notices` (of strings), which may be NULL. */
bool runs_file_import(Store *store, const char *path, GPtrArray *notices, GError **error);
