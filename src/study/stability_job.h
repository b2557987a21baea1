/* One configuration's folds, as they come in. Private to stability_study.c, whose runner does the locking. */
#pragma once

#include "study/fold_runner.h"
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
    Pooling *poolings;      /* for each repeat */
    Matrix *repeats;        /* the Scores of each repeat's pooled chances */
    double fold_s;          /* a rough time for one fold */
} StabilityJob;

StabilityJob *job_new(const StabilityPlan *plan, Purpose purpose, const Configuration *configuration);

extern const FoldJobType stability_job_type;

StabilityResult *job_snapshot(const StabilityJob *job);
