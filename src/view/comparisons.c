#include "view/comparisons.h"

#include "base/dates.h"
#include "base/error.h"
#include "base/go_name.h"
#include "base/text.h"
#include "machine/record.h"
#include "view/comparison_words.h"
#include "view/lockstep.h"
#include "view/result_words.h"
#include "view/revisions.h"

#include <math.h>

/* A range of more than this ratio is drawn on a log axis. */
#define WIDEST_LINEAR 3.0

/* How far an interval can stretch a gauge beyond its ratio. */
#define FARTHEST_REACH 1.5

/* The load always differs a little. */
#define LOAD_WORTH_TELLING 1.0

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

static Style row_style(const Comparison *comparison)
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

/* A change that was taken within rounds can differ from that of the medians, which would look like a mistake.
 */
static bool medians_agree(const Comparisons *comparisons)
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
    if (row_style(comparison) == STYLE_BAD)
        return 3 + worse_percent;
    return comparison->outcome == OUTCOME_UNDECIDED ? 2 : comparison->outcome == OUTCOME_FASTER;
}

static void make_row(Table *table, size_t index, void *data)
{
    const Comparisons *comparisons = data;
    const ComparisonRow *row = comparisons_row(comparisons, index);
    const Comparison *comparison = row->comparison;
    const char *unit = row->sides[SIDE_B]->metric->unit;
    const char *symbol =
        outcome_symbol(row_style(comparison) == STYLE_BAD ? OUTCOME_SLOWER : comparison->outcome);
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
    table_add(table, (TableCell){CELL_TEXT, row_style(comparison), verdict, .value = severity(comparison)});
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
                                   .data_only = side == SIDE_B && !medians_agree(comparisons)});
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

Facts *comparison_facts(const Comparisons *comparisons, const ComparisonRow *row)
{
    const Comparison *comparison = row->comparison;
    Facts *facts = facts_new();
    for (SideName side = 0; side < SIDE_COUNT; side++) {
        const Result *result = row->sides[side];
        const Selection *selection = comparisons_selection(comparisons, side);
        facts_add(facts, side == SIDE_A ? "A" : "B", STYLE_STRONG, _("%s on %s, in %s"), result->series->name,
                  result->series->system,
                  selection->kind == SELECT_FILE ? selection->name : result->campaign->name);
        facts_add(
            facts, "", STYLE_PLAIN, _("median %s, runs %zu, failed %zu, %s"),
            value_text(comparison->medians[side], result->metric->unit, comparison->at_least[side]).text,
            comparison->samples[side]->count - comparison->timed_out[side], comparison->failed[side],
            verdict_label(result->verdict));
    }
    return facts;
}

/* The rows that only one side has, in a sentence. */
static void warn_of_unmatched(const Comparisons *comparisons, SideName side, GPtrArray *warnings)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < comparisons->left_out->len; i++) {
        const ComparisonRow *row = comparisons->left_out->pdata[i];
        if (!row->sides[SIDE_B - side])
            g_ptr_array_add(names, row->title);
    }
    g_autofree char *list = text_list(names, COMPARISONS_NAMES_LISTED);
    if (names->len)
        g_ptr_array_add(warnings,
                        g_strdup_printf(side == SIDE_A ? _("Only in A: %s.") : _("Only in B: %s."), list));
}

static bool has_few_processes(const ComparisonRow *row, SideName side)
{
    const RunTable *runs = row->sides[side]->runs;
    return row->comparison->method == METHOD_APART && !row->comparison->processes[side] && runs->count > 1 &&
           runs->processes[0] > 0 && runs->processes[0] == runs->processes[1];
}

/* Takes `warning`, which may be NULL. A baseline is in many rows, and is told of once. */
static void warn_once(GPtrArray *warnings, GHashTable *told, char *warning)
{
    if (warning && !g_hash_table_contains(told, warning)) {
        g_hash_table_add(told, warning);
        g_ptr_array_add(warnings, warning);
    } else {
        g_free(warning);
    }
}

static bool has_no_runs(const Result *result)
{
    return result && result->runs->count == 0 && result->runs->failed == 0 &&
           result->series->stop != STOP_FAILED;
}

/* As where a suite was stopped early, or has just begun. */
static bool waits_for_runs(const ComparisonRow *row)
{
    const Result *a = row->sides[SIDE_A], *b = row->sides[SIDE_B];
    return a && b && (has_no_runs(a) || has_no_runs(b)) && (has_no_runs(a) || comparisons_can_use(a)) &&
           (has_no_runs(b) || comparisons_can_use(b));
}

/* Several such rows share a sentence. Returns whether they did. */
static bool warn_of_waiting(const Comparisons *comparisons, GPtrArray *warnings)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < comparisons->left_out->len; i++) {
        const ComparisonRow *row = comparisons->left_out->pdata[i];
        if (waits_for_runs(row))
            g_ptr_array_add(names, g_strdup(row->sides[SIDE_B]->series->base_name));
    }
    if (names->len <= COMPARISONS_NAMES_LISTED)
        return false;
    g_autofree char *list = text_list(names, 1);
    g_ptr_array_add(warnings, g_strdup_printf(_("Not compared, for lack of runs: %s."), list));
    return true;
}

static GPtrArray *gather_warnings(const Comparisons *comparisons, bool with_failures)
{
    GPtrArray *warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) told = g_hash_table_new(g_str_hash, g_str_equal);
    const bool told_of_waiting = warn_of_waiting(comparisons, warnings);
    for (guint i = 0; i < comparisons->left_out->len; i++) {
        const ComparisonRow *row = comparisons->left_out->pdata[i];
        if ((!with_failures && gate_judge_row(row) == GATE_FAILED) ||
            (told_of_waiting && waits_for_runs(row)))
            continue;
        const bool baseline_failed = with_failures && comparisons->revisions && row->sides[SIDE_A] &&
                                     !comparisons_can_use(row->sides[SIDE_A]);
        if (baseline_failed ||
            (row->sides[SIDE_B] && (row->sides[SIDE_A] || !comparisons_can_use(row->sides[SIDE_B]))))
            warn_once(warnings, told, comparison_describe_left_out(comparisons, row));
    }
    bool few_processes = false;
    for (guint i = 0; i < comparisons->rows->len; i++) {
        warn_once(warnings, told, lockstep_describe_fallback(comparisons, comparisons_row(comparisons, i)));
        for (SideName side = 0; side < SIDE_COUNT; side++) {
            if (with_failures)
                warn_once(warnings, told,
                          comparison_describe_failures(comparisons, comparisons_row(comparisons, i), side));
            few_processes |= has_few_processes(comparisons_row(comparisons, i), side);
        }
    }
    const Selection *sources[] = {comparisons->within, comparisons->selections[SIDE_A],
                                  comparisons->selections[SIDE_B]};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
        for (guint j = 0; sources[i] && j < sources[i]->notices->len; j++)
            warn_once(warnings, told, g_strdup(sources[i]->notices->pdata[j]));
    if (comparisons->revisions)
        revisions_add_remarks(comparisons, warnings);
    for (SideName side = 0; side < SIDE_COUNT && !comparisons->revisions; side++)
        warn_of_unmatched(comparisons, side, warnings);
    if (comparisons->apart)
        g_ptr_array_add(warnings,
                        g_strdup(_("A and B were not measured together. The intervals allow for the drift "
                                   "within each side, but not for a change of the machine between them.")));
    if (few_processes)
        g_ptr_array_add(warnings,
                        g_strdup(_("Some values come from only one or two processes, so the intervals "
                                   "leave out how processes differ. Use three or more.")));
    return warnings;
}

GPtrArray *comparisons_warnings(const Comparisons *comparisons)
{
    return gather_warnings(comparisons, true);
}

static void difference_free(void *data)
{
    Difference *difference = data;
    g_free(difference->what);
    g_free(difference->values[SIDE_A]);
    g_free(difference->values[SIDE_B]);
    g_free(difference);
}

static void add_if_different(GPtrArray *differences, const char *what, const char *a, const char *b)
{
    if (!a || !b || g_str_equal(a, b))
        return;
    Difference *difference = g_new(Difference, 1);
    *difference = (Difference){g_strdup(what), {g_strdup(a), g_strdup(b)}};
    g_ptr_array_add(differences, difference);
}

GPtrArray *machine_differences(const char *a, const char *b)
{
    GPtrArray *differences = g_ptr_array_new_with_free_func(difference_free);
    g_autoptr(GPtrArray) rows_a = machine_record_rows(a);
    g_autoptr(GPtrArray) rows_b = machine_record_rows(b);
    for (guint i = 0; i < rows_a->len; i++) {
        for (guint j = 0; j < rows_b->len; j++) {
            const MachineRow *one = rows_a->pdata[i], *other = rows_b->pdata[j];
            const bool trifling = g_str_equal(one->label, _("Load")) &&
                                  fabs(g_ascii_strtod(one->value, NULL) -
                                       g_ascii_strtod(other->value, NULL)) < LOAD_WORTH_TELLING;
            if (g_str_equal(one->label, other->label) && !trifling)
                add_if_different(differences, one->label, one->value, other->value);
        }
    }
    return differences;
}

GPtrArray *comparisons_differences(const Comparisons *comparisons)
{
    static const char *const sinks[] = {
        [OUTPUT_DISCARD] = N_("discarded"), [OUTPUT_PIPE] = N_("a pipe"), [OUTPUT_FILE] = N_("a file")};
    GPtrArray *differences = g_ptr_array_new_with_free_func(difference_free);
    add_if_different(differences, _("Output"), _(sinks[comparisons->outputs[SIDE_A]]),
                     _(sinks[comparisons->outputs[SIDE_B]]));
    if (!comparisons->apart)
        return differences;
    const Result *a = comparisons->apart->sides[SIDE_A], *b = comparisons->apart->sides[SIDE_B];
    const gint64 a_us = a->runs->started_us[0], b_us = b->runs->started_us[0];
    add_if_different(differences, _("Started"), a_us > 0 ? dates_format(a_us, "%F %T").text : NULL,
                     b_us > 0 ? dates_format(b_us, "%F %T").text : NULL);
    add_if_different(differences, _("System"), a->series->system, b->series->system);
    g_ptr_array_extend_and_steal(
        differences, machine_differences(comparisons->machines[SIDE_A], comparisons->machines[SIDE_B]));
    return differences;
}

/* Other names keep their letter case. */
static const char *capitalise_working_tree(char *sentence)
{
    if (sentence && g_str_has_prefix(sentence, revision_label(REVISION_WORKING_TREE)))
        *sentence = g_ascii_toupper(*sentence);
    return sentence;
}

void comparison_add_answer(const Comparisons *comparisons, const ComparisonRow *row, Document *document)
{
    g_autofree char *answer = comparison_answer(comparisons, row);
    document_paragraph(document, row_style(row->comparison), capitalise_working_tree(answer));
}

static void add_cautions(const Comparisons *comparisons, bool with_failures, Document *document)
{
    g_autofree char *offer = lockstep_describe_offer(comparisons);
    document_note(document, STYLE_PLAIN, offer);
    g_autoptr(GPtrArray) warnings = gather_warnings(comparisons, with_failures);
    for (guint i = 0; i < warnings->len; i++)
        document_note(document, STYLE_WARNING, warnings->pdata[i]);
    g_autoptr(GPtrArray) differences = comparisons_differences(comparisons);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; i < differences->len; i++) {
        const Difference *difference = differences->pdata[i];
        g_string_append_printf(list, "%s%s: %s → %s", i ? "; " : "", difference->what,
                               difference->values[SIDE_A], difference->values[SIDE_B]);
    }
    g_autofree char *differed =
        list->len ? g_strdup_printf(_("What differed, from A to B. %s."), list->str) : NULL;
    document_note(document, STYLE_WARNING, differed);
}

void comparisons_add_notes(const Comparisons *comparisons, const ComparisonRow *row, Document *document)
{
    g_autofree char *basis = row ? comparison_basis(row->comparison) : NULL;
    add_cautions(comparisons, true, document);
    document_note(document, STYLE_FAINT, basis);
}

static void add_distributions(const ComparisonRow *row, Document *document)
{
    Shape *a = shape_new(row->comparison->samples[SIDE_A]), *b = shape_new(row->comparison->samples[SIDE_B]);
    if (MIN(a->sample->count, b->sample->count) >= SUMMARY_MIN_RUNS)
        document_figure(document, comparison_figure(row, (const Shape *const[]){a, b}, (ComparisonPlot){0}));
    document_table(document, comparison_shifts_table(row, SHIFT_COUNT));
    shape_free(a);
    shape_free(b);
}

static void add_table(const Comparisons *comparisons, Document *document)
{
    const ComparisonRow *first = comparisons_row(comparisons, 0);
    const bool titles_name_sides = comparisons->revisions && comparisons->revisions->len == 2;
    for (SideName side = 0; side < SIDE_COUNT && !titles_name_sides; side++) {
        g_autofree char *name = comparisons_side_name(comparisons, side);
        document_fact(document, side == SIDE_A ? "A" : "B", STYLE_PLAIN, "%s", name);
    }
    if (!g_str_equal(comparisons->metric, METRIC_TIME))
        document_fact(document, _("Metric"), STYLE_PLAIN,
                      first->comparison->better == BETTER_UNKNOWN
                          ? _("%s, where it is not known which way is better")
                      : first->comparison->better == BETTER_LOWER ? _("%s, where lower is better")
                                                                  : _("%s, where higher is better"),
                      comparisons->metric);
    document_table(document, comparisons_whole_table(comparisons, comparisons->rows->len > FEW_ROWS));
}

/* A benchmark that failed in B is worse news than any change of the others. */
void comparisons_add_failed(const Comparisons *comparisons, Document *document)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < comparisons->left_out->len; i++)
        if (gate_judge_row(comparisons->left_out->pdata[i]) == GATE_FAILED)
            g_ptr_array_add(names, ((const ComparisonRow *)comparisons->left_out->pdata[i])->title);
    g_autofree char *list = text_list(names, COMPARISONS_NAMES_LISTED);
    if (names->len > 0)
        document_print(document, STYLE_BAD, _("Failed, and not compared: %s."), list);
}

void comparisons_add_answer(const Comparisons *comparisons, Document *document)
{
    const guint count = comparisons->rows->len;
    g_autofree char *overview = count > 1 ? comparisons_overview(comparisons) : NULL;
    document_paragraph(document, STYLE_STRONG, capitalise_working_tree(overview));
    if (count == 1)
        comparison_add_answer(comparisons, comparisons_row(comparisons, 0), document);
}

static void add_method(const Comparisons *comparisons, Document *document)
{
    const guint count = comparisons->rows->len;
    if (count == 0)
        return;
    g_autofree char *lockstep = count > 1 ? lockstep_describe_use(comparisons) : NULL;
    g_autofree char *method =
        count == 1 ? comparison_basis(comparisons_row(comparisons, 0)->comparison)
        : comparisons->metrics[1]
            ? g_strdup_printf(_("Equivalent means within %g%%. Each metric's intervals are widened to hold "
                                "together at 99%% (Bonferroni)."),
                              comparisons->margin_percent)
            : g_strdup_printf(_("Equivalent means within %g%%. The %u intervals are widened "
                                "to hold together at 99%% (Bonferroni)."),
                              comparisons->margin_percent, count);
    document_note(document, STYLE_FAINT, lockstep);
    document_note(document, STYLE_FAINT, method);
}

static void add_change_of_medians(const Comparison *comparison, Document *document)
{
    g_autofree char *text = g_strdup_printf(
        _("The medians alone give %s; the answer compares neighbouring runs, so that drift cancels."),
        ratio_format_change(comparison->medians[SIDE_B] / comparison->medians[SIDE_A]).text);
    document_note(document, STYLE_FAINT, text);
}

void comparisons_add_evidence(const Comparisons *comparisons, bool brief, Document *document)
{
    if (comparisons->rows->len > (brief ? 1 : 0))
        add_table(comparisons, document);
    add_cautions(comparisons, false, document);
    g_autofree char *lockstep =
        brief && comparisons->rows->len > 1 ? lockstep_describe_use(comparisons) : NULL;
    document_note(document, STYLE_FAINT, lockstep);
    if (!brief)
        add_method(comparisons, document);
    else if (comparisons->rows->len == 1 &&
             comparisons_row(comparisons, 0)->comparison->method == METHOD_PAIRED &&
             !medians_agree(comparisons))
        add_change_of_medians(comparisons_row(comparisons, 0)->comparison, document);
}

void comparisons_add_details(const Comparisons *comparisons, Document *document)
{
    const guint count = comparisons->rows->len;
    if (count == 1)
        add_distributions(comparisons_row(comparisons, 0), document);
    for (guint i = 0; count > 1 && i < count; i++) {
        const ComparisonRow *row = comparisons_row(comparisons, i);
        g_autofree char *basis = comparison_basis(row->comparison);
        Document *section = document_section(document, row->title, NULL);
        comparison_add_answer(comparisons, row, section);
        add_distributions(row, section);
        document_note(section, STYLE_FAINT, basis);
    }
}

void comparisons_describe(const Comparisons *comparisons, bool details, Document *document)
{
    comparisons_add_failed(comparisons, document);
    comparisons_add_answer(comparisons, document);
    if (comparisons->rows->len > 0)
        add_table(comparisons, document);
    else if (comparisons->left_out->len > 0)
        document_paragraph(document, STYLE_WARNING, _("Nothing could be compared."));
    add_cautions(comparisons, true, document);
    add_method(comparisons, document);
    if (details)
        comparisons_add_details(comparisons, document);
}
