/* One configuration's folds, as they come in. Private to stability_study.c, which does the locking. */
#pragma once

#include "study/stability_findings.h"

/* The held-out chances of one repeat. They are dropped once it is scored, unless it is the first. */
typedef struct {
    double *chances;
    size_t folds_done;
} Pooling;

typedef struct {
    const StabilityPlan *plan;
    Purpose purpose;
    StabilityResult result; /* but for `scores` */
    bool *done;             /* for each fold of each repeat */
    Pooling *poolings;      /* for each repeat */
    Matrix *repeats;        /* the Scores of each repeat's pooled chances */
    double fold_s;          /* a rough time for one fold */
    StoreId kept_as;        /* 0 if its folds are not kept in the store */
} StabilityJob;

StabilityJob *job_new(const StabilityPlan *plan, Purpose purpose, const Configuration *configuration);
void job_free(StabilityJob *job);

/* What it is, for people. */
char *job_describe(const StabilityJob *job);

/* A digest of all that its folds depend on. That leaves out the repeats, so more can be added later. */
char *job_key(const StabilityJob *job);

/* Computes a fold, without changing the job. Free with g_free. */
double *job_compute(const StabilityJob *job, size_t number, const Progress *progress, size_t *count);

/* Takes in what job_compute gave. Values that cannot be this fold's, as from a damaged store, are ignored. */
void job_record(StabilityJob *job, size_t number, const double *values, size_t count);

StabilityResult *job_snapshot(const StabilityJob *job);
