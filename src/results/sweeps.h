/* Benchmarks that differ in their parameters: which setting is best, which cannot be told from it, how it
 * scales, and what it costs in a second metric. doc/guide/sweeps.md gives the methods. */
#pragma once

#include "results/arrangement.h"
#include "results/comparison.h"

typedef enum {
    STANDING_NONE,     /* it has no result */
    STANDING_UNRANKED, /* its sweep has no best */
    STANDING_BEST,
    STANDING_TIED,
    STANDING_WORSE
} Standing;

typedef enum {
    FRONT_NONE, /* it lacks one of the two metrics, or that lacks a direction */
    FRONT_ON,   /* by the medians, no other is as good in both and better in one */
    FRONT_NEAR, /* some other is, but none by more than their intervals */
    FRONT_BEHIND
} FrontPlace;

typedef struct {
    const Series *series;
    char *label;       /* what tells it from the others, such as "level=9" */
    char *line;        /* likewise, but for the sweep's `axis`; "" if nothing else does */
    const char *value; /* of the axis; "" if it has none */
    Median median, second;
    Standing standing;
    double ratio; /* to the best; NaN if unknown, as is what follows */
    Interval ratio_interval;
    double speedup; /* over the fewest threads of its line */
    Interval speedup_interval;
    FrontPlace front;
} SweepSetting;

typedef struct {
    char *name; /* the base name that its settings share, or NULL */
    const char *system;
    char *group;      /* such as "file=a", or NULL */
    const char *axis; /* the parameter to plot against, or NULL if only the names differ */
    bool is_numeric;  /* every value of that is a number */
    bool counts_threads;
    /* Its numbers are in a Go benchmark's name, and so sizes of a problem; or it is not known which way is
     * better. */
    bool has_no_best;
    bool front_lacks_direction; /* a front was asked for, and one of its metrics has none */
    size_t line_count;
    GPtrArray *settings; /* of SweepSetting, in the order of the series */
    GPtrArray *ranking;  /* those that have a standing, best first */
} Sweep;

/* It borrows the series, and reads no store once it is made. */
typedef struct {
    char *metric, *second_metric; /* the latter is NULL without a Pareto front */
    bool several_systems;
    GPtrArray *all; /* of Sweep; there may be none */
} Sweeps;

/* Among `series`, which are the campaign's or some of them. It holds two series' runs at a time. */
Sweeps *sweeps_find(Store *store, const Campaign *campaign, const GPtrArray *series,
                    const Arrangement *arrangement, const ResultOptions *options, Progress *progress,
                    GError **error);
void sweeps_free(Sweeps *sweeps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweeps, sweeps_free)

static inline SweepSetting *sweep_setting(const GPtrArray *settings, size_t index)
{
    return settings->pdata[index];
}
