/* What predict, train and study share: their flags' values, and where they learn from. */
#pragma once

#include "cli/cli.h"
#include "predict/distribution/dataset.h"
#include "render/document.h"

enum { LEARNING_MAX_RUNS = 1000000000, LEARNING_MAX_THREADS = 256 };

/* Leaves `*count` alone if `text` is NULL. */
bool learning_parse_count(const char *flag, const char *text, size_t least, size_t most, size_t *count,
                          GError **error);

/* A count, or "all" for ALL_RUNS. */
bool learning_parse_runs(const char *text, size_t *runs, GError **error);

/* Without the "system:" that may stand before it. NULL stays NULL. */
const char *learning_system(const char *name);

/* sources_load, with its notices on stderr. */
GPtrArray *learning_datasets(Invocation *call, char *const *sources, const char *from, const char *to,
                             bool pooled, GError **error);

/* Prints an array of sentences on stderr. */
void learning_warn(const GPtrArray *notices);

/* A WaitReporter (study/study.h) that writes on stderr. */
void learning_report_wait(const char *campaign, void *data);

/* Prints and frees it. */
void learning_print(Document *document);

/* The flag for a report with figures; whether its value, which may be NULL, names a folder or a known format;
 * and writing it. */
#define LEARNING_OUTPUT_OPTION(path)                                                                         \
    {                                                                                                        \
        "output", 'o', 0, G_OPTION_ARG_FILENAME, &(path),                                                    \
            N_("Also write a report with figures: FILE.html, or FOLDER/ with each table and figure"),        \
            N_("PATH")                                                                                       \
    }
bool learning_check_output(const char *path, GError **error);
bool learning_write_report(const Document *report, const char *path, GError **error);
