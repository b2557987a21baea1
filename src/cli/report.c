#include "cli/commands.h"
#include "cli/import_flags.h"
#include "cli/show.h"
#include "view/gates.h"

static ExitStatus run(Invocation *call, GError **error)
{
    g_autofree char *metric = NULL, *benchmark = NULL, *measure = NULL, *threshold = NULL;
    g_autofree char *warmup_text = NULL;
    WarmupChoice warmup;
    g_autofree char *filter = NULL, *sort = NULL, *group = NULL, *columns = NULL, *pareto = NULL,
                    *output = NULL;
    gboolean details = FALSE;
    Gates gates = {0};
    const GOptionEntry entries[] = {
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric, N_("Show these metrics instead of time"), N_("A,B")},
        {"benchmark", 0, 0, G_OPTION_ARG_FILENAME, &benchmark,
         N_("Show only this benchmark, or those with a value such as level=9"), N_("NAME")},
        {"filter", 0, 0, G_OPTION_ARG_FILENAME, &filter,
         N_("Show only those that match, as in 'gzip level>5'"), N_("WORDS")},
        {"sort", 0, 0, G_OPTION_ARG_FILENAME, &sort,
         N_("Sort by a parameter, a metric or name; -NAME reverses"), N_("NAME")},
        {"group", 0, 0, G_OPTION_ARG_FILENAME, &group,
         N_("Group by this parameter, and rank within each value"), N_("NAME")},
        {"columns", 0, 0, G_OPTION_ARG_FILENAME, &columns,
         N_("Add these metrics' medians, such as max_rss,size"), N_("LIST")},
        {"pareto", 0, 0, G_OPTION_ARG_FILENAME, &pareto,
         N_("Weigh the metric against this one, on a Pareto front"), N_("NAME")},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         N_("Write to a file (.svg for the plots) or a folder/"), N_("FILE")},
        {"details", 0, 0, G_OPTION_ARG_NONE, &details,
         N_("Plot every benchmark, however many, and list the counters and the machine"), NULL},
        {"measure", 0, 0, G_OPTION_ARG_FILENAME, &measure, N_("Judge by rciw_mj, rciw_boot or rmad instead"),
         N_("NAME")},
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold, N_("Judge by this threshold instead"),
         N_("PERCENT")},
        WARMUP_OPTION(warmup_text),
        GATE_OPTIONS(gates),
        {0}};
    StabilityRule rule = STABILITY_RULE_DEFAULT;
    if (!cli_parse(call, entries, error) || !gates_check_flags(gates, error) ||
        !warmup_flag_read(warmup_text, &warmup, error) || !cli_parse_rule(measure, threshold, &rule, error))
        return EXIT_USAGE;
    if (output && call->json)
        return cli_refuse(error, _("--json prints its answer; leave out --output"));
    if (filter && (gates.regression || gates.unstable))
        return cli_refuse(error, _("--filter does not narrow a gate; use --benchmark"));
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
    /* Parameters and metrics are a campaign's own, so these mean the newest. */
    if ((filter || sort || group || columns || pareto) && campaigns->len > 1 && !gates.regression &&
        !gates.unstable)
        g_ptr_array_remove_range(campaigns, 0, campaigns->len - 1);
    const ReportLayout layout = details                                      ? REPORT_DETAILED
                                : campaigns->len == 1 || benchmark || output ? REPORT_USUAL
                                                                             : REPORT_BRIEF;
    const ReportOptions report = {layout, options, .arrangement = {filter, sort, group, columns, pareto}};
    if (!show_report_as(call, campaigns, report, output, error))
        return EXIT_FAILED;
    return gates_check_campaigns(gates, call->store, campaigns, &options, cli_warn, error) ? EXIT_DONE
                                                                                           : EXIT_GATE;
}

const Command command_report = {
    .name = "report",
    .usage = "[CAMPAIGN]",
    .summary = N_("Print statistics, verdicts and plots"),
    .details = N_("With no name, it reports on every campaign; with --filter, --sort, --group, --columns or\n"
                  "--pareto, on the newest."),
    .max_arguments = 1,
    .prints_results = true,
    .seeded = true,
    .run = run,
};
