#include "runner/activity.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    MOST_PROCESSES = 64,
    HELPER_FACTOR = 3, /* a thread that has had this many times less CPU than another only helps it */
};

typedef struct {
    Activity activity;
    pid_t processes[MOST_PROCESSES];
    size_t count;
    int64_t busiest_ns[2]; /* of the runnable threads */
} Walk;

/* `text` is empty if the thread has gone. */
static void read_file(int folder_fd, const char *thread, const char *name, char *text, size_t size)
{
    snprintf(text, size, "%.20s/%s", thread, name);
    const int fd = openat(folder_fd, text, O_RDONLY | O_CLOEXEC);
    const ssize_t length = fd >= 0 ? read(fd, text, size - 1) : 0;
    text[MAX(length, 0)] = '\0';
    if (fd >= 0)
        close(fd);
}

static void visit_thread(Walk *walk, int folder_fd, const char *thread)
{
    char text[512];
    read_file(folder_fd, thread, "schedstat", text, sizeof text);
    const int64_t cpu_ns = strtoll(text, NULL, 10);
    walk->activity.cpu_ns += cpu_ns;

    read_file(folder_fd, thread, "stat", text, sizeof text);
    const char *name_end = strrchr(text, ')');
    const int state = name_end && name_end[1] ? name_end[2] : 'X';
    walk->activity.in_io |= state == 'D';
    /* A command that has just ended is not asleep. */
    walk->activity.runnable |= state == 'R' || (state == 'Z' && atoi(thread) == walk->processes[0]);
    if (state == 'R') {
        walk->busiest_ns[1] = MAX(walk->busiest_ns[1], MIN(walk->busiest_ns[0], cpu_ns));
        walk->busiest_ns[0] = MAX(walk->busiest_ns[0], cpu_ns);
    }

    read_file(folder_fd, thread, "children", text, sizeof text);
    char *cursor = text;
    for (long child; walk->count < MOST_PROCESSES && (child = strtol(cursor, &cursor, 10)) > 0;)
        walk->processes[walk->count++] = (pid_t)child;
}

Activity activity_read(pid_t command)
{
    Walk walk = {.processes = {command}, .count = 1};
    for (size_t i = 0; i < walk.count; i++) {
        char path[32];
        snprintf(path, sizeof path, "/proc/%d/task", walk.processes[i]);
        DIR *folder = opendir(path);
        if (!folder)
            continue;
        for (const struct dirent *entry; (entry = readdir(folder));)
            if (entry->d_name[0] != '.')
                visit_thread(&walk, dirfd(folder), entry->d_name);
        closedir(folder);
    }
    walk.activity.parallel = walk.busiest_ns[1] * HELPER_FACTOR > walk.busiest_ns[0];
    return walk.activity;
}
