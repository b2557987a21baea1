/* Locks on the file beside the store. The kernel releases them when their holder dies, however it dies.
 * A lock is a descriptor: close it to let go, or hand it to a child process. */
#pragma once

#include "store/store.h"

/* Each returns the descriptor, or -1. If the lock is merely taken, `error` stays unset. */

/* Held by a campaign's supervisor, to show that it lives. */
int store_lock_campaign(const Store *store, StoreId campaign, GError **error);

bool store_campaign_is_locked(Store *store, StoreId campaign);

/* Until that lock is free, or a signal has been handled. False if it cannot be waited for. */
bool store_await_campaign(const Store *store, StoreId campaign);

/* Shared by every open handle. Sets `fd`, to -1 where the file cannot be made. Fails where locks do. */
bool store_share_presence(const Store *store, int *fd, GError **error);

/* Gives up that share. If it was the last, others wait to open the store until `fd` is closed. */
bool store_is_last_present(int fd);
