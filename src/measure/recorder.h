/* Turns what a runner reports into runs and notices for the store. */
#pragma once

#include "measure/schedule.h"
#include "remote/connection.h"

typedef struct Recorder Recorder;

/* Stores the machine's record. `schedule` and `connection`, which is running, must outlive it. */
Recorder *recorder_new(Schedule *schedule, const Connection *connection, GError **error);
void recorder_free(Recorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorder, recorder_free)

/* RUN_GOOD, or how the launch failed. `expected_exits` holds ints, or is NULL for 0 alone. */
RunOutcome recorder_outcome(const LaunchResult *result, const GArray *expected_exits);

/* What a launch printed, or why it did not start. The caller frees it. */
char *recorder_output(const LaunchResult *result);

/* Adds a run to the schedule. A warm-up has RUN_NO_ROUND. */
bool recorder_add(Recorder *recorder, Entry *entry, const LaunchResult *result, gint64 round, GError **error);

/* What to launch next, to learn the machine's launch cost; NULL if nothing needs that. */
const Launch *recorder_probe(const Recorder *recorder);
bool recorder_take_probe(Recorder *recorder, const LaunchResult *result, GError **error);

/* Stores a notice about the benchmark, unless there has been one on that topic. */
bool recorder_notice(Recorder *recorder, const Entry *entry, const char *topic, GError **error,
                     const char *format, ...) G_GNUC_PRINTF(5, 6);
