/* What the runner must know about its machine to count events, and to probe it. */
#pragma once

#include <sched.h>
#include <stdbool.h>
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

/* How many tasks are running or ready to, the caller among them; 0 if it cannot be read. */
int host_runnable(void);

/* Of those CPUs since the machine started, in clock ticks. */
typedef struct {
    int64_t busy, idle, stolen;
} CpuTicks;

bool host_cpu_ticks(const cpu_set_t *cpus, CpuTicks *ticks);

/* How long a process's first thread has run, and waited for a CPU. Both are left alone where the kernel does
 * not say. */
void host_schedule_times(int pid, int64_t *running_ns, int64_t *queued_ns);

/* The perf_event types of a hybrid CPU's kinds of core. `count` is 0 if all cores are alike. */
typedef struct {
    uint32_t types[CORE_TYPES_MAX];
    size_t count;
} CoreTypes;

CoreTypes host_core_types(const char *pmu_folder);
