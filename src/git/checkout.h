/* Writing a revision's files into a folder of their own, with no trace in the user's repository. `root` is
 * the top of the user's working tree, and the paths in a list start there. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* With the submodules that the user has fetched. The folder becomes a repository that borrows the user's
 * objects, for builds that ask git for a version. */
bool checkout_commit(const char *root, const char *commit_id, const char *folder, GError **error);

/* The paths at which the working tree differs from HEAD: changed, deleted and untracked files. What git
 * ignores is left out, and so are untracked programs and object files, which are for the build to make. */
GPtrArray *checkout_list_changes(const char *root, GError **error);

/* Makes each of those paths under `to` what it is under `from`: the same file or link, or else nothing. */
bool checkout_copy(const GPtrArray *paths, const char *from, const char *to, GError **error);

/* Whether the working tree has a file there that no commit would bring, and that is not compiled. */
bool checkout_is_untracked_input(const char *root, const char *path);
