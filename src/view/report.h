/* The report on a campaign, described once for text, Markdown and HTML. */
#pragma once

#include "render/document.h"
#include "results/comparisons.h"
#include "results/sweeps.h"

typedef enum {
    REPORT_BRIEF,    /* the answer, the table, and what to do */
    REPORT_USUAL,    /* after that, plots and figures for each benchmark if there are few */
    REPORT_DETAILED, /* those for every benchmark, with the counters and the machines */
    REPORT_COMMENT,  /* brief, under a title: for a pull request */
    REPORT_PAGE,     /* detailed, with the table first and linked to the rest: for a browser */
} ReportLayout;

typedef struct {
    ReportLayout layout;
    ResultOptions results;
    bool with_output; /* what failed runs printed, which may hold secrets */
    bool whole_names; /* however wide that makes the table */
    Arrangement arrangement;
} ReportOptions;

/* The series that a report is on, as they are arranged, and the sweeps among them. */
typedef struct {
    GPtrArray *all_series;
    Arranged *arranged;
    Sweeps *sweeps;
} ReportSubjects;

ReportSubjects *report_subjects(Store *store, const Campaign *campaign, const ReportOptions *options,
                                Progress *progress, GError **error);
void report_subjects_free(ReportSubjects *subjects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ReportSubjects, report_subjects_free)

/* The comparisons that a report with these options ends with, of which there may be none. */
Comparisons *report_compare(Store *store, const Campaign *campaign, const ResultOptions *options,
                            Progress *progress, GError **error);

/* Adds to `document`. `comparisons` may be NULL, and must outlive the document. */
bool report_write(Store *store, const Campaign *campaign, const ReportOptions *options,
                  const Comparisons *comparisons, Document *document, Progress *progress, GError **error);

/* That part of it alone, which is a chapter of its own if it comes first. */
void report_write_comparisons(const Comparisons *comparisons, ReportLayout layout, Document *document);
