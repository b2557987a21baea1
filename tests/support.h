/* Shared by the unit tests and benchmarks. */
#pragma once

#include <glib.h>

/* The path of a file in the folder of public data, or NULL where it is absent. */
static inline char *shared_file(const char *relative_path)
{
    const char *folder = g_getenv("VARSCOPE_SHARED");
    g_autofree char *path = g_build_filename(folder ? folder : "../shared", relative_path, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) ? g_steal_pointer(&path) : NULL;
}

/* Of two NULL-terminated lists of strings, either of which may be NULL. */
static inline void assert_same_strings(char *const *found, const char *const *wanted)
{
    g_assert_true(!found == !wanted);
    for (; found && wanted && (*found || *wanted); found++, wanted++)
        g_assert_cmpstr(*found, ==, *wanted);
}
