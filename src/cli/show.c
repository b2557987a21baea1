#include "cli/show.h"

#include "base/json.h"
#include "render/render.h"
#include "view/comparisons.h"
#include "view/status.h"
#include "json/comparisons.h"

static GPtrArray *array_of(Campaign *campaign)
{
    if (!campaign)
        return NULL;
    GPtrArray *array = g_ptr_array_new_with_free_func((GDestroyNotify)campaign_free);
    g_ptr_array_add(array, campaign);
    return array;
}

GPtrArray *show_select_one(Store *store, StoreId campaign, GError **error)
{
    return array_of(store_campaign(store, campaign, error));
}

GPtrArray *show_select_campaigns(Invocation *call, GError **error)
{
    Store *store = cli_store(call, error);
    if (!store || call->argument_count == 0)
        return store ? store_campaigns(store, error) : NULL;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func((GDestroyNotify)campaign_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (char **name = call->arguments; *name; name++) {
        g_autoptr(Campaign) campaign = store_find_campaign(store, *name, error);
        if (!campaign)
            return NULL;
        if (!g_hash_table_contains(seen, &campaign->id)) {
            g_hash_table_add(seen, &campaign->id);
            g_ptr_array_add(chosen, g_steal_pointer(&campaign));
        }
    }
    return g_steal_pointer(&chosen);
}

/* Prints whichever of the two the invocation asks for, if it was `made`. Releases `root`. */
static bool print_made(const Invocation *call, bool made, const GString *text, json_object *root)
{
    if (made && call->json)
        cli_print_json(json_object_get(root));
    else if (made)
        cli_print("%s",
                  text->len ? text->str : _("No campaigns yet. Start one with: varscope run 'COMMAND'\n"));
    json_object_put(root);
    return made;
}

bool show_status(Invocation *call, const GPtrArray *campaigns, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_object *root = json_object_new_object();
    const bool made = call->json ? status_write_json(call->store, campaigns, root, error)
                                 : campaigns->len == 0 ||
                                       status_write_text(call->store, campaigns, text, cli_width(), error);
    return print_made(call, made, text, root);
}

typedef struct {
    const Invocation *call;
    const GPtrArray *campaigns;
    const ResultOptions *options;
    ReportDepth depth;
    GString *text;
    json_object *series;
    GError **error;
    bool made;
} ReportWork;

static void make_report(void *data, Progress *progress)
{
    ReportWork *work = data;
    Store *store = work->call->store;
    for (guint i = 0; work->made && i < work->campaigns->len; i++) {
        const Campaign *campaign = work->campaigns->pdata[i];
        g_string_append(work->text, i ? "\n\n" : "");
        work->made = work->call->json ? report_write_json(store, campaign, work->options, work->series,
                                                          progress, work->error)
                                      : report_write_text(store, campaign, work->options, work->depth,
                                                          work->text, cli_width(), progress, work->error);
    }
}

bool show_report(Invocation *call, const GPtrArray *campaigns, const ResultOptions *options,
                 ReportDepth depth, const Comparisons *comparisons, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    json_object *root = json_object_new_object();
    ReportWork work = {call, campaigns, options, depth, text, json_set_array(root, "series"), error, true};
    cli_with_progress(_("Analysing"), make_report, &work);
    if (comparisons && call->json) {
        comparisons_write_json(comparisons, root);
    } else if (comparisons && comparisons->rows->len > 0) {
        g_autoptr(Document) document = document_new();
        comparisons_describe(comparisons, depth == REPORT_DETAILED, document);
        render_text(document, cli_width(), g_string_append_c(text, '\n'));
    }
    return print_made(call,
                      work.made && (!call->json || status_write_json(call->store, campaigns, root, error)),
                      text, root);
}

ExitStatus show_campaign(Invocation *call, StoreId campaign, GError **error)
{
    g_autoptr(GPtrArray) campaigns = show_select_one(call->store, campaign, error);
    return campaigns && show_status(call, campaigns, error) ? EXIT_DONE : EXIT_FAILED;
}
