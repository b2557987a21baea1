#include "runner/tree.h"

#include "runner/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    GRACE_MS = 300,    /* between TERM and KILL */
    GIVE_UP_MS = 5000, /* on a process that is stuck in the kernel */
    RESCAN_MS = 20,
};

/* Positions in /proc/PID/stat, from proc(5). */
enum {
    STAT_STATE = 3,
    STAT_PARENT = 4,
    STAT_USER_TICKS = 14,
    STAT_SYSTEM_TICKS = 15,
    STAT_EXIT_SIGNAL = 38,
    STAT_CPU = 39
};

typedef struct {
    pid_t pid, parent;
    bool zombie;
    bool silent; /* its end sends no SIGCHLD, which marks a subreaper among our children */
    int cpu;
    long long ticks; /* of CPU time */
    char name[PROCESS_NAME_BYTES];
} Process;

typedef struct {
    Process *items;
    size_t count;
} ProcessList;

static bool read_process(pid_t pid, Process *process)
{
    char text[1024];
    snprintf(text, sizeof text, "/proc/%d/stat", pid);
    const int fd = open(text, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const ssize_t length = read(fd, text, sizeof text - 1);
    close(fd);
    text[length > 0 ? length : 0] = '\0';

    char *cursor = strrchr(text, ')'); /* the name before it may hold any character */
    const char *name = strchr(text, '(');
    if (!cursor || !name)
        return false;
    *process = (Process){.pid = pid, .cpu = -1};
    snprintf(process->name, sizeof process->name, "%.*s", (int)(cursor - name - 1), name + 1);
    for (int position = STAT_STATE - 1; cursor; position++) {
        const char *word = strsep(&cursor, " ");
        if (position == STAT_STATE)
            process->zombie = *word == 'Z';
        else if (position == STAT_PARENT)
            process->parent = atoi(word);
        else if (position == STAT_USER_TICKS || position == STAT_SYSTEM_TICKS)
            process->ticks += atoll(word);
        else if (position == STAT_CPU)
            process->cpu = atoi(word);
        else if (position == STAT_EXIT_SIGNAL)
            process->silent = atoi(word) == 0;
    }
    return true;
}

static ProcessList list_processes(void)
{
    ProcessList list = {0};
    DIR *folder = opendir("/proc");
    if (!folder)
        return list;
    size_t capacity = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (list.count == capacity) {
            capacity = capacity ? 2 * capacity : 256;
            list.items = process_resize(list.items, capacity, sizeof *list.items);
        }
        const pid_t pid = atoi(entry->d_name);
        if (pid > 0 && read_process(pid, &list.items[list.count]))
            list.count++;
    }
    closedir(folder);
    return list;
}

/* Moves the children of `parent` to the front of the list, after the `found` that are there. */
static size_t gather_children(ProcessList *list, size_t found, pid_t parent, bool spare_silent)
{
    for (size_t i = found; i < list->count; i++) {
        const Process process = list->items[i];
        if (process.parent == parent && !(spare_silent && process.silent)) {
            list->items[i] = list->items[found];
            list->items[found++] = process;
        }
    }
    return found;
}

/* Moves them to the front of the list, and returns how many they are. */
static size_t gather_descendants(ProcessList *list, TreeScope scope)
{
    size_t found = gather_children(list, 0, getpid(), scope == TREE_SPARE_SUBREAPERS);
    for (size_t i = 0; i < found; i++)
        found = gather_children(list, found, list->items[i].pid, false);
    return found;
}

static ProcessList list_descendants(TreeScope scope)
{
    ProcessList list = list_processes();
    list.count = gather_descendants(&list, scope);
    return list;
}

int tree_last_cpu(pid_t pid)
{
    Process process;
    return read_process(pid, &process) ? process.cpu : -1;
}

static int compare_pids(const void *one, const void *other)
{
    return ((const Process *)one)->pid - ((const Process *)other)->pid;
}

bool tree_busiest_stranger(char name[PROCESS_NAME_BYTES])
{
    static ProcessList last; /* by pid */
    static int64_t last_ns;
    ProcessList list = list_processes();
    const int64_t now_ns = process_now_ns();
    long long most_ticks = (now_ns - last_ns) / 5 / (NS_PER_S / sysconf(_SC_CLK_TCK));
    bool found = false;
    for (size_t i = gather_descendants(&list, TREE_WHOLE); last.count > 0 && i < list.count; i++) {
        const Process *process = &list.items[i];
        const Process *before = bsearch(process, last.items, last.count, sizeof *before, compare_pids);
        const long long ticks = process->ticks - (before ? before->ticks : 0);
        if (ticks > most_ticks && strncmp(process->name, "varscope", strlen("varscope")) != 0) {
            most_ticks = ticks;
            memcpy(name, process->name, PROCESS_NAME_BYTES);
            found = true;
        }
    }
    if (list.items)
        qsort(list.items, list.count, sizeof *list.items, compare_pids);
    free(last.items);
    last = list;
    last_ns = now_ns;
    return found;
}

typedef struct {
    size_t reached; /* zombies too, whose threads may still run */
    size_t alive;
} Signalled;

static Signalled signal_descendants(TreeScope scope, int number)
{
    Signalled signalled = {0};
    const ProcessList list = list_descendants(scope);
    for (size_t i = 0; i < list.count; i++) {
        if (kill(list.items[i].pid, number) != 0)
            continue;
        kill(list.items[i].pid, SIGCONT); /* a stopped process would not see TERM */
        signalled.reached++;
        signalled.alive += !list.items[i].zombie;
    }
    free(list.items);
    return signalled;
}

bool tree_reap(TreeScope scope)
{
    pid_t pid;
    do
        pid = waitpid(-1, NULL, WNOHANG | (scope == TREE_WHOLE ? __WALL : 0));
    while (pid > 0);
    return pid == 0;
}

/* Returns whether all children were gone in time. */
static bool await_children(TreeScope scope, int timeout_ms)
{
    const int64_t deadline_ns = process_now_ns() + timeout_ms * NS_PER_MS;
    while (tree_reap(scope)) {
        if (process_now_ns() >= deadline_ns)
            return false;
        process_await_signal(RESCAN_MS);
    }
    return true;
}

size_t tree_end(TreeScope scope, pid_t group)
{
    if (!tree_reap(scope))
        return 0;
    const size_t alive = signal_descendants(scope, SIGTERM).alive;
    if (await_children(scope, GRACE_MS))
        return alive;

    if (group > 0) /* one stroke, which no fork can outrun */
        kill(-group, SIGKILL);
    /* A process may fork between a scan and its signal, so scan again. One that sudo started refuses signals
     * and is not waited for. */
    const int64_t deadline_ns = process_now_ns() + GIVE_UP_MS * NS_PER_MS;
    for (bool again = true; again;) {
        const bool reached = signal_descendants(scope, SIGKILL).reached > 0;
        again = !await_children(scope, RESCAN_MS) && reached && process_now_ns() < deadline_ns;
    }
    return alive;
}
