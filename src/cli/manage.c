/* rename, rerun and delete: what can be done with an old campaign. */
#include "base/text.h"
#include "cli/commands.h"
#include "cli/show.h"
#include "cli/watch.h"
#include "measure/control.h"
#include "store/history.h"
#include "view/status.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* The one that `name` names; for NULL, the only one that there is. */
static Campaign *choose_campaign(Invocation *call, const char *name, GError **error)
{
    if (!cli_store(call, error))
        return NULL;
    if (name)
        return store_find_campaign(call->store, name, error);
    g_autoptr(GPtrArray) campaigns = store_campaigns(call->store, error);
    if (campaigns && campaigns->len != 1)
        error_set(error, ERROR_INPUT, _("name a campaign; \"varscope status\" lists them"));
    return campaigns && campaigns->len == 1 ? g_ptr_array_steal_index(campaigns, 0) : NULL;
}

static ExitStatus run_rename(Invocation *call, GError **error)
{
    if (!cli_parse(call, NULL, error))
        return EXIT_USAGE;
    g_autoptr(Campaign) campaign = choose_campaign(call, call->arguments[0], error);
    if (!campaign || !store_rename_campaign(call->store, campaign->id, call->arguments[1], error))
        return EXIT_FAILED;
    return show_campaign(call, campaign->id, error);
}

static ExitStatus run_rerun(Invocation *call, GError **error)
{
    g_autofree char *name = NULL;
    gboolean batch = FALSE, detach = FALSE;
    const GOptionEntry entries[] = {
        {"name", 0, 0, G_OPTION_ARG_FILENAME, &name, N_("Name the new campaign"), N_("NAME")},
        {"batch", 0, 0, G_OPTION_ARG_NONE, &batch, N_("No dashboard: wait, and print the report"), NULL},
        {"detach", 0, 0, G_OPTION_ARG_NONE, &detach, N_("Start the campaign, and return at once"), NULL},
        {0}};
    if (!cli_parse(call, entries, error))
        return EXIT_USAGE;
    if (batch && detach)
        return cli_refuse(error, _("--batch waits and --detach does not; give only one of them"));
    g_autoptr(Campaign) campaign = choose_campaign(call, call->arguments[0], error);
    const StoreId started = campaign ? control_rerun(call->store, campaign->id, name, error) : 0;
    if (!started)
        return EXIT_FAILED;
    if (detach)
        return show_campaign(call, started, error);
    if (batch || call->json || !watch_has_terminal())
        return watch_in_batch(call, started, (Gates){0}, error);
    return watch_in_dashboard(call, started, 0, error);
}

static bool confirm(Store *store, const GPtrArray *campaigns, GError **error)
{
    if (!isatty(STDIN_FILENO))
        return error_set(error, ERROR_INPUT,
                         _("there is no terminal to ask on; add --yes to delete for good"));
    g_autoptr(Document) list = document_new();
    if (!status_write(store, campaigns, list, error))
        return false;
    show_document(list);
    cli_print("\n%s ", ngettext("Delete this campaign and its runs for good? [y/N]",
                                "Delete these campaigns and their runs for good? [y/N]", campaigns->len));
    fflush(stdout);
    char answer[32];
    return (fgets(answer, sizeof answer, stdin) && rpmatch(answer) == 1) ||
           error_set(error, ERROR_CANCELLED, _("nothing was deleted"));
}

static bool check_deletable(Store *store, const GPtrArray *campaigns, GError **error)
{
    for (guint i = 0; i < campaigns->len; i++)
        if (!store_check_deletable(store, ((const Campaign *)campaigns->pdata[i])->id, error))
            return false;
    return true;
}

static ExitStatus run_delete(Invocation *call, GError **error)
{
    gboolean yes = FALSE;
    const GOptionEntry entries[] = {{"yes", 'y', 0, G_OPTION_ARG_NONE, &yes, N_("Do not ask first"), NULL},
                                    {0}};
    g_autoptr(GPtrArray) campaigns =
        cli_parse(call, entries, error) ? show_select_campaigns(call, error) : NULL;
    Store *store = call->store;
    if (!campaigns || !check_deletable(store, campaigns, error) ||
        !(yes || confirm(store, campaigns, error)) || !control_delete(store, campaigns, error))
        return EXIT_FAILED;
    for (guint i = 0; i < campaigns->len; i++) {
        g_autofree char *name = text_safe(((const Campaign *)campaigns->pdata[i])->name);
        cli_print(_("Deleted \"%s\".\n"), name);
    }
    return EXIT_DONE;
}

const Command command_rename = {
    .name = "rename",
    .usage = "CAMPAIGN NAME",
    .summary = N_("Give a campaign another name"),
    .min_arguments = 2,
    .max_arguments = 2,
    .prints_results = true,
    .run = run_rename,
};

const Command command_rerun = {
    .name = "rerun",
    .usage = "[CAMPAIGN]",
    .summary = N_("Measure a campaign again, as a new one"),
    .details =
        N_("It takes the commands and settings as they were, even if the campaign file has changed since."),
    .max_arguments = 1,
    .prints_results = true,
    .run = run_rerun,
};

const Command command_delete = {
    .name = "delete",
    .usage = "CAMPAIGN...",
    .summary = N_("Remove campaigns and their runs for good"),
    .min_arguments = 1,
    .max_arguments = CLI_ANY_NUMBER,
    .run = run_delete,
};
