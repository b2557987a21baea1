/* Following a campaign from the command line. */
#pragma once

#include "cli/cli.h"
#include "store/campaigns.h"
#include "view/gates.h"

/* Whether there is a terminal to open the dashboard on. */
bool watch_has_terminal(void);

/* Waits until the campaign is no longer live, with a line of progress on a terminal. Ctrl-C and SIGTERM stop
 * the campaign. Returns it as it ended, or NULL with `error` set. */
Campaign *watch_until_ended(Store *store, StoreId id, GError **error);

/* Opens the dashboard (see dashboard_run), then prints the summary into the scrollback. */
ExitStatus watch_in_dashboard(Invocation *call, StoreId campaign, StoreId baseline, GError **error);

/* watch_until_ended, then the report, as text or JSON. */
ExitStatus watch_in_batch(Invocation *call, StoreId campaign, Gates gates, GError **error);
