/* The commit that a campaign started at, and the revisions that it measures. */
#pragma once

#include "store/store.h"

/* The parameter whose values are the revisions' names, and its value for the working tree. */
#define REVISION_PARAMETER "rev"
#define REVISION_WORKING_TREE "."

enum { COMMIT_SHORT_LENGTH = 10 };

/* All zeros is none. */
typedef struct {
    char *id;       /* whole, unless it was imported */
    char *subject;  /* may be NULL */
    gint64 date_us; /* of committing, since 1970; 0 if unknown */
    bool dirty;     /* tracked files of the working tree differed from it */
} Commit;

Commit commit_copy(const Commit *commit);
void commit_clear(Commit *commit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Commit, commit_clear)

typedef struct {
    char *name; /* as the user wrote it */
    Commit commit;
    char *checkout; /* its private folder (git/cache.h); NULL until it is to be measured, and in an import */
    char *parents;  /* of a commit that a bisection may blame, their ids with blanks between; else NULL */
} Revision;

/* An array that owns its Revisions. */
GPtrArray *revisions_new(void);

/* NULL if none has that name, or for NULL. */
Revision *revisions_find(const GPtrArray *revisions, const char *name);

/* The name, or a translated "the working tree". */
const char *revision_label(const char *name);

/* The name of a series without its `rev`. The caller frees it. */
char *revisions_strip_name(const char *series_name);

/* In the order in which they were added; empty for most campaigns. */
GPtrArray *store_revisions(Store *store, StoreId campaign, GError **error);

/* Adds it, or replaces the checkout of the one of that name. */
bool store_set_revision(Store *store, StoreId campaign, const Revision *revision, GError **error);
