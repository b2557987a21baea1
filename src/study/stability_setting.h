/* One point of a study's grid of measure, iterations and threshold: its benchmarks, their labels, and whether
 * they are enough. */
#pragma once

#include "study/stability_plan.h"

typedef struct {
    StabilityRule rule;
    size_t iterations;
    const char *source;    /* for messages */
    GPtrArray *candidates; /* those of the plan that the data allows, then the baselines */
    size_t count;          /* of the benchmarks that have the measure and all that every candidate needs */
    const StabilityRow **rows;
    bool *labels;     /* true for unstable */
    size_t *projects; /* numbered from 0 */
    size_t unstable_count, project_count;
    size_t left_out_count;
    char *digest; /* of all this data */
} StabilitySetting;

/* The plan's settings, by measure, then iterations, then threshold. They point into `data`. This is the check
 * that there is enough of it: the error says what is lacking. */
GPtrArray *stability_settings_new(const StabilityPlan *plan, const StabilityData *data, GError **error);

/* Sentences on what makes this setting's results less than they seem, such as too few unstable benchmarks. */
GPtrArray *stability_setting_cautions(const StabilitySetting *setting, const StabilityPlan *plan);

/* Such as "rciw_mj at 3% after 30 iterations". */
char *stability_setting_describe(const StabilitySetting *setting);

/* Whether each benchmark is held out in a fold, which is numbered through all the repeats. Every candidate
 * gets the same folds. Free with g_free. */
bool *stability_setting_hold_out(const StabilitySetting *setting, const StabilityPlan *plan, FoldSplit split,
                                 size_t number);
