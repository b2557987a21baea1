/* The points of histories, from the store's runs or from its cache of them. For history*.c alone. */
#pragma once

#include "results/history.h"

/* Changes with the layout of what is cached, and with the methods that fill it. */
#define HISTORY_CACHE_VERSION "2 " G_STRINGIFY(G_BYTE_ORDER) " " G_STRINGIFY(GLIB_SIZEOF_VOID_P)

/* A History, with its points alone, for each benchmark of the Campaigns that has the metric, in the order in
 * which they first appear. */
GPtrArray *history_read_points(Store *store, const GPtrArray *nights, const char *metric, Progress *progress,
                               GError **error);

/* A text that changes whenever the campaign gains runs, or its rule changes; NULL while more may arrive
 * unnoticed. */
char *history_stamp(const Campaign *campaign);

/* Of a campaign's Revisions, the working tree or else the last; NULL if it has none. */
const Revision *history_followed_revision(const GPtrArray *revisions);
