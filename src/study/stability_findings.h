/* What a study of stability has found so far. This is a snapshot: it never changes, and lives no longer than
 * its study. */
#pragma once

#include "learn/scores.h"
#include "stats/sample.h"
#include "study/stability_trial.h"

typedef enum {
    PURPOSE_LEADERBOARD,
    PURPOSE_CATEGORIES, /* a model without one category, or with all of them for comparison */
    PURPOSE_FEATURES,   /* permutation importance */
    PURPOSE_COUNT,
} Purpose;

typedef struct {
    Configuration of;
    /* A row for each fold of each repeat, and a column for each Score or, with PURPOSE_FEATURES, each
     * feature. NaN where a fold is not done or has no such value. */
    Matrix *folds;
    size_t folds_done;
    size_t one_class_folds; /* these have no AUC */
    /* Medians over the folds. Folds by project are small and unlike each other, so their predictions are
     * pooled, and the medians are over the repeats, once one is complete. */
    Scores scores;
    /* Every benchmark's held-out chance in the first repeat, for curves and the confusion matrix. Its count
     * is 0 until that repeat is complete. */
    Predictions pooled;
} StabilityResult;

typedef struct {
    const StabilityPlan *plan;
    const GPtrArray *settings; /* of StabilitySetting */
    GPtrArray
        *results[PURPOSE_COUNT]; /* of StabilityResult; by setting, then candidate, preprocessing and split */
} StabilityFindings;

/* With no results. */
StabilityFindings *findings_new(const StabilityPlan *plan, const GPtrArray *settings);
void findings_free(StabilityFindings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StabilityFindings, findings_free)

/* NULL if there is none. */
const StabilityResult *findings_find(const StabilityFindings *findings, Purpose purpose,
                                     const Configuration *configuration);

/* The results for one setting and split, from the highest AUC. The array does not own them. */
GPtrArray *findings_leaderboard(const StabilityFindings *findings, const StabilitySetting *setting,
                                FoldSplit split);

/* One measure's settings for one model: a row for each number of iterations, and a column for each threshold.
 */
typedef struct {
    size_t rows, columns;
    struct {
        const StabilitySetting *setting;
        const StabilityResult *result; /* NULL where the model was not possible */
    } cells[];                         /* row after row */
} StabilityGrid;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StabilityGrid, g_free)

/* The grid that a result of the leaderboard is part of. */
StabilityGrid *findings_grid(const StabilityFindings *findings, const StabilityResult *result);

/* The values in one column of a result's `folds`, or of any other matrix. */
SortedSample *findings_column(const Matrix *folds, size_t column);

/* For each fold, the first's score less the second's. Free with g_free. */
double *findings_differences(const StabilityResult *first, const StabilityResult *second, Score score);

/* Such as "rf" or "rf+smote". */
char *findings_model_name(const StabilityResult *result);
