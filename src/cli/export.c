#include "cli/commands.h"
#include "cli/import_flags.h"
#include "cli/show.h"

static ExitStatus run(Invocation *call, GError **error)
{
    g_autofree char *format_name = NULL, *output = NULL;
    g_autofree char *warmup_text = NULL;
    WarmupChoice warmup = WARMUP_AS_STORED;
    gboolean with_output = FALSE;
    const GOptionEntry entries[] = {
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &format_name, N_("csv, json, go, markdown, comment or html"),
         N_("FORMAT")},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, N_("Write to this file, not standard output"),
         N_("FILE")},
        {"with-output", 0, 0, G_OPTION_ARG_NONE, &with_output, N_("Include what failed runs printed"), NULL},
        WARMUP_OPTION(warmup_text),
        {0}};
    if (!cli_parse(call, entries, error) || !warmup_flag_read(warmup_text, &warmup, error))
        return EXIT_USAGE;
    if (call->json && format_name && g_ascii_strcasecmp(format_name, "json") != 0)
        return cli_refuse(error, _("give only one of --json and --format"));
    const ExportFormat *format = export_format_choose(call->json ? "json" : format_name, output, error);
    g_autoptr(GPtrArray) campaigns = format ? show_select_campaigns(call, error) : NULL;
    if (!campaigns)
        return EXIT_USAGE;
    if (campaigns->len == 0)
        return cli_refuse(error, _("the store has no campaigns; run or import one first"));
    const ExportRequest request = {call->store,
                                   campaigns,
                                   .as_rivals = call->argument_count > 0 && campaigns->len == 2,
                                   .seed = call->seed_given ? &call->seed : NULL,
                                   .with_output = with_output,
                                   .warmup = warmup};
    return show_export(format, request, output, error) ? EXIT_DONE : EXIT_FAILED;
}

const Command command_export = {
    .name = "export",
    .usage = "[CAMPAIGN...]",
    .summary = N_("Write out raw runs, or a report as Markdown or HTML"),
    .details = N_("Examples:\n"
                  "  varscope export --output report.html\n"
                  "  varscope export --format markdown before after\n"
                  "  varscope export --format go nightly > new.txt\n\n"
                  "With no name, every campaign is written. A report of two that are named compares them.\n"
                  "Without --format, the extension of --output decides; with none, it is csv."),
    .max_arguments = CLI_ANY_NUMBER,
    .prints_results = true,
    .seeded = true,
    .run = run,
};
