/* Changing a campaign that has started: its budget, its limits, its threshold and its benchmarks. The stored
 * definition changes, so `resume` and `rerun` keep the change. */
#pragma once

#include "measure/schedule.h"

/* The names of the SpecFlags that can change, ending in NULL. */
extern const char *const change_flag_names[];

/* For the front ends. `added` holds commands or one campaign file, or is NULL; see spec_amend. A campaign
 * that has ended is set going again. Returns before the supervisor has obeyed. */
bool change_campaign(Store *store, StoreId campaign, const SpecFlags *flags, const char *const *added,
                     GError **error);

/* For the supervisor: gives the spec that it measures by the settings of the changed one. */
void change_copy_settings(CampaignSpec *spec, const CampaignSpec *changed);

/* And then finishes the benchmarks that the new settings end, and takes up those that they no longer end. */
bool change_schedule(Schedule *schedule, bool with_limits, GError **error);
