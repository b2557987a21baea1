#include "base/units.h"
#include "cli/commands.h"
#include "cli/gates.h"
#include "cli/import_flags.h"

#include <unistd.h>

typedef struct {
    Store *store;
    const ComparisonsRequest *request;
    Comparisons *result;
    GError **error;
} Work;

static void compare(void *data, Progress *progress)
{
    Work *work = data;
    work->result = comparisons_new(work->store, work->request, progress, work->error);
}

static void print(const Invocation *call, const Comparisons *comparisons, bool markdown, bool details)
{
    if (call->json) {
        json_object *root = json_object_new_object();
        comparisons_write_json(comparisons, root);
        cli_print_json(root);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (markdown)
        comparisons_write_markdown(comparisons, text);
    else
        comparisons_write_text(
            comparisons,
            (ComparisonsLayout){cli_width(), details || comparisons->rows->len == 1, !isatty(STDOUT_FILENO)},
            text);
    cli_print("%s", text->str);
}

static bool parse_margin(const char *text, double *percent, GError **error)
{
    return (units_parse_percent(text, percent, NULL) && *percent >= 0 && *percent < 100) ||
           error_set(error, ERROR_INPUT, _("--margin takes a percentage below 100, such as 2%%, not \"%s\""),
                     text);
}

/* Comparing files needs no store, so none is made for it. */
static Store *open_store(Invocation *call, GError **error)
{
    if (!g_file_test(call->store_path, G_FILE_TEST_EXISTS))
        return call->store = store_open(STORE_IN_MEMORY, error);
    return cli_store(call, error);
}

static ExitStatus run(Invocation *call, GError **error)
{
    g_autofree char *metric = NULL, *margin = NULL, *benchmark = NULL, *within = NULL;
    gboolean details = FALSE, markdown = FALSE;
    Gates gates = {0};
    g_auto(ImportFlags) import_flags = {0};
    const GOptionEntry entries[] = {
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric, N_("Compare this metric instead of time"),
         N_("NAME")},
        {"margin", 0, 0, G_OPTION_ARG_FILENAME, &margin, N_("Equivalent means within this (default 2%)"),
         N_("PERCENT")},
        {"benchmark", 0, 0, G_OPTION_ARG_FILENAME, &benchmark, N_("Compare only this benchmark"), N_("NAME")},
        {"in", 0, 0, G_OPTION_ARG_FILENAME, &within, N_("Look for A and B in this campaign or file"),
         N_("NAME")},
        {"details", 0, 0, G_OPTION_ARG_NONE, &details, N_("Show the quantiles of every benchmark"), NULL},
        {"markdown", 0, 0, G_OPTION_ARG_NONE, &markdown, N_("Print a table for a pull request"), NULL},
        GATE_REGRESSION_OPTION(gates),
        GATE_UNSTABLE_OPTION(gates),
        IMPORT_TABLE_OPTIONS(import_flags),
        G_OPTION_ENTRY_NULL};
    ImportOptions import;
    double margin_percent;
    if (!cli_parse(call, entries, error) || !import_flags_read(&import_flags, &import, error) ||
        (margin && !parse_margin(margin, &margin_percent, error)))
        return EXIT_USAGE;
    if (markdown && call->json) {
        error_set(error, ERROR_INPUT, _("give only one of --json and --markdown"));
        return EXIT_USAGE;
    }
    const ComparisonsRequest request = {
        .sides = {.names = {call->arguments[0], call->argument_count ? call->arguments[1] : NULL},
                  .within = within,
                  .import = &import},
        .metric = metric,
        .benchmark = benchmark,
        .margin_percent = margin ? &margin_percent : NULL,
        .seed = call->seed_given ? &call->seed : NULL,
    };
    Work work = {open_store(call, error), &request, NULL, error};
    if (work.store)
        cli_with_progress(_("Comparing"), compare, &work);
    g_autoptr(Comparisons) comparisons = work.result;
    if (!comparisons)
        return EXIT_FAILED;
    print(call, comparisons, markdown, details);
    return gates_check_comparisons(gates, comparisons);
}

const Command command_compare = {
    .name = "compare",
    .usage = "[A [B]]",
    .summary = N_("Say whether B is slower than A"),
    .details =
        N_("A and B are campaigns, benchmarks, systems or result files. Where a name is ambiguous, put\n"
           "campaign:, benchmark:, system: or file: before it. Files do not enter the store.\n"
           "With A alone, each of its benchmarks is compared with its first.\n\n"
           "Examples:\n"
           "  varscope compare old.txt new.txt --fail-on-regression\n"
           "  varscope compare gzip-1 gzip-9 --metric max_rss\n"
           "  varscope compare --in runs.csv system:lab1 system:lab2"),
    .max_arguments = 2,
    .prints_results = true,
    .seeded = true,
    .run = run,
};
