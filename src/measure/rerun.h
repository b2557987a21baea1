/* Measuring an old campaign again. */
#pragma once

#include "store/store.h"

/* Starts a new campaign from the old one's stored definition, as control_start does. With a NULL `name` it is
 * named after the old one. */
StoreId rerun_campaign(Store *store, StoreId campaign, const char *name, GError **error);
