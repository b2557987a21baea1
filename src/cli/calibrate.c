#include "base/paths.h"
#include "base/units.h"
#include "campaign/control.h"
#include "cli/commands.h"
#include "cli/learning.h"
#include "cli/watch.h"
#include "machine/record.h"
#include "report/training.h"
#include "store/models.h"

#define DEFAULT_BUDGET "10m"

enum { ADVISED_RUNS = 100 };

typedef struct {
    Store *store;
    StoreId campaign;
    guint64 seed;
    Calibration *calibration;
    GError **error;
} Judging;

static void do_judge(void *data, Progress *progress)
{
    Judging *work = data;
    work->calibration = calibration_judge(work->store, work->campaign, work->seed, progress, work->error);
}

static bool judge(Invocation *call, StoreId campaign, GError **error)
{
    Judging work = {call->store, campaign, call->seed, NULL, error};
    cli_with_progress(_("Training"), do_judge, &work);
    g_autoptr(Calibration) calibration = work.calibration;
    if (!calibration)
        return false;
    if (call->json) {
        cli_print_json(calibration_to_json(calibration));
    } else {
        g_autofree char *text = calibration_to_text(calibration, cli_width());
        g_autofree char *export = cli_command_line(call, "export", calibration->campaign);
        cli_print("%s\n", text);
        cli_print(_("To let others predict for this system, send them the file that this writes:\n"
                    "  %s --output calibration.csv\n"),
                  export);
    }
    return true;
}

static bool explain_too_few(Store *store, const Campaign *campaign, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_benchmarks(store, campaign->id, error);
    if (!benchmarks)
        return false;
    size_t most = 0;
    for (size_t i = 0; i < benchmarks->len; i++)
        most = MAX(most, ((const Benchmark *)benchmarks->pdata[i])->good_runs);
    if (most == 0 || most >= DATASET_MIN_RUNS)
        return error_set(
            error, ERROR_FAILED,
            _("too few benchmarks got the %d good runs that it takes to learn from them; \"varscope "
              "report %s\" says whether they failed or need a larger --budget"),
            DATASET_MIN_RUNS, campaign->name);
    return error_set(error, ERROR_FAILED,
                     _("too few runs to learn from: it takes %d of each benchmark, and they got up to %zu; a "
                       "--budget of %s would give about %d"),
                     DATASET_MIN_RUNS, most,
                     units_format_clock(ceil(campaign->elapsed_s * ADVISED_RUNS / (double)most)).text,
                     ADVISED_RUNS);
}

/* Runs too few to learn from are given up, so that the next calibration starts afresh. */
static bool judge_suite(Invocation *call, const Campaign *campaign, GError **error)
{
    g_autoptr(GError) cause = NULL;
    g_autoptr(Dataset) dataset = calibration_dataset(call->store, campaign->id, &cause);
    if (dataset)
        return judge(call, campaign->id, error);
    if (g_error_matches(cause, VARSCOPE_ERROR, ERROR_INPUT))
        return store_drop_calibration(call->store, campaign->id, error) &&
               explain_too_few(call->store, campaign, error);
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static StoreId start_suite(Store *store, const char *system, const SpecFlags *given, GError **error)
{
    SpecFlags flags = *given;
    flags.name = "calibration";
    flags.budget = given->budget ? given->budget : DEFAULT_BUDGET;
    g_autofree char *path = paths_data("calibration/suite.yaml");
    g_autoptr(CampaignSpec) spec = spec_from_file(path, &flags, error);
    const StoreId campaign = spec ? control_start(store, spec, error) : 0;
    return campaign && store_add_calibration(store, campaign, system, error) ? campaign : 0;
}

static bool continue_suite(Store *store, const Campaign *campaign, const SpecFlags *flags, GError **error)
{
    if (flags->budget || flags->runs || flags->counters || flags->cpus)
        cli_warn(_("continuing the unfinished \"%s\" with its own settings; --restart would begin anew"),
                 campaign->name);
    else
        cli_warn(_("continuing the unfinished \"%s\""), campaign->name);
    return campaign->state == CAMPAIGN_DONE || campaign->state == CAMPAIGN_RUNNING ||
           campaign->state == CAMPAIGN_WAITING || control_resume(store, campaign->id, error);
}

static bool abandon_suite(Store *store, const Campaign *campaign, GError **error)
{
    return (!campaign_is_live(campaign) || control_stop(store, campaign->id, error)) &&
           store_drop_calibration(store, campaign->id, error);
}

/* This system's unfinished calibration, set going again, or else a new one. */
static StoreId open_suite(Store *store, const SpecFlags *flags, bool restart, GError **error)
{
    g_autoptr(MachineRecord) machine = machine_record_read(MACHINE_ROOT);
    const char *system = machine->short_name;
    StoreId id;
    if (!store_newest_calibration(store, system, false, &id, error))
        return 0;
    if (!id)
        return start_suite(store, system, flags, error);
    g_autoptr(Campaign) unfinished = store_campaign(store, id, error);
    if (!unfinished)
        return 0;
    if (!restart)
        return continue_suite(store, unfinished, flags, error) ? id : 0;
    const StoreId fresh = start_suite(store, system, flags, error); /* first, as its flags may be wrong */
    return fresh && abandon_suite(store, unfinished, error) ? fresh : 0;
}

/* Returns the campaign as it is when the user stops watching. */
static Campaign *watch_suite(Invocation *call, StoreId id, bool batch, GError **error)
{
    g_autoptr(Campaign) before = store_campaign(call->store, id, error);
    if (!before || !campaign_is_live(before))
        return g_steal_pointer(&before);
    if (batch || call->json || !watch_has_terminal())
        return watch_until_ended(call->store, id, error);
    const bool shown =
        store_add_notice(call->store, id, 0, "calibration",
                         _("This is a calibration: quitting the dashboard once it is done trains the model."),
                         error) &&
        watch_in_dashboard(call, id, error) == EXIT_DONE;
    return shown ? store_campaign(call->store, id, error) : NULL;
}

static bool calibrate(Invocation *call, const SpecFlags *flags, bool batch, bool restart, GError **error)
{
    const StoreId id = open_suite(call->store, flags, restart, error);
    g_autoptr(Campaign) campaign = id ? watch_suite(call, id, batch, error) : NULL;
    if (!campaign)
        return false;
    if (campaign->state == CAMPAIGN_DONE)
        return judge_suite(call, campaign, error);
    g_autofree char *again = cli_command_line(call, "calibrate", NULL);
    if (campaign_is_live(campaign)) {
        cli_print(_("Return to the calibration, and train its model, with: %s\n"), again);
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
    g_autofree char *budget = NULL, *runs = NULL, *counters = NULL, *cpus = NULL;
    gboolean batch = FALSE, restart = FALSE;
    const GOptionEntry options[] = {
        {"budget", 0, 0, G_OPTION_ARG_FILENAME, &budget, N_("Measure for at most this long (default 10m)"),
         N_("TIME")},
        {"runs", 0, 0, G_OPTION_ARG_FILENAME, &runs, N_("Take at most this many runs of each benchmark"),
         "N"},
        {"counters", 0, 0, G_OPTION_ARG_FILENAME, &counters, N_("Count these events, as with \"run\""),
         N_("SET")},
        {"cpus", 0, 0, G_OPTION_ARG_FILENAME, &cpus, N_("Run on these CPUs, as with \"run\""), N_("LIST")},
        {"batch", 0, 0, G_OPTION_ARG_NONE, &batch, N_("Wait, with no dashboard"), NULL},
        {"restart", 0, 0, G_OPTION_ARG_NONE, &restart, N_("Begin anew, though a calibration is unfinished"),
         NULL},
        G_OPTION_ENTRY_NULL};
    if (!cli_parse(call, options, error) || !cli_store(call, error))
        return EXIT_USAGE;

    size_t checked; /* refused now, and not once it has been measured */
    if (!learning_parse_count("--runs", runs, DATASET_MIN_RUNS, LEARNING_MAX_RUNS, &checked, error))
        return EXIT_USAGE;
    if (call->argument_count == 0) {
        g_autofree char *seed = g_strdup_printf("%" G_GUINT64_FORMAT, call->seed);
        const SpecFlags flags = {
            .budget = budget, .runs = runs, .counters = counters, .cpus = cpus, .seed = seed};
        return calibrate(call, &flags, batch, restart, error) ? EXIT_DONE : EXIT_FAILED;
    }
    if (budget || runs || counters || cpus || restart) {
        error_set(error, ERROR_INPUT,
                  _("with a campaign named, nothing is measured; leave out the name or the flags"));
        return EXIT_USAGE;
    }
    g_autoptr(Campaign) campaign = store_find_campaign(call->store, call->arguments[0], error);
    return campaign && judge(call, campaign->id, error) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_calibrate = {
    .name = "calibrate",
    .usage = "[CAMPAIGN]",
    .summary = N_("Measure the bundled suite, and train this system's own model"),
    .details =
        N_("The new model is used from then on if its error on held-out benchmarks is below the default's.\n"
           "Run again, it continues an unfinished calibration. With a campaign named, it measures nothing\n"
           "and learns from that campaign's runs."),
    .max_arguments = 1,
    .prints_results = true,
    .seeded = true,
    .run = run_calibrate,
};
