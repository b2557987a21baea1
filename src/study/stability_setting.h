/* One point of a study's grid of measure, iterations and threshold: its benchmarks, their labels, and whether
 * they are enough. */
#pragma once

#include "study/plan.h"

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
    size_t folds, split_count; /* the plan's or, where that leaves them open, what the data allows */
    FoldSplit splits[2];
    char *digest; /* of all this data */
} StabilitySetting;

/* The plan's settings, by measure, then iterations, then threshold. They point into `data`. Where the plan
 * has no iterations they are of every table or, with `longest_only`, of the longest that will do. This is the
 * check that there is enough of it: the error says what is lacking. */
GPtrArray *stability_settings_new(const StudyPlan *plan, const StabilityData *data, bool longest_only,
                                  GError **error);

/* Whether both have the same rule and iterations, as they may in two parts of a study. */
static inline bool stability_setting_is(const StabilitySetting *a, const StabilitySetting *b)
{
    return a->rule.measure == b->rule.measure && a->rule.threshold_percent == b->rule.threshold_percent &&
           a->iterations == b->iterations;
}

/* Such as "rciw_mj at 3% after 30 iterations". */
char *stability_setting_describe(const StabilitySetting *setting);

/* Whether each benchmark is held out in a fold, which is numbered through all the repeats. Every candidate
 * gets the same folds. Free with g_free. */
bool *stability_setting_hold_out(const StabilitySetting *setting, guint64 seed, FoldSplit split,
                                 size_t number);
