#include "cli/learning.h"

#include "base/text.h"
#include "cli/show.h"
#include "render/render.h"
#include "results/selection.h"
#include "study/sources.h"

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

const char *learning_system(const char *name)
{
    const char *prefix = selection_prefixes[SELECT_SYSTEM];
    return name && g_str_has_prefix(name, prefix) ? name + strlen(prefix) : name;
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

GPtrArray *learning_datasets(Invocation *call, char *const *sources, const char *from, const char *to,
                             bool pooled, GError **error)
{
    /* Learning from files makes no store. */
    const bool needs_store = !*sources || g_file_test(call->store_path, G_FILE_TEST_EXISTS);
    if (needs_store && !cli_store(call, error))
        return NULL;
    g_autoptr(GPtrArray) notices = g_ptr_array_new_with_free_func(g_free);
    const DatasetQuery query = {learning_system(from), learning_system(to), (const char *const *)sources};
    GPtrArray *datasets = sources_load(call->store, query, pooled, notices, error);
    learning_warn(notices);
    return datasets;
}

bool learning_check_output(const char *path, GError **error)
{
    return !path || render_path_is_folder(path) || renderer_for_path(path, error);
}

bool learning_write_report(const Document *report, const char *path, GError **error)
{
    if (!render_to_path(report, path, error))
        return false;
    cli_warn(_("wrote %s"), path);
    return true;
}
