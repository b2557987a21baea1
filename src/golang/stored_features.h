/* Keeps the source features of a campaign's Go benchmarks, scanning each module once, in the background. */
#pragma once

#include "measure/schedule.h"

typedef struct GoSource GoSource;

GoSource *go_source_new(void);
void go_source_free(GoSource *source);

/* Whether the scan of the package's module has ended. Until then it starts if no other is running, so ask
 * again. */
bool go_source_want(GoSource *source, const BenchmarkSpec *package);

/* Cancels the scan in progress, if there is one. */
void go_source_rest(GoSource *source);

/* For a package whose scan has ended, and whose benchmarks have just entered the schedule. A scan that failed
 * leaves a notice, and is no error. */
bool go_source_keep(GoSource *source, Schedule *schedule, const BenchmarkSpec *package, GError **error);
