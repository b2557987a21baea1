#include "store/store.h"

#include "base/error.h"
#include "store/host_lock.h"
#include "store/schema.h"
#include "store/sql.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { BUSY_TIMEOUT_MS = 10000, RETRY_US = 10000 };

/* Creates what is missing, for the user's eyes only, and returns the file's one true name: locks go by it. */
static char *prepare_file(const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) == 0) {
        /* Only a new file is opened here: closing an old one would drop this process's SQLite locks on it. */
        static GMutex creating;
        g_mutex_lock(&creating);
        const int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
        const bool exists = fd >= 0 ? close(fd) == 0 : errno == EEXIST;
        g_mutex_unlock(&creating);
        char *resolved = exists ? realpath(path, NULL) : NULL;
        if (resolved)
            return resolved;
    }
    error_set(error, ERROR_FAILED, _("%s: cannot create the store: %s; name another with --store"), path,
              g_strerror(errno));
    return NULL;
}

/* A write-ahead log needs memory that is shared between all users of the file. */
static bool is_on_network(const char *path)
{
    /* In numbers, as linux/magic.h lacks several before Linux 5.17. */
    static const guint32 kinds[] = {
        0x6969,     /* NFS */
        0x517b,     /* SMB */
        0xfe534d42, /* SMB2 */
        0xff534d42, /* CIFS */
        0x00c36400, /* Ceph */
        0x6b414653, /* the kernel's AFS */
        0x5346414f, /* OpenAFS */
        0x01021997, /* 9P */
        0x65735546, /* FUSE */
        0x0bd00bd0, /* Lustre */
        0x47504653, /* GPFS */
        0x19830326, /* BeeGFS */
    };
    struct statfs filesystem;
    if (statfs(path, &filesystem) != 0)
        return false;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if ((guint32)filesystem.f_type == kinds[i])
            return true;
    return false;
}

/* Only a new store heeds it. A row of over a quarter page spills into a page of its own, as a run with the 64
 * counters of a bundled set would at 4 KiB; larger pages would slow each run's commit. */
#define PAGE_SIZE_SETTING "PRAGMA page_size = 8192;"

static bool choose_journal(Store *store, GError **error)
{
    const char *settings = is_on_network(store->path)
                               ? PAGE_SIZE_SETTING "PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL"
                               : PAGE_SIZE_SETTING "PRAGMA synchronous = NORMAL; PRAGMA journal_mode = WAL";
    /* SQLite does not wait for a change of journal, as two that open a new store together would deadlock. */
    const gint64 deadline_us = g_get_monotonic_time() + BUSY_TIMEOUT_MS * G_TIME_SPAN_MILLISECOND;
    int code;
    while ((code = sqlite3_exec(store->database, settings, NULL, NULL, NULL)) == SQLITE_BUSY &&
           g_get_monotonic_time() < deadline_us)
        g_usleep(RETRY_US);
    return code == SQLITE_OK || code == SQLITE_READONLY || sql_fail(store, error);
}

static void finalize_statement(void *statement)
{
    sqlite3_finalize(statement);
}

/* An older store that cannot be written is upgraded in a private copy, which vanishes with the handle. */
static bool upgrade_a_copy(Store *store, GError **error)
{
    sqlite3 *copy;
    sqlite3_open_v2("", &copy, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, NULL);
    g_hash_table_remove_all(store->statements);
    sqlite3_backup *backup = sqlite3_backup_init(copy, "main", store->database, "main");
    const bool copied = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    sqlite3_backup_finish(backup);
    sqlite3_close(store->database);
    store->database = copy;
    if (!copied)
        return sql_fail(store, error);
    return schema_upgrade(store, error) && sql_run(store, "PRAGMA query_only = ON", NULL, error);
}

static bool open_database(Store *store, const char *name, int flags, GError **error)
{
    if (sqlite3_open_v2(name, &store->database, flags | SQLITE_OPEN_NOMUTEX, NULL) != SQLITE_OK)
        return sql_fail(store, error);
    sqlite3_busy_timeout(store->database, BUSY_TIMEOUT_MS);
    if (!schema_check(store, error) || !choose_journal(store, error))
        return false;
    g_autoptr(GError) cause = NULL;
    if (schema_upgrade(store, &cause))
        return true;
    if (store->last_cause == SQLITE_READONLY || store->last_cause == SQLITE_FULL) {
        store->hindrance = store->last_cause;
        if (upgrade_a_copy(store, NULL))
            return true;
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

/* SQLite gives these the store's permissions, and a reader of a read-only store leaves them behind. They
 * would keep it read-only once it has been made writable. */
static void restore_side_files(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || access(path, W_OK) != 0)
        return;
    for (const char *const *suffix = (const char *const[]){"-wal", "-shm", NULL}; *suffix; suffix++) {
        g_autofree char *side = g_strconcat(path, *suffix, NULL);
        if (access(side, W_OK) != 0 && errno == EACCES && !g_file_test(side, G_FILE_TEST_IS_SYMLINK))
            chmod(side, status.st_mode & ACCESSPERMS);
    }
}

static bool has_content(const char *path, const char *suffix)
{
    g_autofree char *side = g_strconcat(path, suffix, NULL);
    struct stat status;
    return stat(side, &status) == 0 && status.st_size > 0;
}

/* Even reading needs side files, which a full or read-only disk does not allow. While there is no log, the
 * store alone holds everything, and can be read as it stands. */
static bool open_snapshot(Store *store)
{
    const int cause = sql_cause(store);
    if ((cause != SQLITE_FULL && cause != SQLITE_READONLY && cause != SQLITE_CANTOPEN) ||
        has_content(store->path, "-wal") || has_content(store->path, "-journal"))
        return false;
    g_hash_table_remove_all(store->statements);
    sqlite3_close(store->database);
    store->hindrance = cause;
    g_autofree char *escaped = g_uri_escape_string(store->path, "/", FALSE);
    g_autofree char *uri = g_strconcat("file:", escaped, "?immutable=1", NULL);
    return open_database(store, uri, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL);
}

Store *store_open(const char *path, GError **error)
{
    g_autoptr(Store) store = g_new0(Store, 1);
    store->lock_fd = store->host_lock_fd = -1;
    store->statements = g_hash_table_new_full(NULL, NULL, NULL, finalize_statement);
    store->metrics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    store->path = g_str_equal(path, STORE_IN_MEMORY) ? g_strdup(path) : prepare_file(path, error);
    if (!store->path ||
        (!g_str_equal(path, STORE_IN_MEMORY) && !host_lock_enter(store, is_on_network(store->path), error)))
        return NULL;
    restore_side_files(store->path);
    g_autoptr(GError) cause = NULL;
    if (!open_database(store, store->path, SQLITE_OPEN_READWRITE, &cause) && !open_snapshot(store)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return NULL;
    }
    return g_steal_pointer(&store);
}

void store_close(Store *store)
{
    g_hash_table_unref(store->statements);
    g_hash_table_unref(store->metrics);
    sqlite3_close(store->database);
    host_lock_leave(store);
    if (store->lock_fd >= 0)
        close(store->lock_fd);
    g_free(store->path);
    g_free(store);
}

void store_set_patience(Store *store, int seconds)
{
    sqlite3_busy_timeout(store->database, seconds * 1000);
}

gint64 store_version(Store *store)
{
    gint64 version;
    return sql_get_integer(store, "PRAGMA data_version", NULL, &version, NULL) ? version : -1;
}
