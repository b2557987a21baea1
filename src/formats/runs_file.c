#include "formats/runs_file.h"

#include "base/error.h"
#include "formats/import.h"

#include <sys/wait.h>

static InputFile *unpack(const char *path, GError **error)
{
    const char *const argv[] = {"xz", "--decompress", "--stdout", "--quiet", "--quiet", "--", path, NULL};
    GPid child;
    int output, status = -1;
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_pipes(NULL, (char **)argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                  NULL, NULL, &child, NULL, &output, NULL, &cause)) {
        error_set(error, ERROR_FAILED, _("%s: cannot unpack it: %s; install xz-utils"), path, cause->message);
        return NULL;
    }
    FILE *stream = fdopen(output, "r");
    g_autoptr(InputFile) input = input_from_stream(stream, path, &cause);
    fclose(stream);
    waitpid(child, &status, 0);
    if (WIFEXITED(status) && WEXITSTATUS(status) != 0)
        error_set(error, ERROR_INPUT, _("%s: xz cannot unpack it; \"xz --test\" will say why"), path);
    else if (!input)
        g_propagate_error(error, g_steal_pointer(&cause));
    else
        return g_steal_pointer(&input);
    return NULL;
}

bool runs_file_import(Store *store, const char *path, GPtrArray *notices, GError **error)
{
    const bool packed = g_str_has_suffix(path, ".xz") && g_file_test(path, G_FILE_TEST_EXISTS);
    g_autoptr(InputFile) input = packed ? unpack(path, error) : input_open(path, error);
    g_autoptr(ImportResult) result =
        input ? import_input(store, input, &IMPORT_OPTIONS_DEFAULT, NULL, error) : NULL;
    for (size_t i = 0; result && notices && i < result->notices->len; i++)
        g_ptr_array_add(notices, g_strdup(result->notices->pdata[i]));
    return result != NULL;
}
