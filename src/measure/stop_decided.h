/* `until_decided`: each benchmark runs until its comparison with the first one of its system is decided. The
 * intervals hold at every look, so looking often does not raise the error rate. */
#pragma once

#include "measure/schedule.h"

/* `reason` is what stopping_decide gave. Being stable, or never to be, ends nothing while a comparison waits.
 */
StopReason stop_decided_filter(const Schedule *schedule, const Entry *entry, StopReason reason);

/* Call after each run. At the end of a round, it finishes the benchmarks that are decided. */
bool stop_decided_look(Schedule *schedule, const Round *round, GError **error);
