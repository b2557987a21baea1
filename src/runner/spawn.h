/* Starting a command, with all that can be done beforehand done before its clock starts. */
#pragma once

#include "runner/codes.h"
#include "runner/request.h"

#include <sys/types.h>

typedef struct {
    pid_t pid; /* also its session and process group; 0 if it did not start */
    int64_t started_ns;
    LaunchStep failed_step;
    int error_number;
} Spawn;

/* `stdout_fd` is -1 unless the request wants a pipe. */
Spawn spawn_command(const Request *request, int stdout_fd, int stderr_fd);
