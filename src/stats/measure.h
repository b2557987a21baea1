/* The three measures of variability, and the rule that turns one into a verdict. */
#pragma once

#include <stdbool.h>

typedef enum { MEASURE_RCIW_MJ, MEASURE_RCIW_BOOT, MEASURE_RMAD, MEASURE_COUNT } Measure;

typedef struct {
    Measure measure;
    double threshold_percent;
} StabilityRule;

#define STABILITY_RULE_DEFAULT ((StabilityRule){MEASURE_RCIW_MJ, 3})

/* As in campaign files and JSON, by Measure, and ending in NULL. */
extern const char *const measure_names[MEASURE_COUNT + 1];

bool measure_from_name(const char *name, Measure *measure);

/* The thresholds of Laaber, Basmaci and Salza (2021): 1, 3, 5 and 10. Instability is predicted within them.
 */
enum { THRESHOLD_COUNT = 4 };
extern const double threshold_percents[THRESHOLD_COUNT];
bool thresholds_covers(double threshold_percent);
