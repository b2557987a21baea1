/* The fixed work whose time tells how fast a CPU is at this moment. Changing it makes stored probes useless
 * as a reference for new ones. */
#pragma once

#include "runner/codes.h"

#include <stdbool.h>
#include <stdint.h>

/* Takes the 4 MB that the work needs, once. False if there is no memory. */
bool probe_work_prepare(void);

/* Does each piece `repeats` times, in about 0.15 ms each time, and gives its mean CPU time. */
void probe_work_time(int repeats, int64_t work_ns[PROBE_KINDS]);
