/* Renaming and deleting campaigns. */
#pragma once

#include "store/store.h"

/* Fails if the name is empty, or is another campaign's. */
bool store_rename_campaign(Store *store, StoreId campaign, const char *name, GError **error);

/* Removes it, and every row that belongs to it, in one transaction. Refuses a live campaign. */
bool store_delete_campaign(Store *store, StoreId campaign, GError **error);

/* Fails as store_delete_campaign would, so that nobody is asked about what cannot be done. */
bool store_check_deletable(Store *store, StoreId campaign, GError **error);
