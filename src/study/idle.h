/* A study's computing would disturb a campaign's measurements, so between folds it gives way. */
#pragma once

#include "base/progress.h"
#include "store/store.h"

/* Told the name of each campaign that is waited for, and NULL when the wait is over. */
typedef void (*WaitReporter)(const char *campaign, void *data);

/* Returns once no campaign of this store is running, or about to run, on this host. Returns false if
 * `progress` is cancelled first, or the store cannot be read. `report` is not called if there is no wait. */
bool wait_until_idle(Store *store, const Progress *progress, WaitReporter report, void *data, GError **error);
