/* A benchmark's own metrics: the commands that follow a run, and the numbers in what was printed. */
#pragma once

#include "measure/schedule.h"
#include "remote/connection.h"

/* Launches what follows `run` next: the command of a metric, and last `conclude`. Add its result to
 * `run->follow_ups`. False if nothing is left. */
bool metrics_follow_up(LaunchResult *run, const BenchmarkSpec *spec, const Schedule *schedule,
                       Connection *connection);

/* Whether the end of a run's output is not enough for its metrics. */
bool metrics_need_whole_output(const BenchmarkSpec *spec);

/* Of a run that ended well. Appends to an array of Reading, and stores the samples if `round` is not
 * RUN_NO_ROUND. Sets `refusal`, which the caller frees, if the benchmark cannot go on as it is defined. */
bool metrics_read(Store *store, const Entry *entry, const LaunchResult *run, gint64 round, GArray *readings,
                  char **refusal, GError **error);
