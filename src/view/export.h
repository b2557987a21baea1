/* Handing results on: raw runs, or a report. doc/reference/export.md describes the formats. */
#pragma once

#include "formats/run_source.h"
#include "results/steady.h"
#include "view/report.h"

typedef struct {
    Store *store;
    const GPtrArray *campaigns; /* of Campaign; at least one */
    bool as_rivals;             /* there are two, and a report compares the second with the first */
    Progress *progress;
    const guint64 *seed; /* for a report; NULL for each campaign's */
    bool with_output;    /* what failed runs printed, which may hold secrets */
    WarmupChoice warmup; /* for a report; raw runs are always whole */
} ExportRequest;

typedef struct {
    const char *name;          /* as --format takes it */
    const char *extensions[3]; /* with their dot, the usual one first */
    const char *description;   /* marked with N_ */
    RunWriter write_runs;      /* NULL for a report, which has the other two */
    void (*render)(const Document *document, GString *out);
    ReportLayout layout;
    bool is_comment; /* see comment.h */
} ExportFormat;

/* Ends with a NULL name. */
extern const ExportFormat export_formats[];

/* The format of that `name`, else the one of the path's extension, else CSV. Either may be NULL. It refuses
 * an extension that the format would belie. */
const ExportFormat *export_format_choose(const char *name, const char *path, GError **error);

/* By its extension; NULL if that is none of theirs. */
const ExportFormat *export_format_of_path(const char *path);

/* The caller checks the stream for errors. */
bool export_to_stream(const ExportFormat *format, const ExportRequest *request, FILE *stream, GError **error);

/* A file that exists is replaced only by a complete export, and only with `may_replace`. */
bool export_to_file(const ExportFormat *format, const ExportRequest *request, const char *path,
                    bool may_replace, GError **error);
