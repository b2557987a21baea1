#include "view/scan.h"
#include "base/text.h"
#include "base/units.h"
#include "cli/commands.h"
#include "cli/learning.h"
#include "render/render.h"
#include "json/scan.h"

#include <stdio.h>

static void print_nothing_found(const Scan *scan, const char *match)
{
    g_autofree char *whole = g_canonicalize_filename(scan->folder, NULL); /* "." reads badly in a sentence */
    g_autofree char *folder = text_safe(g_str_has_suffix(scan->folder, ".") ? whole : scan->folder);
    if (match) {
        g_autofree char *pattern = text_safe(match);
        cli_print(_("No Go benchmark in %s matches \"%s\".\n"), folder, pattern);
    } else {
        cli_print(_("There are no Go benchmarks in %s. If they need build tags, give --tags.\n"), folder);
    }
}

typedef enum { FORMAT_TABLE, FORMAT_EDITOR, FORMAT_JSON, FORMAT_CSV } ScanFormat;

typedef struct {
    char *match, *tags, *threshold, *model, *format, *max_risk;
    gboolean details, fail_on_problems;
} ScanFlags;

static void clear_flags(ScanFlags *flags)
{
    g_free(flags->match);
    g_free(flags->tags);
    g_free(flags->threshold);
    g_free(flags->model);
    g_free(flags->format);
    g_free(flags->max_risk);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ScanFlags, clear_flags)

typedef struct {
    ScanFormat format;
    double max_chance; /* NaN without a gate */
    StabilityRule rule;
} ScanOptions;

static bool parse_format(const Invocation *call, const char *text, ScanFormat *format, GError **error)
{
    static const char *const names[] = {
        [FORMAT_TABLE] = "table", [FORMAT_EDITOR] = "editor", [FORMAT_JSON] = "json", [FORMAT_CSV] = "csv"};
    *format = call->json ? FORMAT_JSON : FORMAT_TABLE;
    if (!text)
        return true;
    for (*format = 0; *format < G_N_ELEMENTS(names); ++*format)
        if (g_ascii_strcasecmp(text, names[*format]) == 0)
            return !call->json || *format == FORMAT_JSON ||
                   error_set(error, ERROR_INPUT, _("--json and --format %s differ; give one of them"), text);
    return error_set(error, ERROR_INPUT, _("--format: \"%s\" is not one of table, editor, json and csv"),
                     text);
}

static bool parse_max_risk(const char *text, double *chance, GError **error)
{
    *chance = NAN;
    if (!text || units_parse_risk(text, chance, error))
        return true;
    g_prefix_error(error, "--max-risk: ");
    return false;
}

static bool parse_flags(Invocation *call, ScanFlags *flags, ScanOptions *options, GError **error)
{
    const GOptionEntry entries[] = {
        {"match", 0, 0, G_OPTION_ARG_FILENAME, &flags->match, N_("Only benchmarks whose name matches"),
         N_("REGEX")},
        {"tags", 0, 0, G_OPTION_ARG_FILENAME, &flags->tags, N_("Build tags, separated by commas"),
         N_("LIST")},
        {"threshold", 0, 0, G_OPTION_ARG_FILENAME, &flags->threshold,
         N_("Unstable means this variable, from 1% to 10% (default 3%)"), N_("PERCENT")},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &flags->model, N_("Use this model from \"train stability\""),
         N_("FILE")},
        {"format", 0, 0, G_OPTION_ARG_FILENAME, &flags->format,
         N_("table (default), json, editor for FILE:LINE: MESSAGE, or csv in the paper's layout"),
         N_("NAME")},
        {"details", 0, 0, G_OPTION_ARG_NONE, &flags->details,
         N_("Give the risks of all in full, not only of the riskiest"), NULL},
        {"fail-on-problems", 0, 0, G_OPTION_ARG_NONE, &flags->fail_on_problems,
         N_("A gate for CI: exit with 1 if any benchmark has a problem"), NULL},
        {"max-risk", 0, 0, G_OPTION_ARG_FILENAME, &flags->max_risk,
         N_("A gate for CI: exit with 1 if any risk is above this"), N_("PERCENT")},
        {0}};
    options->rule = STABILITY_RULE_DEFAULT;
    return cli_parse(call, entries, error) && cli_parse_rule(NULL, flags->threshold, &options->rule, error) &&
           parse_format(call, flags->format, &options->format, error) &&
           parse_max_risk(flags->max_risk, &options->max_chance, error);
}

static void print_ranking(const RiskRanking *ranking, const ScanFlags *flags, const ScanOptions *options)
{
    if (options->format == FORMAT_JSON) {
        cli_print_json(scan_to_json(ranking));
    } else if (options->format == FORMAT_EDITOR) {
        const bool with_risks = !flags->fail_on_problems || !isnan(options->max_chance);
        g_autofree char *lines = scan_editor_lines(ranking, with_risks, options->max_chance);
        cli_print("%s", lines);
    } else if (options->format == FORMAT_CSV) {
        g_autoptr(Document) table = scan_paper_table(ranking);
        g_autoptr(GString) text = g_string_new(NULL);
        render_csv(table, text);
        fputs(text->str, stdout);
    } else if (ranking->count == 0) {
        print_nothing_found(ranking->scan, flags->match);
    } else {
        learning_print(scan_document(ranking, flags->details));
    }
    fflush(stdout); /* warnings come last, where a long table does not push them out of sight */
    for (char **warning = ranking->scan->warnings; *warning; warning++)
        cli_warn("%s", *warning);
}

static ExitStatus run_scan(Invocation *call, GError **error)
{
    g_auto(ScanFlags) flags = {0};
    ScanOptions options;
    if (!parse_flags(call, &flags, &options, error))
        return EXIT_USAGE;
    if (g_file_test(call->store_path, G_FILE_TEST_EXISTS) && !cli_store(call, error))
        return EXIT_FAILED;
    g_autoptr(StabilityModel) model = stability_model_choose(call->store, flags.model, error);
    if (!model || !risk_check_request(model, options.rule.threshold_percent, error))
        return EXIT_USAGE;

    const ScanRequest request = {
        .folder = call->argument_count ? call->arguments[0] : ".", .match = flags.match, .tags = flags.tags};
    g_autoptr(Scan) scan = scan_project(&request, cli_progress_begin(_("Reading Go source")), error);
    cli_progress_end();
    g_autoptr(RiskRanking) ranking =
        scan ? risk_rank(scan, model, call->store, options.rule.threshold_percent, error) : NULL;
    if (!ranking)
        return EXIT_FAILED;
    print_ranking(ranking, &flags, &options);
    return scan_check_gates(ranking, flags.fail_on_problems, options.max_chance, cli_warn) ? EXIT_DONE
                                                                                           : EXIT_GATE;
}

const Command command_scan = {
    .name = "scan",
    .usage = "[DIR]",
    .summary = N_("Find broken and risky Go benchmarks, without running them"),
    .details =
        N_("Scans DIR, by default the current folder, and every folder below it; DIR/... means the same.\n"
           "It runs none of the project's code, downloads nothing and writes nothing into the project."),
    .max_arguments = 1,
    .prints_results = true,
    .run = run_scan,
};
