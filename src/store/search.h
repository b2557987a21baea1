/* Indexed queries across campaigns. None reads more of the store than what it returns, unless it says so. */
#pragma once

#include "store/campaigns.h"

typedef enum { SERIES_BY_CAMPAIGN, SERIES_BY_NAME, SERIES_BY_SYSTEM, SERIES_BY_PARAMETER } SeriesField;

/* Series of one name, one system or one value of a parameter. `text` is like "level=9" for the last. */
typedef struct {
    SeriesField field;
    const char *text;
} SeriesFilter;

#define STORE_ID_MAX G_MAXINT64

/* The newest campaign, up to the id `latest`, in which each filter finds some series; 0 if there is none. */
bool store_newest_campaign(Store *store, const SeriesFilter *filters, size_t count, StoreId latest,
                           StoreId *campaign, GError **error);

/* Of every campaign (StoreId), oldest first. */
GArray *store_campaign_ids(Store *store, GError **error);

/* The distinct texts that a filter on `field` can take, in no order, and at most `limit` of them. */
GPtrArray *store_names(Store *store, SeriesField field, size_t limit, GError **error);

/* The campaigns (StoreId) that have a system, newest first. */
GArray *store_campaigns_on_system(Store *store, const char *system, GError **error);

typedef struct {
    const char *system;
    const char *name; /* NULL for any */
    bool is_prefix;   /* of the names that are wanted */
    size_t least_good_runs;
    bool without_failed;
} NewestQuery;

/* For each name, the newest Series that has the runs, in the order of names. It reads the newer ones too. */
GPtrArray *store_newest_series(Store *store, const NewestQuery *query, GError **error);
