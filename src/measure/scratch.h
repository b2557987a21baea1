/* The private folder that a campaign's commands know as $VARSCOPE_SCRATCH. */
#pragma once

#include "store/campaigns.h"

/* Makes it, empty, and returns its path. Its name depends on the campaign alone, so that what a crash left
 * behind goes when the campaign is resumed. */
char *scratch_create(const Campaign *campaign, GError **error);
