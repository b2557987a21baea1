#include "formats/runs_file.h"

#include "formats/import.h"

bool runs_file_import(Store *store, const char *path, GPtrArray *notices, GError **error)
{
    g_autoptr(ImportResult) result = import_file(store, path, &IMPORT_OPTIONS_DEFAULT, NULL, error);
    for (size_t i = 0; result && notices && i < result->notices->len; i++)
        g_ptr_array_add(notices, g_strdup(result->notices->pdata[i]));
    return result != NULL;
}
