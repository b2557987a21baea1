#include "git/checkout.h"

#include "base/error.h"
#include "base/paths.h"
#include "git/git.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#define SUBMODULE_MODE "160000 "

enum { SHA1_LENGTH = 40, STATUS_WIDTH = 3, COPY_CHUNK = 1 << 30 };

/* Where a file of git's own lies, such as "objects". */
static char *git_path(const char *git_folder, const char *name, GError **error)
{
    g_autofree char *path = git_line(
        git_folder, (const char *[]){"--git-dir=.", "--work-tree=.", "rev-parse", "--git-path", name, NULL},
        error);
    return path ? g_canonicalize_filename(path, git_folder) : NULL;
}

static bool write_git_file(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, ".git", name, NULL);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0666, error);
}

static bool borrow_history(const char *git_folder, const char *commit_id, const char *folder, GError **error)
{
    const char *format = strlen(commit_id) > SHA1_LENGTH ? "--object-format=sha256" : NULL;
    g_autofree char *made = git_run(
        folder, (const char *[]){"-c", "init.defaultRefFormat=files", "init", "--template=", format, NULL},
        NULL, error);
    g_autofree char *objects = made ? git_path(git_folder, "objects", error) : NULL;
    g_autofree char *shallow_path = objects ? git_path(git_folder, "shallow", error) : NULL;
    g_autofree char *tags =
        shallow_path ? git_run(git_folder,
                               (const char *[]){"--git-dir=.", "--work-tree=.", "for-each-ref",
                                                "--format=%(objectname) %(refname)", "refs/tags", NULL},
                               NULL, error)
                     : NULL;
    g_autofree char *shallow = NULL;
    return tags && write_git_file(folder, "objects/info/alternates", objects, error) &&
           write_git_file(folder, "HEAD", commit_id, error) &&
           write_git_file(folder, "packed-refs", tags, error) &&
           (!g_file_get_contents(shallow_path, &shallow, NULL, NULL) ||
            write_git_file(folder, "shallow", shallow, error));
}

/* NULL unless `folder` is the top of a working tree. */
static char *git_folder_of(const char *folder)
{
    g_autofree char *mark = g_build_filename(folder, ".git", NULL);
    return g_file_test(mark, G_FILE_TEST_EXISTS)
               ? git_line(folder, (const char *[]){"rev-parse", "--absolute-git-dir", NULL}, NULL)
               : NULL;
}

/* Git keeps a submodule under its name, also once the working tree has moved or dropped it. */
static char *find_kept_submodule(const char *git_folder, const char *folder, const char *path)
{
    g_autofree char *settings = git_run(folder,
                                        (const char *[]){"config", "-z", "--file", ".gitmodules",
                                                         "--get-regexp", "^submodule\\..*\\.path$", NULL},
                                        NULL, NULL);
    g_autofree char *ending = g_strconcat(".path\n", path, NULL);
    for (char *setting = settings; setting && *setting; setting += strlen(setting) + 1) {
        if (!g_str_has_suffix(setting, ending))
            continue;
        setting[strlen(setting) - strlen(ending)] = '\0';
        g_autofree char *name = g_strconcat("modules/", setting + strlen("submodule."), NULL);
        g_autofree char *kept = git_path(git_folder, name, NULL);
        return kept && g_file_test(kept, G_FILE_TEST_IS_DIR) ? g_steal_pointer(&kept) : NULL;
    }
    return NULL;
}

/* The files go through the user's repository, whose settings have its filters and the remote of a partial
 * clone; but with another index and another working tree. */
static bool write_tree(const char *git_folder, const char *root, const char *commit_id, const char *folder,
                       GError **error)
{
    g_mkdir_with_parents(folder, 0777);
    g_autofree char *index = g_build_filename(folder, ".git", "index", NULL);
    const char *const reading[] = {"--git-dir",
                                   git_folder,
                                   "--work-tree=.",
                                   "-c",
                                   "core.sparseCheckout=false",
                                   "read-tree",
                                   "--reset",
                                   "-u",
                                   "--no-recurse-submodules",
                                   commit_id,
                                   NULL};
    g_autofree char *read =
        borrow_history(git_folder, commit_id, folder, error) ? git_run(folder, reading, index, error) : NULL;
    g_autofree char *files =
        read ? git_run(folder, (const char *[]){"ls-files", "--stage", "-z", NULL}, NULL, error) : NULL;
    for (const char *file = files; file && *file; file += strlen(file) + 1) {
        if (!g_str_has_prefix(file, SUBMODULE_MODE))
            continue;
        const char *path = strchr(file, '\t') + 1, *id_at = file + strlen(SUBMODULE_MODE);
        g_autofree char *id = g_strndup(id_at, strcspn(id_at, " "));
        g_autofree char *source = g_build_filename(root, path, NULL),
                        *target = g_build_filename(folder, path, NULL);
        g_autofree char *own = git_folder_of(source);
        if (!own)
            own = find_kept_submodule(git_folder, folder, path);
        if (own && !write_tree(own, source, id, target, error)) {
            g_prefix_error(error, _("the submodule %s may lack the commit %s; run \"git fetch\" in it: "),
                           path, id);
            return false;
        }
    }
    return files != NULL;
}

bool checkout_commit(const char *root, const char *commit_id, const char *folder, GError **error)
{
    g_autofree char *git_folder =
        git_line(root, (const char *[]){"rev-parse", "--absolute-git-dir", NULL}, error);
    return git_folder && write_tree(git_folder, root, commit_id, folder, error);
}

static bool is_compiled(const char *path)
{
    char start[sizeof "!<arch>"] = "";
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    const bool compiled = read(fd, start, sizeof start - 1) > 0 &&
                          (g_str_has_prefix(start, "\177ELF") || g_str_equal(start, "!<arch>"));
    close(fd);
    return compiled;
}

/* A repository within another, such as a submodule that has changed, is listed `whole`. */
static bool add_changes(const char *root, const char *prefix, bool whole, GPtrArray *paths, GError **error)
{
    g_autofree char *folder = g_build_filename(root, prefix, NULL);
    g_autofree char *listing = git_run(
        folder,
        whole ? (const char *[]){"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard", NULL}
              : (const char *[]){"status", "-z", "--porcelain", "--no-renames", "--untracked-files=all",
                                 "--ignore-submodules=none", NULL},
        NULL, error);
    for (const char *line = listing; line && *line; line += strlen(line) + 1) {
        g_autofree char *path = g_build_filename(prefix, line + STATUS_WIDTH - whole, NULL);
        g_autofree char *file = g_build_filename(root, path, NULL),
                        *mark = g_build_filename(file, ".git", NULL);
        if (*line == '?' && is_compiled(file))
            continue;
        g_ptr_array_add(paths, g_strdup(path));
        if (!g_file_test(file, G_FILE_TEST_IS_SYMLINK) && g_file_test(mark, G_FILE_TEST_EXISTS) &&
            !add_changes(root, path, true, paths, error))
            return false;
    }
    return listing != NULL;
}

GPtrArray *checkout_list_changes(const char *root, GError **error)
{
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    return add_changes(root, "", false, paths, error) ? g_steal_pointer(&paths) : NULL;
}

/* It keeps its date, so that `make` takes a stray product for older than the sources just checked out. */
static bool copy_file(const char *source, const struct stat *status, const char *target)
{
    const int from = open(source, O_RDONLY | O_CLOEXEC);
    if (from < 0)
        return false;
    const int to = open(target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, status->st_mode & ACCESSPERMS);
    ssize_t sent = to < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(to, from, NULL, COPY_CHUNK);
    const bool copied =
        sent == 0 && futimens(to, (const struct timespec[]){status->st_atim, status->st_mtim}) == 0;
    const int cause = errno;
    close(from);
    if (to >= 0)
        close(to);
    errno = cause;
    return copied;
}

bool checkout_copy(const GPtrArray *paths, const char *from, const char *to, GError **error)
{
    for (guint i = 0; i < paths->len; i++) {
        g_autofree char *source = g_build_filename(from, paths->pdata[i], NULL);
        g_autofree char *target = g_build_filename(to, paths->pdata[i], NULL),
                        *parent = g_path_get_dirname(target);
        paths_remove_tree(target);
        struct stat status;
        if (lstat(source, &status) != 0 || !(S_ISREG(status.st_mode) || S_ISLNK(status.st_mode)))
            continue;
        g_autofree char *link = g_file_read_link(source, NULL);
        if (g_mkdir_with_parents(parent, 0777) != 0 ||
            !(link ? symlink(link, target) == 0 : copy_file(source, &status, target)))
            return error_set(error, ERROR_FAILED, _("cannot copy %s to %s: %s"), source, parent,
                             g_strerror(errno));
    }
    return true;
}

bool checkout_is_untracked_input(const char *root, const char *path)
{
    g_autofree char *file = g_build_filename(root, path, NULL), *folder = g_path_get_dirname(file);
    if (!g_file_test(file, G_FILE_TEST_IS_REGULAR) || is_compiled(file))
        return false;
    g_autofree char *tracked =
        git_line(folder, (const char *[]){"ls-files", "--", strrchr(file, '/') + 1, NULL}, NULL);
    return tracked && !*tracked;
}
