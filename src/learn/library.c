#include "learn/library.h"

#include "base/error.h"

#include <dlfcn.h>

static void *load(void *data)
{
    Library *library = data;
    void *handle = NULL, **functions = library->functions;
    g_autofree char *failure = NULL;
    for (const char *const *file = library->files; *file && !handle; file++) {
        handle = dlopen(*file, RTLD_NOW);
        if (!handle && !failure)
            failure = g_strdup(dlerror());
    }
    if (!handle)
        library->failure = g_steal_pointer(&failure);
    for (size_t i = 0; library->names[i] && !library->failure; i++) {
        functions[i] = dlsym(handle, library->names[i]);
        if (!functions[i])
            library->failure = g_strdup(dlerror());
    }
    return NULL;
}

bool library_load(Library *library, const char *method, GError **error)
{
    if (!library)
        return true;
    g_once(&library->loaded, load, library);
    return !library->failure || error_set(error, ERROR_FAILED,
                                          _("\"%s\" needs %s, which cannot be loaded (%s); install it (on "
                                            "Debian, %s), or choose another method"),
                                          method, library->title, library->failure, library->package);
}
