/* How much the machine slowed each run of a benchmark; see doc/methods/noise.md. */
#pragma once

#include "store/runs.h"

/* The arrays have one natural logarithm of a ratio for each row of the runs, and no NaN. */
typedef struct {
    size_t count;
    double *waiting; /* the run's time, over what it would have been without waiting for a CPU */
    double *pace;    /* the time of the probes, or of the interleaved benchmarks, over its usual level */

    /* The benchmark's time moves as `pace` to this power. */
    double slope, slope_error;
    bool waiting_is_inferred; /* for most runs, as with scripts and threads */
} Slowdown;

/* NULL where the runs have no probes. */
Slowdown *slowdown_from_probes(const RunTable *runs);

/* As in Slowdown, for a run whose neighbours are not at hand. */
double slowdown_waiting(const Probes *probes);

/* From the pace of other benchmarks in each run's round, with NaN where that is unknown. NULL where it mostly
 * is. */
Slowdown *slowdown_from_others(const RunTable *runs, const double *pace);

void slowdown_free(Slowdown *slowdown);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Slowdown, slowdown_free)

/* The logarithm of the factor by which the machine stretched that run. */
static inline double slowdown_of_run(const Slowdown *slowdown, size_t row)
{
    return slowdown->waiting[row] + slowdown->slope * slowdown->pace[row];
}

/* Likewise for work that is as sensitive as the probes: this does not depend on the benchmark. */
static inline double slowdown_of_machine(const Slowdown *slowdown, size_t row)
{
    return slowdown->waiting[row] + slowdown->pace[row];
}

/* The level, in the unit of probes_level, that a new campaign on that machine is to be adjusted to; NaN
 * where its node has too few probes so far. */
bool slowdown_usual_level(Store *store, StoreId machine, double *level_s, GError **error);
