/* The folders in which revisions are checked out and built. They outlive a campaign, so that each is built
 * once. All of one repository have paths of equal length, as that of a program or its folder can change its
 * speed. */
#pragma once

#include "store/revisions.h"

#define CACHE_SIZE_VARIABLE "VARSCOPE_CACHE_MB"
enum { CACHE_DEFAULT_MEGABYTES = 5000 };

/* What revisions are made from, and how. */
typedef struct {
    const char *root;   /* the top of the user's working tree */
    const char *folder; /* within it, where the build runs */
    const char *build;  /* a shell line, or NULL */
} Recipe;

/* Sets the revision's `checkout`. The working tree's changes are saved now, so later edits do not count. */
bool cache_assign(const Recipe *recipe, Revision *revision, GError **error);

/* What a path of the user's is in the checkout; a copy of it, if it lies outside `root`. */
char *cache_translate(const char *root, const char *checkout, const char *path);

bool cache_contains(const char *path);

/* Checks it out, unless that has been done. */
bool cache_provide(const char *root, const Revision *revision, GError **error);

/* Each of these returns a descriptor, or -1. Closing it lets go. */

/* Keeps the checkout from being trimmed. */
int cache_hold(const Revision *revision, GError **error);

/* The right to build it. Sets no error while somebody else has that. */
int cache_lock_build(const Revision *revision, GError **error);

/* With that right: provides files that no earlier attempt has touched. */
bool cache_begin_build(const char *root, const Revision *revision, GError **error);
bool cache_end_build(const Revision *revision, GError **error);
bool cache_is_built(const Revision *revision);

/* Copies an input that git does not track, such as a data file, from the working tree to a checkout that has
 * none of its own. Any other path of the user's is left alone. */
bool cache_lend(const char *root, const Revision *revision, const char *path, GError **error);

/* Removes those that were used longest ago, and that nobody holds, until the rest fit the limit. */
void cache_trim(void);
