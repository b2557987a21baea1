#include "predict/instability/thresholds.h"

#include <gsl/gsl_sort_double.h>
#include <math.h>

const double threshold_percents[THRESHOLD_COUNT] = {1, 3, 5, 10};

bool thresholds_covers(double threshold_percent)
{
    return threshold_percent >= threshold_percents[0] &&
           threshold_percent <= threshold_percents[THRESHOLD_COUNT - 1];
}

size_t thresholds_nearest(double threshold_percent)
{
    size_t threshold = 0;
    while (threshold + 1 < THRESHOLD_COUNT &&
           threshold_percent > sqrt(threshold_percents[threshold] * threshold_percents[threshold + 1]))
        threshold++;
    return threshold;
}

Thresholds thresholds_sorted(Thresholds by_threshold)
{
    Thresholds sorted;
    gsl_sort_largest(sorted.of, THRESHOLD_COUNT, by_threshold.of, 1, THRESHOLD_COUNT);
    return sorted;
}

double thresholds_chance(const Thresholds *by_threshold, double threshold_percent)
{
    if (!thresholds_covers(threshold_percent))
        return NAN;
    size_t upper = 1;
    while (upper + 1 < THRESHOLD_COUNT && threshold_percent > threshold_percents[upper])
        upper++;
    const double low = threshold_percents[upper - 1];
    const double share = log(threshold_percent / low) / log(threshold_percents[upper] / low);
    return (1 - share) * by_threshold->of[upper - 1] + share * by_threshold->of[upper];
}

double thresholds_soft_label(double percent, size_t threshold, double sharpness)
{
    return percent > 0 ? 1 / (1 + pow(threshold_percents[threshold] / percent, sharpness)) : 0;
}
