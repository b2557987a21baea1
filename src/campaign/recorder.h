/* Turns what a runner reports into runs and notices for the store. */
#pragma once

#include "campaign/link.h"
#include "campaign/schedule.h"

typedef struct Recorder Recorder;

/* Sets the link's counters, and stores the machine's record. `schedule` and `link` must outlive it. */
Recorder *recorder_new(Schedule *schedule, Link *link, GError **error);
void recorder_free(Recorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorder, recorder_free)

/* RUN_GOOD, or how the launch failed. `expected_exits` holds ints, or is NULL for 0 alone. */
RunOutcome recorder_outcome(const LaunchResult *result, const GArray *expected_exits);

/* What a launch printed, or why it did not start. The caller frees it. */
char *recorder_output(const LaunchResult *result);

/* Adds a run to the schedule. The link must be idle. */
bool recorder_add(Recorder *recorder, Entry *entry, const LaunchResult *result, bool warmup, GError **error);

/* Stores a notice about the benchmark, unless there has been one on that topic. */
bool recorder_notice(Recorder *recorder, const Entry *entry, const char *topic, GError **error,
                     const char *format, ...) G_GNUC_PRINTF(5, 6);
