#include "cli/commands.h"
#include "cli/gates.h"
#include "cli/import_flags.h"
#include "cli/show.h"

static ExitStatus run(Invocation *call, GError **error)
{
    g_autofree char *metric = NULL, *benchmark = NULL, *measure = NULL, *threshold = NULL;
    g_autofree char *warmup_text = NULL;
    WarmupChoice warmup;
    gboolean details = FALSE;
    Gates gates = {0};
    const GOptionEntry entries[] = {
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric, N_("Show this metric instead of time"), N_("NAME")},
        {"benchmark", 0, 0, G_OPTION_ARG_FILENAME, &benchmark,
         N_("Show only this benchmark, or those with a value such as level=9"), N_("NAME")},
        {"details", 0, 0, G_OPTION_ARG_NONE, &details,
         N_("Plot every benchmark, however many, and list the counters and the machine"), NULL},
        {"measure", 0, 0, G_OPTION_ARG_FILENAME, &measure, N_("Judge by rciw_mj, rciw_boot or rmad instead"),
         N_("NAME")},
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold, N_("Judge by this threshold instead"),
         N_("PERCENT")},
        WARMUP_OPTION(warmup_text),
        GATE_OPTIONS(gates),
        G_OPTION_ENTRY_NULL};
    StabilityRule rule = STABILITY_RULE_DEFAULT;
    if (!cli_parse(call, entries, error) || !gates_check_flags(gates, error) ||
        !warmup_flag_read(warmup_text, &warmup, error) || !cli_parse_rule(measure, threshold, &rule, error))
        return EXIT_USAGE;
    const ResultOptions options = {.metric = metric,
                                   .benchmark = benchmark,
                                   .warmup = warmup,
                                   .measure = measure ? &rule.measure : NULL,
                                   .threshold_percent = threshold ? &rule.threshold_percent : NULL,
                                   .seed = call->seed_given ? &call->seed : NULL};
    g_autoptr(GPtrArray) campaigns = show_select_campaigns(call, error);
    if (!campaigns ||
        (campaigns->len && (metric || benchmark) && !results_narrow(call->store, campaigns, &options, error)))
        return EXIT_FAILED;
    const ReportLayout layout = details                            ? REPORT_DETAILED
                                : campaigns->len == 1 || benchmark ? REPORT_USUAL
                                                                   : REPORT_BRIEF;
    if (!show_report(call, campaigns, &options, layout, error))
        return EXIT_FAILED;
    return gates_check_campaigns(gates, call->store, campaigns, &options, error);
}

const Command command_report = {
    .name = "report",
    .usage = "[CAMPAIGN]",
    .summary = N_("Print statistics, verdicts and plots"),
    .details = N_("With no name, it reports on every campaign."),
    .max_arguments = 1,
    .prints_results = true,
    .seeded = true,
    .run = run,
};
