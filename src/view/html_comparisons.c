#include "base/error.h"
#include "view/comparison_words.h"
#include "view/html.h"

static void write_row(GString *out, const ComparisonRow *row)
{
    const Comparison *comparison = row->comparison;
    g_autofree char *phrase = comparison_phrase(comparison, row->timed);
    html_text(out, "<tr><td class=\"name\">", row->title, "</td>");
    for (SideName side = 0; side < SIDE_COUNT; side++)
        html_text(out, "<td class=\"number\">", units_format(comparison->medians[side], row->unit).text,
                  "</td>");
    html_print(out,
               "<td class=\"number\"><b>%s</b></td><td class=\"number\">%s</td><td>%s</td>"
               "<td><span class=\"badge %s\">%s %s</span></td></tr>\n",
               ratio_format(comparison->ratio).text, ratio_format_interval(comparison->interval).text,
               effect_size_label(comparison->effect), outcome_name(comparison->outcome),
               outcome_symbol(comparison->outcome), phrase);
}

void html_comparisons(GString *out, const Comparisons *comparisons)
{
    const ComparisonRow *first = comparisons->rows->pdata[0];
    g_autofree char *overview = comparisons->rows->len == 1
                                    ? comparison_answer(first->comparison, first->timed)
                                    : comparisons_overview(comparisons);
    g_autofree char *differences = comparisons_describe_differences(comparisons);
    html_print(out, "<h2>%s</h2>\n<dl class=\"facts\">", _("Comparison"));
    html_fact(out, "A", comparisons->labels[SIDE_A]);
    html_fact(out, "B", comparisons->labels[SIDE_B]);
    html_print(
        out,
        "</dl>\n<div class=\"table\"><table><thead><tr><th>%s</th><th class=\"number\">A</th>"
        "<th class=\"number\">B</th><th class=\"number\">%s</th><th class=\"number\">%s</th><th>%s</th>"
        "<th>%s</th></tr></thead><tbody>\n",
        _("Benchmark"), _("B ÷ A"), _("99% interval"), _("Effect"), _("Verdict"));
    for (guint i = 0; i < comparisons->rows->len; i++)
        write_row(out, comparisons->rows->pdata[i]);
    html_text(out, "</tbody></table></div>\n<p>", overview, "</p>\n");
    for (guint i = 0; i < comparisons->warnings->len; i++)
        html_text(out, "<p class=\"note\">", comparisons->warnings->pdata[i], "</p>\n");
    html_text(out, "<p class=\"note\">", differences, "</p>\n");
}
