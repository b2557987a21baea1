/* Building a NULL-terminated list of strings, in a GPtrArray that frees its items with g_free. */
#pragma once

#include <glib.h>

/* Each adds copies, up to a NULL. */
void strv_add(GPtrArray *array, ...) G_GNUC_NULL_TERMINATED;
void strv_add_all(GPtrArray *array, const char *const *texts);

/* A copy of any array of strings. Free with g_strfreev. */
char **strv_from_array(const GPtrArray *array);
