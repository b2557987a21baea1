#include "learn/scores.h"

#include <math.h>
#include <stdlib.h>

const char *const score_names[SCORE_COUNT + 1] = {"auc", "mcc", "precision", "recall", "f1", NULL};

Confusion scores_confusion(const Predictions *predictions, double cut_off)
{
    size_t counts[2][2] = {{0}}; /* by label, then by prediction */
    for (size_t i = 0; i < predictions->count; i++)
        counts[predictions->labels[i]][predictions->chances[i] > cut_off]++;
    return (Confusion){.true_positives = counts[1][1],
                       .false_positives = counts[0][1],
                       .false_negatives = counts[1][0],
                       .true_negatives = counts[0][0]};
}

static double share(double part, double whole)
{
    return whole > 0 ? part / whole : NAN;
}

Scores scores_of_confusion(const Confusion *confusion)
{
    const double hits = (double)confusion->true_positives, alarms = (double)confusion->false_positives;
    const double misses = (double)confusion->false_negatives, passes = (double)confusion->true_negatives;
    const double margins = (hits + alarms) * (hits + misses) * (passes + alarms) * (passes + misses);
    return (Scores){{
        [SCORE_AUC] = NAN,
        [SCORE_MCC] = margins > 0 ? (hits * passes - alarms * misses) / sqrt(margins) : 0,
        [SCORE_PRECISION] = share(hits, hits + alarms),
        [SCORE_RECALL] = share(hits, hits + misses),
        [SCORE_F1] = share(2 * hits, 2 * hits + alarms + misses),
    }};
}

static double area_under(const ScoreCurve *curve)
{
    double area = 0;
    ScoreCurvePoint last = {0};
    for (size_t i = 0; i < curve->count; last = curve->points[i++])
        area += (curve->points[i].false_positive_rate - last.false_positive_rate) *
                (curve->points[i].recall + last.recall) / 2;
    return area;
}

Scores scores_of(const Predictions *predictions, double cut_off)
{
    const Confusion confusion = scores_confusion(predictions, cut_off);
    Scores scores = scores_of_confusion(&confusion);
    g_autoptr(ScoreCurve) curve = scores_curve(predictions);
    if (curve)
        scores.of[SCORE_AUC] = area_under(curve);
    return scores;
}

typedef struct {
    double chance;
    bool label;
} Scored;

static int by_falling_chance(const void *a, const void *b)
{
    const double first = ((const Scored *)a)->chance, second = ((const Scored *)b)->chance;
    return (first < second) - (first > second);
}

ScoreCurve *scores_curve(const Predictions *predictions)
{
    const size_t count = predictions->count;
    g_autofree Scored *scored = g_new(Scored, count);
    size_t positives = 0;
    for (size_t i = 0; i < count; i++) {
        scored[i] = (Scored){predictions->chances[i], predictions->labels[i]};
        positives += predictions->labels[i];
    }
    if (positives == 0 || positives == count)
        return NULL;
    qsort(scored, count, sizeof *scored, by_falling_chance);

    ScoreCurve *curve = g_malloc(sizeof *curve + count * sizeof(ScoreCurvePoint));
    curve->count = 0;
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        hits += scored[i].label;
        if (i + 1 < count && scored[i + 1].chance == scored[i].chance)
            continue;
        curve->points[curve->count++] =
            (ScoreCurvePoint){.chance = scored[i].chance,
                              .false_positive_rate = (double)(i + 1 - hits) / (double)(count - positives),
                              .recall = (double)hits / (double)positives,
                              .precision = (double)hits / (double)(i + 1)};
    }
    return curve;
}
