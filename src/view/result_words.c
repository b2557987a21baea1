#include "view/result_words.h"

#include "base/advice.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "view/noise_words.h"
#include "view/problems.h"
#include "view/samples.h"

#include <math.h>

/* Past this many more runs, a quieter machine is the quicker cure. */
enum { MOST_RUNS_ADVISED = 1000 };

/* An interval that reaches further from the median is given by its ends. */
#define WIDEST_RELATIVE_PERCENT 50.0

/* Within this share of the median, other digits could round a level to the wrong side of it. */
#define CLOSE_TO_MEDIAN 0.03

static const struct {
    const char *name, *symbol;
    Style style;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_PENDING] = {N_("pending"), "…", STYLE_FAINT},
    [VERDICT_STABLE] = {N_("stable"), "✓", STYLE_GOOD},
    [VERDICT_UNSTABLE] = {N_("unstable"), "!", STYLE_WARNING},
    [VERDICT_DRIFTING] = {N_("drifting"), "~", STYLE_WARNING},
    [VERDICT_BROKEN] = {N_("broken"), "≠", STYLE_BAD},
    [VERDICT_FAILED] = {N_("failed"), "✗", STYLE_BAD},
};

const char *verdict_label(Verdict verdict)
{
    return _(verdicts[verdict].name);
}

const char *verdict_symbol(Verdict verdict)
{
    return verdicts[verdict].symbol;
}

Style verdict_style(Verdict verdict)
{
    return verdicts[verdict].style;
}

const char *measure_label(Measure measure)
{
    return measure == MEASURE_RMAD ? _("RMAD") : _("RCIW");
}

UnitText value_text(double value, const char *unit, bool hidden)
{
    const UnitText plain =
        g_str_equal(unit, UNIT_PERCENT) ? units_format_percent(value) : units_format(value, unit);
    if (!hidden || isnan(value))
        return plain;
    UnitText bound;
    g_snprintf(bound.text, sizeof bound.text, "≥ %s", plain.text);
    return bound;
}

UnitText interval_text(Interval interval, const char *unit, bool hidden)
{
    return hidden ? value_text(interval.low, unit, true)
                  : units_format_range(interval.low, interval.high, unit);
}

UnitText median_text(const Summary *summary, const char *unit)
{
    if (summary_hides_interval(summary) || g_str_equal(unit, UNIT_PERCENT))
        return value_text(summary->median, unit, summary_hides_quantile(summary, 0.5));
    return units_format_within(summary->median, summary->interval.low, summary->interval.high, unit);
}

UnitText level_text(const Summary *summary, double value, const char *unit, bool hidden)
{
    const bool is_close = fabs(value - summary->median) < CLOSE_TO_MEDIAN * fabs(summary->median);
    if (!is_close || hidden || summary_hides_interval(summary) || g_str_equal(unit, UNIT_PERCENT))
        return value_text(value, unit, hidden);
    return units_format_within(value, summary->interval.low, summary->interval.high, unit);
}

UnitText precision_text(const Summary *summary, const char *unit)
{
    const double below = summary->median - summary->interval.low;
    const double above = summary->interval.high - summary->median;
    const double percent = 100 / fabs(summary->median);
    const bool hidden = summary_hides_interval(summary);
    if (hidden || !(percent * fmax(below, above) < WIDEST_RELATIVE_PERCENT) || fmin(below, above) < 0)
        return interval_text(summary->interval, unit, hidden);
    UnitText out;
    if (fabs(above - below) <= (above + below) / 20)
        g_snprintf(out.text, sizeof out.text, "%s %s", g_get_charset(NULL) ? "±" : "+/-",
                   units_format_percent(percent * (below + above) / 2).text);
    else
        g_snprintf(out.text, sizeof out.text, "-%s +%s", units_format_percent(percent * below).text,
                   units_format_percent(percent * above).text);
    return out;
}

UnitText drift_size_text(const Drift *drift)
{
    const bool has_levels = drift->from > 0 && drift->to > 0 && drift->from != drift->to;
    return units_format_percent(has_levels ? 100 * fabs(drift->to / drift->from - 1) : drift->size_percent);
}

/* A forecast is rough, so it is given to two digits. 0 where there is none, or where it is past belief. */
static size_t rounded_runs(double runs)
{
    if (!(runs >= 1 && runs < 1e9))
        return 0;
    const double step = fmax(1, pow(10, floor(log10(runs)) - 1));
    return (size_t)(ceil(runs / step) * step);
}

/* Until it is stable and has its minimum; NaN where that cannot be said. */
static double runs_wanted(const Series *benchmark, const Summary *summary)
{
    const double owed = (double)benchmark->min_runs - (double)benchmark->good_runs;
    if (benchmark->min_runs == benchmark->max_runs)
        return owed;
    return isnan(summary->runs_needed) ? NAN : fmax(summary->runs_needed - (double)summary->runs, owed);
}

static char *runs_to_go_phrase(size_t more, bool exact, bool brief)
{
    if (more == 0)
        return g_strdup(_("measuring"));
    if (exact)
        return g_strdup_printf(brief ? ngettext("%zu more run", "%zu more runs", more)
                                     : ngettext("measuring, %zu more run", "measuring, %zu more runs", more),
                               more);
    return g_strdup_printf(
        brief ? ngettext("about %zu more run", "about %zu more runs", more)
              : ngettext("measuring, about %zu more run", "measuring, about %zu more runs", more),
        more);
}

static bool is_running(const Result *result)
{
    return result->campaign->state == CAMPAIGN_RUNNING;
}

static char *measuring_phrase(const Series *benchmark, const Summary *summary, double affordable_runs,
                              bool brief)
{
    const size_t most = benchmark->max_runs, left = most - MIN(most, benchmark->good_runs);
    const bool exact = benchmark->min_runs == most;
    const double wanted = runs_wanted(benchmark, summary);
    if (benchmark->good_runs == 0)
        return g_strdup(_("no runs yet"));
    if (summary->drift.found && !exact)
        return g_strdup(brief ? _("may be drifting") : _("measuring, may be drifting"));
    if (wanted > (double)left)
        return g_strdup_printf(
            brief ? ngettext("may need >%zu run", "may need >%zu runs", most)
                  : ngettext("measuring, may need over %zu run", "measuring, may need over %zu runs", most),
            most);
    if (wanted > affordable_runs)
        return g_strdup(brief ? _("may outlast budget") : _("measuring, may outlast the budget"));
    return runs_to_go_phrase(exact ? left : MIN(rounded_runs(wanted), left), exact, brief);
}

static bool has_enough_runs(const Series *benchmark, const Summary *summary)
{
    return summary->runs >= SUMMARY_MIN_RUNS &&
           (benchmark->stop != STOP_USER || benchmark->good_runs >= benchmark->min_runs);
}

static double failed_percent(const Series *series)
{
    return 100 * (double)series->failed_runs / (double)(series->good_runs + series->failed_runs);
}

static char *pending_phrase(const Result *result, double affordable_runs, bool brief)
{
    const Series *series = result->series;
    if (result->runs->thinned)
        return g_strdup(_("analysing"));
    if (series->stop == STOP_NONE && is_running(result))
        return measuring_phrase(series, result->summary, affordable_runs, brief);
    if (series->stop == STOP_NONE)
        return g_strdup(brief ? _("unfinished") : _("pending, unfinished"));
    if (series->stop == STOP_PREDICTED_UNSTABLE)
        return g_strdup(brief ? _("skipped") : _("skipped on a prediction"));
    if (has_enough_runs(series, result->summary))
        return g_strdup(brief ? _("centred on 0") : _("pending, centred on 0"));
    return g_strdup(brief ? _("too few runs") : _("pending, too few runs"));
}

char *result_phrase(const Result *result, double affordable_runs, bool brief)
{
    const Series *series = result->series;
    const Verdict verdict = result->verdict;
    const size_t modes = result->summary->modes.count;
    if (verdict == VERDICT_PENDING)
        return pending_phrase(result, affordable_runs, brief);
    if (verdict == VERDICT_FAILED)
        return series->failure && !brief ? g_strdup_printf(_("failed: %s"), series->failure)
                                         : g_strdup(verdict_label(verdict));
    if (verdict == VERDICT_BROKEN) {
        const char *label = problem_label(((const Problem *)result->problems->pdata[0])->kind);
        return brief ? g_strdup(label) : g_strdup_printf(_("broken: %s"), label);
    }
    if (verdict_fails_often(series))
        return g_strdup_printf(_("%s, %.0f%% fail"), verdict_label(verdict), failed_percent(series));
    if (result_never_settles(result))
        return g_strdup(_("no steady state"));
    const char *cause = drift_cause_label(result->noise.cause);
    if (verdict == VERDICT_DRIFTING && cause)
        return brief ? g_strdup_printf(_("drifting: %s"), cause)
                     : g_strdup_printf(_("drifting by %s: %s"), drift_size_text(&result->summary->drift).text,
                                       cause);
    if (verdict == VERDICT_DRIFTING)
        return g_strdup_printf(_("drifting by %s"), drift_size_text(&result->summary->drift).text);
    if (modes > 1)
        return g_strdup_printf(ngettext("%s, %zu mode", "%s, %zu modes", modes), verdict_label(verdict),
                               modes);
    return g_strdup(verdict_label(verdict));
}

/* As the user would type it: "3%", "2.5%". */
static UnitText limit_text(const Summary *summary)
{
    UnitText limit;
    g_snprintf(limit.text, sizeof limit.text, "%g%%", summary->rule.threshold_percent);
    return limit;
}

static char *measure_sentence(const Summary *summary)
{
    static const char *const sentences[MEASURE_COUNT][2] = {
        [MEASURE_RCIW_MJ] = {N_("The median's 99%% interval is %s wide, within the limit of %s."),
                             N_("The median's 99%% interval is %s wide, over the limit of %s.")},
        [MEASURE_RCIW_BOOT] = {N_("The mean's 99%% interval is %s wide, within the limit of %s."),
                               N_("The mean's 99%% interval is %s wide, over the limit of %s.")},
        [MEASURE_RMAD] = {N_("Runs typically lie %s from the median, within the limit of %s."),
                          N_("Runs typically lie %s from the median, over the limit of %s.")},
    };
    if (summary->min == summary->max)
        return g_strdup(_("Every run gave the same value."));
    const bool over = summary->variability_percent >= summary->rule.threshold_percent;
    return g_strdup_printf(_(sentences[summary->rule.measure][over]),
                           units_format_percent(summary->variability_percent).text, limit_text(summary).text);
}

static char *drift_sentence(const Result *result)
{
    const Drift *drift = &result->summary->drift;
    const char *unit = result->metric ? result->metric->unit : "";
    if (drift->kind == DRIFT_WANDER)
        return g_strdup_printf(_("Runs come in high and low spells, which can move the median by %s."),
                               drift_size_text(drift).text);
    const double low = fmin(drift->from, drift->to), high = fmax(drift->from, drift->to);
    const bool close = high < 1.1 * low;
    const UnitText from =
        close ? units_format_within(drift->from, low, high, unit) : units_format(drift->from, unit);
    const UnitText to =
        close ? units_format_within(drift->to, low, high, unit) : units_format(drift->to, unit);
    if (drift->kind == DRIFT_STEP)
        return g_strdup_printf(drift->rising ? _("It rose from %s to %s at run %zu.")
                                             : _("It fell from %s to %s at run %zu."),
                               from.text, to.text, drift->step_after + 1);
    return g_strdup_printf(drift->rising ? _("It rose steadily from %s to %s.")
                                         : _("It fell steadily from %s to %s."),
                           from.text, to.text);
}

/* What the statistics say, whether or not the benchmark has ended. */
static char *evidence(const Result *result)
{
    const Summary *summary = result->summary;
    if (summary->runs < SUMMARY_MIN_RUNS)
        return g_strdup_printf(ngettext("There is %zu good run, and a verdict needs %d.",
                                        "There are %zu good runs, and a verdict needs %d.", summary->runs),
                               summary->runs, SUMMARY_MIN_RUNS);
    if (isnan(summary->variability_percent))
        return g_strdup(_("The values are centred on 0, so their spread cannot be given as a percentage."));
    return summary->drift.found ? drift_sentence(result) : measure_sentence(summary);
}

/* A second sentence, or NULL. */
static char *remark(const Series *benchmark, const Summary *summary, bool running)
{
    const size_t modes = summary->modes.count;
    if (benchmark->stop == STOP_NONE)
        return g_strdup(running ? _("Measuring goes on.") : _("Measuring has not finished."));
    if (benchmark->stop == STOP_PREDICTED_UNSTABLE)
        return g_strdup(_("It was skipped on a prediction, so it has no verdict."));
    if (summary->runs >= SUMMARY_MIN_RUNS && !has_enough_runs(benchmark, summary))
        return g_strdup_printf(ngettext("It was stopped before its minimum of %zu run.",
                                        "It was stopped before its minimum of %zu runs.",
                                        benchmark->min_runs),
                               benchmark->min_runs);
    if (summary->drift.found)
        return NULL;
    if (modes > 1 && summary->n > summary->runs)
        return g_strdup_printf(ngettext("The samples fall into %zu group, which one number hides.",
                                        "The samples fall into %zu groups, which one number hides.", modes),
                               modes);
    if (modes > 1)
        return g_strdup_printf(ngettext("The runs fall into %zu group, which one number hides.",
                                        "The runs fall into %zu groups, which one number hides.", modes),
                               modes);
    return NULL;
}

char *result_reason(const Result *result)
{
    const Series *series = result->series;
    if (result->verdict == VERDICT_FAILED)
        return series->failure ? g_strdup_printf(_("The benchmark failed: %s."), series->failure)
                               : g_strdup(_("The benchmark failed."));
    if (result->verdict == VERDICT_BROKEN)
        return problems_describe(result->problems);
    if (result->runs->thinned)
        return g_strdup_printf(_("These figures are from %zu of its runs, until all are read."),
                               result->runs->count);
    g_autofree char *warm_up = warm_up_sentence(result);
    if (result_never_settles(result))
        return g_steal_pointer(&warm_up);
    g_autofree char *cause = noise_sentence(result), *figures = evidence(result);
    g_autofree char *measured = cause ? g_strjoin(" ", cause, figures, NULL) : g_strdup(figures);
    g_autofree char *first = g_strjoin(" ", measured, warm_up, NULL);
    g_autofree char *second = remark(series, result->summary, is_running(result));
    if (!verdict_fails_often(series))
        return g_strjoin(" ", first, second, NULL);
    g_autofree char *failing = g_strdup_printf(_("%.0f%% of its runs failed, too many for a stable result."),
                                               failed_percent(series));
    return g_strjoin(" ", failing, first, second, NULL);
}

size_t result_more_runs(const Result *result)
{
    const Summary *summary = result->summary;
    if (result->verdict != VERDICT_UNSTABLE || verdict_fails_often(result->series) ||
        result->noise.cause == CAUSE_BENCHMARK || noise_blames_neighbour(&result->noise))
        return 0;
    const size_t more = rounded_runs(fmax(summary->runs_needed - (double)summary->runs, 1));
    const bool is_futile = more > MOST_RUNS_ADVISED && noise_clears_machine(&result->noise);
    return isnan(summary->runs_needed) || is_futile ? 0 : more;
}

char *more_runs_advice(const Campaign *campaign, size_t more)
{
    if (more > MOST_RUNS_ADVISED)
        return g_strdup_printf(_("A stable result would take about %zu more runs. See `varscope doctor` for "
                                 "what makes a machine noisy."),
                               more);
    if (campaign->imported)
        return g_strdup_printf(ngettext("About %zu more run should make it stable.",
                                        "About %zu more runs should make it stable.", more),
                               more);
    g_autofree char *name = text_quote_word(campaign->name);
    return g_strdup_printf(
        advice_with_store(_("A stable result needs more runs: varscope resume %s --more %zu")), name, more);
}

char *result_advice(const Result *result)
{
    if (!result_is_unsteady(result))
        return NULL;
    if (verdict_fails_often(result->series))
        return g_strdup(2 * result->runs->timed_out > result->runs->failed
                            ? _("Raise the timeout to see how long the slow runs take.")
                            : _("Fix the failures first: the figures cover only the runs that ended well."));
    if (result_more_runs(result) > 0)
        return more_runs_advice(result->campaign, result_more_runs(result));
    if (result_never_settles(result))
        return g_strdup(_("Let it run longer, to see whether it settles."));
    char *for_cause = noise_advice(result);
    if (for_cause)
        return for_cause;
    if (result->verdict == VERDICT_UNSTABLE)
        return g_strdup(
            _("More runs are unlikely to help. See `varscope doctor` for what makes a machine noisy."));
    return g_strdup(_("Measuring again may give another median; comparisons within this campaign still hold. "
                      "See `varscope doctor`."));
}

char *result_describe_failures(const Result *result, bool with_output)
{
    const RunTable *runs = result->runs;
    if (!runs->last_failure || runs->thinned)
        return NULL;
    const size_t all = runs->good + runs->failed, others = runs->failed - runs->timed_out;
    GString *text = g_string_new(NULL);
    if (runs->timed_out > 0)
        g_string_printf(text,
                        ngettext("%zu run of %zu timed out, and counts as at least as slow as its limit.",
                                 "%zu runs of %zu timed out, and count as at least as slow as their limit.",
                                 runs->timed_out),
                        runs->timed_out, all);
    if (others == 0)
        return g_string_free(text, FALSE);
    Failure last = *runs->last_failure;
    if (!with_output && last.outcome != RUN_NOT_STARTED)
        last.output = (char *)"";
    g_autofree char *cause = failure_describe(&last);
    g_string_append(text, text->len ? " " : "");
    g_string_append_printf(text,
                           ngettext("%zu run of %zu failed and is left out: %s",
                                    "%zu runs of %zu failed and are left out; the last: %s", others),
                           others, all, cause);
    return g_string_free(text, FALSE);
}

static const char *counter_label(const char *metric)
{
    static const char *const labels[][2] = {
        {METRIC_MAX_RSS, N_("peak memory")},
        {METRIC_MINOR_FAULTS, N_("minor faults")},
        {METRIC_MAJOR_FAULTS, N_("major faults")},
        {METRIC_VOLUNTARY_SWITCHES, N_("voluntary switches")},
        {METRIC_INVOLUNTARY_SWITCHES, N_("involuntary switches")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (g_str_equal(labels[i][0], metric))
            return _(labels[i][1]);
    return metric;
}

static void describe_clue(const Clue *clue, bool first, GString *text)
{
    const char *label = counter_label(clue->series->name);
    const UnitText slow = units_format(clue->slow, clue->series->unit);
    const UnitText others = units_format(clue->others, clue->series->unit);
    const int decimals = clue->ratio >= 9.95 ? 0 : clue->ratio >= 1 ? 1 : 2;
    if (clue->ratio >= 0.01)
        g_string_append_printf(text,
                               first ? _("Slow runs have %.*f times the %s (%s against %s).")
                                     : _("They have %.*f times the %s (%s against %s)."),
                               decimals, clue->ratio, label, slow.text, others.text);
    else
        g_string_append_printf(text,
                               first ? _("Slow runs differ in %s (%s against %s).")
                                     : _("They differ in %s (%s against %s)."),
                               label, slow.text, others.text);
    g_string_append_c(text, ' ');
}

char *explanation_text(const Explanation *explanation)
{
    if (!explanation_found(explanation))
        return NULL;
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < explanation->clue_count; i++)
        describe_clue(&explanation->clues[i], i == 0, text);
    if (explanation->extra_time != EXTRA_TIME_UNKNOWN)
        g_string_append_printf(text, "%s ",
                               explanation->extra_time == EXTRA_TIME_KERNEL
                                   ? _("Most of the slow runs' extra time is spent in the kernel.")
                                   : _("Most of the slow runs' extra time is spent waiting, off the CPU."));
    const size_t count = explanation->slow_runs;
    if (explanation->clue_count > 0)
        g_string_append_printf(
            text,
            ngettext("This is an association with the %zu run over %s, and may not be the cause.",
                     "This is an association with the %zu runs over %s, and may not be the cause.", count),
            count, units_format(explanation->slow_above_s, UNIT_SECONDS).text);
    return g_strchomp(g_string_free(text, FALSE));
}
