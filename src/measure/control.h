/* Starting and steering campaigns, for both front ends. Each of these may wait on the store. */
#pragma once

#include "spec/spec.h"
#include "store/campaigns.h"
#include "store/requests.h"

enum { CONTROL_MOST_MORE_RUNS = 10000000 };

/* Stores the campaign and starts its detached supervisor. Returns its id once it shows as live, or 0. A
 * bisection that was begun before and is unfinished goes on instead. */
StoreId control_start(Store *store, const CampaignSpec *spec, GError **error);

/* Two steps of that, for change.h: what it refuses a spec for, and a system's series from the entry `first`
 * on. */
bool control_check_spec(const Store *store, const CampaignSpec *spec, GError **error);
bool control_add_benchmarks(Store *store, StoreId campaign, const CampaignSpec *spec, guint first,
                            char *system, GError **error);

/* Starts a new campaign from the old one's stored definition. With a NULL `name` it is named after the old
 * one. */
StoreId control_rerun(Store *store, StoreId campaign, const char *name, GError **error);

/* Abandons the run that is in progress, as a pause does, and runs the cleanups: an interrupted campaign's
 * too. */
bool control_stop(Store *store, StoreId campaign, GError **error);

/* Continues a paused, stopped or interrupted campaign, and leaves a finished one as it is. */
bool control_resume(Store *store, StoreId campaign, GError **error);

/* Any request. More runs of a benchmark are taken on each of its systems, and set a campaign going that is
 * paused or has ended. Returns before the supervisor has obeyed. */
bool control_request(Store *store, StoreId campaign, const Request *request, GError **error);

/* Waits until it has; after a stop, until it has gone. */
bool control_await(Store *store, StoreId id, RequestKind kind, GError **error);

/* Whether a campaign in its state takes that request. */
bool control_applies(const Campaign *campaign, RequestKind kind);

/* Takes out of `campaigns` the one that a request means when it names none. NULL with no error if it applies
 * to none. */
Campaign *control_choose(GPtrArray *campaigns, RequestKind kind, GError **error);

/* All of these Campaigns or none. Those that were interrupted are stopped first, for the sake of their
 * cleanups. */
bool control_delete(Store *store, const GPtrArray *campaigns, GError **error);

/* Fails, with the causes, if a benchmark of a campaign that has ended failed or has no runs. */
bool control_check_ending(Store *store, const Campaign *campaign, GError **error);

/* The same for whoever has waited for it. It also fails if it was interrupted, or stopped because the waiting
 * was: a stop from elsewhere is a good end. `resume` says how to continue. */
bool control_check_awaited(Store *store, const Campaign *campaign, bool was_cancelled, const char *resume,
                           GError **error);
