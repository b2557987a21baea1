/* Opening other tools' results from the dashboard, whose Input is not that of formats/import.h. */
#pragma once

#include "store/store.h"

/* Imports the file unless the store has it, and returns its first campaign, or 0. For a pool thread. */
StoreId result_file_import(Store *store, const char *path, GError **error);

/* By its extension. */
bool result_file_is_likely(const char *name);
