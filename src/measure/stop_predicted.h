/* The campaign key `predicted_unstable`: benchmarks that are likely to be unstable are skipped, or get more
 * runs. Each leaves a notice of the prediction. */
#pragma once

#include "measure/schedule.h"

/* Judges by their source the Go benchmarks that have not run yet. */
bool stop_predicted_by_source(Schedule *schedule, GError **error);

/* Judges a benchmark that has just had its fifth good run; any other is left alone. */
bool stop_predicted_by_runs(Schedule *schedule, Entry *entry, GError **error);

/* Whether its limits are still the campaign's: as written, or as raised for a prediction. */
bool stop_predicted_limits_are_planned(const Schedule *schedule, const Entry *entry);
