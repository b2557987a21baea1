#include "stats/measure.h"

#include <glib.h>

const char *const measure_names[MEASURE_COUNT + 1] = {"rciw_mj", "rciw_boot", "rmad", NULL};

bool measure_from_name(const char *name, Measure *measure)
{
    for (Measure candidate = 0; candidate < MEASURE_COUNT; candidate++) {
        if (g_ascii_strcasecmp(name, measure_names[candidate]) == 0) {
            *measure = candidate;
            return true;
        }
    }
    return false;
}

const double threshold_percents[THRESHOLD_COUNT] = {1, 3, 5, 10};

bool thresholds_covers(double threshold_percent)
{
    return threshold_percent >= threshold_percents[0] &&
           threshold_percent <= threshold_percents[THRESHOLD_COUNT - 1];
}
