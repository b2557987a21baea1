/* history and note. */
#include "json/history.h"
#include "cli/commands.h"
#include "cli/import_flags.h"
#include "cli/show.h"
#include "render/render.h"
#include "results/selection.h"
#include "store/history.h"
#include "view/history.h"

/* `file` is read into the store first, unless it is NULL. */
static Histories *load(Store *store, const char *file, const ImportOptions *import,
                       const HistoryRequest *request, Progress *progress, GError **error)
{
    g_autoptr(ImportResult) imported = file ? import_file(store, file, import, NULL, error) : NULL;
    for (guint i = 0; imported && i < imported->notices->len; i++)
        cli_warn("%s", (const char *)imported->notices->pdata[i]);
    return imported || !file ? histories_load(store, request, progress, error) : NULL;
}

static void print(const Histories *histories, bool markdown, bool html, bool details)
{
    const size_t plots = html ? HISTORY_PLOTS_ON_PAGE : HISTORY_PLOTS_IN_TEXT;
    g_autoptr(Document) document =
        histories_document(histories, details || html ? SIZE_MAX : HISTORY_ROWS, details ? SIZE_MAX : plots);
    if (!markdown && !html) {
        show_document(document);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    (html ? render_html : render_markdown)(document, text);
    fputs(text->str, stdout);
}

static bool write_file(const Histories *histories, const char *path, bool details, GError **error)
{
    g_autoptr(Document) document =
        histories_document(histories, SIZE_MAX, details ? SIZE_MAX : HISTORY_PLOTS_ON_PAGE);
    return render_to_path(document, path, error);
}

static ExitStatus run_history(Invocation *call, GError **error)
{
    g_autofree char *metric = NULL, *benchmark = NULL, *order = NULL, *margin = NULL, *output = NULL;
    gboolean details = FALSE, markdown = FALSE, html = FALSE;
    Gates gates = {0};
    g_auto(ImportFlags) import_flags = {0};
    const GOptionEntry entries[] = {
        {"metric", 0, 0, G_OPTION_ARG_FILENAME, &metric, N_("Show this metric instead of time"), N_("NAME")},
        {"benchmark", 0, 0, G_OPTION_ARG_FILENAME, &benchmark, N_("Show only this benchmark"), N_("NAME")},
        {"by", 0, 0, G_OPTION_ARG_FILENAME, &order,
         N_("Put the campaigns in order of date (default) or commit"), N_("ORDER")},
        {"details", 0, 0, G_OPTION_ARG_NONE, &details, N_("List every change, and plot every benchmark"),
         NULL},
        {"markdown", 0, 0, G_OPTION_ARG_NONE, &markdown, N_("Print Markdown"), NULL},
        {"html", 0, 0, G_OPTION_ARG_NONE, &html, N_("Print a web page"), NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output,
         N_("Also write it to this file, such as history.html"), N_("FILE")},
        {"fail-on-regression", 0, 0, G_OPTION_ARG_NONE, &gates.regression,
         N_("Exit with 1 if the newest campaign is worse than its history allows"), NULL},
        {"allow-undecided", 0, 0, G_OPTION_ARG_NONE, &gates.allow_undecided,
         N_("Let it pass what it cannot judge"), NULL},
        {"margin", 0, 0, G_OPTION_ARG_FILENAME, &margin,
         N_("Let it pass a slowdown within this (default 2%)"), N_("PERCENT")},
        IMPORT_TABLE_OPTIONS(import_flags),
        {0}};
    ImportOptions import;
    double margin_percent;
    if (!cli_parse(call, entries, error) || !gates_check_flags(gates, error) ||
        !import_flags_read(&import_flags, &import, error) ||
        (margin && !units_parse_percent(margin, &margin_percent, error)))
        return EXIT_USAGE;
    if (order && !g_str_equal(order, "date") && !g_str_equal(order, "commit"))
        error_set(error, ERROR_INPUT, _("--by takes date or commit here, not \"%s\""), order);
    else if (markdown + html + call->json > 1)
        error_set(error, ERROR_INPUT, _("give only one of --json, --markdown and --html"));
    if (*error)
        return EXIT_USAGE;

    const char *name = call->arguments[0], *file = name && selection_is_file(name) ? name : NULL;
    if (file && g_str_has_prefix(file, selection_prefixes[SELECT_FILE]))
        file += strlen(selection_prefixes[SELECT_FILE]);
    /* A store that is not there is not made. */
    if (file || !g_file_test(call->store_path, G_FILE_TEST_EXISTS))
        call->store = store_open(STORE_IN_MEMORY, error);
    const HistoryRequest request = {.name = file ? NULL : name,
                                    .metric = metric,
                                    .benchmark = benchmark,
                                    .by_commit = g_strcmp0(order, "commit") == 0,
                                    .margin_percent = margin ? &margin_percent : NULL};
    if (*error || !cli_store(call, error))
        return EXIT_FAILED;
    g_autoptr(Histories) histories =
        load(call->store, file, &import, &request, cli_progress_begin(_("Analysing")), error);
    cli_progress_end();
    if (!histories)
        return EXIT_FAILED;
    if (file)
        histories->name = g_strdup(file);
    if (output && !write_file(histories, output, details, error))
        return EXIT_FAILED;
    if (call->json)
        histories_write_json(histories, stdout);
    else
        print(histories, markdown, html, details);
    fflush(stdout);
    return gates_check_histories(gates, histories, cli_warn) ? EXIT_DONE : EXIT_GATE;
}

static ExitStatus run_note(Invocation *call, GError **error)
{
    if (!cli_parse(call, NULL, error))
        return EXIT_USAGE;
    g_autoptr(Campaign) campaign =
        cli_store(call, error) ? store_find_campaign(call->store, call->arguments[0], error) : NULL;
    if (!campaign ||
        (call->arguments[1] && !store_set_note(call->store, campaign->id, call->arguments[1], error)))
        return EXIT_FAILED;
    g_autoptr(Document) document = document_new();
    const char *note = call->arguments[1] ? call->arguments[1] : campaign->note;
    document_print(document, STYLE_PLAIN, note && *note ? _("Note on %s: %s") : _("%s has no note."),
                   campaign->name, note);
    show_document(document);
    return EXIT_DONE;
}

const Command command_history = {
    .name = "history",
    .usage = "[NAME]",
    .summary = N_("Show when each benchmark changed, across campaigns"),
    .details = N_("It takes the campaigns of that name, or all, oldest first. NAME may also be a table of\n"
                  "results with a campaign or a revision column.\n\n"
                  "Examples:\n"
                  "  varscope history nightly --fail-on-regression\n"
                  "  varscope history nightly --benchmark parse --by commit\n"
                  "  varscope history results.csv -o history.html"),
    .max_arguments = 1,
    .prints_results = true,
    .run = run_history,
};

const Command command_note = {
    .name = "note",
    .usage = "CAMPAIGN [TEXT]",
    .summary = N_("Put a note on a campaign, for its history's plots"),
    .details = N_("Without a text it prints the note, and an empty text removes it."),
    .min_arguments = 1,
    .max_arguments = 2,
    .run = run_note,
};
