/* What the front ends ask of a campaign's supervisor. */
#pragma once

#include "store/campaigns.h"

/* These numbers are stored. */
typedef enum {
    REQUEST_PAUSE = 0,
    REQUEST_RESUME = 1,
    REQUEST_STOP = 2,
    REQUEST_MORE_RUNS = 3,
    REQUEST_LOCKSTEP = 4,
    REQUEST_CHANGE = 5, /* the definition has changed; with a `count` of 1, its limits on runs too */
} RequestKind;

typedef struct {
    RequestKind kind;
    StoreId benchmark; /* with REQUEST_MORE_RUNS; 0 for each */
    size_t count;
} Request;

bool store_add_request(Store *store, StoreId campaign, const Request *request, GError **error);

/* Those not yet cleared, oldest first, as an array of Request. */
GArray *store_requests(Store *store, StoreId campaign, GError **error);

/* Call it in the transaction that read them, so that none is missed. */
bool store_clear_requests(Store *store, StoreId campaign, GError **error);

/* Replaces a campaign's definition, and the rule that its results are judged by. */
bool store_change_definition(Store *store, StoreId campaign, const char *definition, StabilityRule rule,
                             GError **error);
