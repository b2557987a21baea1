/* The machine's processes, and ending every descendant of this one. As it is a subreaper, none escapes by
 * setsid or a double fork. */
#pragma once

#include "runner/codes.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

typedef enum {
    TREE_SPARE_SUBREAPERS, /* leaves subreapers (see subreaper.h), and what is below them, alone */
    TREE_WHOLE,
} TreeScope;

/* Reaps the children that have ended. Returns whether any is still alive. */
bool tree_reap(TreeScope scope);

/* Sends TERM, and KILL a moment later, until all are reaped. Returns how many were alive. Where there are
 * none it costs one system call. `group` is a process group among them, or 0. */
size_t tree_end(TreeScope scope, pid_t group);

/* The CPU on which a process last ran; -1 if unknown. */
int tree_last_cpu(pid_t pid);

/* The name of the process that has used the most CPU time since the last call, if that is a fifth of a CPU or
 * more. Descendants and varscope's own do not count, and the first call finds none. */
bool tree_busiest_stranger(char name[PROCESS_NAME_BYTES]);
