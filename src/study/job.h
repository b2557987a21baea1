/* The work of a study: jobs made of folds. A fold's values must depend on its job and its number alone.
 * Private to this folder. */
#pragma once

#include "store/store.h"
#include "study/findings.h"

typedef struct StudyJob StudyJob;

typedef struct {
    /* Called from any thread, with no lock held; it must not change the job. Those of a cancelled computation
     * are not used. */
    GArray *(*compute)(const StudyJob *job, size_t fold, const Progress *progress, GError **error);
    /* Takes them in. Returns false for values that cannot be this fold's, as from a damaged store. */
    bool (*record)(StudyJob *job, size_t fold, const double *values, size_t count);
    /* Fills in the scores of a copy of one of its results. */
    void (*sum_up)(const StudyJob *job, StudyResult *copy);
    void (*clear)(StudyJob *job);
} StudyJobType;

/* The first member of each kind of job. */
struct StudyJob {
    const StudyJobType *type;
    size_t folds, repeats; /* `folds` counts through all the repeats of stability */
    guint64 seed;
    double fold_s;     /* a rough time for one fold */
    char *description; /* all that its folds depend on, but the data */
    char *digest;      /* of the data; NULL if the folds are not worth keeping */
    GArray *results;   /* of StudyResult: those that share its trainings */

    /* The study's own. */
    bool *done;
    size_t folds_done;
    StoreId kept_as;
};

typedef struct {
    GPtrArray *jobs;
    GHashTable *planned; /* the Facets of all their results */
    size_t folds;        /* of stability, in all */
} JobList;

/* Whether no job has this result yet; the caller then adds it. */
static inline bool job_list_claim(JobList *list, const Facets *facets)
{
    Facets *copy = g_new(Facets, 1);
    *copy = *facets;
    return g_hash_table_add(list->planned, copy);
}

/* Each adds the jobs of a plan, on data that must outlive them, but for the results that are planned already.
 */
bool distribution_add_jobs(JobList *list, const StudyPlan *plan, const GPtrArray *datasets, GError **error);
bool stability_add_jobs(JobList *list, const StudyPlan *plan, const GPtrArray *settings, GError **error);
