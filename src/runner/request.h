/* A `run` line, taken apart. Its strings point into that line. */
#pragma once

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char **argv, **env; /* `env` is the whole environment */
    const char *cwd, *stdin_path, *output_path;
    bool pipe_stdout, keep_children, count, pinned;
    cpu_set_t cpus;
    bool cpus_too_high; /* one does not fit in `cpus` */
    int64_t timeout_ns, rotation, expected_ns;
} Request;

/* `fields` follow the verb. False if they are malformed. Call request_clear in either case. */
bool request_parse(Request *request, char *fields);
void request_clear(Request *request);

/* A variable of the command's environment, or NULL. */
const char *request_getenv(const Request *request, const char *name);
