/* The private folder that a campaign's commands know as $VARSCOPE_SCRATCH. */
#pragma once

#include "store/campaigns.h"

/* Returns its path. That depends on the store and the campaign alone, so that the next supervisor finds what
 * a crash left behind. Two stores can begin campaigns in one microsecond. */
char *scratch_create(const Store *store, const Campaign *campaign, bool keep_contents, GError **error);

/* Sets that variable for every child of this process, and adds the helper programs to its PATH. */
void scratch_export(const char *scratch);
