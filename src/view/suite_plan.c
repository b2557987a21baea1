#include "view/suite_plan.h"

#include "base/error.h"
#include "base/units.h"
#include "results/comparison.h"
#include "view/result_words.h"

#include <math.h>

static UnitText duration_text(double seconds)
{
    return seconds < 10 ? units_format(seconds, UNIT_SECONDS) : units_format_clock(seconds);
}

void suite_plan_write_answer(const SuitePlan *plan, Document *document)
{
    const double runs_s = plan->timed_s + plan->untimed_s, total_s = runs_s + plan->other_s;
    document_print(document, STYLE_STRONG,
                   _("The runs of %s took %s. As planned, they should take about %s."), plan->campaign->name,
                   duration_text(runs_s).text, duration_text(plan->proposed_s).text);
    document_print(document, STYLE_PLAIN,
                   _("Of %s in all, %.0f%% was timed, %.0f%% went to the untimed part of runs, and %.0f%% to "
                     "builds, warm-ups and hooks."),
                   duration_text(total_s).text, 100 * plan->timed_s / total_s,
                   100 * plan->untimed_s / total_s, 100 * plan->other_s / total_s);
    if (plan->unresolved > 0)
        document_print(document, STYLE_WARNING,
                       ngettext("%zu benchmark is so noisy that it may miss a slowdown of %g%%.",
                                "%zu benchmarks are so noisy that they may miss a slowdown of %g%%.",
                                plan->unresolved),
                       plan->unresolved, COMPARISON_DOUBT_PERCENT);
}

static void add_effort(Table *table, Style style, const Effort *effort)
{
    g_autofree char *text = effort->benchtime ? g_strdup_printf("%zu × %s", effort->runs, effort->benchtime)
                                              : g_strdup_printf("%zu", effort->runs);
    table_add(table, (TableCell){CELL_TEXT, style, text, .value = (double)effort->runs});
    table_number(table, style, effort->cost_s, UNIT_SECONDS);
}

static void add_resolution(Table *table, double percent)
{
    if (percent > 100)
        table_add(table,
                  (TableCell){CELL_NUMBER, STYLE_WARNING, "> 100%", .unit = UNIT_PERCENT, .value = percent});
    else
        table_number(table, percent > COMPARISON_DOUBT_PERCENT ? STYLE_WARNING : STYLE_PREDICTED, percent,
                     UNIT_PERCENT);
}

Table *suite_plan_table(const SuitePlan *plan, size_t most)
{
    const bool with_systems = series_span_systems(plan->series);
    const double costliest_s = suite_plan_benchmark(plan, 0)->measured.cost_s;
    Table *table = table_new();
    table_column(table, (TableColumn){_("Benchmark"), .kind = COLUMN_NAME});
    if (with_systems)
        table_column(table, (TableColumn){_("System"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Verdict"), COLUMN_TEXT, .optional = 2});
    table_column(table, (TableColumn){_("Runs"), COLUMN_NUMBER, .optional = 3});
    table_column(table, (TableColumn){_("Took"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Planned"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Predicted"), COLUMN_NUMBER, .optional = 1});
    table_column(table, (TableColumn){_("Finds"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Timed"), COLUMN_NUMBER, .optional = 4});
    table_column(table, (TableColumn){NULL, COLUMN_GRAPHIC, .optional = 5,
                                      .axis = {.low = 0, .high = costliest_s, .unit = UNIT_SECONDS}});
    for (size_t i = 0; i < MIN(plan->benchmarks->len, most); i++) {
        const PlannedBenchmark *planned = suite_plan_benchmark(plan, i);
        const Verdict verdict = planned->verdict;
        table_text(table, STYLE_PLAIN, "%s", planned->name);
        if (with_systems)
            table_text(table, STYLE_PLAIN, "%s", planned->series->system);
        table_text(table, verdict_style(verdict), "%s %s", verdict_symbol(verdict), verdict_label(verdict));
        add_effort(table, STYLE_PLAIN, &planned->measured);
        add_effort(table, STYLE_PREDICTED, &planned->proposed);
        add_resolution(table, planned->resolves_percent);
        table_number(table, STYLE_PLAIN, 100 * planned->timed_s / planned->measured.cost_s, UNIT_PERCENT);
        table_bar(table, STYLE_BARS, planned->measured.cost_s);
    }
    return table;
}

void suite_plan_write_legend(Document *document)
{
    document_paragraph(
        document, STYLE_FAINT,
        _("ABOUT and FINDS are predictions: the time of the planned runs, and the least slowdown "
          "that they find nine times in ten."));
}
