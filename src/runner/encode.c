#include "runner/encode.h"

#include <perfmon/pfmlib_perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define SOFTWARE_PREFIX "software:"
#define HEX_DIGITS "0123456789abcdefABCDEF"

enum { MAX_DIGITS = 16 };

static bool is_number_after(const char *code, const char *prefix, const char *digits)
{
    if (strncmp(code, prefix, strlen(prefix)) != 0)
        return false;
    const char *number = code + strlen(prefix);
    const size_t length = strspn(number, digits);
    return length > 0 && length <= MAX_DIGITS && !number[length];
}

bool encode_is_raw(const char *code)
{
    return is_number_after(code, "r", HEX_DIGITS);
}

static Encoding encode_name(const char *name)
{
    struct perf_event_attr attr = {.size = sizeof attr}; /* without it libpfm4 drops config2 */
    pfm_perf_encode_arg_t argument = {.attr = &attr, .size = sizeof argument};
    /* libpfm4 would read "a,b" as "a", and version 4.11 takes a raw code that is too long. */
    const bool is_code = *name == 'r' && !name[1 + strspn(name + 1, HEX_DIGITS)];
    if (is_code || strchr(name, ',') || pfm_initialize() != PFM_SUCCESS ||
        pfm_get_os_event_encoding(name, PFM_PLM0 | PFM_PLM3, PFM_OS_PERF_EVENT, &argument) != PFM_SUCCESS)
        return (Encoding){0};
    return (Encoding){.known = true,
                      .type = attr.type,
                      .config = attr.config,
                      .config1 = attr.config1,
                      .config2 = attr.config2,
                      .exclude_user = attr.exclude_user,
                      .exclude_kernel = attr.exclude_kernel};
}

Encoding encode_event(const char *code)
{
    if (encode_is_raw(code))
        return (Encoding){.known = true,
                          .is_raw_code = true,
                          .type = PERF_TYPE_RAW,
                          .config = strtoull(code + 1, NULL, 16)};
    if (is_number_after(code, SOFTWARE_PREFIX, "0123456789"))
        return (Encoding){.known = true,
                          .type = PERF_TYPE_SOFTWARE,
                          .config = strtoull(code + strlen(SOFTWARE_PREFIX), NULL, 10)};
    return encode_name(code);
}

bool encode_apart(const char *const *codes, size_t count, Encoding *encodings)
{
    if (count == 0)
        return true;
    const size_t bytes = count * sizeof *encodings;
    Encoding *shared = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED)
        return false;
    const pid_t child = fork();
    if (child == 0) {
        for (size_t i = 0; i < count; i++)
            shared[i] = encode_event(codes[i]);
        _exit(EXIT_SUCCESS);
    }
    int status;
    const bool done = child > 0 && waitpid(child, &status, 0) == child && status == 0;
    memcpy(encodings, shared, bytes);
    munmap(shared, bytes);
    return done;
}
