/* What a study has found so far, made ready to draw. Making it is analysis, for a pool thread. It never
 * changes, and lives no longer than its study. */
#pragma once

#include "study/distribution_advice.h"
#include "study/stability_study.h"
#include "ui/widgets/shape.h"

/* One benchmark's runs, and the shape that was predicted while it was held out, set at their mean. */
typedef struct {
    const char *name; /* NULL until the study is complete */
    double ks;
    SortedSample *quantiles;
    Shape *measured, *predicted;
} Showcase;

/* One model on a leaderboard. */
typedef struct {
    const char *name, *title; /* the title is for gettext */
    bool baseline;
    double score, second_score; /* KS and KS in seconds, or AUC and MCC; NaN until a fold is done */
    SortedSample *spread;       /* the score of each benchmark, or of each fold */
    const DistributionResult *distribution;
    Showcase best, worst;
    const StabilityResult *stability;
    Curve *curve; /* NULL until every benchmark has been held out once */
} Standing;

typedef struct {
    GArray *rows; /* of Standing, the best first */
    /* The recommendation; `advice` is NULL until the study is complete. */
    AdviceKind verdict;
    char *advice;
    double baseline_p, runner_up_p;
} Board;

typedef struct {
    FoldStatus status;
    Board boards[FOLDS_BY_PROJECT + 1]; /* by FoldSplit; a study of distributions has only the first */
    GPtrArray *grids;                   /* of a study of distributions */
    StabilityFindings *findings;        /* of a study of stability */
    GArray *categories, *features;      /* see stability_importance.h; NULL unless that was studied */
} Standings;

/* For one dataset and one way of drawing runs. */
Standings *standings_of_distributions(const DistributionStudy *study);

/* The boards are of its first setting. */
Standings *standings_of_stability(StabilityStudy *study);

void standings_free(Standings *standings);

bool standings_complete(const Standings *standings);

/* NULL if there is none of that name. */
const Standing *board_find(const Board *board, const char *name);

static inline const Standing *board_row(const Board *board, size_t row)
{
    return &g_array_index(board->rows, Standing, row);
}
