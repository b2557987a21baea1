#include "cli/commands.h"
#include "cli/gates.h"
#include "cli/show.h"

static void note_metrics(const Result *result, void *names)
{
    g_autoptr(GPtrArray) columns = run_table_columns(result->runs);
    for (guint i = 0; i < columns->len; i++)
        g_hash_table_add(names, g_strdup(((const MetricColumn *)columns->pdata[i])->name));
}

/* Keeps the campaigns that have the chosen benchmark and metric. */
static bool narrow(Store *store, GPtrArray *campaigns, const ResultOptions *options, GError **error)
{
    g_autoptr(GHashTable) everywhere = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = campaigns->len; i-- > 0;) {
        g_hash_table_remove(everywhere, results_chosen_metric(options));
        if (!results_visit(store, campaigns->pdata[i],
                           &(ResultOptions){.benchmark = options->benchmark, .all_metrics = true},
                           note_metrics, everywhere, NULL, error))
            return false;
        if (!g_hash_table_contains(everywhere, results_chosen_metric(options)))
            g_ptr_array_remove_index(campaigns, i);
    }
    if (campaigns->len > 0)
        return true;
    if (options->benchmark && g_hash_table_size(everywhere) == 0)
        return error_set(error, ERROR_INPUT,
                         _("no benchmark is named \"%s\"; \"varscope report\" lists them"),
                         options->benchmark);
    g_autofree char **names = (char **)g_hash_table_get_keys_as_array(everywhere, NULL);
    g_autofree char *list = g_strjoinv(", ", names);
    return error_set(error, ERROR_INPUT, _("no run has the metric \"%s\"; there are: %s"), options->metric,
                     list);
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_autofree char *metric = NULL, *benchmark = NULL, *measure = NULL, *threshold = NULL;
    gboolean details = FALSE;
    Gates gates = {0};
    const GOptionEntry entries[] = {
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric, N_("Show this metric instead of time"), N_("NAME")},
        {"benchmark", 0, 0, G_OPTION_ARG_FILENAME, &benchmark, N_("Show only this benchmark"), N_("NAME")},
        {"details", 0, 0, G_OPTION_ARG_NONE, &details,
         N_("Plot every benchmark, however many, and list the counters and the machine"), NULL},
        {"measure", 0, 0, G_OPTION_ARG_FILENAME, &measure, N_("Judge by rciw_mj, rciw_boot or rmad instead"),
         N_("NAME")},
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &threshold, N_("Judge by this threshold instead"),
         N_("PERCENT")},
        GATE_OPTIONS(gates),
        G_OPTION_ENTRY_NULL};
    StabilityRule rule = STABILITY_RULE_DEFAULT;
    if (!cli_parse(call, entries, error) || !gates_check_flags(gates, error) ||
        !cli_parse_rule(measure, threshold, &rule, error))
        return EXIT_USAGE;
    const ResultOptions options = {.metric = metric,
                                   .benchmark = benchmark,
                                   .measure = measure ? &rule.measure : NULL,
                                   .threshold_percent = threshold ? &rule.threshold_percent : NULL,
                                   .seed = call->seed_given ? &call->seed : NULL};
    g_autoptr(GPtrArray) campaigns = show_select_campaigns(call, error);
    if (!campaigns ||
        (campaigns->len && (metric || benchmark) && !narrow(call->store, campaigns, &options, error)))
        return EXIT_FAILED;
    const ReportDepth depth = details                            ? REPORT_DETAILED
                              : campaigns->len == 1 || benchmark ? REPORT_USUAL
                                                                 : REPORT_BRIEF;
    if (!show_report(call, campaigns, &options, depth, NULL, error))
        return EXIT_FAILED;
    return gates_check_campaigns(gates, call->store, campaigns, &options, error);
}

const Command command_report = {
    .name = "report",
    .usage = "[CAMPAIGN]",
    .summary = N_("Print statistics, verdicts and small plots"),
    .details = N_("With no name, it reports on every campaign."),
    .max_arguments = 1,
    .prints_results = true,
    .seeded = true,
    .run = run,
};
