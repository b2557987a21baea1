/* A calibration from start to end, for both front ends: measuring the bundled suite, then judging its model.
 */
#pragma once

#include "predict/distribution/calibration.h"
#include "spec/spec.h"

#define CALIBRATING_BUDGET "10m"

/* The unfinished calibration of the systems in `flags`, set going again, or else a new one; 0 on an error. In
 * the first case `flags` are not used, and `*continued` is set to its name, which the caller frees. */
StoreId calibrating_open(Store *store, const SpecFlags *flags, bool restart, char **continued,
                         GError **error);

/* calibration_judge, for a campaign from calibrating_open that is done. One with too few runs to learn from
 * is given up, so that the next starts afresh. */
GPtrArray *calibrating_finish(Store *store, StoreId campaign, guint64 seed, Progress *progress,
                              GError **error);

/* What calibrating_finish found, in sentences that the caller frees; NULL if it has not judged the campaign.
 */
char *calibrating_outcome(Store *store, StoreId campaign);

/* A calibration of several systems is made to predict for the second. This gives its name from a campaign's
 * notices and series, or NULL for any other campaign. */
const char *calibrating_target(const GPtrArray *notices, const GPtrArray *series);
