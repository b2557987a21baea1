/* An entry of the cache is a folder named after all that its build depends on. Each step that is complete
 * leaves a mark there, so that one which was killed is done again. */
#include "git/cache.h"

#include "base/error.h"
#include "base/paths.h"
#include "base/text.h"
#include "git/checkout.h"
#include "git/git.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#define FILE_HELD ".held" /* locked by all who use the entry, and dated by the last */
#define FILE_BUILD_LOCK ".lock"
#define FILE_CHANGES ".changes"     /* the working tree's files that differ from HEAD */
#define FILE_CHANGE_LIST ".changed" /* their paths and the deleted ones, each ending in a NUL */
#define MARK_CHECKED_OUT ".checked-out"
#define MARK_ATTEMPTED ".attempted"
#define MARK_BUILT ".built" /* holds the entry's size */
#define MARK_LENT ".lent-"

/* Begins the name of an entry that cannot be made without its FILE_CHANGES, or else that of any other. */
#define PREFIX_CHANGED "w"
#define PREFIX_COMMIT "c"

#define BUILD_VARIABLES "^(PATH|CC|CXX|FC|.*FLAGS|CMAKE_.*|CARGO_.*|RUSTUP_TOOLCHAIN|JAVA_HOME)$"

enum { MEGABYTE = 1000000, BLOCK_BYTES = 512, MOST_CHANGED_MEGABYTES = 1000, KEY_LENGTH = 19 };

static char *cache_folder(void)
{
    g_autofree char *path = g_build_filename(g_get_user_cache_dir(), "varscope", "revisions", NULL);
    g_mkdir_with_parents(path, 0700);
    char *real = realpath(path, NULL); /* as a compiler will report it */
    return real ? real : g_steal_pointer(&path);
}

static char *entry_file(const Revision *revision, const char *name)
{
    g_autofree char *entry = g_path_get_dirname(revision->checkout);
    return g_build_filename(entry, name, NULL);
}

static bool has_mark(const Revision *revision, const char *name)
{
    g_autofree char *path = entry_file(revision, name);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool set_mark(const Revision *revision, const char *name, const char *text, gssize size,
                     GError **error)
{
    g_autofree char *path = entry_file(revision, name);
    return g_file_set_contents_full(path, text, size, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

/* With LOCK_NB, a lock that is taken is no error. */
static int lock_file(const char *path, int operation, GError **error)
{
    g_autofree char *entry = g_path_get_dirname(path);
    for (;;) {
        const int fd =
            g_mkdir_with_parents(entry, 0700) == 0 ? open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600) : -1;
        struct stat status;
        const bool locked = fd >= 0 && flock(fd, operation) == 0 && fstat(fd, &status) == 0;
        if (locked && status.st_nlink > 0) /* or else it was trimmed meanwhile */
            return fd;
        const int cause = errno;
        if (fd >= 0)
            close(fd);
        if (locked || cause == EINTR)
            continue;
        if (cause != EWOULDBLOCK)
            error_set(error, ERROR_FAILED, _("%s: %s; set XDG_CACHE_HOME to a writable folder"), entry,
                      g_strerror(cause));
        return -1;
    }
}

static int lock_entry(const Revision *revision, const char *name, int operation, GError **error)
{
    g_autofree char *path = entry_file(revision, name);
    return lock_file(path, operation, error);
}

int cache_hold(const Revision *revision, GError **error)
{
    const int fd = lock_entry(revision, FILE_HELD, LOCK_SH, error);
    if (fd >= 0)
        futimens(fd, NULL);
    return fd;
}

int cache_lock_build(const Revision *revision, GError **error)
{
    return lock_entry(revision, FILE_BUILD_LOCK, LOCK_EX | LOCK_NB, error);
}

/* Returns the file's size. */
static gint64 add_stamp(GString *key, const char *path)
{
    struct stat status = {0};
    stat(path, &status);
    g_string_append_printf(key, "%s %jd %jd.%ld\n", path, (intmax_t)status.st_size,
                           (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    return status.st_size;
}

/* A build that was made with another compiler or other flags is no fair baseline. */
static void add_build(GString *key, const Recipe *recipe)
{
    g_string_append_printf(key, "%s\n%s\n", recipe->folder, recipe->build);
    g_auto(GStrv) names = g_listenv();
    g_autoptr(GPtrArray) settings = g_ptr_array_new_with_free_func(g_free);
    for (char **name = names; *name; name++) {
        g_autofree char *plain = g_strconcat("$", *name, NULL), *braced = g_strconcat("${", *name, NULL);
        if (g_regex_match_simple(BUILD_VARIABLES, *name, G_REGEX_RAW, 0) || strstr(recipe->build, plain) ||
            strstr(recipe->build, braced))
            g_ptr_array_add(settings, g_strconcat(*name, "=", g_getenv(*name), "\n", NULL));
    }
    text_sort(settings);
    for (guint i = 0; i < settings->len; i++)
        g_string_append(key, settings->pdata[i]);
    g_autofree char *first_word = g_strndup(recipe->build, strcspn(recipe->build, " "));
    const char *const tools[] = {
        "cc", "c++", "clang", "rustc", "go", "javac", *first_word == '.' ? "" : first_word};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        g_autofree char *path = g_find_program_in_path(tools[i]);
        if (path)
            add_stamp(key, path);
    }
}

static GPtrArray *list_changes(const char *root, GString *key, GError **error)
{
    g_autoptr(GPtrArray) paths = checkout_list_changes(root, error);
    g_autofree char *cache = cache_folder();
    gint64 size = 0;
    for (guint i = 0; paths && i < paths->len;) {
        g_autofree char *path = g_build_filename(root, paths->pdata[i], NULL);
        if (g_str_has_prefix(path, cache)) {
            g_ptr_array_remove_index(paths, i);
            continue;
        }
        size += add_stamp(key, path);
        i++;
    }
    if (size <= (gint64)MOST_CHANGED_MEGABYTES * MEGABYTE)
        return g_steal_pointer(&paths);
    error_set(error, ERROR_INPUT,
              _("the working tree has more than %d MB of changed and untracked files to copy; list the large "
                "ones in .gitignore"),
              MOST_CHANGED_MEGABYTES);
    return NULL;
}

static bool save_changes(const char *root, const Revision *revision, const GPtrArray *paths, GError **error)
{
    if (has_mark(revision, FILE_CHANGE_LIST))
        return true;
    const int lock = lock_entry(revision, FILE_BUILD_LOCK, LOCK_EX, error);
    if (lock < 0)
        return false;
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < paths->len; i++)
        g_string_append_c(g_string_append(list, paths->pdata[i]), '\0');
    g_autofree char *changes = entry_file(revision, FILE_CHANGES);
    const bool saved = checkout_copy(paths, root, changes, error) &&
                       set_mark(revision, FILE_CHANGE_LIST, list->str, (gssize)list->len, error);
    close(lock);
    return saved;
}

bool cache_assign(const Recipe *recipe, Revision *revision, GError **error)
{
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%s\n%s\n", recipe->root, revision->commit.id);
    if (recipe->build)
        add_build(key, recipe);
    g_autoptr(GPtrArray) changes = g_str_equal(revision->name, REVISION_WORKING_TREE)
                                       ? list_changes(recipe->root, key, error)
                                       : g_ptr_array_new();
    if (!changes)
        return false;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key->str, -1);
    g_autofree char *cache = cache_folder(), *name = g_path_get_basename(recipe->root);
    g_free(revision->checkout);
    /* Some projects need their folder's name. */
    revision->checkout = g_strdup_printf("%s/%s%.*s/%s", cache, changes->len ? PREFIX_CHANGED : PREFIX_COMMIT,
                                         KEY_LENGTH, digest, name + strspn(name, "./"));
    return changes->len == 0 || save_changes(recipe->root, revision, changes, error);
}

/* What follows `root` in a path at or below it; else NULL. */
static const char *within(const char *root, const char *path)
{
    const char *rest = g_str_has_prefix(path, root) ? path + strlen(root) : NULL;
    return rest && (!*rest || *rest == '/') ? rest : NULL;
}

bool cache_contains(const char *path)
{
    g_autofree char *cache = cache_folder();
    return within(cache, path) != NULL;
}

char *cache_translate(const char *root, const char *checkout, const char *path)
{
    g_autofree char *plain = g_canonicalize_filename(path, NULL), *real = realpath(path, NULL);
    const char *rest = within(root, plain);
    if (!rest && real)
        rest = within(root, real);
    return rest ? g_strconcat(checkout, rest, NULL) : g_strdup(path);
}

/* The caller has the build lock. */
static bool check_out(const char *root, const Revision *revision, GError **error)
{
    g_autofree char *mark = entry_file(revision, MARK_CHECKED_OUT),
                    *list_path = entry_file(revision, FILE_CHANGE_LIST);
    g_autofree char *changes = entry_file(revision, FILE_CHANGES), *entry = g_path_get_dirname(mark),
                    *list = NULL;
    if (!g_file_get_contents(list_path, &list, NULL, NULL) &&
        g_str_has_prefix(strrchr(entry, '/') + 1, PREFIX_CHANGED))
        return error_set(
            error, ERROR_FAILED,
            _("the copy of the working tree has left the cache; \"varscope rerun\" starts afresh"));
    unlink(mark);
    paths_remove_tree(revision->checkout);
    g_autoptr(GPtrArray) paths = git_split(list ? list : "");
    return checkout_commit(root, revision->commit.id, revision->checkout, error) &&
           checkout_copy(paths, changes, revision->checkout, error) &&
           set_mark(revision, MARK_CHECKED_OUT, "", 0, error);
}

bool cache_provide(const char *root, const Revision *revision, GError **error)
{
    if (has_mark(revision, MARK_CHECKED_OUT))
        return true;
    const int lock = lock_entry(revision, FILE_BUILD_LOCK, LOCK_EX, error);
    if (lock < 0)
        return false;
    const bool provided = has_mark(revision, MARK_CHECKED_OUT) || check_out(root, revision, error);
    close(lock);
    return provided;
}

bool cache_begin_build(const char *root, const Revision *revision, GError **error)
{
    const bool is_fresh = has_mark(revision, MARK_CHECKED_OUT) && !has_mark(revision, MARK_ATTEMPTED);
    return (is_fresh || check_out(root, revision, error)) && set_mark(revision, MARK_ATTEMPTED, "", 0, error);
}

static gint64 measure_folder(char *path)
{
    gint64 size = 0;
    FTS *walk = fts_open((char *const[]){path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    if (!walk)
        return 0;
    for (const FTSENT *file; (file = fts_read(walk));)
        if (file->fts_info == FTS_F || file->fts_info == FTS_D)
            size += file->fts_statp->st_blocks * BLOCK_BYTES;
    fts_close(walk);
    return size;
}

bool cache_end_build(const Revision *revision, GError **error)
{
    g_autofree char *entry = g_path_get_dirname(revision->checkout);
    g_autofree char *size = g_strdup_printf("%" G_GINT64_FORMAT, measure_folder(entry));
    return set_mark(revision, MARK_BUILT, size, -1, error);
}

bool cache_is_built(const Revision *revision)
{
    return has_mark(revision, MARK_BUILT);
}

bool cache_lend(const char *root, const Revision *revision, const char *path, GError **error)
{
    g_autofree char *target = cache_translate(root, revision->checkout, path);
    const char *rest = within(revision->checkout, target);
    if (!rest || !*rest)
        return true;
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, rest, -1);
    g_autofree char *mark = g_strconcat(MARK_LENT, digest, NULL);
    if (g_file_test(target, G_FILE_TEST_EXISTS) && !has_mark(revision, mark))
        return true;
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_ptr_array_add(paths, (void *)rest);
    if (checkout_is_untracked_input(root, rest))
        return set_mark(revision, mark, "", 0, error) &&
               checkout_copy(paths, root, revision->checkout, error);
    if (has_mark(revision, mark)) /* it was lent before, and is gone or tracked by now */
        unlink(target);
    return true;
}

typedef struct {
    char *path;
    gint64 used_ns;
} CacheEntry;

static int compare_newest_first(const void *a, const void *b)
{
    const gint64 first = ((const CacheEntry *)a)->used_ns, second = ((const CacheEntry *)b)->used_ns;
    return (first < second) - (first > second);
}

static void remove_unless_held(const char *entry)
{
    g_autofree char *held = g_build_filename(entry, FILE_HELD, NULL),
                    *doomed = g_strconcat(entry, ".old", NULL);
    const int lock = lock_file(held, LOCK_EX | LOCK_NB, NULL);
    if (lock < 0)
        return;
    /* Renamed first, so that a kill leaves no half of it under a name that is trusted. */
    if (rename(entry, doomed) == 0)
        paths_remove_tree(doomed);
    close(lock);
}

void cache_trim(void)
{
    const char *setting = g_getenv(CACHE_SIZE_VARIABLE);
    gint64 megabytes = CACHE_DEFAULT_MEGABYTES;
    if (setting)
        g_ascii_string_to_signed(setting, 10, 0, G_MAXINT32, &megabytes, NULL);
    g_autofree char *cache = cache_folder();
    g_autoptr(GDir) folder = g_dir_open(cache, 0, NULL);
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(CacheEntry));
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        CacheEntry entry = {.path = g_build_filename(cache, name, NULL)};
        g_autofree char *held = g_build_filename(entry.path, FILE_HELD, NULL);
        struct stat status;
        if (stat(held, &status) == 0 || stat(entry.path, &status) == 0)
            entry.used_ns = status.st_mtim.tv_sec * G_GINT64_CONSTANT(1000000000) + status.st_mtim.tv_nsec;
        g_array_append_val(entries, entry);
    }
    g_array_sort(entries, compare_newest_first);
    gint64 total = 0;
    for (guint i = 0; i < entries->len; i++) {
        g_autofree char *path = g_array_index(entries, CacheEntry, i).path;
        g_autofree char *mark = g_build_filename(path, MARK_BUILT, NULL), *size = NULL;
        total += g_file_get_contents(mark, &size, NULL, NULL) ? g_ascii_strtoll(size, NULL, 10)
                                                              : measure_folder(path);
        if (total > megabytes * MEGABYTE)
            remove_unless_held(path);
    }
}
