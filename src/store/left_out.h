/* Leaving a stretch of rounds out of every result, and putting it back. The runs stay in the store with the
 * outcome RUN_LEFT_OUT, and each change leaves a notice. Failed runs are never left out. */
#pragma once

#include "store/campaigns.h"

typedef struct {
    gint64 first, last;
} Rounds;

/* From text such as "40-75" or "40". */
bool rounds_parse(const char *text, Rounds *rounds);

/* Both refuse a campaign that has not ended, and a request that would change nothing. `system` may be NULL
 * where the campaign has only one. */
bool store_leave_out(Store *store, StoreId campaign, const char *system, Rounds rounds, GError **error);
bool store_put_back(Store *store, StoreId campaign, GError **error);

/* Whether a notice says that rounds are left out now. */
bool notice_tells_left_out(const Notice *notice);
