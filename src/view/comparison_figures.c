#include "view/comparison_figures.h"

#include "base/error.h"
#include "base/go_name.h"
#include "base/text.h"
#include "view/comparison_words.h"
#include "view/result_words.h"
#include "view/revisions.h"

#include <math.h>

/* A range of more than this ratio is drawn on a log axis. */
#define WIDEST_LINEAR 3.0

/* How far an interval can stretch a gauge beyond its ratio. */
#define FARTHEST_REACH 1.5

/* Medians are shown to three digits, so their quotient may be this far from the ratio unnoticed. */
#define ROUNDING_ERROR 0.005

/* Optional columns give way to this much of a name. */
enum { NAME_WIDTH_KEPT = 32, SIDE_WIDTH = 16 };

/* The ratios that a column of gauges must hold, before any is included. */
static Interval range_of_margin(double margin_percent)
{
    const double reach = 1 + 1.5 * fmax(margin_percent, 0.5) / 100;
    return (Interval){1 / reach, reach};
}

static void range_include(Interval *range, double ratio, Interval interval)
{
    if (!(ratio > 0))
        return;
    range->low = fmin(range->low, isnan(interval.low) ? ratio : fmax(interval.low, ratio / FARTHEST_REACH));
    range->high =
        fmax(range->high, isnan(interval.high) ? ratio : fmin(interval.high, ratio * FARTHEST_REACH));
}

/* In percent, or in factors where the range is wide. */
static TableColumn gauge_column(Interval range, double margin_percent)
{
    TableColumn column = {.kind = COLUMN_GRAPHIC, .width = 16, .widest = 56};
    if (range.high / range.low > WIDEST_LINEAR) {
        column.axis = (Axis){range.low / 1.1, range.high * 1.1, .log = true, .unit = "×"};
        column.margin = (Interval){1 - margin_percent / 100, 1 + margin_percent / 100};
    } else {
        const double spare = (range.high - range.low) / 20;
        column.axis =
            (Axis){100 * (range.low - spare - 1), 100 * (range.high + spare - 1), .unit = UNIT_PERCENT};
        column.margin = (Interval){-margin_percent, margin_percent};
    }
    return column;
}

/* The gauge is in the table's `column`. What lies beyond its axis is drawn as an arrow. */
static void add_gauge(Table *table, size_t column, Style style, double ratio, Interval interval)
{
    const Axis *axis = &table_column_at(table, column)->axis;
    double values[] = {ratio, interval.low, interval.high};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        values[i] = CLAMP(values[i], 1e-9, 1e9);
        values[i] = axis->log ? values[i] : 100 * (values[i] - 1);
    }
    table_interval(table, style, values[0], (Interval){values[1], values[2]});
}

static void add_value(Table *table, double value, const char *unit, bool at_least)
{
    table_add(table, (TableCell){CELL_NUMBER, .text = value_text(value, unit, at_least).text, .unit = unit,
                                 .value = value});
}

/* A bound on B makes the ratio a lower bound, one on A an upper bound, and one on each leaves it unknown. */
static void add_change(Table *table, Style style, double ratio, Interval interval,
                       const bool at_least[SIDE_COUNT])
{
    const bool unknown = at_least[SIDE_A] && at_least[SIDE_B];
    const char *bound = at_least[SIDE_A] ? "≤ " : at_least[SIDE_B] ? "≥ " : "";
    g_autofree char *text =
        g_strconcat(unknown ? "" : bound, ratio_format_within(unknown ? NAN : ratio, interval).text, NULL);
    table_add(table, (TableCell){CELL_NUMBER, style, text, .unit = "", .value = ratio});
}

/* A unit such as allocs/op is in the row's title already, where that names the metric. */
static const char *unit_in_row(const Comparisons *comparisons, const ComparisonRow *row)
{
    const char *unit = row->sides[SIDE_B]->metric->unit;
    return row->metric != comparisons->metric && g_str_equal(unit, row->metric) ? "" : unit;
}

/* A median of 0 gives no ratio, as when a function starts to allocate. The two medians then stand for it. */
static void add_row_change(Table *table, Style style, const ComparisonRow *row)
{
    const Comparison *comparison = row->comparison;
    const double *medians = comparison->medians;
    if (medians[SIDE_A] != 0 || !(fabs(medians[SIDE_B]) > 0) || !isnan(comparison->ratio)) {
        add_change(table, style, comparison->ratio, comparison->interval, comparison->at_least);
        return;
    }
    const char *unit = row->sides[SIDE_B]->metric->unit;
    const UnitText value =
        value_text(medians[SIDE_B], g_str_equal(unit, row->metric) ? "" : unit, comparison->at_least[SIDE_B]);
    g_autofree char *text = g_strconcat("0 → ", value.text, NULL);
    table_add(table, (TableCell){CELL_NUMBER, style, text, .unit = "", .value = NAN});
}

Style comparison_style(const Comparison *comparison)
{
    if (comparison->failures == FAILURES_MORE || comparison->tail == OUTCOME_SLOWER)
        return STYLE_BAD;
    return outcome_style(comparison->outcome);
}

static bool has_failures(const Comparisons *comparisons)
{
    for (guint i = 0; i < comparisons->rows->len; i++) {
        const size_t *failed = comparisons_row(comparisons, i)->comparison->failed;
        if (failed[SIDE_A] || failed[SIDE_B])
            return true;
    }
    return false;
}

bool comparisons_medians_agree(const Comparisons *comparisons)
{
    for (guint i = 0; i < comparisons->rows->len; i++) {
        const Comparison *comparison = comparisons_row(comparisons, i)->comparison;
        const double quotient = comparison->medians[SIDE_B] / comparison->medians[SIDE_A];
        if (fabs(log(quotient / comparison->ratio)) > ROUNDING_ERROR)
            return false;
    }
    return true;
}

enum { ROW_NAME, ROW_A, ROW_B, ROW_CHANGE, ROW_INTERVAL, ROW_GAUGE, ROW_FAILED, ROW_VERDICT };

/* What the column of verdicts sorts by: slowdowns by their size, then the undecided, then gains. */
static double severity(const Comparison *comparison)
{
    const double worse_percent = fmax(comparison_worse_percent(comparison, comparison->ratio), 0);
    if (comparison->failures == FAILURES_MORE)
        return G_MAXDOUBLE;
    if (comparison_style(comparison) == STYLE_BAD)
        return 3 + worse_percent;
    return comparison->outcome == OUTCOME_UNDECIDED ? 2 : comparison->outcome == OUTCOME_FASTER;
}

static void make_row(Table *table, size_t index, void *data)
{
    const Comparisons *comparisons = data;
    const ComparisonRow *row = comparisons_row(comparisons, index);
    const Comparison *comparison = row->comparison;
    const char *unit = unit_in_row(comparisons, row);
    const char *symbol =
        outcome_symbol(comparison_style(comparison) == STYLE_BAD ? OUTCOME_SLOWER : comparison->outcome);
    const Style style = outcome_style(comparison->outcome);
    g_autofree char *phrase = comparison_phrase(row), *verdict = g_strjoin(" ", symbol, phrase, NULL);
    table_text(table, STYLE_PLAIN, "%s", row->title);
    for (SideName side = 0; side < SIDE_COUNT; side++)
        add_value(table, comparison->medians[side], unit, comparison->at_least[side]);
    add_row_change(table, style, row);
    table_text(table, STYLE_PLAIN, "%s", ratio_format_interval(comparison->ratio, comparison->interval).text);
    add_gauge(table, ROW_GAUGE, style, comparison->ratio, comparison->interval);
    table_text(table, comparison->failures == FAILURES_MORE ? STYLE_BAD : STYLE_PLAIN, "%zu, %zu",
               comparison->failed[SIDE_A], comparison->failed[SIDE_B]);
    table_add(table,
              (TableCell){CELL_TEXT, comparison_style(comparison), verdict, .value = severity(comparison)});
}

Table *comparisons_table(const Comparisons *comparisons)
{
    Interval range = range_of_margin(comparisons->margin_percent);
    size_t name_width = 0;
    for (guint i = 0; i < comparisons->rows->len; i++) {
        const ComparisonRow *row = comparisons_row(comparisons, i);
        range_include(&range, row->comparison->ratio, row->comparison->interval);
        if (!go_name_function(row->title))
            name_width = MAX(name_width, MIN(strlen(row->title), NAME_WIDTH_KEPT));
    }
    TableColumn gauge = gauge_column(range, comparisons->margin_percent);
    gauge.optional = 3;
    Table *table = table_new();
    table_column(table, (TableColumn){_("Benchmark"), COLUMN_NAME, .width = (int)name_width});
    const bool by_name = comparisons->revisions && comparisons->revisions->len == 2;
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const char *letter = side == SIDE_A ? "A" : "B";
        g_autofree char *title = text_shorten(
            by_name ? revision_label(((const Revision *)comparisons->revisions->pdata[side])->name) : letter,
            SIDE_WIDTH);
        table_column(table,
                     (TableColumn){title, COLUMN_NUMBER, .optional = 2, .key = letter, .keeps_case = true,
                                   .data_only = side == SIDE_B && !comparisons_medians_agree(comparisons)});
    }
    table_column(table, (TableColumn){_("Change"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("99% interval"), COLUMN_NUMBER, .optional = 1});
    table_column(table, gauge);
    table_column(table, (TableColumn){_("Failed A, B"), COLUMN_NUMBER, .optional = 2,
                                      .data_only = !has_failures(comparisons)});
    table_column(table, (TableColumn){_("Verdict"), .kind = COLUMN_TEXT});
    table_set_lazy(table, comparisons->rows->len, make_row, (void *)comparisons);
    for (guint i = 0; i < comparisons->rows->len; i++)
        table_expect_name(table, ROW_NAME, comparisons_row(comparisons, i)->title);
    return table;
}

Table *comparisons_whole_table(const Comparisons *comparisons, bool worst_first)
{
    Table *table = comparisons_table(comparisons);
    for (size_t i = 0; i < table_row_count(table); i++)
        table_cell(table, i, ROW_NAME);
    if (worst_first)
        table_sort(table, ROW_VERDICT, true);
    return table;
}

Table *comparison_gauge(const Comparison *comparison)
{
    Interval range = range_of_margin(comparison->options.margin_percent);
    range_include(&range, comparison->ratio, comparison->interval);
    TableColumn column = gauge_column(range, comparison->options.margin_percent);
    column.widest = G_MAXINT16;
    Table *table = table_new();
    table_column(table, column);
    add_gauge(table, 0, outcome_style(comparison->outcome), comparison->ratio, comparison->interval);
    return table;
}

static Style shift_style(const Comparison *comparison, const QuantileShift *shift)
{
    if (comparison->tail != OUTCOME_UNDECIDED && shift == &comparison->shifts[comparison->tail_shift])
        return outcome_style(comparison->tail);
    if (!(shift->interval.low > 1 || shift->interval.high < 1))
        return STYLE_PLAIN;
    return comparison_worse_percent(comparison, shift->ratio) > 0 ? STYLE_BAD : STYLE_GOOD;
}

Table *comparison_shifts_table(const ComparisonRow *row, size_t most_rows)
{
    /* Where rows are short, the median and the upper tail stay. */
    static const size_t by_importance[SHIFT_COUNT] = {SHIFT_MEDIAN, SHIFT_P90, 7, 8, SHIFT_P10, 3, 5, 1, 0};
    const Comparison *comparison = row->comparison;
    Interval range = range_of_margin(comparison->options.margin_percent);
    bool shown[SHIFT_COUNT] = {false};
    size_t count = 0;
    for (size_t i = 0; i < SHIFT_COUNT && count < most_rows; i++) {
        const QuantileShift *shift = &comparison->shifts[by_importance[i]];
        shown[by_importance[i]] = !isnan(shift->values[SIDE_A]);
        count += shown[by_importance[i]];
        range_include(&range, shift->ratio, shift->interval);
    }
    if (count == 0)
        return NULL;
    Table *table = table_new();
    table_column(table, (TableColumn){_("Quantile"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){"A", COLUMN_NUMBER, .optional = 1});
    table_column(table, (TableColumn){"B", COLUMN_NUMBER, .optional = 1});
    table_column(table, (TableColumn){_("Shift"), .kind = COLUMN_NUMBER});
    const size_t gauge = table_column(table, gauge_column(range, comparison->options.margin_percent));
    for (size_t i = 0; i < SHIFT_COUNT; i++) {
        const QuantileShift *shift = &comparison->shifts[i];
        if (!shown[i])
            continue;
        table_text(table, STYLE_FAINT, "%s", quantile_format(shift->probability).text);
        for (SideName side = 0; side < SIDE_COUNT; side++)
            add_value(table, shift->values[side], row->sides[side]->metric->unit, shift->at_least[side]);
        add_change(table, shift_style(comparison, shift), shift->ratio, shift->interval, shift->at_least);
        add_gauge(table, gauge, shift_style(comparison, shift), shift->ratio, shift->interval);
    }
    return table;
}

Pen comparison_pen(SideName side)
{
    return side == SIDE_A ? PEN_PREDICTED : PEN_MEASURED;
}

Figure *comparison_figure(const ComparisonRow *row, const Shape *const shapes[SIDE_COUNT],
                          ComparisonPlot options)
{
    const Comparison *comparison = row->comparison;
    const char *unit = row->sides[SIDE_B]->metric->unit;
    g_autofree char *a = g_strconcat(
        "A ", value_text(comparison->medians[SIDE_A], unit, comparison->at_least[SIDE_A]).text, NULL);
    g_autofree char *b = g_strconcat(
        "B ", value_text(comparison->medians[SIDE_B], unit, comparison->at_least[SIDE_B]).text, NULL);
    /* On a linear axis, medians that are far apart would be two spikes at its ends. */
    const bool far_apart = fabs(log(comparison->ratio)) > log(WIDEST_LINEAR);
    const DistributionPlot plot = {
        .curves = {{shapes[SIDE_A], comparison_pen(SIDE_A), a}, {shapes[SIDE_B], comparison_pen(SIDE_B), b}},
        .count = SIDE_COUNT,
        .unit = unit,
        .log = options.flip_axis != far_apart && shapes[SIDE_A]->log.density && shapes[SIDE_B]->log.density,
        .peers = true,
        .steady_x = options.steady_x,
        .steady_y = options.steady_y,
        .quantity = row->sides[SIDE_B]->metric->name,
    };
    return options.cumulative ? figure_cumulatives(&plot) : figure_densities(&plot);
}
