/* The libraries that only a few methods use. They are loaded on demand, so that all else works without them.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *title, *package; /* Debian's */
    const char *const *files;    /* the first that opens is taken; ends in NULL */
    const char *const *names;    /* of its functions; ends in NULL */
    void *functions;             /* a struct with a pointer for each, in that order */
    char *failure;
    GOnce loaded;
} Library;

extern Library library_svm, library_xgboost;

/* From any thread. The error says that `method` needs it, and what to install. A NULL library is loaded. */
bool library_load(Library *library, const char *method, GError **error);
