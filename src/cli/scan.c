#include "report/scan.h"
#include "base/text.h"
#include "cli/commands.h"

#include <stdio.h>

typedef struct {
    ScanRequest request;
    Scan *scan;
    GError **error;
} Scanning;

static void do_scan(void *data, Progress *progress)
{
    Scanning *scanning = data;
    scanning->scan = scan_project(&scanning->request, progress, scanning->error);
}

static void print_nothing_found(const Scan *scan, const char *match)
{
    g_autofree char *folder = text_safe(scan->folder);
    if (match) {
        g_autofree char *pattern = text_safe(match);
        cli_print(_("No Go benchmark in %s matches \"%s\".\n"), folder, pattern);
    } else {
        cli_print(_("There are no Go benchmarks in %s. If they need build tags, give --tags.\n"), folder);
    }
}

static ExitStatus run_scan(Invocation *call, GError **error)
{
    g_autofree char *match = NULL, *tags = NULL;
    const GOptionEntry options[] = {
        {"match", 0, 0, G_OPTION_ARG_FILENAME, &match, N_("Only benchmarks whose name matches"), N_("REGEX")},
        {"tags", 0, 0, G_OPTION_ARG_FILENAME, &tags, N_("Build tags, separated by commas"), N_("LIST")},
        G_OPTION_ENTRY_NULL};
    if (!cli_parse(call, options, error))
        return EXIT_USAGE;

    Scanning scanning = {
        .request = {.folder = call->argument_count ? call->arguments[0] : ".", .match = match, .tags = tags},
        .error = error};
    cli_with_progress(_("Reading Go source"), do_scan, &scanning);
    g_autoptr(Scan) scan = scanning.scan;
    if (!scan)
        return EXIT_FAILED;

    if (call->json) {
        cli_print_json(scan_to_json(scan));
    } else if (scan->count == 0) {
        print_nothing_found(scan, match);
    } else {
        g_autofree char *text = scan_to_text(scan, cli_width());
        cli_print("%s", text);
    }
    fflush(stdout); /* warnings come last, where a long table does not push them out of sight */
    for (char **warning = scan->warnings; *warning; warning++) {
        g_autofree char *line = text_safe(*warning);
        cli_warn("%s", line);
    }
    return EXIT_DONE;
}

const Command command_scan = {
    .name = "scan",
    .usage = "[DIR]",
    .summary = N_("Find Go benchmarks and their source features, without running them"),
    .details =
        N_("Scans DIR, by default the current folder, and every folder below it; DIR/... means the same.\n"
           "It runs none of the project's code, downloads nothing and writes nothing into the project."),
    .max_arguments = 1,
    .prints_results = true,
    .run = run_scan,
};
