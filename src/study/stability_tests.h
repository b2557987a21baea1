/* The paper's tests (section 5.1), applied to the folds of results that differ in one respect. */
#pragma once

#include "stats/hypothesis.h"
#include "study/stability_findings.h"

typedef enum {
    AXIS_MODEL,
    AXIS_PREPROCESSING,
    AXIS_THRESHOLD,
    AXIS_ITERATIONS,
    AXIS_MEASURE,
    AXIS_COUNT
} StudyAxis;

/* As in JSON, by StudyAxis. */
extern const char *const study_axis_names[AXIS_COUNT];

/* The results of the leaderboard, in groups of two or more that differ along `axis` alone: an array of
 * arrays. A model that takes no preprocessing is compared with the others under each of theirs. */
GPtrArray *stability_groups(const StabilityFindings *findings, StudyAxis axis);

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

/* D'Agostino's K² of a result's folds. */
TestResult stability_test_normality(const StabilityResult *result, Score score);

/* What overlapping folds do to all these p-values, translated. */
const char *stability_tests_caveat(void);
