/* What a command's processes and threads are doing at this moment, from /proc. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

typedef struct {
    int64_t cpu_ns; /* that those which are alive have had; 0 if the kernel does not say */
    bool runnable;  /* some thread runs, or would if it had a CPU */
    bool in_io;     /* some thread waits for a device */
    bool parallel;  /* two are runnable, and neither is a mere helper of the other */
} Activity;

Activity activity_read(pid_t command);
