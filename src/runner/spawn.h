/* Starting a command, with all that can be done beforehand done before its clock starts.
 *
 * As after vfork, the child runs in the runner's memory until it calls execve, so no page tables are copied.
 * Unlike vfork, the runner is not woken at that moment, inside the measured time: it learns of a failure when
 * the child ends. Until then the Spawn and its RunRequest must stay as they are. */
#pragma once

#include "runner/codes.h"
#include "runner/request.h"

#include <limits.h>
#include <sys/types.h>

/* How many commands can be alive at once. */
enum { SPAWN_SLOTS = 2 };

typedef struct {
    pid_t pid; /* also its process group */
    _Atomic int64_t started_ns;
    LaunchStep failed_step;
    int error_number;              /* 0 unless it failed to start; to be read after it has ended */
    int64_t digests[PROGRAMS_MAX]; /* of the request's programs, just before it started */

    /* The rest is for the child. */
    const RunRequest *request;
    size_t slot;
    bool stopped;                    /* it stops itself just before execve */
    int cwd_fd, input_fd, output_fd; /* owned, unless negative */
    int standard_fds[3];
    char program[PATH_MAX];
} Spawn;

/* Has the kernel kill a command's process group when this process dies. Unlike the guard, that also works
 * when every process of varscope is killed at once. Each process that starts commands calls it once. */
void spawn_kill_commands_on_death(void);

/* `stdout_fd` is -1 unless the request wants a pipe. False if there is no child to wait for. Call spawn_clear
 * in either case. */
bool spawn_start(Spawn *spawn, const RunRequest *request, int stdout_fd, int stderr_fd);

/* The same, but returns once the child has stopped itself. SIGCONT starts the command. */
bool spawn_start_stopped(Spawn *spawn, size_t slot, const RunRequest *request, int stdout_fd, int stderr_fd);

void spawn_clear(Spawn *spawn);
