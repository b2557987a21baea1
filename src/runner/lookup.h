/* Finding a command's program, which execvp would do after the clock has started. */
#pragma once

#include "runner/request.h"

#include <limits.h>

/* Returns 0 with `program` set, or else an errno. Relative paths start at `cwd_fd`. */
int lookup_program(const Request *request, int cwd_fd, char program[PATH_MAX]);

/* For when a command is launched by another process. */
void lookup_forget(void);
