/* Work that the user has ordered, such as starting or deleting a campaign. It is carried out on the pool,
 * even if the dashboard quits meanwhile, and a failure opens a dialog. */
#pragma once

#include "spec/spec.h"
#include "store/requests.h"
#include "ui/core/app.h"

/* It owns its texts, but for `failure`. */
typedef struct Order Order;
struct Order {
    const char *failure; /* the title for an error */
    /* On a pool thread. Returns a campaign to show, which closes every dialog, or else 0. */
    StoreId (*run)(const Order *order, Store *store, GError **error);
    StoreId campaign;
    char *news; /* to say once it is done, which also closes every dialog; or NULL */
    Request request;
    char *path, **commands, **matches;
    SpecFlags flags;
    char *name;   /* a new one for the campaign, or a system's */
    char *rounds; /* as typed */
    bool restart, may_replace, with_output;
    bool keeps_screen;
    /* May answer an error with a dialog of its own, and then returns true; or NULL. */
    bool (*on_error)(App *app, const Order *order, const GError *error);
};

void order_give(App *app, Order order);

/* For a dialog that stays open until its order is done: Enter pressed twice gives one order. `activity` is
 * shown meanwhile. */
void order_give_once(App *app, const char *activity, Order order);
