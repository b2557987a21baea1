/* Keeps the source features of a campaign's Go benchmarks, scanning each module once. */
#pragma once

#include "campaign/schedule.h"

typedef struct GoSource GoSource;

GoSource *go_source_new(void);
void go_source_free(GoSource *source);

/* For a package whose benchmarks have just entered the schedule. A scan that fails leaves a notice, and is no
 * error. */
bool go_source_keep(GoSource *source, Schedule *schedule, const BenchmarkSpec *package, GError **error);
