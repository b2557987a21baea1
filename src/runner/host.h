/* What the runner must know about its machine to count events. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define HOST_PMU_FOLDER "/sys/bus/event_source/devices"
#define CORE_TYPES_MAX 4

typedef struct {
    char text[64];
} CpuName;

/* Like "GenuineIntel-6-6A": the vendor, family and model. "unknown" where /proc/cpuinfo has none. */
CpuName host_cpu(void);

/* kernel.perf_event_paranoid; the kernel's default if it cannot be read. */
int host_paranoid(void);

/* The number that the newest process or thread of the machine was given; 0 if it cannot be read. */
int host_newest_pid(void);

/* The perf_event types of a hybrid CPU's kinds of core. `count` is 0 if all cores are alike. */
typedef struct {
    uint32_t types[CORE_TYPES_MAX];
    size_t count;
} CoreTypes;

CoreTypes host_core_types(const char *pmu_folder);
