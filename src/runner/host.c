#include "runner/host.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_PARANOID = 2 };

static bool read_number(const char *path, int *number)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool found = fscanf(file, "%d", number) == 1;
    fclose(file);
    return found;
}

CpuName host_cpu(void)
{
    CpuName name = {"unknown"};
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return name;
    char line[256], vendor[32] = "";
    unsigned family = 0, model = 0;
    while (fgets(line, sizeof line, file) && *line != '\n') { /* the first CPU only */
        sscanf(line, "vendor_id : %31s", vendor);
        sscanf(line, "cpu family : %u", &family);
        sscanf(line, "model : %u", &model);
    }
    fclose(file);
    if (*vendor)
        snprintf(name.text, sizeof name.text, "%s-%u-%X", vendor, family, model);
    return name;
}

int host_paranoid(void)
{
    int level;
    return read_number("/proc/sys/kernel/perf_event_paranoid", &level) ? level : DEFAULT_PARANOID;
}

static bool read_load(int *runnable, int *newest_pid)
{
    static int fd = -1;
    if (fd < 0)
        fd = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
    char text[128] = "";
    return pread(fd, text, sizeof text - 1, 0) > 0 &&
           sscanf(text, "%*s %*s %*s %d/%*d %d", runnable, newest_pid) == 2;
}

int host_newest_pid(void)
{
    int runnable, newest_pid;
    return read_load(&runnable, &newest_pid) ? newest_pid : 0;
}

int host_runnable(void)
{
    int runnable, newest_pid;
    return read_load(&runnable, &newest_pid) ? runnable : 0;
}

bool host_cpu_ticks(const cpu_set_t *cpus, CpuTicks *ticks)
{
    FILE *file = fopen("/proc/stat", "re");
    if (!file)
        return false;
    *ticks = (CpuTicks){0};
    char line[256];
    for (bool is_total = true; fgets(line, sizeof line, file) && strncmp(line, "cpu", 3) == 0;
         is_total = false) {
        size_t cpu;
        long long user, nice, system, idle, in_io, interrupts, soft_interrupts, stolen;
        if (is_total ||
            sscanf(line, "cpu%zu %lld %lld %lld %lld %lld %lld %lld %lld", &cpu, &user, &nice, &system, &idle,
                   &in_io, &interrupts, &soft_interrupts, &stolen) != 9 ||
            !CPU_ISSET(cpu, cpus))
            continue;
        ticks->busy += user + nice + system + interrupts + soft_interrupts;
        ticks->idle += idle + in_io;
        ticks->stolen += stolen;
    }
    fclose(file);
    return ticks->busy > 0;
}

void host_schedule_times(int pid, int64_t *running_ns, int64_t *queued_ns)
{
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/schedstat", pid);
    FILE *file = fopen(path, "re");
    if (!file)
        return;
    long long running, queued;
    if (fscanf(file, "%lld %lld", &running, &queued) == 2 && running > 0) {
        *running_ns = running;
        *queued_ns = queued;
    }
    fclose(file);
}

/* Only a PMU that serves one kind of core has a file `cpus`: cpu_core and cpu_atom, or one for each ARM core.
 */
CoreTypes host_core_types(const char *pmu_folder)
{
    CoreTypes cores = {0};
    DIR *folder = opendir(pmu_folder);
    if (!folder)
        return cores;
    for (const struct dirent *entry; cores.count < CORE_TYPES_MAX && (entry = readdir(folder));) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s/%s/cpus", pmu_folder, entry->d_name);
        if (access(path, F_OK) != 0)
            continue;
        snprintf(path, sizeof path, "%s/%s/type", pmu_folder, entry->d_name);
        int type;
        if (read_number(path, &type))
            cores.types[cores.count++] = (uint32_t)type;
    }
    closedir(folder);
    if (cores.count == 1)
        cores.count = 0;
    return cores;
}
