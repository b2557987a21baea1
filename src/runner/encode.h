/* From an event's code to what perf_event_open takes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t config, config1, config2;
    uint32_t type;
    bool known;
    bool is_raw_code;                  /* given as such, rather than by a name of one kind of core */
    bool exclude_user, exclude_kernel; /* as the code asks, with :k or :u */
    bool exclude_guest;
} Encoding;

/* A code is a name that libpfm4 knows, a raw code such as r2a4, or a software event's number, as in
 * software:7. Not for several threads at once. */
Encoding encode_event(const char *code);

bool encode_is_raw(const char *code);

/* The same for a list, but in a child process: libpfm4's tables would stay in the runner's memory, and so
 * enter every command's ru_maxrss. */
bool encode_apart(const char *const *codes, size_t count, Encoding *encodings);
