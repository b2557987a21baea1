#include "store/host_lock.h"

#include "base/error.h"
#include "base/text.h"
#include "store/locks.h"
#include "store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Follows the name of a machine that has the store on a disk of its own. */
#define OWN_DISK "\nlocal\n"

/* For a file that has just been made, and has yet to get its text. */
enum { LOOKS = 100, LOOK_INTERVAL_US = 10000 };

static char *marker_path(const Store *store)
{
    return g_strconcat(store->path, "-host", NULL);
}

/* False only if there is one already. Where none can be made, the store cannot be written either. */
static bool create_marker(const char *path, const char *text)
{
    const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0)
        return errno != EEXIST;
    if (write(fd, text, strlen(text)) < 0)
        unlink(path);
    close(fd);
    return true;
}

/* The text of the marker that stands; NULL if it is a new one of ours. */
static char *meet_marker(const char *path, const char *ours)
{
    for (int look = 0; look < LOOKS; look++) {
        g_autofree char *text = NULL;
        if (create_marker(path, ours))
            return NULL;
        if (g_file_get_contents(path, &text, NULL, NULL) && *text)
            return g_steal_pointer(&text);
        g_usleep(LOOK_INTERVAL_US);
    }
    unlink(path); /* a crash left it empty */
    create_marker(path, ours);
    return NULL;
}

bool host_lock_enter(Store *store, bool is_on_network, GError **error)
{
    g_autofree char *path = marker_path(store);
    g_autofree char *ours = g_strconcat(g_get_host_name(), is_on_network ? "\n" : OWN_DISK, NULL);
    if (!store_share_presence(store, &store->host_lock_fd, error))
        return false;
    g_autofree char *theirs = meet_marker(path, ours);
    if (!theirs)
        return true;
    /* One disk has one kernel, under whatever names its containers go. */
    const bool is_same_disk = !is_on_network && g_str_has_suffix(theirs, OWN_DISK);
    theirs[strcspn(theirs, "\n")] = '\0';
    if (is_same_disk || g_str_equal(theirs, g_get_host_name()))
        return true;
    if (store->host_lock_fd >= 0)
        close(store->host_lock_fd);
    store->host_lock_fd = -1;
    g_autofree char *host = text_safe(theirs);
    return error_set(
        error, ERROR_FAILED,
        _("%s is in use on %s, and two machines at once could corrupt it. Use that machine: ssh -t %s "
          "varscope. If no varscope runs there any more, delete %s"),
        store->path, host, host, path);
}

void host_lock_leave(Store *store)
{
    if (store->host_lock_fd < 0)
        return;
    g_autofree char *path = marker_path(store);
    if (store_is_last_present(store->host_lock_fd))
        unlink(path);
    close(store->host_lock_fd);
}
