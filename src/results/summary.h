/* Everything that is said about one series. Immutable once made, and safe to make on any thread. */
#pragma once

#include "base/progress.h"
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
    const gint64 *processes;  /* one for each value, as in Run; or NULL */
    bool of_samples;          /* the processes are the runs, however few they are */
    const bool *censored;     /* one for each value: it is a lower bound; or NULL */
    const Progress *progress; /* once this is cancelled, the summary is left unfinished; or NULL */
} SummaryOptions;

/* What is unknown, or was not asked for, is NaN. Quantiles are estimate_level's. */
typedef struct {
    StabilityRule rule;
    SortedSample *sample; /* every value, censored ones too */
    size_t n;             /* the values that were measured whole */
    size_t runs;          /* n, or for samples the runs that gave them */
    size_t processes;     /* that the values share, or 0 if each had its own */
    size_t censored;      /* the others; with any, the mean, sd and max are lower bounds */
    double censored_from; /* the least of those; INFINITY if there is none */
    double mean, sd;      /* sd divides by n - 1 */
    double min, max;
    double median;
    Interval interval; /* 99%, of the median, allowing for drift and for values that share a process */
    double p5, p25, p75, p95, p99;
    double measures_percent[MEASURE_COUNT]; /* as the paper defines them, for independent runs */
    double rciw_percent;                    /* the width of `interval`, over the median */
    double variability_percent; /* what is judged: the rule's measure, or rciw_percent if drift makes that
                                   more */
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

/* p95 or p99 as people are shown it: NaN where the values are too few; see estimate_has_quantile. */
double summary_tail(const Summary *summary, double probability);

/* Whether runs that timed out hide that quantile, so that its estimate is only a lower bound. */
bool summary_hides_quantile(const Summary *summary, double probability);

/* Likewise for the upper end of the median's interval, and so for its width. */
bool summary_hides_interval(const Summary *summary);
