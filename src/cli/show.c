#include "cli/show.h"

#include "base/json.h"
#include "base/text.h"
#include "measure/control.h"
#include "render/glyphs.h"
#include "render/render.h"
#include "render/terminal.h"
#include "view/comment.h"
#include "view/status.h"
#include "json/bisection.h"
#include "json/comparisons.h"
#include "json/results.h"
#include "json/sweeps.h"

#include <stdio.h>
#include <unistd.h>

/* With the two lines that point to the rest, the answer on two benchmarks takes 20. */
enum { ANSWER_LINES = 18, ANSWER_BENCHMARKS = 2 };

GPtrArray *show_select_campaigns(Invocation *call, GError **error)
{
    Store *store = cli_store(call, error);
    if (!store || call->argument_count == 0)
        return store ? store_campaigns(store, error) : NULL;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new_with_free_func((GDestroyNotify)campaign_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (char **name = call->arguments; *name; name++) {
        g_autoptr(Campaign) campaign = store_find_campaign(store, *name, error);
        if (!campaign)
            return NULL;
        if (!g_hash_table_contains(seen, &campaign->id)) {
            g_hash_table_add(seen, &campaign->id);
            g_ptr_array_add(chosen, g_steal_pointer(&campaign));
        }
    }
    return g_steal_pointer(&chosen);
}

Campaign *show_select_steered(Invocation *call, RequestKind kind, GError **error)
{
    g_autoptr(GPtrArray) campaigns = show_select_campaigns(call, error);
    if (!campaigns)
        return NULL;
    if (call->argument_count)
        return g_ptr_array_steal_index(campaigns, 0);
    Campaign *campaign = control_choose(campaigns, kind, error);
    if (!campaign && !*error)
        error_set(error, ERROR_INPUT,
                  _("there is no campaign that \"%s\" applies to; \"varscope status\" lists them"),
                  call->command->name);
    return campaign;
}

void show_json_element(json_object *element, bool first)
{
    fputs(first ? "" : ",", stdout);
    for (const char *line = json_pretty(element); *line;) {
        const int length = (int)strcspn(line, "\n");
        printf("\n    %.*s", length, line);
        line += length + (line[length] == '\n');
    }
}

/* `printed` counts the elements of the open array. */
static void print_elements(json_object *array, size_t *printed)
{
    for (size_t i = 0; i < json_object_array_length(array); i++)
        show_json_element(json_object_array_get_idx(array, i), (*printed)++ == 0);
}

/* The last key of the object that is being printed, and its end. */
static bool print_campaigns_json(Store *store, const GPtrArray *campaigns, GError **error)
{
    size_t printed = 0;
    fputs("  \"campaigns\": [", stdout);
    for (guint i = 0; i < campaigns->len; i++) {
        g_autoptr(json_object) array = json_object_new_array();
        if (!status_write_json(store, campaigns->pdata[i], array, error))
            return false;
        print_elements(array, &printed);
    }
    puts("\n  ]\n}");
    return true;
}

static bool print_no_campaigns(const Invocation *call)
{
    g_autofree char *line = cli_command_line(call, "run", NULL);
    cli_print(_("No campaigns yet. Start one with: %s 'COMMAND'\n"), line);
    return true;
}

bool show_status(Invocation *call, const GPtrArray *campaigns, GError **error)
{
    if (call->json) {
        puts("{");
        return print_campaigns_json(call->store, campaigns, error);
    }
    if (campaigns->len == 0)
        return print_no_campaigns(call);
    g_autoptr(Document) document = document_new();
    if (!status_write(call->store, campaigns, document, error))
        return false;
    show_document(document);
    return true;
}

/* One campaign's report, into `document`. Returns its comparisons, which must outlive that. */
static Comparisons *write_report(Store *store, const Campaign *campaign, const ReportOptions *options,
                                 Document *document, GError **error)
{
    Progress *progress = cli_progress_begin(_("Analysing"));
    g_autoptr(Comparisons) comparisons = report_compare(store, campaign, &options->results, progress, error);
    const bool written =
        comparisons && report_write(store, campaign, options, comparisons, document, progress, error);
    cli_progress_end();
    return written ? g_steal_pointer(&comparisons) : NULL;
}

/* The same into two arrays. */
static Comparisons *write_report_json(Store *store, const Campaign *campaign, const ReportOptions *options,
                                      json_object *series, json_object *sweeps, GError **error)
{
    Progress *progress = cli_progress_begin(_("Analysing"));
    g_autoptr(Comparisons) comparisons = report_compare(store, campaign, &options->results, progress, error);
    g_autoptr(ReportSubjects) subjects =
        comparisons ? report_subjects(store, campaign, options, progress, error) : NULL;
    ResultOptions chosen = options->results;
    if (subjects) {
        sweeps_write_json(subjects->sweeps, campaign, sweeps);
        chosen.series = subjects->arranged->series;
    }
    const bool written = subjects && report_write_json(store, campaign, &chosen, series, progress, error);
    cli_progress_end();
    return written ? g_steal_pointer(&comparisons) : NULL;
}

static bool print_report_json(Store *store, const GPtrArray *campaigns, const ReportOptions *options,
                              GError **error)
{
    g_autoptr(json_object) compared = json_object_new_object();
    comparisons_write_json(NULL, compared);
    json_object *sweeps = json_set_array(compared, "sweeps");
    const bool bisects = campaigns->len == 1 && ((const Campaign *)campaigns->pdata[0])->is_bisection;
    g_autoptr(Bisection) bisection = bisects ? bisection_load(store, campaigns->pdata[0], error) : NULL;
    if (bisects && !bisection)
        return false;
    size_t printed = 0;
    const char *opening = "{\n  \"series\": ["; /* held back, so that an early error prints no JSON */
    for (guint i = 0; i < campaigns->len; i++) {
        g_autoptr(json_object) series = json_object_new_array();
        g_autoptr(Comparisons) comparisons =
            write_report_json(store, campaigns->pdata[i], options, series, sweeps, error);
        if (!comparisons)
            return false;
        fputs(opening, stdout);
        opening = "";
        print_elements(series, &printed);
        comparisons_write_json(comparisons, compared);
        if (bisection)
            bisection_write_json(campaigns->pdata[i], bisection, compared);
    }
    printf("%s\n  ],", opening);
    /* Its keys, without the braces around them. */
    const char *keys = json_pretty(compared);
    printf("%.*s,\n", (int)(strlen(keys) - strlen("{\n}")), keys + 1);
    return print_campaigns_json(store, campaigns, error);
}

static int count_lines(const Document *document)
{
    g_autoptr(GArray) spans =
        document_flow(document, (FlowOptions){(int)cli_width(), glyphs_tier(), .as_report = true});
    return flow_height(spans);
}

/* Until the document is that short. Returns how many blocks went. */
static size_t drop_last(Document *document, BlockKind kind, int most_lines)
{
    const guint before = document->blocks->len;
    for (guint i = before; i-- > 0 && count_lines(document) > most_lines;)
        if (document_block(document, i)->kind == kind)
            g_ptr_array_remove_index(document->blocks, i);
    return before - document->blocks->len;
}

/* A report's notes come in the order of their weight, so the last give way, after what failed runs printed.
 */
static void shorten_answer(Document *document)
{
    g_autoptr(GPtrArray) tables = document_find(document, BLOCK_TABLE);
    if (tables->len == 0 || table_row_count(((const Block *)tables->pdata[0])->table) > ANSWER_BENCHMARKS)
        return;
    drop_last(document, BLOCK_CODE, ANSWER_LINES);
    if (count_lines(document) <= ANSWER_LINES)
        return;
    const size_t dropped = drop_last(document, BLOCK_NOTE, ANSWER_LINES - 1);
    g_autofree char *rest = g_strdup_printf(
        ngettext("The report has %zu more note.", "The report has %zu more notes.", dropped), dropped);
    document_note(document, STYLE_FAINT, dropped ? rest : NULL);
}

bool show_report(Invocation *call, const GPtrArray *campaigns, const ResultOptions *results,
                 ReportLayout layout, GError **error)
{
    const ReportOptions options = {layout, .results = results ? *results : (ResultOptions){0}};
    return show_report_as(call, campaigns, options, NULL, error);
}

static bool save_report(Invocation *call, const GPtrArray *campaigns, const ReportOptions *options,
                        const char *path, GError **error)
{
    g_autoptr(GPtrArray) compared = g_ptr_array_new_with_free_func((GDestroyNotify)comparisons_free);
    g_autoptr(Document) document = document_new();
    for (guint i = 0; i < campaigns->len; i++) {
        Comparisons *comparisons = write_report(call->store, campaigns->pdata[i], options, document, error);
        if (!comparisons)
            return false;
        g_ptr_array_add(compared, comparisons);
    }
    return render_to_path(document, path, error);
}

bool show_report_as(Invocation *call, const GPtrArray *campaigns, ReportOptions options, const char *path,
                    GError **error)
{
    const ReportLayout layout = options.layout;
    options.with_output = !path;
    options.whole_names = path || !isatty(STDOUT_FILENO);
    if (path)
        return save_report(call, campaigns, &options, path, error);
    if (call->json)
        return print_report_json(call->store, campaigns, &options, error);
    for (guint i = 0; i < campaigns->len; i++) {
        g_autoptr(Document) document = document_new();
        g_autoptr(Comparisons) comparisons =
            write_report(call->store, campaigns->pdata[i], &options, document, error);
        if (!comparisons)
            return false;
        if (layout == REPORT_BRIEF && campaigns->len == 1)
            shorten_answer(document);
        cli_print("%s", i ? "\n\n" : "");
        show_document(document);
    }
    return campaigns->len > 0 || print_no_campaigns(call);
}

bool show_comment(Store *store, const Campaign *campaign, const ResultOptions *results, GError **error)
{
    g_autoptr(Comparisons) comparisons = report_compare(store, campaign, results, NULL, error);
    if (!comparisons)
        return false;
    g_autoptr(Document) document = document_new();
    if (!comment_write(store, campaign, results, comparisons, document, error))
        return false;
    show_markdown(document);
    return true;
}

ExitStatus show_campaign(Invocation *call, StoreId campaign, GError **error)
{
    g_autoptr(GPtrArray) campaigns = store_campaigns_of(call->store, &campaign, 1, error);
    return campaigns && show_status(call, campaigns, error) ? EXIT_DONE : EXIT_FAILED;
}

void show_document(const Document *document)
{
    g_autoptr(GString) text = g_string_new(NULL);
    render_text(document, cli_width(), text);
    cli_print("%s", text->str);
}

void show_markdown(const Document *document)
{
    g_autoptr(GString) text = g_string_new(NULL);
    render_markdown(document, text);
    cli_print("%s", text->str);
}

bool show_export(const ExportFormat *format, ExportRequest request, const char *path, GError **error)
{
    if (path && !g_str_equal(path, "-")) {
        request.progress = cli_progress_begin(_("Exporting"));
        const bool written = export_to_file(format, &request, path, true, error);
        cli_progress_end();
        return written;
    }
    if (!isatty(STDOUT_FILENO))
        return export_to_stream(format, &request, stdout, error);

    /* A file gets the names exactly; a terminal must not act on control characters in them. */
    g_autofree char *text = NULL;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    const bool complete = export_to_stream(format, &request, stream, error);
    fclose(stream);
    g_autofree char *safe = text_safe_lines(text);
    cli_print("%s", safe);
    return complete;
}
