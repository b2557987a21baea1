/* Folders, for pickers that browse them. The caller frees each result. */
#pragma once

#include <glib.h>

/* The names of the folders in one, sorted and without the hidden ones, and then "..". */
GPtrArray *folders_list(const char *folder);

/* A path as typed in `folder`, where "~/" is the home folder. */
char *folders_resolve(const char *folder, const char *typed);

/* Relative to the working directory if it lies in it, so "" for that itself; else whole. */
char *folders_shorten(const char *path);
