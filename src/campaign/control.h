/* Starting and steering campaigns, for both front ends. Each of these may wait on the store. */
#pragma once

#include "campaign/spec.h"
#include "store/campaigns.h"
#include "store/requests.h"

/* Stores the campaign and starts its detached supervisor. Returns its id once it shows as live, or 0. */
StoreId control_start(Store *store, const CampaignSpec *spec, GError **error);

/* Pausing and stopping abandon the run that is in progress. */
bool control_pause(Store *store, StoreId campaign, GError **error);
bool control_stop(Store *store, StoreId campaign, GError **error);

/* Continues a paused, stopped or interrupted campaign. */
bool control_resume(Store *store, StoreId campaign, GError **error);

/* Asks for `count` more runs of one benchmark (0: of each), whatever the verdict and the budget.
 * A campaign that has ended starts again for them. */
bool control_more_runs(Store *store, StoreId campaign, StoreId benchmark, size_t count, GError **error);

/* Any of the four above. It returns before the supervisor has obeyed. */
bool control_request(Store *store, StoreId campaign, const Request *request, GError **error);

/* Whether a campaign in its state takes that request. */
bool control_applies(const Campaign *campaign, RequestKind kind);
