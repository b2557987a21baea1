/* The store's tables, and the steps that bring an older store up to date. */
#pragma once

#include "store/campaigns.h"

enum { STORE_APPLICATION_ID = 0x56534350 }; /* "VSCP" */

/* Refuses a database that is not a store, or that a newer varscope wrote. Writes nothing. */
bool schema_check(Store *store, GError **error);

bool schema_upgrade(Store *store, GError **error);

/* migrate.c, and what only it needs of the other files. It runs once all steps have been applied. */
bool migrate_format_1(Store *store, GError **error);

/* Saves the base name, the kind and the parameters of a series that has none yet. */
bool store_describe_series(Store *store, const Series *series, GError **error);

/* Gives the campaign that has this very name a number, so that the name can mean a newer one. */
bool store_release_name(Store *store, const char *name, GError **error);
