/* Learning from files of runs, without adding them to the user's store. */
#pragma once

#include "store/store.h"

/* Imports a file or "-" into `store`, which is meant to be STORE_IN_MEMORY. What
 * the import has to say is added to `notices` (of strings), which may be NULL. */
bool runs_file_import(Store *store, const char *path, GPtrArray *notices, GError **error);
