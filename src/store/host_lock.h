/* A store is open on one machine at a time. Locks over a network file system may be off, and a write-ahead
 * log on its server is invisible to the others, so neither can keep two machines apart. A file beside the
 * store does: it is created exclusively, and names the machine. */
#pragma once

#include "store/store.h"

/* Before the database is touched. The error names the machine to use. */
bool host_lock_enter(Store *store, bool is_on_network, GError **error);

/* After it is closed. The last to leave removes the file. */
void host_lock_leave(Store *store);
