#include "view/report.h"

#include "base/abbreviate.h"
#include "base/error.h"
#include "store/raw.h"
#include "store/withhold.h"
#include "view/comparisons.h"
#include "view/doctor.h"
#include "view/fleet.h"
#include "view/result_facts.h"
#include "view/result_words.h"
#include "view/results_table.h"
#include "view/series_figures.h"
#include "view/status.h"

#include <math.h>

enum { FEW_BENCHMARKS = 12, NAMES_LISTED = 6, NAME_COLUMNS = 40, OUTPUT_LINES = 8 };

/* On a page, a benchmark's section takes 5 to 20 kB. Later ones have only their row in the table. */
enum { MOST_SECTIONS = 1000 };

/* Something said of several benchmarks, to be said once. */
typedef struct {
    char *text;
    GString *names;
    size_t count;
} Remark;

/* The parts of a report, which fill as the benchmarks are visited and are then put in order. */
typedef struct {
    const ReportOptions *options;
    bool is_page, with_sections, with_metrics;
    ResultsColumns columns;
    Abbreviator *names;
    Table *table;
    Document *sections, *failures;
    GPtrArray *stops, *remarks; /* of Remark */
    size_t count, verdicts[VERDICT_COUNT];
} Report;

static void remark_free(void *data)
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

static char *name_series(const Report *report, const Series *series, bool shortened)
{
    g_autofree char *name =
        shortened ? abbreviator_fit(report->names, series->name, NAME_COLUMNS) : g_strdup(series->name);
    return report->columns.with_systems ? g_strdup_printf(_("%s on %s"), name, series->system)
                                        : g_steal_pointer(&name);
}

/* `series` is NULL for a remark on the whole campaign. NULL text adds nothing. */
static void add_remark(const Report *report, GPtrArray *remarks, const Series *series, const char *text)
{
    guint index = remarks->len;
    if (!text)
        return;
    if (!g_ptr_array_find_with_equal_func(remarks, text, remark_says, &index)) {
        Remark *remark = g_new(Remark, 1);
        *remark = (Remark){g_strdup(text), g_string_new(NULL), 0};
        g_ptr_array_add(remarks, remark);
    }
    Remark *remark = remarks->pdata[index];
    if (!series || ++remark->count > NAMES_LISTED)
        return;
    g_autofree char *name = name_series(report, series, true);
    g_string_append_printf(remark->names, "%s%s", remark->names->len ? ", " : "", name);
}

static void write_remarks(const GPtrArray *remarks, Document *document)
{
    for (guint i = 0; i < remarks->len; i++) {
        const Remark *remark = remarks->pdata[i];
        const size_t others = remark->count - MIN(remark->count, NAMES_LISTED);
        g_autoptr(GString) text = g_string_new(remark->names->str);
        if (others)
            g_string_printf(text, ngettext("%s and %zu other", "%s and %zu others", others),
                            remark->names->str, others);
        g_string_append_printf(text, "%s%s", remark->count ? ": " : "", remark->text);
        document_note(document, STYLE_PLAIN, text->str);
    }
}

static void add_section(const Report *report, const Result *result)
{
    const Series *series = result->series;
    const Summary *summary = result->summary;
    g_autofree char *name = name_series(report, series, false);
    g_autofree char *anchor = results_anchor(series);
    Document *section = document_section(report->sections, name, anchor);
    if (g_strcmp0(series->command, series->name) != 0)
        document_paragraph(section, STYLE_FAINT, series->command);
    if (report->is_page || (summary->n >= SUMMARY_MIN_RUNS && summary->min < summary->max))
        result_write_figures(result, report->is_page, section);
    if (summary->n > 0)
        document_facts(section, result_facts(result));
    /* A cause of failure is told below the table. */
    if (result->verdict == VERDICT_FAILED)
        document_note(section, STYLE_BAD, _("The benchmark failed."));
    else if (summary->n > 0 || report->is_page)
        result_write_findings(result, section);

    Table *metrics = report->with_metrics || summary->n == 0 ? result_metrics_table(result) : NULL;
    if (metrics)
        document_table(report->is_page ? document_folded(section, _("The other metrics")) : section, metrics);
}

static void add_failure(const Report *report, const Result *result)
{
    const Series *series = result->series;
    const Failure *last = result->runs->last_failure;
    const bool with_output = report->options->with_output;
    g_autofree char *name = name_series(report, series, true);
    g_autofree char *text = NULL;
    if (series->stop == STOP_FAILED) {
        g_autofree char *cause =
            with_output ? g_strdup(series->failure)
                        : withhold_quotation(series->failure, last && last->outcome == RUN_REPORTED);
        text = g_strdup_printf(_("%s failed: %s"), name, cause ? cause : "");
    } else if (last) {
        g_autofree char *failures = result_describe_failures(result, with_output);
        text = g_strdup_printf("%s: %s", name, failures);
    }
    document_note(report->failures, STYLE_BAD, text);
    if (with_output)
        result_write_output(result, report->is_page ? G_MAXSIZE : OUTPUT_LINES, report->failures);
}

static void add_result(const Result *result, void *data)
{
    Report *report = data;
    const Series *series = result->series;
    const bool has_values =
        result->summary->n > 0 ||
        (result->runs->metric_count > 1 && (report->with_metrics || result->metric == result->runs->metrics));
    const bool has_section =
        report->is_page ? report->count < MOST_SECTIONS : report->with_sections && has_values;
    g_autoptr(ResultRow) row = result_row_new(result, INFINITY);
    report->columns.with_links = report->is_page && has_section;
    results_table_add(report->table, &report->columns, series, row);
    report->count++;
    report->verdicts[result->verdict]++;
    if (has_section)
        add_section(report, result);
    add_failure(report, result);
    if (report->columns.with_risks && !isnan(row->risk_percent)) {
        g_autofree char *basis = stability_chance_basis(&result->prediction);
        g_autofree char *text = g_strdup_printf(
            _("RISK is a prediction, not a measurement: the chance of being unstable after 30 runs. %s"),
            basis);
        add_remark(report, report->remarks, NULL, text);
    }
    if (series->stop == STOP_FAILED)
        return;
    if (series->stop != STOP_NONE && series->stop != STOP_IMPORTED) {
        g_autofree char *text = g_strdup_printf(_("Stopped because %s."), stop_reason_label(series->stop));
        add_remark(report, report->stops, series, text);
    }
    if (!has_section && result->explanation.clue_count > 0) {
        g_autofree char *clues = explanation_text(&result->explanation);
        add_remark(report, report->remarks, series, clues);
    }
}

static bool add_notices(const Report *report, Store *store, const Campaign *campaign,
                        const GPtrArray *all_series, GError **error)
{
    g_autoptr(GPtrArray) notices = store_notices(store, campaign->id, error);
    if (!notices)
        return false;
    if (!report->options->with_output)
        withhold_from_notices(notices);
    for (guint i = 0; i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        const Series *series = series_find(all_series, notice->benchmark);
        if (!series || results_take(&report->options->results, series))
            add_remark(report, report->remarks, series, notice->text);
    }
    return true;
}

/* A campaign that was resumed has several records of a node, and the last stands for them. */
static bool write_machines(Store *store, const Campaign *campaign, Document *document, GError **error)
{
    g_autoptr(GPtrArray) machines = store_machines(store, campaign->id, error);
    if (!machines)
        return false;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = machines->len; i-- > 0;) {
        const StoredMachine *machine = machines->pdata[i];
        if (!g_hash_table_add(seen, g_strjoin("\n", machine->system, machine->node, NULL)))
            continue;
        g_autofree char *title = g_strdup_printf(_("Measured on %s"), machine->system);
        document_facts(document_section(document, title, NULL), machine_facts(machine->record));
    }
    return true;
}

static void write_page_facts(const Report *report, const Campaign *campaign, const GPtrArray *all_series,
                             Document *document)
{
    g_autofree char *date = status_format_date(campaign->created_us, "%F %R %Z");
    g_autofree char *systems = status_name_systems(all_series);
    document_fact(document, _("state"), STYLE_PLAIN, "%s", campaign_state_label(campaign));
    document_fact(document, _("date"), STYLE_PLAIN, "%s", date);
    document_fact(document, _("system"), STYLE_PLAIN, "%s", systems);
    if (!campaign->imported)
        document_fact(document, _("took"), STYLE_PLAIN, "%s", units_format_clock(campaign->elapsed_s).text);
    document_fact(document, _("runs"), STYLE_PLAIN, "%zu", status_count_runs(all_series));
    document_fact(document, _("stable means"), STYLE_PLAIN, _("%s under %g%%"),
                  measure_names[campaign->rule.measure], campaign->rule.threshold_percent);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (report->verdicts[verdict] > 0)
            document_fact(document, verdict_label(verdict), verdict_style(verdict), "%s %zu",
                          verdict_symbol(verdict), report->verdicts[verdict]);
}

static void write_head(const Report *report, const Campaign *campaign, const GPtrArray *all_series,
                       Document *document)
{
    const char *metric = report->options->results.metric;
    if (report->is_page || report->options->layout == REPORT_COMMENT) {
        document_title(document, campaign->name);
    } else {
        g_autofree char *headline = status_headline(campaign, all_series);
        document_print(document, STYLE_STRONG, "%s%s%s", headline, metric ? "   " : "", metric ? metric : "");
        document_gap(document);
    }
    if (report->is_page)
        write_page_facts(report, campaign, all_series, document);
}

static void write_page_sections(Report *report, Document *document)
{
    document_heading(document, _("Benchmarks"));
    /* xgettext:no-c-format */
    document_paragraph(
        document, STYLE_FAINT,
        _("RCIW is the width of the 99% confidence interval, relative to the median; more runs narrow it. "
          "RMAD is how far runs typically lie from the median."));
    if (report->count > MOST_SECTIONS)
        document_print(document, STYLE_WARNING, _("Only the first %d benchmarks are plotted."),
                       MOST_SECTIONS);
    document_append(document, g_steal_pointer(&report->sections));
}

static void report_clear(Report *report)
{
    g_clear_pointer(&report->table, table_free);
    g_clear_pointer(&report->sections, document_free);
    g_clear_pointer(&report->failures, document_free);
    abbreviator_free(report->names);
    g_ptr_array_unref(report->stops);
    g_ptr_array_unref(report->remarks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)

static Report report_start(const Campaign *campaign, const GPtrArray *all_series,
                           const ReportOptions *options)
{
    const bool few = options->results.benchmark || all_series->len <= FEW_BENCHMARKS;
    const bool in_full = options->layout == REPORT_DETAILED || options->layout == REPORT_PAGE;
    Report report = {.options = options,
                     .is_page = options->layout == REPORT_PAGE,
                     .with_sections = in_full || (options->layout == REPORT_USUAL && few),
                     .with_metrics = in_full,
                     .columns = results_columns(campaign, all_series, &options->results),
                     .names = abbreviator_new(),
                     .sections = document_new(),
                     .failures = document_new(),
                     .stops = g_ptr_array_new_with_free_func(remark_free),
                     .remarks = g_ptr_array_new_with_free_func(remark_free)};
    report.columns.whole_names = options->whole_names;
    report.table = results_table_new(&report.columns);
    for (guint i = 0; i < all_series->len; i++)
        abbreviator_add(report.names, ((const Series *)all_series->pdata[i])->name);
    return report;
}

Comparisons *report_compare(Store *store, const Campaign *campaign, const ResultOptions *options,
                            Progress *progress, GError **error)
{
    const ComparisonsRequest request = {
        .metric = options->metric, .benchmark = options->benchmark, .seed = options->seed};
    return comparisons_of_campaign(store, campaign->id, &request, progress, error);
}

void report_write_comparisons(const Comparisons *comparisons, ReportLayout layout, Document *document)
{
    if (layout == REPORT_COMMENT || layout == REPORT_PAGE)
        (document->blocks->len > 0 ? document_heading : document_title)(document, _("Comparison"));
    document_gap(document);
    comparisons_describe(comparisons,
                         layout == REPORT_DETAILED || (layout == REPORT_PAGE && comparisons->rows->len == 1),
                         document);
}

bool report_write(Store *store, const Campaign *campaign, const ReportOptions *options,
                  const Comparisons *comparisons, Document *document, Progress *progress, GError **error)
{
    g_autoptr(GPtrArray) all_series = store_series(store, campaign->id, error);
    g_autoptr(Fleet) fleet = all_series ? fleet_load(store, campaign, error) : NULL;
    if (!fleet)
        return false;
    g_auto(Report) report = report_start(campaign, all_series, options);
    ResultOptions wanted = options->results;
    wanted.all_metrics = true;
    wanted.with_bootstrap = report.with_sections && !report.is_page;
    if (!results_visit(store, campaign, &wanted, add_result, &report, progress, error) ||
        !add_notices(&report, store, campaign, all_series, error))
        return false;

    /* A page is read from its top, and a terminal shows the end of what was printed. */
    write_head(&report, campaign, all_series, document);
    if (options->layout == REPORT_DETAILED && !write_machines(store, campaign, document, error))
        return false;
    if (!report.is_page)
        document_append(document, g_steal_pointer(&report.sections));
    document_table(document, g_steal_pointer(&report.table));
    document_append(document, g_steal_pointer(&report.failures));
    if (options->layout != REPORT_COMMENT)
        write_remarks(report.stops, document);
    write_remarks(report.remarks, document);
    fleet_write(fleet, false, document);
    if (comparisons && comparisons->rows->len > 0)
        report_write_comparisons(comparisons, options->layout, document);
    if (!report.is_page)
        return true;
    write_page_sections(&report, document);
    return write_machines(store, campaign, document, error);
}
