/* How well chances foretell labels. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const double *chances;
    const bool *labels;
    size_t count;
} Predictions;

typedef enum { SCORE_AUC, SCORE_MCC, SCORE_PRECISION, SCORE_RECALL, SCORE_F1, SCORE_COUNT } Score;

/* As in JSON, by Score, and ending in NULL. */
extern const char *const score_names[SCORE_COUNT + 1];

/* AUC is NaN with one class, precision if nothing is predicted true, recall if nothing is true, and F1 if
 * both. MCC is 0, by convention, where either the labels or the predictions are all alike. */
typedef struct {
    double of[SCORE_COUNT];
} Scores;

#define SCORES_CUT_OFF 0.5

typedef struct {
    size_t true_positives, false_positives, false_negatives, true_negatives;
} Confusion;

/* A chance above the cut-off predicts true. */
Confusion scores_confusion(const Predictions *predictions, double cut_off);

/* All but AUC, which is NaN. */
Scores scores_of_confusion(const Confusion *confusion);

Scores scores_of(const Predictions *predictions, double cut_off);

/* What follows from predicting true for every chance of at least `chance`. The ROC curve is recall against
 * the false positive rate, from (0, 0). */
typedef struct {
    double chance, false_positive_rate, recall, precision;
} ScoreCurvePoint;

typedef struct {
    size_t count;
    ScoreCurvePoint points[]; /* one for each distinct chance, from the highest */
} ScoreCurve;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ScoreCurve, g_free)

/* NULL with one class. */
ScoreCurve *scores_curve(const Predictions *predictions);
