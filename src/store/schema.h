/* The store's tables, and the steps that bring an older store up to date. */
#pragma once

#include "store/store.h"

/* Refuses a database that is not a store, or that a newer varscope wrote. Writes nothing. */
bool schema_check(Store *store, GError **error);

bool schema_upgrade(Store *store, GError **error);
