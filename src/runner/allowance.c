#include "runner/allowance.h"

#include <inttypes.h>
#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

/* Returns how many numbers it found at the start of the file, up to two. */
static int read_numbers(const char *folder, const char *name, int64_t *first, int64_t *second)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const int count = fscanf(file, "%" SCNd64 " %" SCNd64, first, second);
    fclose(file);
    return count;
}

/* With no limit, version 2 of control groups says "max", and version 1 says -1. */
static int64_t group_quota_millis(const char *folder)
{
    int64_t quota_us = 0, period_us = 0, unused;
    if (read_numbers(folder, "cpu.max", &quota_us, &period_us) != 2) {
        read_numbers(folder, "cpu.cfs_quota_us", &quota_us, &unused);
        read_numbers(folder, "cpu.cfs_period_us", &period_us, &unused);
    }
    return quota_us > 0 && period_us > 0 ? quota_us * 1000 / period_us : 0;
}

/* Every group up to the top limits those below it. In a container the top is all that can be seen. */
static void lower_quota(Allowance *allowance, const char *root, const char *mount, const char *group)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s%s%s", root, mount, group);
    for (const size_t top = strlen(root) + strlen(mount); strlen(folder) >= top;
         *strrchr(folder, '/') = '\0') {
        const int64_t millis = group_quota_millis(folder);
        if (millis && (!allowance->quota_millis || millis < allowance->quota_millis))
            allowance->quota_millis = millis;
    }
}

Allowance allowance_read(const char *root)
{
    cpu_set_t allowed;
    Allowance allowance = {.cpus =
                               sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 0};
    char line[PATH_MAX / 2];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    while (groups && fgets(line, sizeof line, groups)) { /* "0::/user.slice", or "4:cpu,cpuacct:/docker/1f" */
        line[strcspn(line, "\n")] = '\0';
        const char *group = strstr(line, ":/");
        if (group && strncmp(line, "0::", 3) == 0)
            lower_quota(&allowance, root, "/sys/fs/cgroup", group + 1);
        else if (group && (strstr(line, ":cpu,") || strstr(line, ",cpu:") || strstr(line, ":cpu:")))
            lower_quota(&allowance, root, "/sys/fs/cgroup/cpu", group + 1);
    }
    if (groups)
        fclose(groups);
    return allowance;
}
