/* What a study has found, as words, tables and figures for any output. */
#pragma once

#include "render/document.h"
#include "study/file.h"

typedef struct {
    const StudyFile *file; /* or NULL */
    bool tests;            /* of stability: for a whole grid too */
    bool per_benchmark;    /* of distributions */
    bool whole;            /* with every benchmark and feature, as in a file */
    const char *model;     /* the name of a result to give figures of beside the leader's, or NULL */
    double cut_off;        /* in those; 0 for the usual */
    bool follow_up;        /* it adds to the report of a study, and leaves out what that has said */
} StudyDetail;

/* Of a complete study: its words and tables, and a report of those and every figure that it allows. */
Document *study_document(const Findings *findings, StudyDetail detail);
Document *study_report(const Findings *findings, StudyDetail detail);

/* The rest are its parts, and the views of screen 6. The caller frees what is not const. */

/* A result's setting, such as "rciw_mj at 3% after 30 iterations, random folds", but for the set of facets
 * `left_out`. */
char *study_setting_text(const StudyResult *result, unsigned left_out);

/* Such as "53 benchmarks of about 300 runs". */
char *study_size_text(const StudyResult *result);

/* Sentences on what makes the results of this one's data less than they seem. */
GPtrArray *study_cautions(const Findings *findings, const StudyResult *result);

/* Whole sentences. */
char *recommendation_text(const Leaderboard *board);

/* A row for each of its results. `default_name` is the model to mark as the store's default, or NULL. */
Table *leaderboard_table(const Leaderboard *board, const char *default_name);

/* The recommendation with its tests, and what one result's scores mean. */
Document *result_explanation(const Findings *findings, const Leaderboard *board, const StudyResult *result);

/* One score of results that differ in two facets; for FACET_COUNT, the rows are whole models. The best is
 * marked. */
Table *scores_grid(const GPtrArray *results, Facet rows, Facet columns, size_t score);

/* The heading of a facet's column, and one of its values for people. */
const char *facet_title(Facet facet);
char *facet_text(const StudyResult *result, Facet facet);

/* Starts a chapter of a report, on `setting` if that is not NULL. `source` says which of a paper's figures it
 * is. */
void study_chapter(Document *document, const char *title, const char *setting, const char *source);

/* study_figures_*.c */
void distribution_write_figures(Document *document, const Findings *findings, StudyDetail detail);
void stability_write_figures(Document *document, const Findings *findings, StudyDetail detail);

/* study_distribution.c */
void distribution_write(Document *document, const Findings *findings, StudyDetail detail);

/* Mean KS by representation and model, of results that share a leaderboard. */
Document *methods_document(const GPtrArray *results);

/* The benchmarks of a complete result, from the best predicted. */
size_t *benchmarks_by_ks(const StudyResult *result);

/* A benchmark's measured shape. `label` is for the legend, or NULL. */
Figure *density_figure(const Example *example, const char *label, const Axis *axis /* or NULL */);

/* That, and the one that was predicted while it was held out. */
Figure *overlay_figure(const StudyResult *result, size_t benchmark);

/* Mean KS against runs, for results that differ in those and the model. */
Figure *runs_figure(const GPtrArray *results);

/* study_stability.c */
void stability_write(Document *document, const Findings *findings, StudyDetail detail);
const char *tests_caveat(void);
const char *importance_caveat(void);

/* These three need the result's pooled predictions. */
Figure *roc_figure(const StudyResult *result, double cut_off);
Figure *precision_figure(const StudyResult *result, double cut_off);
Document *confusion_document(const StudyResult *result, double cut_off);

/* For one of importance_subjects. The second has the first `most` features, and is NULL if none was ranked.
 * With FEATURE_COUNT it also names those that were dropped. */
Table *categories_table(const Findings *findings, const StudyResult *whole);
Table *features_table(const Findings *findings, const StudyResult *whole, size_t most);

/* A sentence that names the features with no rank. */
void importance_write_dropped(Document *document, const Findings *findings, const StudyResult *whole);
