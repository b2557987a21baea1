#include "base/yaml.h"
#include "cli/commands.h"
#include "cli/show.h"
#include "cli/watch.h"
#include "measure/control.h"

/* "cat x.yaml" is a command; "my file.yaml" is a campaign file if it exists. */
static bool names_campaign_file(const char *argument)
{
    return yaml_has_extension(argument) &&
           (!strchr(argument, ' ') || g_file_test(argument, G_FILE_TEST_EXISTS));
}

static CampaignSpec *read_spec(const Invocation *call, const SpecFlags *flags, GError **error)
{
    for (size_t i = 0; i < call->argument_count; i++) {
        if (!names_campaign_file(call->arguments[i]))
            continue;
        if (call->argument_count == 1)
            return spec_from_file(call->arguments[i], flags, error);
        error_set(error, ERROR_INPUT,
                  _("\"%s\" is a campaign file, which must stand alone; put quotes around a command that has "
                    "arguments"),
                  call->arguments[i]);
        return NULL;
    }
    return spec_from_commands((const char *const *)call->arguments, flags, error);
}

static ExitStatus start(Invocation *call, const SpecFlags *flags, bool batch, bool detach, Gates gates,
                        GError **error)
{
    const bool gated = gates.regression || gates.unstable;
    if (gated && detach) {
        error_set(error, ERROR_INPUT,
                  _("--detach does not wait for a result to fail on; give that flag to \"compare\" or "
                    "\"report\" later"));
        return EXIT_USAGE;
    }
    if (batch && detach) {
        error_set(error, ERROR_INPUT, _("--batch waits and --detach does not; give only one of them"));
        return EXIT_USAGE;
    }
    g_autoptr(CampaignSpec) spec = read_spec(call, flags, error);
    Store *store = spec ? cli_store(call, error) : NULL;
    const StoreId campaign = store ? control_start(store, spec, error) : 0;
    if (!campaign)
        return EXIT_FAILED;
    if (detach) {
        g_autoptr(GPtrArray) campaigns = show_select_one(store, campaign, error);
        return campaigns && show_status(call, campaigns, error) ? EXIT_DONE : EXIT_FAILED;
    }
    if (!batch && !gated && !call->json && watch_has_terminal())
        return watch_in_dashboard(call, campaign, error);
    return watch_in_batch(call, campaign, gates, error);
}

#define TEXT(name, letter, field, help, placeholder)                                                         \
    {                                                                                                        \
        name, letter, 0, G_OPTION_ARG_FILENAME, &flags.field, help, placeholder                              \
    }

static ExitStatus run(Invocation *call, GError **error)
{
    SpecFlags flags = {0};
    gboolean batch = FALSE, detach = FALSE;
    Gates gates = {0};
    const GOptionEntry entries[] = {
        TEXT("runs", 'r', runs, N_("Take exactly N runs of each benchmark"), "N"),
        TEXT("min-runs", 0, min_runs, N_("Take at least N runs (default 10)"), "N"),
        TEXT("max-runs", 0, max_runs, N_("Take at most N runs (default 1000)"), "N"),
        TEXT("warmup", 'w', warmup, N_("Leave out the first N runs (default 1)"), "N"),
        TEXT("timeout", 0, timeout, N_("Fail a run that takes longer, such as 5s"), N_("TIME")),
        TEXT("budget", 0, budget, N_("Stop after this long (default 1m per benchmark)"), N_("TIME")),
        TEXT("threshold", 0, threshold, N_("Stable means less variable than this (default 3%)"),
             N_("PERCENT")),
        TEXT("measure", 0, measure, N_("Variability is rciw_mj (default), rciw_boot or rmad"), N_("NAME")),
        {"until-decided", 0, 0, G_OPTION_ARG_NONE, &flags.until_decided,
         N_("Run until each comparison with the first is decided"), NULL},
        TEXT("margin", 0, margin, N_("Equivalent means within this (default 2%)"), N_("PERCENT")),
        GATE_REGRESSION_OPTION(gates),
        GATE_UNSTABLE_OPTION(gates),
        TEXT("predicted-unstable", 0, predicted_unstable,
             N_("For those predicted unstable: measure (default), skip, or more runs"), N_("ACTION")),
        TEXT("max-risk", 0, max_risk, N_("Predicted unstable means a risk above this (default 50%)"),
             N_("PERCENT")),
        TEXT("counters", 0, counters, N_("none, a bundled set, or events with commas"), N_("SET")),
        TEXT("cpus", 0, cpus, N_("Run on these CPUs, such as 1 or 0,2-3"), N_("LIST")),
        {"shell", 0, 0, G_OPTION_ARG_NONE, &flags.shell, N_("Run each command through /bin/sh"), NULL},
        TEXT("setup", 0, setup, N_("Run this once before the first run"), N_("CMD")),
        TEXT("prepare", 'p', prepare, N_("Run this before each run, untimed"), N_("CMD")),
        TEXT("cleanup", 0, cleanup, N_("Run this once after the last run"), N_("CMD")),
        TEXT("input", 0, input, N_("Give each run this file as standard input"), N_("FILE")),
        TEXT("output", 0, output, N_("Send standard output to discard, pipe or a file"), N_("WHERE")),
        TEXT("expect-exit", 0, expect_exit, N_("Exit statuses of a good run (default 0)"), N_("LIST")),
        {"parameter", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.parameters,
         N_("Repeat with each value in place of {NAME}"), N_("NAME=A,B")},
        TEXT("match", 0, match, N_("Go: only these benchmarks, as in go test -bench"), N_("REGEX")),
        TEXT("benchtime", 0, benchtime, N_("Go: a run's length, such as 100ms or 500x (default 1s)"),
             N_("TIME")),
        TEXT("tags", 0, tags, N_("Go: build tags"), N_("LIST")),
        TEXT("name", 0, name, N_("Name the campaign"), N_("NAME")),
        {"benchmark-name", 'n', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags.benchmark_names,
         N_("Name a benchmark; give one for each command"), N_("NAME")},
        TEXT("seed", 0, seed, N_("Seed the order of runs (default 1)"), "N"),
        CLI_SYSTEM_OPTIONS(flags.ssh, flags.systems, flags.local),
        {"batch", 0, 0, G_OPTION_ARG_NONE, &batch, N_("No dashboard: wait, and print the report"), NULL},
        {"detach", 0, 0, G_OPTION_ARG_NONE, &detach, N_("Start the campaign, and return at once"), NULL},
        G_OPTION_ENTRY_NULL};
    const ExitStatus status =
        cli_parse(call, entries, error) ? start(call, &flags, batch, detach, gates, error) : EXIT_USAGE;
    for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
        if (entry->arg == G_OPTION_ARG_FILENAME)
            g_free(*(char **)entry->arg_data);
        else if (entry->arg == G_OPTION_ARG_FILENAME_ARRAY)
            g_strfreev(*(char ***)entry->arg_data);
    }
    return status;
}

const Command command_run = {
    .name = "run",
    .usage = "FILE.yaml | 'CMD'... | ./...",
    .summary = N_("Measure a campaign file or commands, and show the results"),
    .details = N_("Examples:\n"
                  "  varscope run 'gzip -1 -c f' 'gzip -9 -c f'\n"
                  "  varscope run --parameter level=1,6,9 'gzip -{level} -c f'\n"
                  "  varscope run --shell --runs 50 --batch 'sort f | uniq -c'\n"
                  "  varscope run ./... --benchtime 100ms\n"
                  "  varscope run compressors.yaml\n\n"
                  "Flags win over a campaign file's keys. Without a terminal, --batch is the default."),
    .min_arguments = 1,
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .run = run,
};
