/* Turns what a runner reports into runs and notices for the store. */
#pragma once

#include "measure/schedule.h"
#include "remote/connection.h"

typedef struct Recorder Recorder;

/* Stores the machine's record. `schedule` and `connection`, which is running, must outlive it. */
Recorder *recorder_new(Schedule *schedule, const Connection *connection, GError **error);
void recorder_free(Recorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorder, recorder_free)

/* Adds a run to the schedule. If it is good it is stored as `role`: RUN_GOOD, RUN_WARMUP or RUN_COUNTED. Only
 * the first has a round. */
bool recorder_add(Recorder *recorder, Entry *entry, const LaunchResult *result, RunOutcome role, gint64 round,
                  GError **error);

/* What to launch next, to learn the machine's launch cost; NULL if nothing needs that. */
const Launch *recorder_probe(const Recorder *recorder);
bool recorder_take_probe(Recorder *recorder, const LaunchResult *result, GError **error);
