/* The dashboard, on the terminal of standard input and output. */
#pragma once

#include "store/store.h"

/* Shows `campaign` (0: the running one, else the newest) until the user leaves, and restores the terminal.
 * `last_shown` is then the campaign that was on show, or 0. */
bool dashboard_run(const char *store_path, StoreId campaign, StoreId *last_shown, GError **error);
