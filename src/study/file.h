/* A study's YAML file: its plan, the parts that vary it, and the published scores to set beside its own. */
#pragma once

#include "study/findings.h"

typedef struct {
    const char *source; /* interned, such as "Table 3"; or NULL */
    Facets facets;      /* those that the file gives */
    const char *score_name;
    size_t score;
    double value;
    double tolerance; /* ours differs if it lies further off */
} PublishedScore;

typedef struct {
    StudyPlan plan;
    GArray *parts;     /* of StudyPlan: what is studied, which is the plan alone unless the file has parts */
    GArray *published; /* of PublishedScore */
    char *title;       /* or NULL */
    GPtrArray *notes;
} StudyFile;

/* With the defaults, as if it were empty. */
StudyFile *study_file_new(StudyKind kind);
void study_file_free(StudyFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StudyFile, study_file_free)

/* An error starts with FILE:LINE:COLUMN. */
bool study_file_read(StudyFile *file, const char *path, GError **error);

/* study_plan_set, for the plan and every part. */
bool study_file_set(StudyFile *file, const char *key, const char *text, GError **error);

/* The first result that has all its facets, or NULL. */
const StudyResult *published_find(const PublishedScore *published, const Findings *findings);
