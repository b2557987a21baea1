/* Checking out and building a campaign's revisions, one at a time, on this machine and in its turn. Without
 * revisions, a `build` line runs once where the campaign is. It waits only for git. */
#pragma once

#include "measure/schedule.h"
#include "remote/connection.h"

typedef struct Builds Builds;

/* `setup` must outlive it. */
Builds *builds_new(Store *store, StoreId campaign, const ConnectionSetup *setup, GError **error);
void builds_free(Builds *builds);

/* Does what is due for the unfinished benchmarks of these Schedules. Those of a revision that does not build
 * fail, and those that it lacks are removed. Unless `may_build`, it gives up the build in progress. */
bool builds_advance(Builds *builds, const GPtrArray *schedules, bool may_build, GError **error);

/* In a few words; NULL once nothing stands in the way of measuring. */
const char *builds_activity(const Builds *builds);

/* To poll, or -1. When it is readable, call builds_receive. */
int builds_fd(const Builds *builds);
bool builds_receive(Builds *builds, GError **error);
