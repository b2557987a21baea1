/* What is done with campaigns once they exist: renaming, annotating, deleting, and caching what they show. */
#pragma once

#include "store/store.h"

/* Fails if the name is empty, or is another campaign's. */
bool store_rename_campaign(Store *store, StoreId campaign, const char *name, GError **error);

/* Removes it, and every row that belongs to it, in one transaction. Refuses a live campaign. */
bool store_delete_campaign(Store *store, StoreId campaign, GError **error);

/* Fails as store_delete_campaign would, so that nobody is asked about what cannot be done. */
bool store_check_deletable(Store *store, StoreId campaign, GError **error);

/* An empty note removes it. */
bool store_set_note(Store *store, StoreId campaign, const char *note, GError **error);

/* For an import: the commit that it measured, or NULL, and its date, or 0 to leave that. */
bool store_set_origin(Store *store, StoreId campaign, const char *commit, gint64 date_us, GError **error);

/* A cache of what can be worked out again, so a failure is only a miss. A topic has one entry, which is found
 * by the stamp that it was kept with, and is deleted with its campaign. A NULL stamp is never kept or found.
 */
void store_cache(Store *store, const char *topic, const char *stamp, StoreId campaign, GBytes *data);
GBytes *store_cached(Store *store, const char *topic, const char *stamp);

/* For a change to a campaign's results that no stamp shows. Entries of other campaigns may rest on its own,
 * so all go if it has any. */
bool store_drop_cached(Store *store, StoreId campaign, GError **error);
