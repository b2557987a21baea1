/* Which features and categories a model depends on: the paper's section 6. The functions take one of
 * importance_subjects. */
#pragma once

#include "stats/hypothesis.h"
#include "study/findings.h"

typedef struct {
    size_t feature;
    size_t rank;         /* by Scott–Knott ESD, from 1 */
    SortedSample *falls; /* in MCC, in the folds that had the feature */
    double median, mean; /* of those */
} FeatureImportance;

/* The features that any fold had, the most important first. Empty if they were not ranked. */
GArray *importance_of_features(const Findings *findings, const StudyResult *whole);

/* The names of the others, which preprocessing removed from every fold. */
GPtrArray *importance_dropped(const Findings *findings, const StudyResult *whole);

typedef struct {
    const Category *category;
    const StudyResult *without;
    double change;       /* in MCC, from the model with every feature */
    TestResult wilcoxon; /* of the folds' MCC */
    double a12;          /* below one half if the model is worse without the category */
} CategoryImportance;

/* The categories, from the one whose removal hurts most. */
GArray *importance_of_categories(const Findings *findings, const StudyResult *whole);

/* One result for each setting and split whose importance was studied: the model with every feature. */
GPtrArray *importance_subjects(const Findings *findings);
