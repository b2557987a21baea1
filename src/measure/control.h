/* Starting and steering campaigns, for both front ends. Each of these may wait on the store. */
#pragma once

#include "spec/spec.h"
#include "store/campaigns.h"
#include "store/requests.h"

/* Stores the campaign and starts its detached supervisor. Returns its id once it shows as live, or 0. */
StoreId control_start(Store *store, const CampaignSpec *spec, GError **error);

/* Abandons the run that is in progress, as a pause does. */
bool control_stop(Store *store, StoreId campaign, GError **error);

/* Continues a paused, stopped or interrupted campaign, and leaves a finished one as it is. */
bool control_resume(Store *store, StoreId campaign, GError **error);

/* Any request; more runs start a campaign again that has ended. Returns before the supervisor has obeyed. */
bool control_request(Store *store, StoreId campaign, const Request *request, GError **error);

/* Whether a campaign in its state takes that request. */
bool control_applies(const Campaign *campaign, RequestKind kind);
