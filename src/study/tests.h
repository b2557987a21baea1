/* The paper's tests (section 5.1), applied to the folds of results that differ in one respect. */
#pragma once

#include "stats/hypothesis.h"
#include "study/findings.h"

/* The results of the leaderboards, in groups of two or more that differ in `facet` alone: an array of
 * arrays. A model that takes no preprocessing is compared with the others under each of theirs. */
GPtrArray *stability_groups(const Findings *findings, Facet facet);

typedef struct {
    TestResult dunn;
    TestResult wilcoxon; /* NaN unless the two are of one setting, so that their folds pair up */
    double a12;
} PairTests;

typedef struct {
    size_t count;
    TestResult kruskal_wallis;
    PairTests pairs[]; /* for results a and b, at a × count + b */
} GroupTests;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(GroupTests, g_free)

GroupTests *stability_test_group(const GPtrArray *results, Score score);

/* What preprocessing adds to a score, fold by fold, in all the results of `results` that have those `steps`
 * and a twin with none. */
SortedSample *stability_gains(const Findings *findings, const GPtrArray *results, const char *steps,
                              Score score);

/* D'Agostino's K² of a result's folds. */
TestResult stability_test_normality(const StudyResult *result, Score score);
