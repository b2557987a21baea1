/* The fixed work whose time tells how fast a CPU is at this moment. Changing it makes stored probes useless
 * as a reference for new ones. */
#pragma once

#include "runner/codes.h"

#include <stdint.h>

/* This thread's CPU time, which leaves out any wait for the CPU. */
int64_t probe_cpu_ns(void);

/* The CPU time of each piece, as the mean of `repeats` timings of about 0.1 ms each. */
void probe_work_time(int repeats, int64_t work_ns[PROBE_KINDS]);
