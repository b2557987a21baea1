/* Imports a stream as it arrives. Go's output is stored a run at a time; any other format, at its end. */
#pragma once

#include "formats/import.h"

typedef struct LiveImport LiveImport;

/* Reads until the stream has ended, or has shown itself to be Go's output and is still going. It takes over
 * `fd`, and opens a store of its own so that it can go on in another thread. */
LiveImport *live_import_start(const char *store_path, int fd, const ImportOptions *options, GError **error);

/* The campaign, which is `running` until the stream ends. */
StoreId live_import_campaign(const LiveImport *import);

/* Reads the rest of the stream, if there is any. Cancelling keeps the runs so far. */
bool live_import_finish(LiveImport *import, const Progress *progress, GError **error);

void live_import_free(LiveImport *import);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LiveImport, live_import_free)
