/* The fixed work whose time tells how fast a CPU is at this moment. Changing it makes stored probes useless
 * as a reference for new ones. */
#pragma once

#include "runner/codes.h"

#include <stdint.h>

/* The CPU time of each piece, as the mean of `repeats` timings of about 0.1 ms each. */
void probe_work_time(int repeats, int64_t work_ns[PROBE_KINDS]);
