#include "view/result_facts.h"

#include "base/error.h"
#include "formats/go_output.h"
#include "stats/estimate.h"
#include "view/noise_words.h"
#include "view/result_words.h"
#include "view/samples.h"

#include <math.h>

/* A counter that was multiplexed for less than this is as good as exact. */
#define WHOLE_COVERAGE 0.995

static double median_of(const RunTable *runs, const MetricColumn *metric)
{
    g_autoptr(SortedSample) sample = sample_sort(metric->values, runs->count);
    /* The estimate weighs all the runs, and would make 0.994 of a count that is nearly always 1. */
    bool is_count = !*metric->unit;
    for (size_t i = 0; is_count && i < sample->count; i++)
        is_count = sample->values[i] == round(sample->values[i]);
    const double median = estimate_level(sample, 0.5, false);
    return is_count ? round(median) : median;
}

static void add_levels(Facts *facts, const Summary *summary, const char *unit)
{
    const bool censored = summary->censored > 0;
    facts_add(facts, _("median"), STYLE_STRONG, "%s", median_text(summary, unit).text);
    /* xgettext:no-c-format */
    facts_add(facts, _("99% CI"), STYLE_PLAIN, "%s",
              interval_text(summary->interval, unit, summary_hides_interval(summary)).text);
    const struct {
        const char *label;
        double value;
        bool hidden;
        bool is_tail;
        int optional;
    } levels[] = {
        {_("mean"), summary->mean, censored, false, 1},
        {_("std dev"), summary->sd, censored, false, 4},
        {_("min"), summary->min, summary_hides_quantile(summary, 0), false, 3},
        {"p95", summary_tail(summary, 0.95), summary_hides_quantile(summary, 0.95), true, 0},
        {"p99", summary_tail(summary, 0.99), summary_hides_quantile(summary, 0.99), true, 2},
        {_("max"), summary->max, censored, false, 3},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++) {
        if (levels[i].is_tail && isnan(levels[i].value))
            continue;
        const UnitText text = level_text(summary, levels[i].value, unit, levels[i].hidden);
        facts_add(facts, levels[i].label, STYLE_PLAIN, "%s", text.text)->optional = levels[i].optional;
    }
}

/* What is judged, then the other kind of measure, then the paper's widths where both were asked for. */
static void add_variability(Facts *facts, const Summary *summary)
{
    const StabilityRule rule = summary->rule;
    const bool hidden = summary_hides_interval(summary), by_rmad = rule.measure == MEASURE_RMAD;
    facts_add(facts, measure_label(rule.measure),
              summary->variability_percent >= rule.threshold_percent ? STYLE_WARNING : STYLE_PLAIN,
              _("%s (limit %g%%)"), value_text(summary->variability_percent, UNIT_PERCENT, hidden).text,
              rule.threshold_percent);
    const double other = by_rmad ? summary->rciw_percent : summary->measures_percent[MEASURE_RMAD];
    facts_add(facts, measure_label(by_rmad ? MEASURE_RCIW_MJ : MEASURE_RMAD), STYLE_PLAIN, "%s",
              value_text(other, UNIT_PERCENT, hidden).text)
        ->optional = 1;
    if (isnan(summary->measures_percent[MEASURE_RCIW_BOOT]) || summary->censored > 0)
        return;
    for (Measure measure = MEASURE_RCIW_MJ; measure <= MEASURE_RCIW_BOOT; measure++)
        facts_add_number(facts, measure_names[measure], STYLE_PLAIN, summary->measures_percent[measure],
                         UNIT_PERCENT)
            ->optional = 5;
}

static void add_shape(Facts *facts, const Summary *summary, const char *unit)
{
    const Modes *modes = &summary->modes;
    for (size_t i = 0; i < modes->count && modes->count > 1; i++) {
        const Mode *mode = &modes->items[i];
        facts_add(facts, _("mode"), STYLE_PLAIN, "%s (%.0f%%)",
                  value_text(mode->location, unit, mode->location >= summary->censored_from).text,
                  100 * mode->share);
    }
    const Drift *drift = &summary->drift;
    const UnitText size = drift_size_text(drift);
    const Style style = drift->found ? STYLE_WARNING : STYLE_PLAIN;
    if (drift->kind == DRIFT_STEP)
        facts_add(facts, _("drift"), style, _("step of %s"), size.text);
    else if (drift->kind == DRIFT_TREND)
        facts_add(facts, _("drift"), style, _("trend of %s"), size.text);
    else if (drift->kind == DRIFT_WANDER)
        facts_add(facts, _("drift"), style, _("spells of %s"), size.text);
    else if (summary->n >= SUMMARY_MIN_RUNS)
        facts_add(facts, _("drift"), style, "%s", _("none found"))->optional = 1;
}

static void add_usage(Facts *facts, const RunTable *runs)
{
    const char *const usage[][2] = {{METRIC_USER_TIME, _("user")},
                                    {METRIC_SYSTEM_TIME, _("system")},
                                    {METRIC_MAX_RSS, _("memory")},
                                    {METRIC_ITERATIONS, "b.N"}};
    for (size_t i = 0; i < G_N_ELEMENTS(usage); i++) {
        const MetricColumn *metric = run_table_metric(runs, usage[i][0]);
        if (metric)
            facts_add_number(facts, usage[i][1], STYLE_PLAIN, median_of(runs, metric), metric->unit)
                ->optional = 5;
    }
}

Facts *result_facts(const Result *result)
{
    const MetricColumn *metric = result->metric;
    const size_t failed = result->series->failed_runs;
    Facts *facts = facts_new();
    add_levels(facts, result->summary, metric->unit);
    add_variability(facts, result->summary);
    add_shape(facts, result->summary, metric->unit);
    noise_add_facts(&result->noise, facts);
    samples_add_facts(result, facts);
    if (metric->coverage < WHOLE_COVERAGE)
        facts_add(facts, _("counted"), STYLE_WARNING, _("%s of each run"),
                  units_format_percent(100 * metric->coverage).text);
    if (failed > 0)
        facts_add(facts, failed == result->runs->timed_out ? _("timed out") : _("failed"), STYLE_BAD,
                  ngettext("%zu run", "%zu runs", failed), failed);
    /* These medians are sorted here, which a screen cannot afford for millions of runs. */
    if (metric == result->runs->metrics && result->runs->count <= PREVIEW_RUNS)
        add_usage(facts, result->runs);
    return facts;
}

Table *result_metrics_table(const Result *result)
{
    g_autoptr(GPtrArray) metrics = run_table_columns(result->runs);
    if (metrics->len < 2)
        return NULL;
    Table *table = table_new();
    table_column(table, (TableColumn){_("Metric"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("Runs"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Median"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Counted"), .kind = COLUMN_NUMBER});
    for (guint i = 1; i < metrics->len; i++) {
        const MetricColumn *metric = metrics->pdata[i];
        const RunTable *runs = run_table_holding(result->runs, metric->name);
        table_text(table, STYLE_PLAIN, "%s", metric->name);
        table_count(table, STYLE_PLAIN, runs->of_samples ? runs->good : metric->present);
        table_number(table, STYLE_PLAIN, median_of(runs, metric), metric->unit);
        table_number(table, STYLE_PLAIN, 100 * metric->coverage, UNIT_PERCENT);
    }
    return table;
}

void result_write_findings(const Result *result, bool with_advice, Document *document)
{
    g_autofree char *reason = result_reason(result);
    g_autofree char *advice = with_advice ? result_advice(result) : NULL;
    g_autofree char *clues = explanation_text(&result->explanation);
    document_note(document, verdict_style(result->verdict), reason);
    document_note(document, STYLE_PLAIN, advice);
    document_note(document, STYLE_PLAIN, clues);
}

void result_write_output(const Result *result, size_t most_lines, Document *document)
{
    const Failure *failure = result->runs->last_failure;
    if (!failure || failure->outcome == RUN_NOT_STARTED)
        return;
    /* The first line of a reported failure is its cause, which has been told. */
    const char *printed = failure->output, *second_line = strchr(printed, '\n');
    g_autofree char *output =
        g_strchomp(g_strdup(failure->outcome == RUN_REPORTED && second_line ? second_line + 1 : printed));
    const char *start = output + strlen(output);
    for (size_t lines = 1; start > output; start--)
        if (start[-1] == '\n' && lines++ == most_lines)
            break;
    document_code(document, *start ? start : NULL);
}
