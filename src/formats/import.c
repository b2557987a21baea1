#include "formats/import.h"

#include "formats/format.h"

static ImportResult *import_once(Importer *importer, const Format *format, GError **error)
{
    g_autofree char *digest = importer_digest(importer->input->digest, importer->options);
    g_autoptr(GArray) earlier = store_imported_campaigns(importer->store, digest, error);
    if (!earlier)
        return NULL;
    if (earlier->len == 0)
        return format->read(importer, error) ? importer_finish(importer, digest, error) : NULL;
    const ImportResult known = {g_steal_pointer(&earlier), true, g_ptr_array_new()};
    return g_memdup2(&known, sizeof known);
}

ImportResult *import_input(Store *store, InputFile *input, const ImportOptions *options, Progress *progress,
                           GError **error)
{
    const Format *format = format_recognise(input, options, error);
    if (!format || !store_begin(store, error))
        return NULL;
    g_auto(Importer) importer;
    importer_init(&importer, store, input, options, progress);
    g_autoptr(ImportResult) result = import_once(&importer, format, error);
    return store_end(store, result != NULL, error) ? g_steal_pointer(&result) : NULL;
}

ImportResult *import_file(Store *store, const char *path, const ImportOptions *options, Progress *progress,
                          GError **error)
{
    g_autoptr(InputFile) input = input_open(path, error);
    return input ? import_input(store, input, options, progress, error) : NULL;
}

void import_result_free(ImportResult *result)
{
    g_array_unref(result->campaigns);
    g_ptr_array_unref(result->notices);
    g_free(result);
}
