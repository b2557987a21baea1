#include "ui/data/result_file.h"

#include "formats/import.h"

StoreId result_file_import(Store *store, const char *path, GError **error)
{
    g_autoptr(ImportResult) result = import_file(store, path, &IMPORT_OPTIONS_DEFAULT, NULL, error);
    return result ? g_array_index(result->campaigns, StoreId, 0) : 0;
}

bool result_file_is_likely(const char *name)
{
    static const char *const extensions[] = {".csv", ".tsv", ".json", ".jsonl", ".txt", ".bench", NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    const char *extension = strrchr(lower, '.');
    return extension && g_strv_contains(extensions, extension);
}
