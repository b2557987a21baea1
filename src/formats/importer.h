/* What a format's reader hands its runs to. It adds campaigns and benchmarks as they first appear. */
#pragma once

#include "formats/import.h"
#include "store/imports.h"

typedef struct {
    Store *store;
    Input *input;
    const ImportOptions *options;
    /* The rest is private. */
    Progress *progress;
    RunLoader *loader;
    ImportResult *result;
    GHashTable *campaigns; /* of StoreId, by the name in the file */
    GHashTable *targets;   /* by RunOrigin */
    size_t run_count;
    off_t reported_bytes;
} Importer;

/* Whose run it is. What the file does not say is "", and gets a default. */
typedef struct {
    const char *campaign, *system, *benchmark;
} RunOrigin;

void importer_init(Importer *importer, Store *store, Input *input, const ImportOptions *options,
                   Progress *progress);
void importer_clear(Importer *importer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Importer, importer_clear)

/* `number` is the run's place in its benchmark, up to RUN_NUMBER_MAX; 0 for all keeps the file's order. */
bool importer_add_run(Importer *importer, const RunOrigin *origin, gint64 number, const Run *run,
                      GError **error);

void importer_add_notice(Importer *importer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Completes the campaigns, and marks them with `digest`. Fails if there was no run. */
ImportResult *importer_finish(Importer *importer, const char *digest, GError **error);
