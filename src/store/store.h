/* The SQLite file that holds everything measured or imported. doc/reference/store.md describes it.
 * A Store serves one thread at a time; other threads and processes open their own. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Store Store;

/* A row of the store. No row has the id 0, and ids are never used again. */
typedef gint64 StoreId;

/* A store that is private to its handle and vanishes with it. */
#define STORE_IN_MEMORY ":memory:"

/* Creates the store and its folder if need be. */
Store *store_open(const char *path, GError **error);
void store_close(Store *store);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Store, store_close)

/* How long to wait for another writer before failing; ten seconds unless set. */
void store_set_patience(Store *store, int seconds);

/* Absolute, with links resolved. */
const char *store_path(const Store *store);

/* Fails if writing to `path` would destroy the store at `store_path`, one of the files beside it, or another
 * store, by whatever name or link. Neither needs to exist. */
bool store_check_output(const char *store_path, const char *path, GError **error);

/* Differs from its last value once another handle has written. Cheap enough to poll. */
gint64 store_version(Store *store);

/* Makes the writes between them all or nothing. Pairs may nest. */
bool store_begin(Store *store, GError **error);

/* The same for reading only: it keeps no writer waiting, and spares each query the taking of locks. */
bool store_begin_reading(Store *store, GError **error);

/* Commits if `keep`, else undoes. Returns whether the writes were kept. */
bool store_end(Store *store, bool keep, GError **error);
