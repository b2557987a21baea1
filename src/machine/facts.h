/* Reading the small files of /proc, /sys and /etc below a root folder. The caller frees every result. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* The start of a file, as valid UTF-8 without the white space around it; NULL if it is absent or empty. */
char *facts_text(const char *root, const char *path);

/* The number that a file starts with; NaN if there is none. */
double facts_number(const char *root, const char *path);

/* The value on the first line like "key : value" or "key=value" of `text`, which may be NULL. */
char *facts_value(const char *text, const char *key);
double facts_value_number(const char *text, const char *key);

bool facts_exist(const char *root, const char *path);

/* The different texts of `file` in the subfolders of `folder`, sorted. */
char **facts_each(const char *root, const char *folder, const char *file);
