#include "view/html.h"

#include "view/comparison_words.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/record.h"
#include "view/export.h"
#include "view/result_words.h"
#include "view/status.h"
#include "view/svg.h"

/* For each campaign; a card takes 5 to 20 kB. Later benchmarks have only their row in the table. */
enum { MOST_CARDS = 1000 };

typedef struct {
    const GPtrArray *notices;
    bool with_systems;
    GString *rows, *cards;
    size_t count, verdicts[VERDICT_COUNT];
    guint64 seed;
} Chapter;

void html_print(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out, markup);
}

void html_text(GString *out, const char *before, const char *text, const char *after)
{
    if (!text)
        return;
    g_autofree char *safe = text_safe(text);
    g_autofree char *escaped = g_markup_escape_text(safe, -1);
    g_string_append_printf(out, "%s%s%s", before, escaped, after);
}

void html_fact(GString *out, const char *label, const char *value)
{
    html_text(out, "<div><dt>", label, "</dt>");
    html_text(out, "<dd>", value, "</dd></div>");
}

void html_badge(GString *out, Verdict verdict, const char *phrase)
{
    html_print(out, "<span class=\"badge %s\">%s", verdict_name(verdict), verdict_symbol(verdict));
    html_text(out, " ", phrase, "</span>");
}

static void add_row(const Chapter *chapter, const Result *result, const Summary *summary)
{
    const Series *benchmark = result->series;
    const Verdict verdict = result->verdict;
    const Interval interval = summary->interval;
    GString *out = chapter->rows;
    g_autofree char *link = chapter->count < MOST_CARDS
                                ? g_strdup_printf("<a href=\"#b%" G_GINT64_FORMAT "\">", benchmark->id)
                                : NULL;
    g_autofree char *phrase = result_phrase(result, INFINITY, false);
    g_string_append(out, "<tr><td class=\"name\">");
    html_text(out, link ? link : "", benchmark->name, link ? "</a></td>" : "</td>");
    html_text(out, "<td>", chapter->with_systems ? benchmark->system : NULL, "</td>");
    html_print(out,
               "<td class=\"number\">%zu</td><td class=\"number\"><b>%s</b></td><td class=\"number\">%s</td>"
               "<td class=\"number\">%s</td><td class=\"number\">%s</td><td>",
               summary->n, units_format(summary->median, UNIT_SECONDS).text,
               units_format_range(interval.low, interval.high, UNIT_SECONDS).text,
               units_format(summary->p95, UNIT_SECONDS).text,
               units_format_percent(summary->variability_percent).text);
    if (summary->n >= SUMMARY_MIN_RUNS)
        svg_outline(out, summary);
    g_string_append(out, "</td><td>");
    html_badge(out, verdict, verdict == VERDICT_FAILED ? verdict_label(verdict) : phrase);
    g_string_append(out, "</td></tr>\n");
}

static void add_benchmark(const Result *result, void *data)
{
    Chapter *chapter = data;
    const Summary *summary = result->summary;
    add_row(chapter, result, summary);
    if (chapter->count++ < MOST_CARDS)
        html_card(chapter->cards, result, summary, chapter->notices, chapter->with_systems);
    chapter->verdicts[result->verdict]++;
}

static void write_heading(GString *out, const Campaign *campaign, const GPtrArray *benchmarks,
                          const Chapter *chapter)
{
    g_autoptr(GDateTime) created = g_date_time_new_from_unix_local(campaign->created_us / G_USEC_PER_SEC);
    g_autofree char *date = created ? g_date_time_format(created, "%F %R %Z") : g_strdup("–");
    g_autofree char *runs = g_strdup_printf("%zu", status_count_runs(benchmarks));
    g_autofree char *rule = g_strdup_printf(_("%s under %g%%"), measure_names[campaign->rule.measure],
                                            campaign->rule.threshold_percent);
    html_text(out, "<h1>", campaign->name, "</h1>\n<dl class=\"facts\">");
    html_fact(out, _("state"), campaign_state_label(campaign));
    html_fact(out, _("date"), date);
    if (benchmarks->len > 0 && !chapter->with_systems)
        html_fact(out, _("system"), ((const Series *)benchmarks->pdata[0])->system);
    if (campaign->host)
        html_fact(out, _("took"), units_format_clock(campaign->elapsed_s).text);
    html_fact(out, _("runs"), runs);
    html_fact(out, _("stable means"), rule);
    g_string_append(out, "</dl>\n<p class=\"tally\">");
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        g_autofree char *count =
            g_strdup_printf("%s: %zu", verdict_label(verdict), chapter->verdicts[verdict]);
        if (chapter->verdicts[verdict] > 0)
            html_badge(out, verdict, count);
    }
    g_string_append(out, "</p>\n");
}

static void write_table(GString *out, const Campaign *campaign, const Chapter *chapter)
{
    const char *const numbers[] = {_("Runs"), _("Median"), _("99% interval"), "p95",
                                   campaign->rule.measure == MEASURE_RMAD ? "RMAD" : "RCIW"};
    html_text(out, "<div class=\"table\"><table><thead><tr><th>", _("Benchmark"), "</th>");
    html_text(out, "<th>", chapter->with_systems ? _("System") : NULL, "</th>");
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        html_text(out, "<th class=\"number\">", numbers[i], "</th>");
    html_print(out, "<th>%s</th><th>%s</th></tr></thead><tbody>\n", _("Shape"), _("Verdict"));
    g_string_append_printf(out, "%s</tbody></table></div>\n", chapter->rows->str);
    for (guint i = 0; i < chapter->notices->len; i++) {
        const Notice *notice = chapter->notices->pdata[i];
        html_text(out, "<p class=\"note\">", notice->benchmark ? NULL : notice->text, "</p>\n");
    }
}

static void write_cards(GString *out, const Chapter *chapter)
{
    g_autofree char *limit = g_strdup_printf(_("Only the first %d benchmarks are plotted."), MOST_CARDS);
    html_text(out, "<h2>", _("Benchmarks"), "</h2>\n");
    html_text(out, "<p class=\"note\">", chapter->count > MOST_CARDS ? limit : NULL, "</p>\n");
    g_string_append(out, chapter->cards->str);
}

/* A campaign that was resumed has several records of a node, and the last stands for them. */
static void write_machines(GString *out, const GPtrArray *machines)
{
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    html_text(out, "<h2>", machines->len ? _("Measured on") : NULL, "</h2>\n");
    for (guint i = machines->len; i-- > 0;) {
        const StoredMachine *machine = machines->pdata[i];
        if (!g_hash_table_add(seen, g_strjoin("\n", machine->system, machine->node, NULL)))
            continue;
        g_autoptr(GPtrArray) rows = machine_record_rows(machine->record);
        html_text(out, "<section class=\"machine\"><h3>", machine->system, "</h3><dl>");
        for (guint j = 0; j < rows->len; j++)
            html_fact(out, ((const MachineRow *)rows->pdata[j])->label,
                      ((const MachineRow *)rows->pdata[j])->value);
        g_string_append(out, "</dl></section>\n");
    }
}

static void html_comparisons(GString *out, const Comparisons *comparisons)
{
    html_print(out, "<h2>%s</h2>\n", _("Comparison"));
    for (guint i = 0; i < comparisons->rows->len; i++) {
        g_autofree char *answer = comparison_answer(comparisons, comparisons_row(comparisons, i));
        html_text(out, "<p>", answer, "</p>\n");
    }
}

static bool write_campaign(const ExportRequest *request, const Campaign *campaign, GString *out,
                           GError **error)
{
    Store *store = request->store;
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
    g_autoptr(GPtrArray) notices = benchmarks ? store_notices(store, campaign->id, error) : NULL;
    g_autoptr(GPtrArray) machines = notices ? store_machines(store, campaign->id, error) : NULL;
    g_autoptr(Comparisons) comparisons = NULL;
    if (!machines || (!request->as_rivals && !export_compare(request, campaign, &comparisons, error)))
        return false;
    g_autoptr(GString) rows = g_string_new(NULL);
    g_autoptr(GString) cards = g_string_new(NULL);
    Chapter chapter = {notices, series_span_systems(benchmarks), rows, .cards = cards,
                       .seed = request->seed ? *request->seed : campaign->seed};
    if (!results_visit(store, campaign, &(ResultOptions){.seed = request->seed, .all_metrics = true},
                       add_benchmark, &chapter, request->progress, error))
        return false;
    g_string_append(out, "<section class=\"campaign\">\n");
    write_heading(out, campaign, benchmarks, &chapter);
    write_table(out, campaign, &chapter);
    if (comparisons)
        html_comparisons(out, comparisons);
    write_cards(out, &chapter);
    write_machines(out, machines);
    g_string_append(out, "</section>\n");
    return true;
}

static void write_head(GString *out, const GPtrArray *campaigns)
{
    /* TRANSLATORS: the code of your language, for a web page. */
    html_print(out, "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n",
               C_("language", "en"));
    g_string_append(out, "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                         "style-src 'unsafe-inline'\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n<title>");
    for (guint i = 0; i < campaigns->len; i++)
        html_text(out, i ? ", " : "", ((const Campaign *)campaigns->pdata[i])->name, "");
    g_string_append_printf(out, " – varscope</title>\n<style>\n%s</style>\n</head>\n<body>\n<main>\n",
                           html_style);
}

bool html_write_report(const ExportRequest *request, GString *out, GError **error)
{
    const GPtrArray *campaigns = request->campaigns;
    g_autoptr(Comparisons) comparisons = NULL;
    if (request->as_rivals && !export_compare(request, campaigns->pdata[1], &comparisons, error))
        return false;
    write_head(out, campaigns);
    if (comparisons) /* it is what the reader came for */
        html_comparisons(out, comparisons);
    for (guint i = 0; i < campaigns->len; i++)
        if (!write_campaign(request, campaigns->pdata[i], out, error))
            return false;
    html_print(
        out, "</main>\n<footer><p>%s %s %s</p><p>%s</p></footer>\n</body>\n</html>\n",
        /* xgettext:no-c-format */
        _("RCIW is the width of the 99% confidence interval, relative to the median; more runs narrow it."),
        _("RMAD is how far runs typically lie from the median."),
        _("In the run order, slow runs are orange, the dashed line is the median, and runs beyond the axis "
          "are "
          "pinned to its end."),
        PACKAGE_STRING);
    return true;
}
