/* A `run` line, taken apart. Its strings point into that line. */
#pragma once

#include "runner/codes.h"

#include <sched.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char **argv, **env;                 /* `env` is the whole environment */
    const char *programs[PROGRAMS_MAX]; /* whose digests are wanted */
    size_t program_count;
    const char *cwd, *stdin_path, *output_path;
    bool pipe_stdout, count, pinned, probe;
    bool whole_output; /* is sent in `printed` lines, before the `done` */
    char **watched;    /* paths, or names of programs; see changes.h */
    int64_t keep;      /* the number under which its children are kept; 0 if they are not */
    cpu_set_t cpus;
    bool cpus_too_high; /* one does not fit in `cpus` */
    int64_t timeout_ns, rotation, expected_ns;
} RunRequest;

/* `fields` follow the verb. False if they are malformed. Call request_clear in either case. */
bool request_parse(RunRequest *request, char *fields);
void request_clear(RunRequest *request);

/* A variable of the command's environment, or NULL. */
const char *request_getenv(const RunRequest *request, const char *name);
