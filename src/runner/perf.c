#include "runner/perf.h"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* PERF_NEXT_EXEC: the child inherits the counter switched off, its execve switches its copy on, and reading
 * the original sums all copies. The runner never calls execve, so it adds nothing; and unlike a counter
 * opened on the child, this needs no handshake, so a run starts the same way with counters as without. */
int perf_open(const Encoding *encoding, PerfTarget target)
{
    struct perf_event_attr attr = {
        .size = sizeof attr,
        .type = encoding->type,
        .config = encoding->config,
        .config1 = encoding->config1,
        .config2 = encoding->config2,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = true,
        .inherit = target == PERF_NEXT_EXEC,
        .enable_on_exec = target == PERF_NEXT_EXEC,
        .exclude_user = encoding->exclude_user,
        .exclude_kernel = encoding->exclude_kernel,
        .exclude_guest = encoding->exclude_guest,
        .exclude_hv = encoding->exclude_user || encoding->exclude_kernel,
    };
    /* Never in a group: one that does not fit counts nothing at all. */
    return (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

void perf_switch(int fd, bool on)
{
    ioctl(fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

PerfReading perf_read(int fd)
{
    PerfReading reading;
    return read(fd, &reading, sizeof reading) == (ssize_t)sizeof reading ? reading : (PerfReading){0};
}

void perf_close(int fd)
{
    close(fd);
}
