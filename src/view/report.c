#include "view/report.h"

#include "base/abbreviate.h"
#include "base/dates.h"
#include "base/error.h"
#include "base/go_name.h"
#include "spec/events.h"
#include "store/withhold.h"
#include "view/bisection.h"
#include "view/comparisons.h"
#include "view/doctor.h"
#include "view/fleet.h"
#include "view/machine_speed.h"
#include "view/noise_words.h"
#include "view/problems.h"
#include "view/remarks.h"
#include "view/result_facts.h"
#include "view/result_words.h"
#include "view/results_table.h"
#include "view/revisions.h"
#include "view/samples.h"
#include "view/series_figures.h"
#include "view/status.h"
#include "view/sweeps.h"

#include <math.h>

enum { NAME_COLUMNS = 40, OUTPUT_LINES = 8, BRIEF_OUTPUT_LINES = 3 };

/* From this many benchmarks on, their verdicts are counted above the table. */
enum { SUITE_BENCHMARKS = 5 };

/* The sweeps that are answered, and those that are plotted, without --details. */
enum { USUAL_SWEEP_ANSWERS = 6, USUAL_SWEEP_SECTIONS = 3 };

/* On a page, a benchmark's section takes 5 to 20 kB. Later ones have only their row in the table. */
enum { MOST_SECTIONS = 1000 };

enum { BISECTION_ROWS = 20 };

/* The parts of a report, which fill as the benchmarks are visited and are then put in order. */
typedef struct {
    const ReportOptions *options;
    bool is_page, with_sections, in_full, is_one_sweep;
    ResultsColumns columns;
    Abbreviator *names;
    GPtrArray *series, *rows; /* of the table, whose columns depend on them */
    Document *sections, *failures;
    GPtrArray *advice, *remarks, *asides; /* of Remark, from the most urgent to the least */
    Remark *short_of_runs;                /* among the advice, or NULL */
    size_t more_runs;                     /* the most that one of those benchmarks needs */
    size_t count, verdicts[VERDICT_COUNT];
    NoiseTally noise;
    bool few; /* so that each one's noise gets a note */
} Report;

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
    Remark *remark = text ? remarks_note(remarks, text) : NULL;
    if (!remark || !series || ++remark->count > REMARK_NAMES)
        return;
    g_autofree char *name = name_series(report, series, true);
    g_string_append_printf(remark->names, "%s%s", remark->names->len ? ", " : "", name);
}

/* One that holds for every benchmark needs no names, unless it speaks of "it". */
static void write_remarks(const Report *report, const GPtrArray *remarks, Document *document)
{
    const bool is_advice = remarks == report->advice;
    remarks_write(remarks, is_advice || report->count == 1 ? report->count : G_MAXSIZE,
                  is_advice ? STYLE_WARNING : STYLE_PLAIN, document);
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
    /* A cause of failure is told with the table. */
    if (result->verdict == VERDICT_FAILED)
        document_note(section, STYLE_BAD, _("The benchmark failed."));
    else if (summary->n > 0 || report->is_page)
        result_write_findings(result, report->is_page, section);

    Table *metrics = report->in_full || summary->n == 0 ? result_metrics_table(result) : NULL;
    if (metrics)
        document_table(report->is_page ? document_folded(section, _("The other metrics")) : section, metrics);
}

static void add_failure(const Report *report, const Result *result)
{
    const Series *series = result->series;
    const Failure *last = result->runs->last_failure;
    const bool with_output = report->options->with_output;
    /* As Go's own messages have it. */
    const char *function = go_name_function(series->name);
    g_autofree char *name = name_series(report, series, !function);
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
    /* A single line has been quoted as the cause. */
    g_autofree char *output = last ? g_strstrip(g_strdup(last->output)) : NULL;
    if (with_output && !(report->columns.brief && text && output && strstr(text, output)))
        result_write_output(result,
                            report->is_page         ? G_MAXSIZE
                            : report->columns.brief ? BRIEF_OUTPUT_LINES
                                                    : OUTPUT_LINES,
                            report->failures);
}

/* Those that are short of runs share one command, with enough for each. */
static void add_advice(Report *report, const Result *result)
{
    const size_t more = result->campaign->imported ? 0 : result_more_runs(result);
    report->more_runs = MAX(report->more_runs, more);
    g_autofree char *advice =
        more ? more_runs_advice(result->campaign, report->more_runs) : result_advice(result);
    if (more && report->short_of_runs) {
        g_free(report->short_of_runs->text);
        report->short_of_runs->text = g_strdup(advice);
    }
    add_remark(report, report->advice, result->series, advice);
    if (more && !report->short_of_runs)
        report->short_of_runs = report->advice->pdata[report->advice->len - 1];
}

static void add_result(const Result *result, void *data)
{
    Report *report = data;
    const Series *series = result->series;
    const bool has_values =
        result->summary->n > 0 ||
        (result->runs->metric_count > 1 && (report->in_full || result->metric == result->runs->metrics));
    const bool has_section =
        report->is_page ? report->count < MOST_SECTIONS : report->with_sections && has_values;
    ResultRow *row = result_row_new(result, INFINITY);
    g_ptr_array_add(report->series, (void *)series);
    g_ptr_array_add(report->rows, row);
    report->columns.with_adjusted |= row->blames_machine;
    report->count++;
    report->verdicts[result->verdict]++;
    result_tally_noise(result, &report->noise);
    /* Of several, the table and the sentence above it say this already. */
    const bool is_told =
        report->columns.brief && report->columns.arranged->series->len > 1 && row->blames_machine;
    if (!has_section && report->few && !is_told && result->noise.cause != CAUSE_UNKNOWN) {
        g_autofree char *cause = noise_sentence(result);
        add_remark(report, report->asides, series, cause);
    }
    if (has_section)
        add_section(report, result);
    add_failure(report, result);
    if (!has_section && result->problems) {
        g_autofree char *name = name_series(report, series, true),
                        *problems = problems_describe(result->problems);
        g_autofree char *text = g_strdup_printf(_("%s is broken. %s"), name, problems);
        document_note(report->failures, STYLE_BAD, text);
    }
    if (report->columns.with_risks && !isnan(row->risk_percent)) {
        g_autofree char *basis = stability_chance_basis(&result->prediction);
        g_autofree char *text = g_strdup_printf(
            _("RISK is a prediction, not a measurement: the chance of being unstable after 30 runs. %s"),
            basis);
        add_remark(report, report->asides, NULL, text);
    }
    if (!report->is_page && report->options->layout != REPORT_COMMENT)
        add_advice(report, result);
    g_autofree char *warm_up = has_section ? NULL : warm_up_sentence(result);
    if (warm_up)
        add_remark(report, report->asides, series, warm_up);
    /* Any other ending is what the user asked for, or is told with the failures. */
    if (report->in_full && (series->stop == STOP_BUDGET || series->stop == STOP_MAX_RUNS ||
                            series->stop == STOP_OUT_OF_REACH || series->stop == STOP_USER)) {
        g_autofree char *text = g_strdup_printf(_("Stopped because %s."), stop_reason_label(series->stop));
        add_remark(report, report->asides, series, text);
    }
    if (!has_section && result->explanation.clue_count > 0 && result->summary->modes.count > 1) {
        g_autofree char *clues = explanation_text(&result->explanation);
        add_remark(report, report->asides, series, clues);
    }
}

static bool asked_for_counters(Store *store, const Campaign *campaign)
{
    g_autoptr(CampaignSpec) spec = campaign->imported ? NULL : spec_from_store(store, campaign->id, NULL);
    return spec && !g_strv_equal((const char *const *)spec->counters, (const char *[]){EVENTS_DEFAULT, NULL});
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
        /* Most virtual machines lack counters, which matters only to those who want them. */
        if (!report->in_full && g_str_has_prefix(notice->topic, "counters") &&
            !asked_for_counters(store, campaign))
            continue;
        /* That a Go benchmark's time is ns/op is no news, where none of its process's figures is shown. */
        if (g_str_equal(notice->topic, "whole_process") && strstr(notice->text, "ns/op") &&
            report->columns.with_memory && !report->with_sections && !report->options->arrangement.columns &&
            !report->options->arrangement.pareto)
            continue;
        if (!series || results_take(&report->options->results, series))
            add_remark(report, report->remarks, series, notice->text);
    }
    return true;
}

static bool write_speeds(Store *store, const Campaign *campaign, Document *document, const Progress *progress,
                         GError **error)
{
    g_autoptr(GPtrArray) speeds = machine_speeds_load(store, campaign->id, progress, error);
    if (speeds)
        machine_speeds_write(speeds, NULL, document);
    return speeds != NULL;
}

static void write_page_facts(const Report *report, const Campaign *campaign, const GPtrArray *all_series,
                             Document *document)
{
    g_autofree char *systems = status_name_systems(all_series);
    document_fact(document, _("state"), STYLE_PLAIN, "%s", campaign_state_label(campaign));
    document_fact(document, _("date"), STYLE_PLAIN, "%s",
                  dates_format(campaign->created_us, "%F %R %Z").text);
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
    const char *metric = report->options->results.metric ? report->options->results.metric : campaign->metric;
    if (report->is_page || report->options->layout == REPORT_COMMENT) {
        document_title(document, campaign->name);
    } else {
        g_autofree char *headline = status_headline(campaign, all_series);
        document_print(document, STYLE_STRONG, "%s%s%s", headline, metric ? "   " : "", metric ? metric : "");
        document_gap(document);
    }
}

static void write_verdict_counts(const Report *report, Document *document)
{
    static const Verdict worst_first[] = {VERDICT_FAILED,   VERDICT_BROKEN,  VERDICT_DRIFTING,
                                          VERDICT_UNSTABLE, VERDICT_PENDING, VERDICT_STABLE};
    g_autoptr(GString) counts = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(worst_first); i++)
        if (report->verdicts[worst_first[i]] > 0)
            g_string_append_printf(counts, "%s%zu %s", counts->len ? ", " : "",
                                   report->verdicts[worst_first[i]], verdict_label(worst_first[i]));
    document_print(document, STYLE_STRONG,
                   ngettext("%zu benchmark: %s.", "%zu benchmarks: %s.", report->count), report->count,
                   counts->str);
}

static Table *make_table(const Report *report)
{
    ResultsColumns columns = report->columns;
    Table *table = results_table_new(&columns);
    for (guint i = 0; i < report->rows->len; i++) {
        columns.with_links = report->is_page && i < MOST_SECTIONS;
        results_table_add(table, &columns, report->series->pdata[i], report->rows->pdata[i]);
    }
    const Arrangement *arrangement = &report->options->arrangement;
    if (report->count > FEW_ROWS && !arrangement->sort && !arrangement->group && !report->is_one_sweep)
        results_table_sort_worst_first(table, &columns);
    results_table_hide_unknown(table);
    return table;
}

/* The table, and what is said below it. */
static void write_results(Report *report, const Comparisons *comparisons, Document *document)
{
    /* Of a suite's revisions, what changed matters more than how steady each side was. */
    const bool compares_first = comparisons && comparisons->revisions && comparisons->rows->len > 1;
    if (compares_first) {
        comparisons_add_evidence(comparisons, report->columns.brief, document);
        document_gap(document);
    }
    if (report->count >= SUITE_BENCHMARKS && !report->is_page)
        write_verdict_counts(report, document);
    g_autofree char *noise = report->noise.judged > 1 ? noise_tally_sentence(&report->noise) : NULL;
    document_paragraph(document, STYLE_PLAIN, noise);
    document_table(document, make_table(report));
    document_append(document, g_steal_pointer(&report->failures));
    if (comparisons && !compares_first)
        comparisons_add_evidence(comparisons, report->columns.brief, document);
    if (comparisons && !compares_first && comparisons->rows->len > 1)
        document_gap(document);
    write_remarks(report, report->advice, document);
    write_remarks(report, report->remarks, document);
    write_remarks(report, report->asides, document);
}

static void write_page_sections(Report *report, Document *document)
{
    document_heading(document, _("Benchmarks"));
    document_paragraph(
        document, STYLE_FAINT,
        /* xgettext:no-c-format */
        _("RCIW is the width of the 99% confidence interval, relative to the median; more runs narrow it. "
          "RMAD is how far runs typically lie from the median."));
    if (report->count > MOST_SECTIONS)
        document_print(document, STYLE_WARNING, _("Only the first %d benchmarks are plotted."),
                       MOST_SECTIONS);
    document_append(document, g_steal_pointer(&report->sections));
}

static void report_clear(Report *report)
{
    g_ptr_array_unref(report->series);
    g_ptr_array_unref(report->rows);
    g_clear_pointer(&report->sections, document_free);
    g_clear_pointer(&report->failures, document_free);
    abbreviator_free(report->names);
    g_ptr_array_unref(report->advice);
    g_ptr_array_unref(report->asides);
    g_ptr_array_unref(report->remarks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Report, report_clear)

static Report report_start(const Campaign *campaign, const ReportSubjects *subjects,
                           const ReportOptions *options)
{
    const GPtrArray *all_series = subjects->all_series, *sweeps = subjects->sweeps->all;
    const guint count = subjects->arranged->series->len;
    const Sweep *sweep = sweeps->len == 1 ? sweeps->pdata[0] : NULL;
    /* A sweep's plots take the place of its benchmarks' own. */
    const bool few = sweeps->len == 0 && (options->results.benchmark || count <= FEW_ROWS);
    const bool in_full = options->layout == REPORT_DETAILED || options->layout == REPORT_PAGE;
    Report report = {.options = options,
                     .few = options->results.benchmark || all_series->len < SUITE_BENCHMARKS,
                     .is_page = options->layout == REPORT_PAGE,
                     .with_sections = in_full || (options->layout == REPORT_USUAL && few),
                     .in_full = in_full,
                     .is_one_sweep = sweep && sweep->ranking->len > 0 && sweep->settings->len == count,

                     .columns = results_columns(campaign, all_series, &options->results),
                     .names = abbreviator_new(),
                     .series = g_ptr_array_new(),
                     .rows = g_ptr_array_new_with_free_func((GDestroyNotify)result_row_free),
                     .sections = document_new(),
                     .failures = document_new(),
                     .advice = remarks_new(),
                     .asides = remarks_new(),
                     .remarks = remarks_new()};
    report.columns.arranged = subjects->arranged;
    report.columns.whole_names = options->whole_names;
    report.columns.brief = options->layout == REPORT_BRIEF;
    report.columns.with_risks &= !report.columns.brief;
    for (guint i = 0; i < all_series->len; i++)
        abbreviator_add(report.names, ((const Series *)all_series->pdata[i])->name);
    return report;
}

Comparisons *report_compare(Store *store, const Campaign *campaign, const ResultOptions *options,
                            Progress *progress, GError **error)
{
    const ComparisonsRequest request = {.metric = options->metric,
                                        .benchmark = options->benchmark,
                                        .seed = options->seed,
                                        .warmup = options->warmup};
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

void report_subjects_free(ReportSubjects *subjects)
{
    g_clear_pointer(&subjects->sweeps, sweeps_free);
    g_clear_pointer(&subjects->arranged, arranged_free);
    g_clear_pointer(&subjects->all_series, g_ptr_array_unref);
    g_free(subjects);
}

ReportSubjects *report_subjects(Store *store, const Campaign *campaign, const ReportOptions *options,
                                Progress *progress, GError **error)
{
    g_autoptr(ReportSubjects) subjects = g_new0(ReportSubjects, 1);
    subjects->all_series = store_series(store, campaign->id, error);
    if (subjects->all_series)
        subjects->arranged = arranged_new(store, campaign, subjects->all_series, &options->arrangement,
                                          &options->results, progress, error);
    if (subjects->arranged)
        subjects->sweeps = sweeps_find(store, campaign, subjects->arranged->series, &options->arrangement,
                                       &options->results, progress, error);
    return subjects->sweeps ? g_steal_pointer(&subjects) : NULL;
}

/* A ranking says more than comparisons with whichever setting came first. Those of a filtered report would
 * name benchmarks that it leaves out. */
static bool shows_comparisons(const Report *report, const Campaign *campaign, const Comparisons *comparisons)
{
    if (report->options->arrangement.filter)
        return false;
    if (comparisons->revisions || comparisons->rows->len == 0)
        return comparisons->revisions != NULL;
    return !report->is_one_sweep || report->in_full || comparisons->pairing != PAIRING_FIRST ||
           campaign->until_decided || comparisons->rows->len + 1 < report->count;
}

bool report_write(Store *store, const Campaign *campaign, const ReportOptions *options,
                  const Comparisons *comparisons, Document *document, Progress *progress, GError **error)
{
    g_autoptr(ReportSubjects) subjects = report_subjects(store, campaign, options, progress, error);
    g_autoptr(Fleet) fleet = subjects ? fleet_load(store, campaign, error) : NULL;
    g_autoptr(Bisection) bisection =
        fleet && campaign->is_bisection ? bisection_load(store, campaign, error) : NULL;
    if (!fleet || (campaign->is_bisection && !bisection))
        return false;
    const GPtrArray *all_series = subjects->all_series;
    g_auto(Report) report = report_start(campaign, subjects, options);
    write_head(&report, campaign, all_series, document);
    if (store_campaign_left_all_out(store, campaign->id)) {
        document_paragraph(document, STYLE_STRONG, _("No benchmark reaches changed code, so none was run."));
        return revisions_add_left_out(store, campaign, document, error);
    }
    if (bisection)
        bisection_describe(bisection, BISECTION_ROWS, document);
    if (bisection && bisection->subject && !report.in_full)
        return true;
    ResultOptions wanted = options->results;
    wanted.series = subjects->arranged->series;
    wanted.all_metrics = true;
    wanted.with_bootstrap = report.with_sections && !report.is_page;
    if (!results_visit(store, campaign, &wanted, add_result, &report, progress, error) ||
        !add_notices(&report, store, campaign, all_series, error))
        return false;

    /* A page or a comment has a chapter of comparisons. Text opens with their answer. */
    const bool has_chapters = report.is_page || options->layout == REPORT_COMMENT;
    const bool compares = comparisons && !bisection && shows_comparisons(&report, campaign, comparisons);
    if (report.is_page)
        write_page_facts(&report, campaign, all_series, document);
    sweeps_write_answers(subjects->sweeps, report.in_full ? MOST_SECTIONS : USUAL_SWEEP_ANSWERS, document);
    if (compares && !has_chapters)
        comparisons_add_answer(comparisons, document);
    write_results(&report, compares && !has_chapters ? comparisons : NULL, document);
    fleet_write(fleet, false, document);
    if (compares && has_chapters)
        report_write_comparisons(comparisons, options->layout, document);
    else if (compares && report.in_full)
        comparisons_add_details(comparisons, document);
    if (report.in_full || options->layout == REPORT_USUAL)
        sweeps_write_sections(subjects->sweeps, report.in_full ? MOST_SECTIONS : USUAL_SWEEP_SECTIONS,
                              document);
    if (report.in_full && !write_speeds(store, campaign, document, progress, error))
        return false;
    if (report.is_page)
        write_page_sections(&report, document);
    else
        document_append(document, g_steal_pointer(&report.sections));
    return !report.in_full || machines_write(store, campaign, document, error);
}
