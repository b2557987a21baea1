#include "measure/calibrate.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/learning.h"
#include "cli/watch.h"
#include "ui/core/dashboard.h"
#include "view/training.h"
#include "json/predictions.h"

typedef GPtrArray *(*Judge)(Store *store, StoreId campaign, guint64 seed, Progress *progress, GError **error);

static void print_way_to_share(const Invocation *call, const char *campaign)
{
    g_autofree char *export = cli_command_line(call, "export", campaign);
    cli_print("\n");
    cli_print(_("To let others predict for this system, send them the file that this writes:\n"
                "  %s --output calibration.csv\n"),
              export);
}

static bool judge(Invocation *call, Judge how, StoreId campaign, GError **error)
{
    g_autoptr(GPtrArray) calibrations =
        how(call->store, campaign, call->seed, cli_progress_begin(_("Training")), error);
    cli_progress_end();
    if (!calibrations)
        return false;
    const Calibration *calibration = calibrations->pdata[0];
    if (call->json) {
        cli_print_json(calibrations_to_json(calibrations));
    } else {
        learning_print(calibrations_document(calibrations));
        print_way_to_share(call, calibration->campaign);
    }
    return true;
}

static StoreId open_suite(Store *store, const SpecFlags *flags, bool restart, GError **error)
{
    g_autofree char *continued = NULL;
    const StoreId id = calibrating_open(store, flags, restart, &continued, error);
    if (continued && g_strv_length(flags->values) > 1) /* the seed is always there */
        cli_warn(_("continuing the unfinished \"%s\" with its own settings; --restart would begin anew"),
                 continued);
    else if (continued)
        cli_warn(_("continuing the unfinished \"%s\""), continued);
    return id;
}

/* Returns the campaign as it is when the user stops watching. */
static Campaign *watch_suite(Invocation *call, StoreId id, bool batch, GError **error)
{
    g_autoptr(Campaign) before = store_campaign(call->store, id, error);
    if (!before || !campaign_is_live(before))
        return g_steal_pointer(&before);
    if (batch || call->json || !watch_has_terminal())
        return watch_until_ended(call->store, id, error);
    StoreId shown; /* no summary follows: the suite's verdicts would bury the outcome */
    return dashboard_run(store_path(call->store), id, 0, &shown, error)
               ? store_campaign(call->store, id, error)
               : NULL;
}

/* The dashboard judges a calibration that ends while it is open. */
static bool conclude(Invocation *call, const Campaign *campaign, GError **error)
{
    g_autofree char *outcome = calibrating_outcome(call->store, campaign->id);
    if (!outcome)
        return judge(call, calibrating_finish, campaign->id, error);
    Document *document = document_new();
    document_paragraph(document, STYLE_PLAIN, outcome);
    learning_print(document);
    print_way_to_share(call, campaign->name);
    return true;
}

/* An unfinished calibration is found by its systems. */
static char *command_again(const Invocation *call, const SpecFlags *flags)
{
    g_autofree char *plain = cli_command_line(call, "calibrate", NULL);
    GString *line = g_string_new(plain);
    g_string_append(line, flags->local ? " --local" : "");
    for (char **host = flags->ssh; host && *host; host++) {
        g_autofree char *quoted = text_quote_word(*host);
        g_string_append_printf(line, " --ssh %s", quoted);
    }
    g_autofree char *file = flags->systems ? text_quote_word(flags->systems) : NULL;
    if (file)
        g_string_append_printf(line, " --systems %s", file);
    return g_string_free(line, FALSE);
}

static bool calibrate(Invocation *call, const SpecFlags *flags, bool batch, bool restart, GError **error)
{
    const StoreId id = open_suite(call->store, flags, restart, error);
    g_autoptr(Campaign) campaign = id ? watch_suite(call, id, batch, error) : NULL;
    if (!campaign)
        return false;
    if (campaign->state == CAMPAIGN_DONE)
        return conclude(call, campaign, error);
    g_autofree char *again = command_again(call, flags);
    if (campaign_is_live(campaign)) {
        cli_print(
            _("The calibration goes on in the background. Return to it, and train its model, with:\n  %s\n"),
            again);
        return true;
    }
    if (campaign->error)
        cli_warn("%s", campaign->error);
    g_autofree char *settle = cli_command_line(call, "calibrate", campaign->name);
    return error_set(error, ERROR_FAILED,
                     _("the calibration is unfinished.\n  Continue it: %s\n  Learn from the runs so far: %s"),
                     again, settle);
}

static ExitStatus run_calibrate(Invocation *call, GError **error)
{
    g_autofree char *budget = NULL, *runs = NULL, *counters = NULL, *cpus = NULL, *systems = NULL;
    g_auto(GStrv) ssh = NULL;
    gboolean local = FALSE, batch = FALSE, restart = FALSE;
    const GOptionEntry options[] = {
        {"budget", 0, 0, G_OPTION_ARG_FILENAME, &budget, N_("Measure for at most this long (default 10m)"),
         N_("TIME")},
        {"runs", 0, 0, G_OPTION_ARG_FILENAME, &runs, N_("Take at most this many runs of each benchmark"),
         "N"},
        {"counters", 0, 0, G_OPTION_ARG_FILENAME, &counters, N_("Count these events, as with \"run\""),
         N_("SET")},
        {"cpus", 0, 0, G_OPTION_ARG_FILENAME, &cpus, N_("Run on these CPUs, as with \"run\""), N_("LIST")},
        CLI_SYSTEM_OPTIONS(ssh, systems, local),
        {"batch", 0, 0, G_OPTION_ARG_NONE, &batch, N_("Wait, with no dashboard"), NULL},
        {"restart", 0, 0, G_OPTION_ARG_NONE, &restart, N_("Begin anew, though a calibration is unfinished"),
         NULL},
        {0}};
    if (!cli_parse(call, options, error) || !cli_store(call, error))
        return EXIT_USAGE;

    size_t checked; /* refused now, and not once it has been measured */
    if (!learning_parse_count("--runs", runs, DATASET_MIN_RUNS, LEARNING_MAX_RUNS, &checked, error))
        return EXIT_USAGE;
    if (call->argument_count == 0) {
        g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, call->seed);
        g_auto(SpecFlags) flags = {.ssh = g_strdupv(ssh), .systems = g_strdup(systems), .local = local};
        spec_flags_set(&flags, "budget", budget);
        spec_flags_set(&flags, "runs", runs);
        spec_flags_set(&flags, "counters", counters);
        spec_flags_set(&flags, "cpus", cpus);
        spec_flags_set(&flags, "seed", seed);
        return calibrate(call, &flags, batch, restart, error) ? EXIT_DONE : EXIT_FAILED;
    }
    if (budget || runs || counters || cpus || restart || ssh || systems || local)
        return cli_refuse(error,
                          _("with a campaign named, nothing is measured; leave out the name or the flags"));
    const char *name = call->arguments[0];
    g_autoptr(Campaign) campaign = store_find_campaign(call->store, name, error);
    if (!campaign && g_file_test(name, G_FILE_TEST_IS_REGULAR)) {
        g_autofree char *import = cli_command_line(call, "import", name);
        g_clear_error(error);
        error_set(error, ERROR_INPUT, _("\"%s\" is a file, not a campaign; load it first with: %s"), name,
                  import);
    }
    return campaign && judge(call, calibration_judge, campaign->id, error) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_calibrate = {
    .name = "calibrate",
    .usage = "[CAMPAIGN]",
    .summary = N_("Measure the bundled suite, and train this system's own model"),
    .details =
        N_("The new model is used from then on if its error on held-out benchmarks is below the default's.\n"
           "Run again, it continues an unfinished calibration. With a campaign named, it measures nothing\n"
           "and learns from that campaign's runs. On several systems, as with --local --ssh lab1, it also\n"
           "yields a model that predicts for each of them from runs on the first."),
    .max_arguments = 1,
    .prints_results = true,
    .seeded = true,
    .run = run_calibrate,
};
