/* leave-out: take a disturbed stretch of rounds out of a campaign's results, or put it back. */
#include "base/advice.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/show.h"
#include "view/machine_speed.h"

static bool show_speeds(Store *store, const Campaign *campaign, GError **error)
{
    g_autoptr(GPtrArray) speeds = machine_speeds_load(store, campaign->id, NULL, error);
    if (!speeds)
        return false;
    g_autoptr(Document) document = document_new();
    g_autofree char *name = text_quote_word(campaign->name);
    g_autofree char *cure =
        g_strdup_printf(advice_with_store(_("To leave them out: varscope leave-out %s --disturbed")), name);
    machine_speeds_write(speeds, cure, document);
    if (speeds->len == 0)
        document_paragraph(document, STYLE_PLAIN,
                           _("Nothing is known of the machine's speed in this campaign."));
    else if (document_block(document, document->blocks->len - 1)->kind != BLOCK_NOTE && speeds->len == 1)
        document_paragraph(document, STYLE_PLAIN, _("No stretch stands out. --rounds leaves out any."));
    show_document(document);
    return true;
}

static bool leave_out_disturbed(Store *store, StoreId campaign, const char *system, GError **error)
{
    g_autoptr(GPtrArray) speeds = machine_speeds_load(store, campaign, NULL, error);
    if (!speeds)
        return false;
    bool found = false;
    for (guint i = 0; i < speeds->len; i++) {
        const SystemSpeed *speed = speeds->pdata[i];
        if (!speed->is_disturbed || (system && !g_str_equal(system, speed->system)))
            continue;
        if (!store_leave_out(store, campaign, speed->system, speed->disturbance.rounds, error))
            return false;
        found = true;
    }
    return found ||
           error_set(error, ERROR_INPUT, _("no stretch stands out as disturbed; name one with --rounds"));
}

static ExitStatus run_leave_out(Invocation *call, GError **error)
{
    g_autofree char *range = NULL, *system = NULL;
    gboolean disturbed = FALSE, undo = FALSE;
    const GOptionEntry entries[] = {
        {"rounds", 0, 0, G_OPTION_ARG_FILENAME, &range, N_("Leave out these, such as 40-75"), N_("RANGE")},
        {"disturbed", 0, 0, G_OPTION_ARG_NONE, &disturbed, N_("Leave out the stretch that stands out"), NULL},
        {"system", 0, 0, G_OPTION_ARG_FILENAME, &system, N_("On this system"), N_("NAME")},
        {"undo", 0, 0, G_OPTION_ARG_NONE, &undo, N_("Put back all that was left out"), NULL},
        {0}};
    if (!cli_parse(call, entries, error))
        return EXIT_USAGE;
    Rounds rounds;
    const int wishes = (range != NULL) + disturbed + undo;
    if (wishes > 1 || (wishes == 0 && call->json) || (system && !range && !disturbed))
        return cli_refuse(
            error, _("give one of --rounds, --disturbed and --undo; --system goes with the first two"));
    if (range && !rounds_parse(range, &rounds))
        return cli_refuse(error, _("\"%s\" is not a range of rounds; write it like 40-75"), range);
    Store *store = cli_store(call, error);
    g_autoptr(Campaign) campaign = store ? store_find_campaign(store, call->arguments[0], error) : NULL;
    if (!campaign)
        return EXIT_FAILED;
    if (wishes == 0)
        return show_speeds(store, campaign, error) ? EXIT_DONE : EXIT_FAILED;
    const bool done = undo        ? store_put_back(store, campaign->id, error)
                      : disturbed ? leave_out_disturbed(store, campaign->id, system, error)
                                  : store_leave_out(store, campaign->id, system, rounds, error);
    g_autoptr(GPtrArray) changed = done ? store_campaigns_of(store, &campaign->id, 1, error) : NULL;
    return changed && show_report(call, changed, &(ResultOptions){0}, REPORT_BRIEF, error) ? EXIT_DONE
                                                                                           : EXIT_FAILED;
}

const Command command_leave_out = {
    .name = "leave-out",
    .usage = "CAMPAIGN",
    .summary = N_("Leave a disturbed stretch out of a campaign's results"),
    .details = N_("Without an option it draws the machine's speed, and changes nothing. The runs\n"
                  "stay in the store, and every report says what was left out."),
    .min_arguments = 1,
    .max_arguments = 1,
    .prints_results = true,
    .run = run_leave_out,
};
