/* A command's program: finding it, which execvp would do after the clock has started, and telling whether it
 * is still the same. Relative paths start at `cwd_fd`. */
#pragma once

#include "runner/request.h"

#include <limits.h>

/* Returns 0 with `program` set, or else an errno. */
int program_find(const RunRequest *request, const char *name, int cwd_fd, char program[PATH_MAX]);

/* For when a command is launched by another process. */
void program_forget_search(void);

/* Of the bytes of the file that `name` means as a command, though it need not be executable if it has a
 * slash. A leading $VARIABLE is replaced. Positive, or 0 if there is no such file. A file is read only when
 * its size or times have changed. */
int64_t program_digest(const RunRequest *request, const char *name, int cwd_fd);
