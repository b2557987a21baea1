/* The folds of one method on one dataset, for the results that share its trainings. Private to
 * distribution.c. */
#pragma once

#include "study/distribution.h"

typedef struct DistributionJob DistributionJob;

extern const FoldJobType distribution_job_type;

/* `digest` stands for the dataset's contents. */
DistributionJob *distribution_job_new(const DistributionPlan *plan, const Dataset *dataset,
                                      const char *digest, const Method *method);

/* `place` is for the study to find the result by. */
void distribution_job_add_result(DistributionJob *job, Draw draw, size_t runs, size_t place);

/* Hands it over. */
void distribution_job_submit(DistributionJob *job, FoldRunner *runner);

/* A visitor for the runner: puts a copy of each result in its place in an array of DistributionResult *. */
void distribution_job_snapshot(const void *data, void *results);
