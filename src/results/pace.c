#include "results/pace.h"

#include "spec/spec.h"

#include <math.h>

#define BUDGET_TOLERANCE_S 0.1

double pace_budget_s(Store *store, const Campaign *campaign, size_t series_count)
{
    g_autoptr(CampaignSpec) spec = spec_from_store(store, campaign->id, NULL);
    return spec && spec->budget_s > 0 ? spec_budget_s(spec, series_count) : NAN;
}

double pace_affordable_runs(const Campaign *campaign, const Series *series, double budget_s)
{
    if (!(fabs(campaign->elapsed_s + campaign->remaining_s - budget_s) < BUDGET_TOLERANCE_S))
        return INFINITY;
    return (double)series->good_runs / campaign->elapsed_s * campaign->remaining_s;
}
