/* The work of a study: jobs made of folds, which are computed on several threads, kept in the store as they
 * finish, and not computed again. A fold's values must depend on its job and its number alone. */
#pragma once

#include "study/idle.h"

typedef struct {
    /* Called from any thread, with no lock held; it must not change the job. Free the values with g_free.
     * Those of a cancelled computation are not used. */
    double *(*compute)(const void *job, size_t number, const Progress *progress, size_t *count,
                       GError **error);
    /* Takes them in. Returns false for values that cannot be this fold's, as from a damaged store. */
    bool (*record)(void *job, size_t number, const double *values, size_t count);
    char *(*describe)(const void *job); /* for people */
    char *(*key)(const void *job); /* a digest of all that its folds depend on; NULL if they are not kept */
    void (*free)(void *job);
} FoldJobType;

typedef struct FoldRunner FoldRunner;

/* `threads` is 0 for one for each CPU. */
FoldRunner *fold_runner_new(const FoldJobType *type, size_t threads);
void fold_runner_free(FoldRunner *runner);

/* Takes the job. `fold_s` is a rough time for one of its folds. */
void fold_runner_add(FoldRunner *runner, void *job, size_t folds, double fold_s);

/* Takes in the folds that the store has kept or, if `afresh`, discards them. Call it before running; without
 * it nothing is kept. */
bool fold_runner_resume(FoldRunner *runner, Store *store, bool afresh, GError **error);

/* Computes the remaining folds and keeps each in `store`, which nothing else may use meanwhile. Between folds
 * it waits for this machine's campaigns, and tells `report`, which may be NULL. */
bool fold_runner_run(FoldRunner *runner, Store *store, Progress *progress, WaitReporter report, void *data,
                     GError **error);

typedef struct {
    size_t folds_done, fold_count;
    double share_done;       /* of the time, from 0 to 1 */
    double seconds_left;     /* rough at first; it follows the pace of the run */
    const char *waiting_for; /* the campaign that holds it up, interned; or NULL */
} FoldStatus;

/* Any thread may call these two at any time. The jobs are visited in the order added, and do not change
 * meanwhile. */
FoldStatus fold_runner_status(FoldRunner *runner);
void fold_runner_visit(FoldRunner *runner, void (*visit)(const void *job, void *data), void *data);
