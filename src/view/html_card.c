#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "view/html.h"
#include "view/result_words.h"
#include "view/svg.h"

static void write_figures(GString *out, const Summary *summary)
{
    const Interval interval = summary->interval;
    const Measure measure = summary->rule.measure == MEASURE_RCIW_BOOT ? MEASURE_RCIW_BOOT : MEASURE_RCIW_MJ;
    html_print(out, "<dl class=\"figures\"><div><dt>%s</dt><dd>%zu</dd></div>", _("runs"), summary->n);
    html_fact(out, _("median"), units_format(summary->median, UNIT_SECONDS).text);
    /* xgettext:no-c-format */
    html_fact(out, _("99% interval"), units_format_range(interval.low, interval.high, UNIT_SECONDS).text);
    html_fact(out, _("mean"), units_format(summary->mean, UNIT_SECONDS).text);
    html_fact(out, _("min to max"), units_format_range(summary->min, summary->max, UNIT_SECONDS).text);
    html_fact(out, "p95", units_format(summary->p95, UNIT_SECONDS).text);
    html_fact(out, "p99", units_format(summary->p99, UNIT_SECONDS).text);
    html_fact(out, "RCIW", units_format_percent(summary->measures_percent[measure]).text);
    html_fact(out, "RMAD", units_format_percent(summary->measures_percent[MEASURE_RMAD]).text);
    g_string_append(out, "</dl>\n");
}

static void write_other_metrics(GString *out, const RunTable *runs)
{
    if (runs->metric_count == 1)
        return;
    html_print(out, "<details><summary>%s</summary><dl class=\"figures\">",
               _("Medians of the other metrics"));
    for (const MetricColumn *series = runs->metrics + 1; series < runs->metrics + runs->metric_count;
         series++) {
        g_autoptr(SortedSample) sample = sample_sort(series->values, runs->count);
        html_fact(out, series->name, units_format(summary_quantile(sample, 0.5), series->unit).text);
    }
    g_string_append(out, "</dl></details>\n");
}

static void write_plots(GString *out, const RunTable *runs, const Summary *summary)
{
    const Explanation explanation = explain_slow_runs(runs, summary);
    g_autofree char *clues = explanation_text(&explanation);
    g_string_append(out, "<div class=\"plots\">\n");
    svg_histogram(out, summary);
    svg_run_order(out, summary, runs->metrics[0].values, runs->count, explanation.slow_above_s);
    svg_ecdf(out, summary);
    g_string_append(out, "</div>\n");
    write_figures(out, summary);
    html_text(out, explanation_found(&explanation) ? "<p class=\"note clues\">" : "<p class=\"faint\">",
              clues, "</p>\n");
}

static void write_failures(GString *out, const Result *result)
{
    const RunTable *runs = result->runs;
    g_autofree char *failures = result_describe_failures(result, true);
    html_text(out, "<p class=\"note failed\">", failures, "</p>\n");
    if (!failures || !*runs->last_failure->output)
        return;
    g_autofree char *output = g_strchomp(text_safe_lines(runs->last_failure->output));
    html_print(out, "<details><summary>%s</summary><pre>%s</pre></details>\n",
               _("Output of the last failed run"), output);
}

void html_card(GString *out, const Result *result, const Summary *summary, const GPtrArray *notices,
               bool with_system)
{
    const Series *benchmark = result->series;
    const Verdict verdict = result->verdict;
    g_autofree char *reason = result_reason(result);
    g_autofree char *advice = result_advice(result);
    g_string_append_printf(out, "<article id=\"b%" G_GINT64_FORMAT "\"><header>", benchmark->id);
    html_text(out, "<h3>", benchmark->name, "</h3>");
    html_badge(out, verdict, verdict_label(verdict));
    html_text(out, "<span class=\"faint\">", with_system ? benchmark->system : NULL, "</span>");
    html_text(out, "<code>", g_strcmp0(benchmark->command, benchmark->name) ? benchmark->command : NULL,
              "</code>");
    html_text(out, "</header>\n<p>", reason, "");
    html_text(out, " <span class=\"faint\">", advice, "</span>");
    g_string_append(out, "</p>\n");
    if (summary->n > 0)
        write_plots(out, result->runs, summary);
    write_failures(out, result);
    for (guint i = 0; i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        html_text(out, "<p class=\"note\">", notice->benchmark == benchmark->id ? notice->text : NULL,
                  "</p>\n");
    }
    write_other_metrics(out, result->runs);
    g_string_append(out, "</article>\n");
}
