#include "base/units.h"
#include "cli/commands.h"
#include "cli/import_flags.h"
#include "view/gates.h"

#include "cli/show.h"
#include "view/comparisons.h"
#include "json/comparisons.h"

static void print(const Invocation *call, const Comparisons *comparisons, bool markdown, bool details)
{
    if (call->json) {
        json_object *root = json_object_new_object();
        comparisons_write_json(comparisons, root);
        cli_print_json(root);
        return;
    }
    g_autoptr(Document) document = document_new();
    comparisons_describe(comparisons, details || (comparisons->rows->len == 1 && !markdown), document);
    (markdown ? show_markdown : show_document)(document);
}

static bool parse_margin(const char *text, double *percent, GError **error)
{
    return (units_parse_percent(text, percent, NULL) && *percent >= 0 && *percent < 100) ||
           error_set(error, ERROR_INPUT, _("--margin takes a percentage below 100, such as 2%%, not \"%s\""),
                     text);
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_autofree char *metric = NULL, *better = NULL, *margin = NULL, *benchmark = NULL, *within = NULL,
                    *by = NULL;
    g_autofree char *warmup_text = NULL;
    WarmupChoice warmup;
    gboolean details = FALSE, markdown = FALSE;
    Gates gates = {0};
    g_auto(ImportFlags) import_flags = {0};
    const GOptionEntry entries[] = {
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric, N_("Compare these metrics instead of time"),
         N_("A,B")},
        {"better", 0, 0, G_OPTION_ARG_FILENAME, &better,
         N_("Which way that metric should go: higher or lower"), N_("WAY")},
        {"margin", 0, 0, G_OPTION_ARG_FILENAME, &margin, N_("Equivalent means within this (default 2%)"),
         N_("PERCENT")},
        {"benchmark", 0, 0, G_OPTION_ARG_FILENAME, &benchmark, N_("Compare only this benchmark"), N_("NAME")},
        {"in", 0, 0, G_OPTION_ARG_FILENAME, &within, N_("Look for A and B in this campaign or file"),
         N_("NAME")},
        {"by", 0, 0, G_OPTION_ARG_FILENAME, &by,
         N_("Compare each benchmark with itself at this parameter's first value"), N_("NAME")},
        {"details", 0, 0, G_OPTION_ARG_NONE, &details, N_("Show the quantiles of every benchmark"), NULL},
        {"markdown", 0, 0, G_OPTION_ARG_NONE, &markdown, N_("Print a table for a pull request"), NULL},
        WARMUP_OPTION(warmup_text),
        GATE_OPTIONS(gates),
        IMPORT_TABLE_OPTIONS(import_flags),
        {0}};
    ImportOptions import;
    double margin_percent;
    if (!cli_parse(call, entries, error) || !gates_check_flags(gates, error) ||
        !warmup_flag_read(warmup_text, &warmup, error) || !import_flags_read(&import_flags, &import, error) ||
        (margin && !parse_margin(margin, &margin_percent, error)))
        return EXIT_USAGE;
    const Direction direction = g_strcmp0(better, "higher") == 0 ? BETTER_HIGHER : BETTER_LOWER;
    if (better && (!metric || !g_str_equal(better, direction_names[direction])))
        return cli_refuse(error, _("--better takes higher or lower, and goes with --metric"));
    if (markdown && call->json)
        return cli_refuse(error, _("give only one of --json and --markdown"));
    const ComparisonsRequest request = {
        .names = {call->arguments[0], call->argument_count ? call->arguments[1] : NULL},
        .within = within,
        .import = &import,
        .keeps_failures = gates.regression || gates.unstable,
        .by = by,
        .metric = metric,
        .better = better ? &direction : NULL,
        .benchmark = benchmark,
        .warmup = warmup,
        .margin_percent = margin ? &margin_percent : NULL,
        .seed = call->seed_given ? &call->seed : NULL,
    };
    /* A store that is not there is not made. */
    if (comparisons_need_store(&request)) {
        const bool exists = g_file_test(call->store_path, G_FILE_TEST_EXISTS);
        call->store = store_open(exists ? call->store_path : STORE_IN_MEMORY, error);
        if (!call->store)
            return EXIT_FAILED;
    }
    g_autoptr(Comparisons) comparisons =
        comparisons_find(call->store, &request, cli_progress_begin(_("Comparing")), error);
    cli_progress_end();
    if (!comparisons)
        return EXIT_FAILED;
    print(call, comparisons, markdown, details);
    return gates_check_comparisons(gates, comparisons, cli_warn) ? EXIT_DONE : EXIT_GATE;
}

const Command command_compare = {
    .name = "compare",
    .usage = "[A [B]]",
    .summary = N_("Say whether B is slower than A"),
    .details =
        N_("A and B are campaigns, benchmarks, systems, values such as level=9, or result files. Where a\n"
           "name is ambiguous, put campaign:, benchmark:, system:, parameter: or file: before it.\n"
           "With A alone, its benchmarks are compared as in its report, or else each with the first.\n\n"
           "Examples:\n"
           "  varscope compare old.txt new.txt --fail-on-regression\n"
           "  varscope compare nightly --by build\n"
           "  varscope compare gzip-1 gzip-9 --metric max_rss\n"
           "  varscope compare --in runs.csv system:lab1 system:lab2"),
    .max_arguments = 2,
    .prints_results = true,
    .seeded = true,
    .run = run,
};
