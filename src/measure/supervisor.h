/* The detached process that carries out one campaign. control.h starts it, as `varscope supervise ID START`.
 */
#pragma once

#include "store/store.h"

#define SUPERVISOR_COMMAND "supervise"

/* It inherits the campaign's lock as its input, so that the campaign never looks interrupted while it starts.
 */
enum { SUPERVISOR_LOCK_FD = 0 };

typedef enum {
    START_AFRESH,
    START_AFTER_CRASH, /* the last supervisor's cleanups are still owed */
    START_TO_CLEAN_UP, /* the same, and they find the scratch folder as it was left */
} SupervisorStart;

/* Returns when the campaign is done or stopped. Once the store shows that it has taken over, it closes
 * standard error, which its starter reads to the end; after that, errors go into the store. */
bool supervisor_run(Store *store, StoreId campaign, SupervisorStart start, GError **error);
