/* Everything that is said about one series. Immutable once made, and safe to make on any thread. */
#pragma once

#include "stats/drift.h"
#include "stats/measure.h"
#include "stats/modes.h"

#include <stdint.h>

/* With fewer runs, nothing is judged or forecast. */
enum { SUMMARY_MIN_RUNS = 5 };

typedef struct {
    StabilityRule rule;
    uint64_t seed;
    bool with_bootstrap; /* rciw_boot is costly; it is always computed where it is the rule's measure */
    bool with_modes;
    const gint64 *processes; /* one for each value, as in Run; or NULL */
} SummaryOptions;

/* What is unknown, or was not asked for, is NaN. */
typedef struct {
    StabilityRule rule;
    SortedSample *sample; /* for plots */
    size_t n;
    double mean, sd; /* sd divides by n - 1 */
    double min, max;
    double median;     /* Harrell–Davis */
    Interval interval; /* 99%, of the median, for independent runs; see also drift.interval */
    double p5, p25, p75, p95, p99;
    double measures_percent[MEASURE_COUNT];
    double variability_percent; /* the rule's measure */
    Modes modes;                /* none without with_modes */
    Drift drift;

    /* How many runs in all should bring the measure under the threshold: n if it is there already, and NaN
     * where more runs are not known to help, as with rmad or drift. It may be huge. */
    double runs_needed;
} Summary;

/* `values` are in run order, with NaN for a missing one. There may be none. */
Summary *summary_new(const double *values, size_t count, const SummaryOptions *options);
void summary_free(Summary *summary);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Summary, summary_free)
