/* What a study has found so far: its results, their leaderboards and what each recommends. This is a
 * snapshot: it never changes, and lives no longer than its study. */
#pragma once

#include "learn/scores.h"
#include "study/stability_fold.h"

/* The respects in which results differ. */
typedef enum {
    FACET_MODEL,
    FACET_PREPROCESS,
    FACET_THRESHOLD,
    FACET_ITERATIONS,
    FACET_MEASURE,
    FACET_SPLIT,
    FACET_WITHOUT, /* for importance: a category, "none" or "each" feature in turn */
    FACET_REPRESENTATION,
    FACET_K,
    FACET_DISTANCE,
    FACET_RUNS,
    FACET_DRAW,
    FACET_FROM,
    FACET_TO,
    FACET_COUNT,
} Facet;

/* As in flags and JSON, by Facet, and ending in NULL. */
extern const char *const facet_names[FACET_COUNT + 1];

/* A set of them has a bit for each. The results on one leaderboard differ in these alone. */
#define FACET(name) (1U << FACET_##name)
#define FACETS_OF_MODEL                                                                                      \
    (FACET(MODEL) | FACET(PREPROCESS) | FACET(REPRESENTATION) | FACET(K) | FACET(DISTANCE))

typedef struct {
    const char *of[FACET_COUNT]; /* interned, as in flags; NULL where it does not apply */
} Facets;

guint facets_hash(const void *facets);
gboolean facets_equal(const void *a, const void *b);

/* The columns of a distribution's scores. Those before KS_APPROXIMATE are means over the draws, and the rest
 * count draws. */
enum {
    KS_SHAPE,
    KS_SECONDS,
    KS_LEVEL, /* |log(predicted / true)| of the median, up to 1 */
    KS_BOTH,  /* the mean of KS_SHAPE and result_error_in_seconds */
    KS_APPROXIMATE,
    KS_RANGES_HELD,
    KS_COLUMNS = KS_RANGES_HELD + PERCENTILE_COUNT
};

/* One model in one setting. */
typedef struct {
    Facets facets;
    const char *name;  /* interned, such as "knn+pearson", "knn+pearson k=5" or "rf+smote" */
    const char *title; /* for gettext */
    bool baseline;
    size_t folds, folds_done; /* through all the repeats */
    double cost_s;            /* roughly, for all of them on one CPU */
    /* A row for each benchmark of a distribution, or for each fold of stability with a column for each Score
     * or, where features are shuffled, each feature. NaN where a row is not done or has no such value. */
    Matrix *rows;
    /* Those of its rows that `scores` sums up; but folds by project are small and unlike each other, so once
     * a repeat is complete these are the scores of each repeat's pooled predictions. */
    Matrix *summed;
    double scores[KS_COLUMNS]; /* means for a distribution; medians for stability */

    /* For distributions; `dataset` is otherwise NULL. */
    const Dataset *dataset;
    const Method *method;
    TrainOptions training;
    Draw draw;
    size_t trials;
    const Distribution
        *typical; /* for each benchmark that is done, the prediction with a KS nearest its mean */

    /* For stability. */
    Configuration of;
    size_t one_class_folds; /* these have no AUC */
    Predictions pooled;     /* each benchmark's held-out chance in the first repeat, once that is complete */
} StudyResult;

/* The score that a leaderboard goes by. */
static inline size_t result_ranking_score(const StudyResult *result)
{
    return result->dataset ? KS_BOTH : SCORE_AUC;
}

/* Across systems a prediction often misses all the runs, and KS in seconds is then 1 however far off
 * it is. */
static inline size_t result_error_in_seconds(const StudyResult *result)
{
    return result->dataset->to ? KS_LEVEL : KS_SECONDS;
}

/* A matrix of NaN, and a copy of one. */
Matrix *scores_new(size_t rows, size_t columns);
Matrix *scores_copy(const Matrix *scores);

/* The values in one column of a result's rows. */
SortedSample *scores_column(const Matrix *rows, size_t column);

/* For each row, the first's score less the second's. Free with g_free. */
double *scores_differences(const StudyResult *first, const StudyResult *second, size_t column);

typedef enum {
    LEAD_UNKNOWN, /* there is too little to test */
    LEAD_NONE,    /* the leader is no better than a baseline */
    LEAD_TIED,    /* it beats the baselines, but is no better than the runner-up */
    LEAD_CLEAR,
} Lead;

typedef struct {
    Lead lead;
    const StudyResult *leader, *runner_up, *baseline; /* the best of each; the first two may be NULL */
    double runner_up_p, baseline_p;                   /* NaN if unknown */
} Recommendation;

/* The models of one setting, scored on the same benchmarks and folds. */
typedef struct {
    GPtrArray *results;       /* the best first, and those with no score yet last */
    const StudyResult *first; /* in the plan's order; it stands for the setting */
    /* Once the study is complete. The second is among the models that need none of a benchmark's runs. */
    Recommendation recommendation, without_runs;
} Leaderboard;

typedef struct {
    size_t folds_done, fold_count;
    double share_done;       /* of the time, from 0 to 1 */
    double seconds_left;     /* rough at first; it follows the pace of the run */
    const char *waiting_for; /* the campaign that holds it up, interned; or NULL */
} StudyStatus;

typedef struct {
    const StudyPlan *plan;
    StudyStatus status;
    bool complete;
    GPtrArray *results;      /* those on the leaderboards, in the plan's order */
    GPtrArray *leaderboards; /* at least one */
    GPtrArray *all;          /* with the results for importance */
    GHashTable *by_facets;
} Findings;

/* Takes the array of StudyResult, and each one's matrices. */
Findings *findings_new(const StudyPlan *plan, StudyStatus status, GPtrArray *all);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

/* The result that is like `facets` but for one value, which may be NULL. NULL if there is none. */
const StudyResult *findings_find(const Findings *findings, Facets facets, Facet facet, const char *value);

/* Of the leaderboards that differ from a result's in the runs or the split alone, the one that counts, as for
 * a default: that of the usual number of runs or else the last; and by project, since a scan is mostly of a
 * project that is new. */
const Leaderboard *findings_usual_leaderboard(const Findings *findings, const StudyResult *like);

static inline const Leaderboard *findings_main_leaderboard(const Findings *findings)
{
    return findings_usual_leaderboard(findings, findings->results->pdata[0]);
}

/* Parts `results` into arrays whose members differ in no facet but those of the set `varying`. */
GPtrArray *results_group(const GPtrArray *results, unsigned varying);

/* The values that one facet takes, numbers from the least, and then words in the order in which they occur.
 */
GPtrArray *results_values(const GPtrArray *results, Facet facet);
