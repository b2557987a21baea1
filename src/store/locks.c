#include "store/locks.h"

#include "base/error.h"
#include "store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Each lock is one byte of the file: that of open handles is the first, and a campaign's is at its id. */
static char *lock_path(const Store *store)
{
    return g_strconcat(store->path, "-lock", NULL);
}

static int lock_byte(const Store *store, off_t byte, GError **error)
{
    g_autofree char *path = lock_path(store);
    const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = byte, .l_len = 1};
    if (fd >= 0 && fcntl(fd, F_OFD_SETLK, &lock) == 0)
        return fd;
    if (errno != EAGAIN)
        error_set(error, ERROR_FAILED, _("%s: cannot lock the store: %s"), path, g_strerror(errno));
    if (fd >= 0)
        close(fd);
    return -1;
}

int store_lock_campaign(const Store *store, StoreId campaign, GError **error)
{
    return lock_byte(store, campaign, error);
}

bool store_campaign_is_locked(Store *store, StoreId campaign)
{
    if (store->lock_fd < 0) {
        g_autofree char *path = lock_path(store);
        store->lock_fd = open(path, O_RDONLY | O_CLOEXEC);
    }
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = campaign, .l_len = 1};
    return fcntl(store->lock_fd, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool store_await_campaign(const Store *store, StoreId campaign)
{
    g_autofree char *path = lock_path(store);
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct flock lock = {.l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = campaign, .l_len = 1};
    const bool waited = fcntl(fd, F_OFD_SETLKW, &lock) == 0 || errno == EINTR;
    close(fd);
    return waited;
}

static bool set_presence(int fd, int command, short type)
{
    return fcntl(fd, command, &(struct flock){.l_type = type, .l_whence = SEEK_SET, .l_len = 1}) == 0;
}

bool store_share_presence(const Store *store, int *fd, GError **error)
{
    g_autofree char *path = lock_path(store);
    *fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    while (*fd >= 0 && !set_presence(*fd, F_OFD_SETLKW, F_RDLCK)) {
        if (errno != EINTR)
            return error_set(error, ERROR_FAILED,
                             _("%s is on a file system without locks (%s); keep the store on a local disk, "
                               "with --store or VARSCOPE_STORE"),
                             store->path, g_strerror(errno));
    }
    return true;
}

/* In two steps, so that of two that leave together one is the last. */
bool store_is_last_present(int fd)
{
    return set_presence(fd, F_OFD_SETLK, F_UNLCK) && set_presence(fd, F_OFD_SETLK, F_WRLCK);
}
