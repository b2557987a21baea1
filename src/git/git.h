/* Asking the user's own `git` about a repository. Nothing here writes to one. `folder` is any folder in it.
 */
#pragma once

#include "store/revisions.h"

/* With which a hook's environment points git at one repository. Ends in NULL. */
extern const char *const git_location_variables[];

/* What the command printed; the error is what it complained of. `arguments` follow "git", and end in NULL.
 * `index` replaces the repository's index file, or is NULL. */
char *git_run(const char *folder, const char *const *arguments, const char *index, GError **error);

/* The same for one line, without its end. */
char *git_line(const char *folder, const char *const *arguments, GError **error);

/* The words that git_run gave for -z. The array owns them. */
GPtrArray *git_split(const char *output);

/* The top of the working tree, with links resolved. */
char *git_root(const char *folder, GError **error);

/* The commit that a name such as main~2 means; that of origin/NAME, if there is only that. For "." it is
 * HEAD, and may be dirty. */
bool git_find_commit(const char *folder, const char *name, Commit *commit, GError **error);

/* The branch that origin calls its default, else main, master or trunk; NULL if there is none of them. */
char *git_main_branch(const char *folder);

/* Where HEAD left the history of that name. */
bool git_find_base(const char *folder, const char *name, Commit *commit, GError **error);

/* Appends to the Revisions GOOD and BAD the commits between them, parents first, and those parents of theirs
 * that GOOD has too. More than `most` is an error. */
bool git_add_range(const char *folder, GPtrArray *revisions, size_t most, GError **error);
