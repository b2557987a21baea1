/* The kernel's counters, on the calling process. Tests put a simulated CPU in this file's place. */
#pragma once

#include "runner/encode.h"

typedef enum {
    PERF_SELF,      /* counts this process, between calls of perf_switch */
    PERF_NEXT_EXEC, /* counts a child from its execve on, with all its threads and children */
} PerfTarget;

typedef struct {
    uint64_t count, enabled_ns, running_ns;
} PerfReading;

/* A counter that is switched off, or -1 with errno set. */
int perf_open(const Encoding *encoding, PerfTarget target);
void perf_switch(int fd, bool on);

/* All zeros if it cannot be read. */
PerfReading perf_read(int fd);
void perf_close(int fd);
