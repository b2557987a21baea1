/* How much more a running campaign can measure. */
#pragma once

#include "store/campaigns.h"

/* The time that a campaign of `series_count` benchmarks may take in all; NaN if it has no budget. This reads
 * its definition, which is slow. */
double pace_budget_s(Store *store, const Campaign *campaign, size_t series_count);

/* The runs that a benchmark can still get at its pace so far; INFINITY unless the budget will end the
 * campaign. */
double pace_affordable_runs(const Campaign *campaign, const Series *series, double budget_s);
