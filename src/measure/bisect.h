/* A bisection is one campaign that grows. Whenever its runs are all taken, the next step adds more. */
#pragma once

#include "spec/spec.h"

/* Stores the series and the runs that the search wants next, and the definition with them. `planned` stays
 * false once it has ended, or the budget has. */
bool bisect_plan_step(Store *store, const Campaign *campaign, bool *planned, GError **error);

/* Sets `campaign` to an unfinished bisection of the same commits and benchmarks, or to 0. */
bool bisect_find_unfinished(Store *store, const CampaignSpec *spec, StoreId *campaign, GError **error);
