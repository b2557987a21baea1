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
