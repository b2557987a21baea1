/* Ways to feed any bytes to a parser, and to use what it accepts. None launches a command or leaves a file.
 * libFuzzer drives them through fuzzer.c; replay.c feeds them the files in inputs/NAME. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    const char *name;
    void (*feed)(const uint8_t *data, size_t size);
} FuzzTarget;

extern const FuzzTarget fuzz_campaign, fuzz_import, fuzz_model, fuzz_protocol;

/* Ends in NULL. */
extern const FuzzTarget *const fuzz_targets[];

/* The path of a file in memory, which holds the bytes until the next call. */
const char *fuzz_file(const void *data, size_t size);

/* Asserts that there is a message exactly if the call failed, and clears it. Returns `succeeded`. */
static inline gboolean fuzz_outcome(gboolean succeeded, GError **error)
{
    if (succeeded)
        g_assert_no_error(*error);
    else
        g_assert_true(*error && *(*error)->message);
    g_clear_error(error);
    return succeeded;
}
