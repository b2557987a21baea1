/* The detached process that carries out one campaign. control.h starts it, as `varscope supervise ID`. */
#pragma once

#include "store/store.h"

#define SUPERVISOR_COMMAND "supervise"

/* It inherits the campaign's lock here, so that the campaign never looks interrupted while it starts. */
enum { SUPERVISOR_LOCK_FD = 3 };

/* Returns when the campaign is done or stopped. Once the store shows that it has taken over, it closes
 * standard error, which its starter reads to the end; after that, errors go into the store. */
bool supervisor_run(Store *store, StoreId campaign, GError **error);
