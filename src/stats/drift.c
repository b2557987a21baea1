#include "stats/drift.h"

#include "stats/variability.h"

#include <math.h>

Drift drift_find(const double *values G_GNUC_UNUSED, size_t count G_GNUC_UNUSED, const SortedSample *sample,
                 double threshold_percent G_GNUC_UNUSED)
{
    return (Drift){.size_percent = NAN, .interval = variability_median_interval(sample)};
}

const char *drift_kind_name(DriftKind kind)
{
    static const char *const names[] = {"none", "step", "trend", "wander"};
    return names[kind];
}
