#include "predict/instability/thresholds.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

const double ladder_percents[LADDER_RUNGS] = {1, 3, 5, 10};

bool ladder_covers(double threshold_percent)
{
    return threshold_percent >= ladder_percents[0] && threshold_percent <= ladder_percents[LADDER_RUNGS - 1];
}

size_t ladder_nearest(double threshold_percent)
{
    size_t rung = 0;
    while (rung + 1 < LADDER_RUNGS &&
           threshold_percent > sqrt(ladder_percents[rung] * ladder_percents[rung + 1]))
        rung++;
    return rung;
}

Ladder ladder_sorted(Ladder ladder)
{
    Ladder sorted;
    gsl_sort_largest(sorted.of, LADDER_RUNGS, ladder.of, 1, LADDER_RUNGS);
    return sorted;
}

double ladder_chance(const Ladder *ladder, double threshold_percent)
{
    if (!ladder_covers(threshold_percent))
        return NAN;
    size_t upper = 1;
    while (upper + 1 < LADDER_RUNGS && threshold_percent > ladder_percents[upper])
        upper++;
    const double low = ladder_percents[upper - 1];
    const double share = log(threshold_percent / low) / log(ladder_percents[upper] / low);
    return (1 - share) * ladder->of[upper - 1] + share * ladder->of[upper];
}

double ladder_soft_label(double percent, size_t rung, double sharpness)
{
    return percent > 0 ? 1 / (1 + pow(ladder_percents[rung] / percent, sharpness)) : 0;
}
