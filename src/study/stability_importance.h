/* Which features and categories a model depends on: the paper's section 6. Both functions take a result of
 * PURPOSE_CATEGORIES or PURPOSE_FEATURES, or any other of the same setting, candidate and split. */
#pragma once

#include "stats/hypothesis.h"
#include "study/stability_findings.h"

typedef struct {
    size_t feature;
    size_t rank;         /* by Scott–Knott ESD, from 1 */
    size_t folds;        /* that had the feature */
    double median, mean; /* of the fall in MCC over those folds */
} FeatureImportance;

/* The features that any fold had, the most important first. Empty if they were not ranked. */
GArray *stability_feature_importance(const StabilityFindings *findings, const StabilityResult *like);

/* How a feature that a fold lacks is treated, translated. */
const char *stability_importance_caveat(void);

typedef struct {
    const Category *category;
    const StabilityResult *without;
    double change;       /* in MCC, from the model with every feature */
    TestResult wilcoxon; /* of the folds' MCC */
    double a12;          /* below one half if the model is worse without the category */
} CategoryImportance;

/* The categories, from the one whose removal hurts most. Empty if none was removed. */
GArray *stability_category_importance(const StabilityFindings *findings, const StabilityResult *like);

/* One result for each setting and split whose importance was studied: the model with every feature. */
GPtrArray *stability_explained_results(const StabilityFindings *findings);
