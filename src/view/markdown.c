#include "view/markdown.h"

#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "render/render.h"
#include "render/sparkline.h"
#include "results/result.h"
#include "view/comparisons.h"
#include "view/export.h"
#include "view/result_words.h"

enum { SHAPE_COLUMNS = 10 };

typedef struct {
    GString *out, *notes;
    bool with_systems;
    guint64 seed;
} MarkdownReport;

void markdown_append(GString *out, const char *before, const char *text, const char *after)
{
    g_autofree char *safe = text_safe(text);
    g_string_append(out, before);
    for (const char *at = safe; *at; at++) {
        if (strchr("\\`*_[]<>|&~#$@", *at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    g_string_append(out, after);
}

/* `benchmark` is NULL for a note on the whole campaign. */
static void add_note(const MarkdownReport *report, const Series *benchmark, const char *text)
{
    if (benchmark)
        markdown_append(report->notes, "- **", benchmark->name, "**: ");
    markdown_append(report->notes, benchmark ? "" : "- ", text, "\n");
}

static void add_benchmark(const Result *result, void *data)
{
    const MarkdownReport *report = data;
    const Series *benchmark = result->series;
    GString *out = report->out;
    const Summary *summary = result->summary;
    g_autofree char *shape = g_strdelimit(sparkline_new(summary->sample, SHAPE_COLUMNS), " ", '_');
    g_autofree char *phrase = result_phrase(result, INFINITY, false);
    const Interval interval = summary->interval;
    if (report->with_systems)
        markdown_append(out, "| ", benchmark->system, " ");
    markdown_append(out, "| ", benchmark->name, " ");
    g_string_append_printf(out, "| %zu | %s | %s | %s | %s | ", summary->n,
                           units_format(summary->median, UNIT_SECONDS).text,
                           units_format_range(interval.low, interval.high, UNIT_SECONDS).text,
                           units_format(summary->p95, UNIT_SECONDS).text,
                           units_format_percent(summary->variability_percent).text);
    if (summary->n > 1)
        g_string_append_printf(out, "`%s`", shape);
    markdown_append(out, " | ", verdict_symbol(result->verdict), "");
    markdown_append(out, " ", phrase, " |\n");

    const Explanation explanation = explain_slow_runs(result->runs, summary);
    g_autofree char *clues = explanation_found(&explanation) ? explanation_text(&explanation) : NULL;
    g_autofree char *failures =
        benchmark->stop == STOP_FAILED ? NULL : result_describe_failures(result, true);
    if (clues)
        add_note(report, benchmark, clues);
    if (failures)
        add_note(report, benchmark, failures);
}

static void write_header(const MarkdownReport *report, const Campaign *campaign)
{
    markdown_append(report->out, "### ", campaign->name, "\n\n");
    if (report->with_systems)
        g_string_append_printf(report->out, "| %s ", _("System"));
    g_string_append_printf(report->out, "| %s | %s | %s | %s | p95 | %s | %s | %s |\n%s", _("Benchmark"),
                           _("Runs"), _("Median"), _("99% interval"),
                           campaign->rule.measure == MEASURE_RMAD ? "RMAD" : "RCIW", _("Shape"), _("Verdict"),
                           report->with_systems ? "|---" : "");
    g_string_append(report->out, "|---|---:|---:|---:|---:|---:|---|---|\n");
}

static bool write_campaign(const ExportRequest *request, const Campaign *campaign, GString *out,
                           GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(request->store, campaign->id, error);
    g_autoptr(GPtrArray) notices = benchmarks ? store_notices(request->store, campaign->id, error) : NULL;
    g_autoptr(Comparisons) comparisons = NULL;
    if (!notices || !export_compare(request, campaign, &comparisons, error))
        return false;
    g_autoptr(GString) notes = g_string_new(NULL);
    MarkdownReport report = {out, notes, series_span_systems(benchmarks),
                             request->seed ? *request->seed : campaign->seed};
    write_header(&report, campaign);
    if (!results_visit(request->store, campaign, &(ResultOptions){.seed = request->seed, .all_metrics = true},
                       add_benchmark, &report, request->progress, error))
        return false;
    for (guint i = 0; i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        add_note(&report, series_find(benchmarks, notice->benchmark), notice->text);
    }
    g_string_append_printf(out, "%s%s", notes->len ? "\n" : "", notes->str);
    if (comparisons) {
        g_string_append_printf(out, "\n### %s\n\n", _("Comparison"));
        g_autoptr(Document) document = document_new();
        comparisons_describe(comparisons, false, document);
        render_markdown(document, out);
    }
    return true;
}

bool markdown_write_report(const ExportRequest *request, GString *out, GError **error)
{
    for (guint i = 0; i < request->campaigns->len; i++)
        if (!write_campaign(request, request->campaigns->pdata[i], g_string_append(out, i ? "\n" : ""),
                            error))
            return false;
    return true;
}
