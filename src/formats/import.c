#include "formats/import.h"

#include "base/error.h"
#include "base/memory.h"
#include "formats/format.h"
#include "store/samples.h"

static ImportResult *import_once(Importer *importer, const Format *format, GError **error)
{
    g_autofree char *digest = importer_digest(importer->input->digest, importer->options);
    g_autoptr(GArray) earlier = store_imported_campaigns(importer->store, digest, error);
    if (!earlier)
        return NULL;
    if (earlier->len == 0)
        return format->read(importer, error) ? importer_finish(importer, digest, error) : NULL;
    const ImportResult known = {g_steal_pointer(&earlier), true, g_ptr_array_new()};
    return memory_copy(&known, sizeof known);
}

static ImportResult *import_as(const Format *format, Store *store, InputFile *input,
                               const ImportOptions *options, Progress *progress, GError **error)
{
    if (!format_check_flags(format, input->name, options, error) || !store_begin(store, error))
        return NULL;
    g_auto(Importer) importer;
    importer_init(&importer, store, input, options, progress);
    g_autoptr(ImportResult) result = import_once(&importer, format, error);
    bool stored = result != NULL;
    for (guint i = 0; stored && options->auto_warmup && i < result->campaigns->len; i++)
        stored = store_set_auto_warmup(store, g_array_index(result->campaigns, StoreId, i), true, error);
    return store_end(store, stored, error) ? g_steal_pointer(&result) : NULL;
}

ImportResult *import_input(Store *store, InputFile *input, const ImportOptions *options, Progress *progress,
                           GError **error)
{
    g_autoptr(GError) cause = NULL;
    const Format *format = format_recognise(input, options, &cause);
    ImportResult *result = format ? import_as(format, store, input, options, progress, &cause) : NULL;
    if (result)
        return result;
    /* What looked like a table, or like nothing, may be only the start of a log. */
    const Format *log =
        cause->code == ERROR_INPUT && (!format || format->takes) ? format_search_log(input) : NULL;
    if (log)
        return import_as(log, store, input, options, progress, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return NULL;
}

ImportResult *import_file(Store *store, const char *path, const ImportOptions *options, Progress *progress,
                          GError **error)
{
    g_autoptr(InputFile) input = input_open(path, error);
    return input ? import_input(store, input, options, progress, error) : NULL;
}

bool runs_file_import(Store *store, const char *path, GPtrArray *notices, GError **error)
{
    g_autoptr(ImportResult) result = import_file(store, path, &IMPORT_OPTIONS_DEFAULT, NULL, error);
    for (size_t i = 0; result && notices && i < result->notices->len; i++)
        g_ptr_array_add(notices, g_strdup(result->notices->pdata[i]));
    return result != NULL;
}
