#include "view/report.h"

#include "base/abbreviate.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "machine/record.h"
#include "render/sparkline.h"
#include "render/text_table.h"
#include "view/details.h"
#include "view/fleet.h"
#include "view/result_words.h"
#include "view/status.h"

#include <unistd.h>

enum { FEW_BENCHMARKS = 12, SHAPE_COLUMNS = 14, NAMES_LISTED = 6, NAME_COLUMNS = 40 };

/* Below this width, a row takes the short forms of its shape and its verdict. */
enum { WIDE_COLUMNS = 100, SHORT_SHAPE_COLUMNS = 10 };

/* Something said of several benchmarks, to be said once. */
typedef struct {
    char *text;
    GString *names;
    size_t count;
} Remark;

typedef struct {
    const ResultOptions *options;
    GString *out;
    size_t width;
    bool with_details, with_metrics, with_systems, with_risks;
    TextTable *table;
    Abbreviator *names;
    GPtrArray *stops, *remarks; /* of Remark */
    GString *failures;
} TextReport;

static void free_remark(void *data)
{
    Remark *remark = data;
    g_free(remark->text);
    g_string_free(remark->names, TRUE);
    g_free(remark);
}

static gboolean remark_says(const void *remark, const void *text)
{
    return g_str_equal(((const Remark *)remark)->text, text);
}

static char *fit_name(const TextReport *report, const Series *benchmark)
{
    g_autofree char *name = abbreviator_fit(report->names, benchmark->name, NAME_COLUMNS);
    return report->with_systems ? g_strdup_printf(_("%s on %s"), name, benchmark->system)
                                : g_steal_pointer(&name);
}

/* `benchmark` is NULL for a remark on the whole campaign. */
static void add_remark(const TextReport *report, GPtrArray *remarks, const Series *benchmark,
                       const char *text)
{
    guint index = remarks->len;
    if (!g_ptr_array_find_with_equal_func(remarks, text, remark_says, &index))
        g_ptr_array_add(remarks, g_memdup2(&(Remark){g_strdup(text), g_string_new(NULL), 0}, sizeof(Remark)));
    Remark *remark = remarks->pdata[index];
    if (!benchmark || ++remark->count > NAMES_LISTED)
        return;
    g_autofree char *name = fit_name(report, benchmark);
    g_string_append_printf(remark->names, "%s%s", remark->names->len ? ", " : "", name);
}

static void write_remarks(const TextReport *report, const GPtrArray *remarks)
{
    for (guint i = 0; i < remarks->len; i++) {
        const Remark *remark = remarks->pdata[i];
        const size_t others = remark->count > NAMES_LISTED ? remark->count - NAMES_LISTED : 0;
        g_autoptr(GString) text = g_string_new(remark->names->str);
        if (others)
            g_string_printf(text, ngettext("%s and %zu other", "%s and %zu others", others),
                            remark->names->str, others);
        g_string_append_printf(text, "%s%s", remark->count ? ": " : "", remark->text);
        text_paragraph_write(report->out, "  · ", text->str, report->width);
    }
}

static TextTable *new_table(const TextReport *report, const Campaign *campaign)
{
    const Measure measure = results_rule(campaign, report->options).measure;
    const TextColumn columns[] = {{_("SYSTEM"), COLUMN_TEXT},
                                  {_("BENCHMARK"), COLUMN_BENCHMARK},
                                  {_("RUNS"), COLUMN_NUMBER},
                                  {_("MEDIAN"), COLUMN_NUMBER},
                                  {measure == MEASURE_RMAD ? "RMAD" : "RCIW", COLUMN_NUMBER},
                                  {_("SHAPE"), COLUMN_TEXT},
                                  {_("VERDICT"), COLUMN_TEXT},
                                  {report->with_risks ? _("RISK") : NULL, COLUMN_NUMBER},
                                  {NULL, COLUMN_TEXT}};
    enum { SHAPE = 5 };
    const size_t first = report->with_systems ? 0 : 1;
    TextTable *table = text_table_new(columns + first);
    text_table_make_optional(table, SHAPE - first, 2);
    return table;
}

/* Once a benchmark has ended with twice the runs that the prediction knows, its own verdict says more. */
static bool shows_risk(const Series *benchmark)
{
    return results_predict(benchmark) &&
           (benchmark->stop == STOP_NONE || benchmark->stop == STOP_PREDICTED_UNSTABLE ||
            benchmark->good_runs < 2 * (size_t)EARLY_RUNS);
}

static void add_row(const TextReport *report, const Result *result, const Summary *summary, const char *unit)
{
    const Series *benchmark = result->series;
    const Verdict verdict = result->verdict;
    const bool narrow = report->width < WIDE_COLUMNS;
    g_autofree char *shape = sparkline_new(summary->sample, narrow ? SHORT_SHAPE_COLUMNS : SHAPE_COLUMNS);
    g_autofree char *phrase = result_phrase(result, INFINITY, narrow && benchmark->stop == STOP_NONE);
    if (report->with_systems)
        text_table_add(report->table, "%s", benchmark->system);
    text_table_add(report->table, "%s", benchmark->name);
    text_table_add(report->table, "%zu", summary->n);
    text_table_add(report->table, "%s", units_format(summary->median, unit).text);
    text_table_add(report->table, "%s", units_format_percent(summary->variability_percent).text);
    text_table_add(report->table, "%s", shape);
    /* A failure's cause can be long, and has a paragraph of its own. */
    text_table_add(report->table, "%s %s", verdict_symbol(verdict),
                   verdict == VERDICT_FAILED ? verdict_label(verdict) : phrase);
    if (report->with_risks)
        text_table_add(
            report->table, "%s",
            units_format_percent(shows_risk(benchmark) ? 100 * result->prediction.chance : NAN).text);
}

static void explain_risk(const TextReport *report, const StabilityChance *prediction)
{
    if (!report->with_risks || isnan(prediction->chance))
        return;
    g_autofree char *basis = stability_chance_basis(prediction);
    g_autofree char *text = g_strdup_printf(
        _("RISK is a prediction, not a measurement: the chance of being unstable after 30 runs. %s"), basis);
    add_remark(report, report->remarks, NULL, text);
}

static void add_failure(const TextReport *report, const Result *result)
{
    const Series *benchmark = result->series;
    const RunTable *runs = result->runs;
    g_autofree char *name = fit_name(report, benchmark);
    g_autofree char *text = NULL;
    if (benchmark->stop == STOP_FAILED) {
        text = g_strdup_printf(_("%s failed: %s"), name, benchmark->failure ? benchmark->failure : "");
    } else {
        g_autofree char *failures = result_describe_failures(result, true);
        text = g_strdup_printf("%s: %s", name, failures);
    }
    text_paragraph_write(report->failures, "  ✗ ", text, report->width);
    details_write_failure(runs, report->failures, report->width);
}

static void add_benchmark(const Result *result, void *data)
{
    const TextReport *report = data;
    const Series *benchmark = result->series;
    const MetricColumn *series = run_table_metric(result->runs, results_chosen_metric(report->options));
    const char *unit = series ? series->unit : "";
    const Summary *summary = result->summary;
    add_row(report, result, summary, unit);
    explain_risk(report, &result->prediction);
    if (report->with_details && series && summary->n > 0)
        details_write(result, summary, series, report->out, report->width);
    const bool has_only_counters = series == result->runs->metrics && summary->n == 0;
    if (report->with_metrics || (report->with_details && has_only_counters))
        details_write_metrics(result, !series || summary->n == 0, report->out, report->width);
    if (benchmark->stop == STOP_FAILED || result->runs->last_failure)
        add_failure(report, result);
    if (benchmark->stop == STOP_FAILED)
        return;
    if (benchmark->stop != STOP_NONE && benchmark->stop != STOP_IMPORTED) {
        g_autofree char *text = g_strdup_printf(_("Stopped because %s."), stop_reason_label(benchmark->stop));
        add_remark(report, report->stops, benchmark, text);
    }
    const bool explains = !report->with_details && series == result->runs->metrics; /* else the details do */
    const Explanation explanation = explains ? explain_slow_runs(result->runs, summary) : (Explanation){0};
    g_autofree char *clues = explanation.clue_count > 0 ? explanation_text(&explanation) : NULL;
    if (clues)
        add_remark(report, report->remarks, benchmark, clues);
    /* It is the same for all; the details hold the advice for an unstable one. */
    const bool drifts = result->verdict == VERDICT_DRIFTING;
    g_autofree char *advice = report->with_details && drifts ? result_advice(result) : NULL;
    if (advice)
        add_remark(report, report->remarks, benchmark, advice);
}

static bool add_notices(Store *store, const Campaign *campaign, const GPtrArray *benchmarks,
                        const TextReport *report, GError **error)
{
    g_autoptr(GPtrArray) notices = store_notices(store, campaign->id, error);
    for (guint i = 0; notices && i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        const Series *benchmark = series_find(benchmarks, notice->benchmark);
        if (!benchmark || !report->options->benchmark ||
            g_str_equal(benchmark->name, report->options->benchmark))
            add_remark(report, report->remarks, benchmark, notice->text);
    }
    return notices != NULL;
}

static bool write_machine(Store *store, const Series *benchmark, const TextReport *report, GError **error)
{
    g_autofree char *record = store_machine_record(store, benchmark->campaign, benchmark->system, error);
    if (!record)
        return false;
    g_autoptr(GPtrArray) rows = machine_record_rows(record);
    g_autoptr(TextTable) table =
        text_table_new((const TextColumn[]){{"", COLUMN_TEXT}, {"", COLUMN_NAME}, {NULL, COLUMN_TEXT}});
    for (guint i = 0; i < rows->len; i++) {
        text_table_add(table, "%s", ((const MachineRow *)rows->pdata[i])->label);
        text_table_add(table, "%s", ((const MachineRow *)rows->pdata[i])->value);
    }
    text_table_write(table, report->out, report->width);
    g_string_append(report->out, rows->len ? "\n" : "");
    return true;
}

static bool write_machines(Store *store, const GPtrArray *benchmarks, const TextReport *report,
                           GError **error)
{
    g_autoptr(GHashTable) systems = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < benchmarks->len; i++) {
        const Series *benchmark = benchmarks->pdata[i];
        if (g_hash_table_add(systems, benchmark->system) && !write_machine(store, benchmark, report, error))
            return false;
    }
    return true;
}

static bool has_risks(const Campaign *campaign, const GPtrArray *benchmarks, const ResultOptions *options)
{
    const StabilityRule rule = results_rule(campaign, options);
    if (!g_str_equal(results_chosen_metric(options), METRIC_TIME) || rule.measure != MEASURE_RCIW_MJ ||
        !thresholds_covers(rule.threshold_percent))
        return false;
    for (guint i = 0; i < benchmarks->len; i++)
        if (shows_risk(benchmarks->pdata[i]))
            return true;
    return false;
}

bool report_write_text(Store *store, const Campaign *campaign, const ResultOptions *options,
                       ReportDepth depth, GString *out, size_t width, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
    if (!benchmarks)
        return false;
    g_autoptr(GPtrArray) stops = g_ptr_array_new_with_free_func(free_remark);
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(free_remark);
    g_autoptr(GString) failures = g_string_new(NULL);
    g_autoptr(Abbreviator) names = abbreviator_new();
    for (guint i = 0; i < benchmarks->len; i++)
        abbreviator_add(names, ((const Series *)benchmarks->pdata[i])->name);
    const bool few = options->benchmark || benchmarks->len <= FEW_BENCHMARKS;
    TextReport report = {.options = options,
                         .out = out,
                         .width = width,
                         .with_details = depth == REPORT_DETAILED || (depth == REPORT_USUAL && few),
                         .with_metrics = depth == REPORT_DETAILED,
                         .names = names,
                         .with_systems = series_span_systems(benchmarks),
                         .with_risks = has_risks(campaign, benchmarks, options),
                         .stops = stops,
                         .remarks = remarks,
                         .failures = failures};
    g_autoptr(TextTable) table = report.table = new_table(&report, campaign);

    g_autofree char *headline = status_headline(campaign, benchmarks);
    g_autofree char *metric = text_safe(options->metric ? options->metric : "");
    g_string_append_printf(out, "%s%s%s\n\n", headline, *metric ? "   " : "", metric);
    if (depth == REPORT_DETAILED && !write_machines(store, benchmarks, &report, error))
        return false;
    ResultOptions wanted = *options;
    wanted.all_metrics = true;
    wanted.with_bootstrap = report.with_details;
    if (!results_visit(store, campaign, &wanted, add_benchmark, &report, progress, error) ||
        !add_notices(store, campaign, benchmarks, &report, error))
        return false;
    text_table_write(table, out, isatty(STDOUT_FILENO) ? width : G_MAXINT);
    if (failures->len || stops->len || remarks->len)
        g_string_append_printf(out, "\n%s", failures->str);
    write_remarks(&report, stops);
    write_remarks(&report, remarks);
    g_autoptr(Fleet) fleet = fleet_load(store, campaign, error);
    if (fleet)
        fleet_write_text(fleet, false, out, width);
    return fleet != NULL;
}
