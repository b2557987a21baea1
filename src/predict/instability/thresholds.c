#include "predict/instability/thresholds.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

const double thresholds_percents[LADDER_RUNGS] = {1, 3, 5, 10};

bool thresholds_covers(double threshold_percent)
{
    return threshold_percent >= thresholds_percents[0] &&
           threshold_percent <= thresholds_percents[LADDER_RUNGS - 1];
}

size_t thresholds_nearest(double threshold_percent)
{
    size_t rung = 0;
    while (rung + 1 < LADDER_RUNGS &&
           threshold_percent > sqrt(thresholds_percents[rung] * thresholds_percents[rung + 1]))
        rung++;
    return rung;
}

Thresholds thresholds_sorted(Thresholds ladder)
{
    Thresholds sorted;
    gsl_sort_largest(sorted.of, LADDER_RUNGS, ladder.of, 1, LADDER_RUNGS);
    return sorted;
}

double thresholds_chance(const Thresholds *ladder, double threshold_percent)
{
    if (!thresholds_covers(threshold_percent))
        return NAN;
    size_t upper = 1;
    while (upper + 1 < LADDER_RUNGS && threshold_percent > thresholds_percents[upper])
        upper++;
    const double low = thresholds_percents[upper - 1];
    const double share = log(threshold_percent / low) / log(thresholds_percents[upper] / low);
    return (1 - share) * ladder->of[upper - 1] + share * ladder->of[upper];
}

double thresholds_soft_label(double percent, size_t rung, double sharpness)
{
    return percent > 0 ? 1 / (1 + pow(thresholds_percents[rung] / percent, sharpness)) : 0;
}
