/* What a format's reader hands its runs to. It adds campaigns and benchmarks as they first appear. */
#pragma once

#include "formats/import.h"
#include "store/imports.h"

enum { IMPORT_MAX_BENCHMARKS = 1000000, IMPORT_MAX_PARAMETERS = 100, IMPORT_NAMES_LISTED = 8 };

typedef struct {
    Store *store;
    InputFile *input;
    const ImportOptions *options;
    bool against_first; /* as in Campaign; a reader may set it before its first run */
    GHashTable
        *failed; /* a reader adds the names of benchmarks that failed, however many good runs they have */
    ImportResult *result;
    /* The rest is private. */
    GHashTable *described; /* of Series, by name */
    Progress *progress;
    RunLoader *loader;
    GHashTable *campaigns; /* of StoreId, by the name in the file */
    GHashTable *targets;   /* by RunOrigin */
    GHashTable *names;     /* how often importer_unique_name has seen each */
    GArray *readings;      /* gathered for the next run */
    size_t run_count;
    off_t reported_bytes;
    char *first_system; /* as the file names it */
} Importer;

/* Whose run it is. What the file does not say is "", and gets a default. */
typedef struct {
    const char *campaign, *system, *benchmark;
} RunOrigin;

void importer_init(Importer *importer, Store *store, InputFile *input, const ImportOptions *options,
                   Progress *progress);
void importer_clear(Importer *importer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Importer, importer_clear)

/* `number` is the run's place in its benchmark, up to RUN_NUMBER_MAX; 0 for all keeps the file's order. */
bool importer_add_run(Importer *importer, const RunOrigin *origin, gint64 number, const Run *run,
                      GError **error);

bool importer_has_benchmark(const Importer *importer, const RunOrigin *origin);

/* Before a benchmark's first run: gives it its base name and parameters, on every system and in every
 * campaign of the file. parameters_name makes a `name` for one that has none of its own. Without this,
 * they are taken from a name like "sort (size=10)" or "BenchmarkSort/size=10". */
void importer_describe_benchmark(Importer *importer, const char *name, const char *base_name,
                                 const Parameters *parameters);

/* For a file that describes its campaigns and benchmarks before their runs. */

/* Takes the date and the settings from `campaign`. --name replaces the name of one that `is_alone` in its
 * file. Returns its id, or 0. */
StoreId importer_declare_campaign(Importer *importer, const char *name_in_file, bool is_alone,
                                  Campaign campaign, GError **error);

/* Takes all but the names from `benchmark`, and sets its id and campaign. */
bool importer_declare_benchmark(Importer *importer, const RunOrigin *origin, Series *benchmark,
                                GError **error);

/* Gathers a reading for the next importer_add_read_run. NaN is missing, and is left out. */
bool importer_add_reading(Importer *importer, const char *metric, const char *unit, Direction better,
                          double value, double coverage, GError **error);

/* Adds a run, in the file's order, with the gathered readings. */
bool importer_add_read_run(Importer *importer, const RunOrigin *origin, Run *run, GError **error);

/* The same, but a good run must have a time from 0 up. */
bool importer_add_timed_run(Importer *importer, const RunOrigin *origin, Run *run, GError **error);

/* For files that list each benchmark once: a repeated name gets a number. The caller frees the result. */
char *importer_unique_name(Importer *importer, const char *name);

/* importer_unique_name for the name that parameters_name makes, which is then described. */
char *importer_name_benchmark(Importer *importer, const char *base_name, const Parameters *parameters);

/* For a file without runs. `how` is the option or the file that has them. Returns false. */
bool importer_refuse_summaries(const Importer *importer, const char *tool, const char *how, GError **error);

void importer_add_notice(Importer *importer, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A notice that lists an array of names, unless it is empty. `format` takes the list. */
void importer_list_in_notice(Importer *importer, const char *format, const GPtrArray *names);

/* Makes an error a question (base/question.h) for --unit. Returns false. */
bool importer_offer_units(GError **error);

/* Completes the campaigns, and marks them with `digest`. Fails if there was no run. */
ImportResult *importer_finish(Importer *importer, const char *digest, GError **error);

/* The rest also serves live_import.h. */

const char *importer_default_system(const ImportOptions *options);

/* The system that runs are stored under, from the one that the file names, or "". */
const char *importer_system(const Importer *importer, const char *named);

/* Of the content's digest and the options that change what it means: a file that was read in the wrong unit,
 * or for the wrong system, can be imported again. */
char *importer_digest(const char *content_digest, const ImportOptions *options);

bool importer_store_notices(Store *store, StoreId campaign, const GPtrArray *notices, GError **error);

/* Marks the campaign with its digest, and as failed its benchmarks that mostly did, or are named in `failed`.
 */
bool importer_seal_campaign(Store *store, StoreId campaign, const char *digest, GHashTable *failed,
                            GError **error);
