/* The dashboard, on the terminal of standard input and output. */
#pragma once

#include "store/store.h"

/* Shows `campaign` (0: the running one, else the newest) until the user leaves, and restores the terminal.
 * Screen 3 compares it with `baseline` unless that is 0. `last_shown` is then the campaign that was on show,
 * or 0. */
bool dashboard_run(const char *store_path, StoreId campaign, StoreId baseline, StoreId *last_shown,
                   GError **error);
