/* An error that a flag can settle. Its message ends with a line for each choice, as it would be typed, so the
 * command line prints what the dashboard offers. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Adds "--flag VALUE" to an error that has been set. `meaning` may be NULL. Returns false. */
bool question_offer(GError **error, const char *flag, const char *value, const char *meaning);

/* The question, and then each choice as words for a shell, with its meaning as a comment. Any other error
 * gives its message alone. Free with g_strfreev. */
char **question_split(const GError *error);
