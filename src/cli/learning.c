#include "cli/learning.h"

#include "base/text.h"
#include "cli/show.h"
#include "formats/runs_file.h"
#include "render/render.h"
#include "store/campaigns.h"

bool learning_parse_count(const char *flag, const char *text, size_t least, size_t most, size_t *count,
                          GError **error)
{
    guint64 number;
    if (!text)
        return true;
    if (!g_ascii_string_to_unsigned(text, 10, least, most, &number, NULL))
        return error_set(error, ERROR_INPUT, _("%s takes a whole number from %zu to %zu, not \"%s\""), flag,
                         least, most, text);
    *count = number;
    return true;
}

bool learning_parse_runs(const char *text, size_t *runs, GError **error)
{
    if (!text || g_ascii_strcasecmp(text, "all") != 0)
        return learning_parse_count("--runs", text, 1, LEARNING_MAX_RUNS, runs, error);
    *runs = ALL_RUNS;
    return true;
}

static const char *without(const char *prefix, const char *name)
{
    return name && g_str_has_prefix(name, prefix) ? name + strlen(prefix) : name;
}

const char *learning_system(const char *name)
{
    return without("system:", name);
}

void learning_print(Document *document)
{
    show_document(document);
    document_free(document);
}

void learning_warn(const GPtrArray *notices)
{
    for (size_t i = 0; i < notices->len; i++)
        cli_warn("%s", (const char *)notices->pdata[i]);
}

void learning_report_wait(const char *campaign, G_GNUC_UNUSED void *data)
{
    if (!campaign)
        return;
    g_autofree char *name = text_safe(campaign);
    cli_show_progress(NULL);
    cli_warn(_("waiting for the campaign \"%s\", so as not to disturb its measurements"), name);
}

static bool is_campaign(Invocation *call, const char *name)
{
    Store *store = g_file_test(call->store_path, G_FILE_TEST_EXISTS) ? cli_store(call, NULL) : NULL;
    g_autoptr(Campaign) campaign = store ? store_find_campaign(store, name, NULL) : NULL;
    return campaign != NULL;
}

bool learning_check_not_a_file(Invocation *call, const char *name, GError **error)
{
    if (!name || !g_file_test(name, G_FILE_TEST_IS_REGULAR) || is_campaign(call, name))
        return true;
    g_autofree char *import = cli_command_line(call, "import", name);
    return error_set(error, ERROR_INPUT, _("\"%s\" is a file, not a campaign; load it first with: %s"), name,
                     import);
}

static bool names_file(Invocation *call, const char *name, bool *is_file, GError **error)
{
    *is_file = g_str_has_prefix(name, "file:") || g_str_equal(name, "-");
    if (*is_file || g_str_has_prefix(name, "campaign:"))
        return true;
    const bool exists = g_file_test(name, G_FILE_TEST_EXISTS) && !g_file_test(name, G_FILE_TEST_IS_DIR);
    const bool campaign = is_campaign(call, name);
    if (exists && campaign)
        return error_set(error, ERROR_INPUT,
                         _("\"%s\" is both a file and a campaign; write file: or campaign: before it"), name);
    *is_file = exists || (!campaign && strpbrk(name, "./"));
    return true;
}

/* Sets `*scratch` to a store of the files' runs, if the sources are files. */
static bool import_files(Invocation *call, char *const *sources, Store **scratch, GPtrArray *notices,
                         GError **error)
{
    for (char *const *source = sources; *source; source++) {
        bool is_file;
        if (!names_file(call, *source, &is_file, error))
            return false;
        if (source > sources && is_file != (*scratch != NULL))
            return error_set(error, ERROR_INPUT,
                             _("name either campaigns or files; to learn from both, import the files first"));
        if (is_file && !*scratch)
            *scratch = store_open(STORE_IN_MEMORY, error);
        if (is_file && (!*scratch || !runs_file_import(*scratch, without("file:", *source), notices, error)))
            return false;
    }
    return true;
}

static GPtrArray *load_pooled(Store *store, const DatasetQuery *query, GError **error)
{
    Dataset *dataset = dataset_load(store, query, error);
    if (!dataset)
        return NULL;
    GPtrArray *datasets = g_ptr_array_new_with_free_func((GDestroyNotify)dataset_free);
    g_ptr_array_add(datasets, dataset);
    return datasets;
}

GPtrArray *learning_datasets(Invocation *call, char *const *sources, const char *from, const char *to,
                             bool pooled, GError **error)
{
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Store) scratch = NULL;
    if (!import_files(call, sources, &scratch, notices, error))
        return NULL;
    Store *store = scratch ? scratch : cli_store(call, error);
    if (!store)
        return NULL;

    const DatasetQuery query = {learning_system(from), learning_system(to),
                                scratch ? NULL : (const char *const *)sources};
    GPtrArray *datasets =
        pooled ? load_pooled(store, &query, error) : dataset_load_each(store, &query, notices, error);
    learning_warn(notices);
    return datasets;
}

bool learning_check_output(const char *path, GError **error)
{
    return !path || render_path_is_folder(path) || renderer_for_path(path, error);
}

bool learning_write_report(const Document *report, const char *path, GError **error)
{
    if (!(render_path_is_folder(path) ? render_to_folder : render_to_file)(report, path, error))
        return false;
    cli_warn(_("wrote %s"), path);
    return true;
}
