/* The same benchmark in earlier campaigns; see doc/methods/models.md. */
#pragma once

#include "store/campaigns.h"

/* A digest of all that decides what a series runs beside its command, such as its folder and environment. */
bool store_set_context(Store *store, StoreId series, const char *digest, GError **error);

/* The ids of the series that ran the same on the same system, one for each campaign and the newest first. It
 * looks at no more than `most_campaigns`, however many the store has. */
GArray *store_past_series(Store *store, const Series *series, size_t most_campaigns, GError **error);
