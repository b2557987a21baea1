#include "view/results_table.h"

#include "base/error.h"
#include "view/result_words.h"
#include "view/sweeps.h"

#include <math.h>

enum { RUNS_FOR_ADJUSTED = 10 };

#define BYTES_METRIC "B/op"
#define ALLOCATIONS_METRIC "allocs/op"

static double median_of_metric(const RunTable *runs, const char *name)
{
    const MetricColumn *metric = run_table_metric(runs, name);
    if (!metric)
        return NAN;
    g_autoptr(SortedSample) sample = sample_sort(metric->values, runs->count);
    return round(sample_quantile(sample, 0.5));
}

/* Once a benchmark has ended with twice the runs that the prediction knows, its own verdict says more. */
static bool shows_risk(const Series *series)
{
    return results_predict(series) && !series->problems &&
           (series->stop == STOP_NONE || series->stop == STOP_PREDICTED_UNSTABLE ||
            series->good_runs < 2 * (size_t)EARLY_RUNS);
}

/* While it is being measured too, as soon as there are runs enough to tell. */
static bool blames_machine(const Result *result)
{
    const Summary *summary = result->summary;
    const bool is_unsteady = result_is_unsteady(result) ||
                             (result->verdict == VERDICT_PENDING && summary->runs >= RUNS_FOR_ADJUSTED &&
                              verdict_of_summary(summary) != VERDICT_STABLE);
    return is_unsteady && noise_blames_machine(&result->noise) && !isnan(result->noise.median);
}

static UnitText tail_text(const Summary *summary, double probability, const char *unit)
{
    return level_text(summary, summary_tail(summary, probability), unit,
                      summary_hides_quantile(summary, probability));
}

ResultRow *result_row_new(const Result *result, double affordable_runs)
{
    const Summary *summary = result->summary;
    const char *unit = result->metric ? result->metric->unit : "";
    const char *symbol = verdict_symbol(result->verdict);
    g_autofree char *phrase = result_phrase(result, affordable_runs, false);
    g_autofree char *short_phrase = result_phrase(result, affordable_runs, true);
    const bool has_tail = summary->n + summary->censored >= SUMMARY_MIN_RUNS; /* in CSV, which has no texts */
    ResultRow *row = g_new(ResultRow, 1);
    *row = (ResultRow){.verdict = result->verdict,
                       .phrase = g_strjoin(" ", symbol, phrase, NULL),
                       .short_phrase = g_strjoin(" ", symbol, short_phrase, NULL),
                       .unit = g_strdup(unit),
                       .runs = result->runs->thinned ? result->series->good_runs : summary->runs,
                       .median = summary->median,
                       .p95 = has_tail ? summary->p95 : NAN,
                       .p99 = has_tail ? summary->p99 : NAN,
                       .variability_percent = summary->variability_percent,
                       .interval = summary->interval,
                       .median_text = median_text(summary, unit),
                       .precision_text = precision_text(summary, unit),
                       .p95_text = tail_text(summary, 0.95, unit),
                       .p99_text = tail_text(summary, 0.99, unit),
                       .interval_hidden = summary_hides_interval(summary),
                       .over_limit = summary->variability_percent >= summary->rule.threshold_percent,
                       .risk_percent = shows_risk(result->series) && !result->problems
                                           ? 100 * result->prediction.chance
                                           : NAN,
                       .bytes_per_op = median_of_metric(result->runs, BYTES_METRIC),
                       .allocs_per_op = median_of_metric(result->runs, ALLOCATIONS_METRIC),
                       .adjusted = noise_adjustment_matters(&result->noise) ? result->noise.median : NAN,
                       .machine_percent = noise_share_percent(&result->noise),
                       .blames_machine = blames_machine(result),
                       .shape = sparkline_of(summary->sample)};
    return row;
}

void result_row_free(ResultRow *row)
{
    g_free(row->phrase);
    g_free(row->short_phrase);
    g_free(row->unit);
    g_free(row);
}

ResultsColumns results_columns(const Campaign *campaign, const GPtrArray *series,
                               const ResultOptions *options)
{
    const StabilityRule rule = options ? results_rule(campaign, options) : campaign->rule;
    const bool predicted = options && g_str_equal(results_metric(campaign, options), METRIC_TIME) &&
                           rule.measure == MEASURE_RCIW_MJ && thresholds_covers(rule.threshold_percent);
    ResultsColumns columns = {.measure = rule.measure, .with_systems = series_span_systems(series)};
    columns.with_p99 = options && g_strcmp0(results_metric(campaign, options), campaign->metric) == 0;
    for (guint i = 0; i < series->len; i++) {
        columns.with_failures |= ((const Series *)series->pdata[i])->failed_runs > 0;
        columns.with_risks |= predicted && shows_risk(series->pdata[i]);
        columns.with_memory |= ((const Series *)series->pdata[i])->kind == SERIES_GO;
    }
    columns.with_memory &= !options || g_str_equal(results_metric(campaign, options), METRIC_TIME);
    return columns;
}

/* A brief table's interval tells what RCIW would. */
static bool has_measure_column(const ResultsColumns *columns)
{
    return !columns->brief || columns->measure != MEASURE_RCIW_MJ;
}

/* The median of the table's own metric has a column already. */
static bool has_metric_column(const ResultsColumns *columns, guint index)
{
    const char *metric = columns->arranged->metrics->pdata[index];
    return !g_str_equal(metric, columns->arranged->own_metric);
}

/* One that was asked for is among the arranged columns, which never give way. */
static bool has_memory_column(const ResultsColumns *columns, const char *metric)
{
    return columns->with_memory &&
           !(columns->arranged &&
             g_ptr_array_find_with_equal_func(columns->arranged->metrics, metric, g_str_equal, NULL));
}

static void add_arranged_columns(Table *table, const ResultsColumns *columns)
{
    const Arranged *arranged = columns->arranged;
    for (guint i = 0; i < arranged->parameters->len; i++)
        table_column(table, (TableColumn){arranged->parameters->pdata[i], COLUMN_TEXT, .keeps_case = true});
    for (guint i = 0; i < arranged->metrics->len; i++)
        if (has_metric_column(columns, i))
            table_column(table,
                         (TableColumn){arranged->metrics->pdata[i], COLUMN_NUMBER, .keeps_case = true});
}

static void add_arranged_cells(Table *table, const ResultsColumns *columns, const Series *series)
{
    const Arranged *arranged = columns->arranged;
    const Median *medians = arranged_medians(arranged, series);
    for (guint i = 0; i < arranged->parameters->len; i++) {
        const char *value = parameters_get(&series->parameters, arranged->parameters->pdata[i]);
        table_text(table, STYLE_ACCENT, "%s", value ? value : "–");
    }
    for (guint i = 0; i < arranged->metrics->len; i++)
        if (has_metric_column(columns, i))
            sweep_add_median(table, medians ? &medians[i] : &(Median){NAN, .unit = ""});
}

/* Where room is short, the highest rank gives way first, and 0 never does. See TableColumn.optional. */
typedef struct {
    int runs, failed, interval, adjusted, machine, bytes, allocations, p95, p99, measure, shape, risk;
} ColumnRanks;

static ColumnRanks rank_columns(const ResultsColumns *columns)
{
    const int go = columns->with_memory, brief = columns->brief;
    const Arranged *arranged = columns->arranged;
    /* On a screen, the shape gives way only to columns that were asked for. */
    if (columns->live)
        return (ColumnRanks){.shape = arranged && arranged->parameters->len + arranged->metrics->len > 0,
                             .failed = 2,
                             .allocations = 3,
                             .bytes = 4,
                             .runs = 5,
                             .adjusted = 6,
                             .measure = 7,
                             .risk = 7,
                             .machine = 8,
                             .p95 = 9,
                             .interval = 10,
                             .p99 = 11};
    const int crowded = columns->with_adjusted && !go; /* the others give way to the machine's two columns */
    return (ColumnRanks){.runs = brief * (1 + 2 * crowded) + 2 * go,
                         .failed = brief,
                         .interval = brief ? go : 3 + 2 * (go + crowded),
                         .adjusted = 3 * go,
                         .machine = 1 + 2 * go,
                         .p95 = 2 + 4 * go + 2 * crowded,
                         .p99 = 4 + 3 * go + 2 * crowded,
                         .measure = go + 2 * crowded,
                         .shape = go ? 4 : !brief + 2 * crowded,
                         .risk = go};
}

Table *results_table_new(const ResultsColumns *columns)
{
    const int live = columns->live;
    const ColumnRanks ranks = rank_columns(columns);
    Table *table = table_new();
    table_column(table,
                 (TableColumn){_("Benchmark"), COLUMN_NAME, .width = columns->whole_names ? G_MAXINT : 0});
    if (columns->with_systems)
        table_column(table, (TableColumn){_("System"), .kind = COLUMN_NAME});
    if (columns->arranged)
        add_arranged_columns(table, columns);
    table_column(table, (TableColumn){_("Runs"), COLUMN_NUMBER, ranks.runs, .width = 5 * live});
    if (columns->with_failures)
        table_column(table, (TableColumn){_("Failed"), COLUMN_NUMBER, .optional = ranks.failed});
    table_column(table, (TableColumn){_("Median"), COLUMN_NUMBER, .width = 7 * live});
    /* xgettext:no-c-format */
    table_column(table, (TableColumn){_("99% CI"), COLUMN_NUMBER, ranks.interval, .width = 18 * live});
    if (columns->with_adjusted) {
        table_column(table, (TableColumn){_("Adjusted"), COLUMN_NUMBER, .optional = ranks.adjusted});
        table_column(table, (TableColumn){_("Machine"), COLUMN_NUMBER, .optional = ranks.machine});
    }
    if (has_memory_column(columns, BYTES_METRIC))
        table_column(table, (TableColumn){BYTES_METRIC, COLUMN_NUMBER, ranks.bytes, .width = 8 * live,
                                          .keeps_case = true});
    if (has_memory_column(columns, ALLOCATIONS_METRIC))
        table_column(table,
                     (TableColumn){ALLOCATIONS_METRIC, COLUMN_NUMBER, ranks.allocations, .keeps_case = true});
    table_column(table, (TableColumn){"p95", COLUMN_NUMBER, ranks.p95, .width = 7 * live});
    table_column(table, (TableColumn){"p99", COLUMN_NUMBER, ranks.p99, .width = 7 * live,
                                      .data_only = columns->brief && !columns->with_p99});
    table_column(table, (TableColumn){measure_label(columns->measure), COLUMN_NUMBER, ranks.measure,
                                      .width = 5 * live, .data_only = !has_measure_column(columns)});
    table_column(
        table, (TableColumn){_("Shape"), COLUMN_GRAPHIC, ranks.shape, .width = 10, .widest = live ? 28 : 14});
    const int verdict_width = columns->with_adjusted || columns->with_memory ? 19 : 21;
    table_column(
        table, (TableColumn){_("Verdict"), COLUMN_TEXT, .width = verdict_width * live, .widest = 36 * live});
    if (columns->with_risks)
        table_column(table, (TableColumn){_("Risk"), COLUMN_NUMBER, .optional = ranks.risk});
    return table;
}

static void add_value(Table *table, Style style, double value, const char *unit, const char *text)
{
    table_add(table, (TableCell){CELL_NUMBER, style, text, .unit = unit, .value = value});
}

static UnitText share_text(double percent)
{
    UnitText share = {"–"};
    if (!isnan(percent))
        g_snprintf(share.text, sizeof share.text, "%.0f%%", percent);
    return share;
}

/* What the column of verdicts sorts by. */
static double severity(const ResultRow *row)
{
    if (row->verdict == VERDICT_FAILED)
        return G_MAXDOUBLE;
    if (row->verdict == VERDICT_BROKEN)
        return G_MAXDOUBLE / 2;
    if (row->verdict == VERDICT_UNSTABLE || row->verdict == VERDICT_DRIFTING)
        return 2 + fmax(row->variability_percent, 0);
    return row->verdict == VERDICT_PENDING;
}

void results_table_sort_worst_first(Table *table, const ResultsColumns *columns)
{
    table_sort(table, table_column_count(table) - 1 - columns->with_risks, true);
}

void results_table_hide_unknown(Table *table)
{
    static const char *const titles[] = {BYTES_METRIC, ALLOCATIONS_METRIC, "p95", "p99", NULL};
    const UnitText unknown = units_format(NAN, "");
    for (size_t i = 0; i < table_column_count(table); i++) {
        const char *title = table_column_at(table, i)->title;
        bool hides = g_strv_contains(titles, title);
        for (size_t row = 0; hides && row < table_row_count(table); row++)
            hides = g_str_equal(table_cell(table, row, i)->text, unknown.text);
        if (hides)
            table_hide_column(table, i);
    }
}

void results_table_add(Table *table, const ResultsColumns *columns, const Series *series,
                       const ResultRow *row)
{
    g_autofree char *anchor = columns->with_links ? results_anchor(series) : NULL;
    table_add(table, (TableCell){CELL_TEXT, STYLE_PLAIN, series->name, .link = anchor, .value = NAN});
    if (columns->with_systems)
        table_text(table, STYLE_PLAIN, "%s", series->system);
    if (columns->arranged)
        add_arranged_cells(table, columns, series);
    table_count(table, STYLE_PLAIN, row && !columns->live ? row->runs : series->good_runs);
    if (columns->with_failures)
        table_count(table, series->failed_runs ? STYLE_BAD : STYLE_FAINT, series->failed_runs);
    if (!row) {
        table_end_row(table);
        return;
    }
    add_value(table, STYLE_PLAIN, row->median, row->unit, row->median_text.text);
    const UnitText ends = interval_text(row->interval, row->unit, row->interval_hidden);
    table_add(table,
              (TableCell){CELL_RANGE, STYLE_FAINT, columns->brief ? row->precision_text.text : ends.text,
                          .unit = row->unit, .value = row->interval.low, .low = row->interval.low,
                          .high = row->interval_hidden ? NAN : row->interval.high});
    if (columns->with_adjusted) {
        table_number(table, STYLE_PREDICTED, row->adjusted, row->unit);
        add_value(table, STYLE_PREDICTED, row->machine_percent, UNIT_PERCENT,
                  share_text(row->machine_percent).text);
    }
    if (has_memory_column(columns, BYTES_METRIC))
        table_number(table, STYLE_PLAIN, row->bytes_per_op, UNIT_BYTES);
    if (has_memory_column(columns, ALLOCATIONS_METRIC))
        table_fixed(table, STYLE_PLAIN, row->allocs_per_op, 0);
    add_value(table, STYLE_PLAIN, row->p95, row->unit, row->p95_text.text);
    add_value(table, STYLE_PLAIN, row->p99, row->unit, row->p99_text.text);
    add_value(table, row->over_limit ? STYLE_WARNING : STYLE_PLAIN, row->variability_percent, UNIT_PERCENT,
              value_text(row->variability_percent, UNIT_PERCENT, row->interval_hidden).text);
    table_sparkline(table, STYLE_BARS, &row->shape);
    /* A failure's cause can be long. A screen cuts it, and a report tells it apart from the table. */
    const bool failed = row->verdict == VERDICT_FAILED;
    table_add(table, (TableCell){CELL_TEXT, verdict_style(row->verdict),
                                 failed && !columns->live ? row->short_phrase : row->phrase,
                                 failed ? NULL : row->short_phrase, .value = severity(row)});
    if (columns->with_risks)
        table_number(table, STYLE_PREDICTED, row->risk_percent, UNIT_PERCENT);
}

char *results_anchor(const Series *series)
{
    return g_strdup_printf("b%" G_GINT64_FORMAT, series->id);
}
