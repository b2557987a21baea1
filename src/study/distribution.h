/* A comparison of methods of prediction, each scored on benchmarks that were held out of its training. */
#pragma once

#include "study/distribution_plan.h"
#include "study/fold_runner.h"

typedef struct {
    const char *name;
    double ks, ks_seconds; /* the mean over its draws; NaN until its fold is done */
    /* The prediction from the draw whose KS is nearest that mean. It is kept only for the usual number of
     * runs drawn at random, and is otherwise NULL. */
    const Distribution *typical;
} BenchmarkScore;

/* One method on one dataset, from one number of runs drawn in one way. */
typedef struct {
    const Dataset *dataset;
    const Method *method;
    Draw draw;
    size_t runs, folds, folds_done;
    double ks, ks_seconds; /* the mean over the benchmarks that are done */
    size_t trials, approximate_trials;
    /* The share of trials whose range held the true percentile; NaN for a method with no ranges of its own.
     */
    double ranges_held[PERCENTILE_COUNT];
    BenchmarkScore benchmarks[]; /* one for each of the dataset's examples */
} DistributionResult;

/* The results for one dataset and one way of drawing: a row for each method, and a column for each number of
 * runs. */
typedef struct {
    size_t rows, columns;
    DistributionResult *cells[]; /* row after row */
} DistributionGrid;

static inline const DistributionResult *distribution_cell(const DistributionGrid *grid, size_t row,
                                                          size_t column)
{
    return grid->cells[row * grid->columns + column];
}

typedef struct DistributionStudy DistributionStudy;

/* Each Dataset is studied by itself, and must outlive the study. It computes nothing yet. */
DistributionStudy *distribution_study_new(const DistributionPlan *plan, const GPtrArray *datasets,
                                          GError **error);
void distribution_study_free(DistributionStudy *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DistributionStudy, distribution_study_free)

/* For resuming, running and watching it. */
FoldRunner *distribution_study_runner(const DistributionStudy *study);

/* What has been found so far: a DistributionGrid for each dataset and draw, in that order. Any thread may ask
 * at any time. The answer never changes, and lives no longer than the study. */
GPtrArray *distribution_study_grids(const DistributionStudy *study);

/* Sentences on what makes a dataset's results less than they seem, where up to `most_runs` are drawn. */
GPtrArray *distribution_cautions(const Dataset *dataset, size_t most_runs);

/* A rough time for one fold, with so many predictions of each benchmark that it holds out. */
double distribution_fold_seconds(const Method *method, const Dataset *dataset, size_t folds,
                                 size_t predictions);
