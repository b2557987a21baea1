#include "view/comparison_words.h"

#include "base/abbreviate.h"
#include "base/error.h"
#include "store/withhold.h"
#include "view/result_words.h"

#include <math.h>

/* A sentence shortens a longer name, or calls the side A or B. */
enum { LONGEST_NAME_IN_SENTENCE = 40 };

static const struct {
    const char *symbol, *timed_label, *other_label;
    Style style;
} outcomes[OUTCOME_COUNT] = {
    [OUTCOME_UNDECIDED] = {"?", N_("undecided"), N_("undecided"), STYLE_WARNING},
    [OUTCOME_EQUIVALENT] = {"=", N_("equivalent"), N_("equivalent"), STYLE_STRONG},
    [OUTCOME_CHANGED] = {"~", N_("changed"), N_("changed"), STYLE_WARNING},
    [OUTCOME_FASTER] = {"✓", N_("faster"), N_("better"), STYLE_GOOD},
    [OUTCOME_SLOWER] = {"✗", N_("slower"), N_("worse"), STYLE_BAD},
};

const char *outcome_symbol(Outcome outcome)
{
    return outcomes[outcome].symbol;
}

Style outcome_style(Outcome outcome)
{
    return outcomes[outcome].style;
}

const char *outcome_label(Outcome outcome, const char *unit)
{
    return _(g_str_equal(unit, UNIT_SECONDS) ? outcomes[outcome].timed_label : outcomes[outcome].other_label);
}

/* From twice or half on, a factor is easier to read than a percentage. */
static bool is_factor(double ratio)
{
    return ratio >= 2 || (ratio > 0 && ratio <= 0.5);
}

/* A digit is dropped where the interval is a hundred times as wide as it. */
static int factor_decimals(double factor, double width)
{
    if (factor >= 100 || (factor >= 10 && width >= 10))
        return 0;
    return factor >= 10 || width >= 1 ? 1 : 2;
}

/* An end that is near 0 keeps its decimal, which tells on what side it lies. */
static int percent_decimals(double percent, double width)
{
    const bool is_near_zero = fabs(percent) < 0.95;
    return fabs(percent) < 100 && (width < 10 || is_near_zero);
}

/* `value` in the way that suits `ratio`, with the digits that its interval deserves. Without a sign, it
 * counts in the direction in which `ratio` moved. */
static UnitText format_like(double ratio, Interval interval, double value, bool with_sign)
{
    UnitText out = {"–"};
    if (isnan(interval.low) || isnan(interval.high)) /* there were too few runs for one */
        interval = (Interval){0, INFINITY};
    if (is_factor(ratio)) {
        const double factor = ratio > 1 ? value : 1 / value;
        const double width = ratio > 1 ? interval.high - interval.low : 1 / interval.low - 1 / interval.high;
        const char *sign = !with_sign ? "" : ratio > 1 ? "×" : "÷";
        if (isfinite(factor) && factor >= 1e6)
            g_snprintf(out.text, sizeof out.text, "%s%.2g", sign, factor);
        else if (isfinite(factor))
            g_snprintf(out.text, sizeof out.text, "%s%.*f", sign, factor_decimals(factor, width), factor);
        return out;
    }
    const double exact = 100 * (value - 1), width = 100 * (interval.high - interval.low);
    const int decimals = percent_decimals(exact, width);
    const double percent = decimals ? round(10 * exact) / 10 : round(exact);
    if (isfinite(percent) && with_sign)
        g_snprintf(out.text, sizeof out.text, "%+.*f%%", decimals, percent + 0.0);
    else if (isfinite(percent))
        g_snprintf(out.text, sizeof out.text, "%.*f%%", decimals, (ratio < 1 ? -percent : percent) + 0.0);
    return out;
}

UnitText ratio_format_change(double ratio)
{
    return ratio_format_within(ratio, (Interval){ratio, ratio});
}

UnitText ratio_format_within(double ratio, Interval interval)
{
    return format_like(ratio, interval, ratio, true);
}

static UnitText format_interval_like(double ratio, Interval interval, bool with_sign)
{
    UnitText out = {"–"};
    const bool open_below = interval.low == 0 && ratio > 0, open_above = interval.high == INFINITY;
    if (isnan(interval.low) || isnan(interval.high) || (open_below && open_above))
        return out;
    const bool reversed = ratio < 1 && (is_factor(ratio) || !with_sign);
    const UnitText low = format_like(ratio, interval, interval.low, with_sign),
                   high = format_like(ratio, interval, interval.high, with_sign);
    if (open_below || open_above)
        g_snprintf(out.text, sizeof out.text, open_above != reversed ? _("%s or more") : _("%s or less"),
                   open_above ? low.text : high.text);
    else
        g_snprintf(out.text, sizeof out.text, _("%s to %s"), reversed ? high.text : low.text,
                   reversed ? low.text : high.text);
    return out;
}

UnitText ratio_format_interval(double ratio, Interval interval)
{
    return format_interval_like(ratio, interval, true);
}

UnitText quantile_format(double probability)
{
    UnitText out;
    if (probability == 0.5)
        g_strlcpy(out.text, _("median"), sizeof out.text);
    else
        g_snprintf(out.text, sizeof out.text, "p%.0f", 100 * probability);
    return out;
}

char *comparison_side_name(const Comparisons *comparisons, const ComparisonRow *row, SideName side)
{
    const Series *series = row->sides[side]->series;
    if (comparisons->pairing == PAIRING_SIDES)
        return g_strdup(comparisons->selections[side]->name);
    if (comparisons->pairing == PAIRING_PARAMETER)
        return g_strconcat(comparisons->by, "=", parameters_get(&series->parameters, comparisons->by), NULL);
    return g_strdup(comparisons->pairing == PAIRING_SYSTEMS ? series->system : series->name);
}

/* The same for people, who know a revision by its name alone. */
static char *side_label(const Comparisons *comparisons, const ComparisonRow *row, SideName side)
{
    if (comparisons->revisions)
        return g_strdup(
            revision_label(parameters_get(&row->sides[side]->series->parameters, REVISION_PARAMETER)));
    return comparison_side_name(comparisons, row, side);
}

static bool side_varies(const Comparisons *comparisons, SideName side)
{
    if (comparisons->rows->len == 0 || comparisons->pairing == PAIRING_SIDES)
        return false;
    g_autofree char *first = comparison_side_name(comparisons, comparisons_row(comparisons, 0), side);
    for (guint i = comparisons->rows->len; i-- > 1;) {
        g_autofree char *name = comparison_side_name(comparisons, comparisons_row(comparisons, i), side);
        if (!g_str_equal(name, first))
            return true;
    }
    return false;
}

char *comparisons_side_name(const Comparisons *comparisons, SideName side)
{
    const Selection *selection = comparisons_selection(comparisons, side);
    if (comparisons->rows->len == 0)
        return g_strdup(selection->name);
    const ComparisonRow *first = comparisons_row(comparisons, 0);
    const Result *result = first->sides[side];
    if (side_varies(comparisons, side) && side == SIDE_B)
        return g_strdup(_("each of the others"));
    if (side_varies(comparisons, side))
        return g_strdup(comparisons->pairing == PAIRING_FIRST ? result->series->base_name
                                                              : _("the first of each"));
    if (comparisons->pairing != PAIRING_SIDES)
        return side_label(comparisons, first, side);
    if (selection->kind == SELECT_SYSTEM)
        return g_strdup_printf(_("the system %s"), selection->name);
    /* A benchmark that only has its campaign's or its file's name adds nothing to that. */
    if ((selection->kind == SELECT_BENCHMARK || comparisons->rows->len == 1) &&
        !g_str_equal(result->series->name, result->campaign->given_name))
        return g_strdup_printf(_("%s, in %s"), result->series->name,
                               selection->kind == SELECT_FILE ? selection->name : result->campaign->name);
    return g_strdup(selection->name);
}

/* The name for a sentence: in quotes if it has several words, and A or B if it is the other's too. */
static char *quote_side(const Comparisons *comparisons, const ComparisonRow *row, SideName side)
{
    if (comparisons->revisions)
        return side_label(comparisons, row, side);
    g_autofree char *own = comparison_side_name(comparisons, row, side),
                    *other = comparison_side_name(comparisons, row, SIDE_B - side);
    const bool is_long = MAX(strlen(own), strlen(other)) > LONGEST_NAME_IN_SENTENCE;
    if ((is_long && comparisons->pairing == PAIRING_SIDES) || g_str_equal(own, other) ||
        g_str_equal(own, "-"))
        return g_strdup(side == SIDE_A ? "A" : "B");
    g_autoptr(Abbreviator) names = abbreviator_new();
    abbreviator_add(names, own);
    abbreviator_add(names, other);
    g_autofree char *name = is_long ? abbreviator_fit(names, own, LONGEST_NAME_IN_SENTENCE) : g_strdup(own);
    return strchr(name, ' ') ? g_strdup_printf("\"%s\"", name) : g_steal_pointer(&name);
}

static char *outcome_phrase(const ComparisonRow *row)
{
    const Comparison *comparison = row->comparison;
    const char *unit = row->sides[SIDE_B]->metric->unit, *label = outcome_label(comparison->outcome, unit);
    if (comparison->failures == FAILURES_MORE)
        return g_strdup_printf(_("%s, fails more"), label);
    if (comparison->tail != OUTCOME_UNDECIDED)
        /* TRANSLATORS: as in "equivalent, tail slower". */
        return g_strdup_printf(_("%s, tail %s"), label, outcome_label(comparison->tail, unit));
    if (comparison->outcome != OUTCOME_UNDECIDED)
        return g_strdup(label);
    if (comparison->at_least[SIDE_A] || comparison->at_least[SIDE_B])
        return g_strdup(_("undecided, timed out"));
    if (isnan(comparison->runs_needed))
        return g_strdup(_("undecided, drifting"));
    return g_strdup_printf(_("undecided, ~%.0f runs"), comparison->runs_needed);
}

char *comparison_phrase(const ComparisonRow *row)
{
    g_autofree char *phrase = outcome_phrase(row);
    if (row->sides[SIDE_A]->problems || row->sides[SIDE_B]->problems)
        return g_strdup_printf("%s, %s", phrase, verdict_label(VERDICT_BROKEN));
    return g_steal_pointer(&phrase);
}

static char *describe_winner(const Comparison *comparison, const char *unit, const char *a, const char *b)
{
    const double ratio = comparison->ratio;
    const bool slower = comparison->outcome == OUTCOME_SLOWER;
    if (!(ratio > 0))
        return g_strdup_printf(slower ? _("%s is worse than %s; a median of 0 or less gives no ratio.")
                                      : _("%s is better than %s; a median of 0 or less gives no ratio."),
                               b, a);
    const UnitText interval = format_interval_like(ratio, comparison->interval, false);
    g_autofree char *size = g_strdup_printf(is_factor(ratio) ? _("%s times") : "%s",
                                            format_like(ratio, comparison->interval, ratio, false).text);
    g_autofree char *bound = g_strdup_printf(
        comparison->at_least[SIDE_A] || comparison->at_least[SIDE_B] ? _("at least %s") : "%s", size);
    if (g_str_equal(unit, UNIT_SECONDS))
        return g_strdup_printf(slower ? _("%s is %s slower than %s (%s).")
                                      : _("%s is %s faster than %s (%s)."),
                               b, bound, a, interval.text);
    return g_strdup_printf(slower ? _("%s is %s worse than %s (%s).") : _("%s is %s better than %s (%s)."), b,
                           bound, a, interval.text);
}

static char *describe_median(const Comparison *comparison, const char *unit, const char *a, const char *b)
{
    const UnitText change = ratio_format_within(comparison->ratio, comparison->interval);
    const UnitText interval = ratio_format_interval(comparison->ratio, comparison->interval);
    if (comparison->outcome == OUTCOME_EQUIVALENT)
        return g_strdup_printf(_("%s is equivalent to %s: %s (%s), within the margin of %g%%."), b, a,
                               change.text, interval.text, comparison->options.margin_percent);
    if (comparison->outcome == OUTCOME_CHANGED)
        return g_strdup_printf(_("%s differs from %s by %s (%s)."), b, a, change.text, interval.text);
    if (comparison->outcome != OUTCOME_UNDECIDED)
        return describe_winner(comparison, unit, a, b);
    if (comparison->at_least[SIDE_A] || comparison->at_least[SIDE_B])
        return g_strdup_printf(
            _("%s against %s is undecided: runs that timed out hide the median. Raise the timeout."), b, a);
    if (isnan(comparison->interval.low) && !isnan(comparison->runs_needed))
        return g_strdup_printf(
            _("%s against %s is undecided: these runs give no interval. Take at least %.0f of each."), b, a,
            comparison->runs_needed);
    if (isnan(comparison->runs_needed))
        return g_strdup_printf(
            _("%s against %s is undecided: %s (%s). The level drifts by more than they differ; measure "
              "them in one campaign on one machine, where that cancels."),
            b, a, change.text, interval.text);
    return g_strdup_printf(
        _("%s against %s is undecided: %s (%s). About %.0f runs of each should decide it."), b, a,
        change.text, interval.text, comparison->runs_needed);
}

static char *describe_tail(const Comparison *comparison, const char *unit, const char *b)
{
    const QuantileShift *shift = &comparison->shifts[comparison->tail_shift];
    const bool bound = shift->at_least[SIDE_A] || shift->at_least[SIDE_B];
    g_autofree char *change = g_strdup_printf(bound ? _("at least %s") : "%s",
                                              ratio_format_within(shift->ratio, shift->interval).text);
    return g_strdup_printf(_("The tail of %s is %s: %s at %s."), b, outcome_label(comparison->tail, unit),
                           change, quantile_format(shift->probability).text);
}

static char *describe_more_failures(const Comparison *comparison, const char *a, const char *b)
{
    return g_strdup_printf(
        comparison->failures == FAILURES_MORE
            ? _("%s fails more often than %s: in %zu of %zu runs, against %zu of %zu.")
            : _("%s may fail more often than %s: it did in %zu of %zu runs, against %zu of %zu."),
        b, a, comparison->failed[SIDE_B], comparison->attempts[SIDE_B], comparison->failed[SIDE_A],
        comparison->attempts[SIDE_A]);
}

/* The worst news comes first. */
char *comparison_answer(const Comparisons *comparisons, const ComparisonRow *row)
{
    const Comparison *comparison = row->comparison;
    const char *unit = row->sides[SIDE_B]->metric->unit;
    g_autofree char *a = quote_side(comparisons, row, SIDE_A), *b = quote_side(comparisons, row, SIDE_B);
    g_autoptr(GPtrArray) sentences = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(sentences, describe_median(comparison, unit, a, b));
    if (comparison->method == METHOD_LOCKSTEP)
        g_ptr_array_add(sentences, g_strdup(_("That change was measured in lockstep.")));
    if (comparison->tail != OUTCOME_UNDECIDED) {
        const bool leads = comparison->tail == OUTCOME_SLOWER && comparison->outcome != OUTCOME_SLOWER;
        g_ptr_array_insert(sentences, leads ? 0 : -1, describe_tail(comparison, unit, b));
    }
    if (comparison->failures == FAILURES_MORE)
        g_ptr_array_insert(sentences, 0, describe_more_failures(comparison, a, b));
    g_ptr_array_add(sentences, NULL);
    return g_strjoinv(" ", (char **)sentences->pdata);
}

char *comparison_basis(const Comparison *comparison)
{
    GString *text = g_string_new(NULL);
    const size_t rounds = comparison->rounds;
    if (comparison->method == METHOD_LOCKSTEP)
        g_string_printf(
            text,
            _("The change comes from %zu lockstep rounds; times and quantiles come from %zu ordinary "
              "ones."),
            comparison->lockstep.rounds, rounds);
    else if (comparison->by_round)
        g_string_printf(text,
                        _("Paired over %zu rounds, with the change taken within each, where drift cancels."),
                        rounds);
    else if (comparison->method == METHOD_PAIRED)
        g_string_printf(text, ngettext("Paired over %zu round.", "Paired over %zu rounds.", rounds), rounds);
    else if (comparison->drift_percent > 0)
        g_string_printf(text, _("Not paired: the interval allows for a drift of %s seen within the sides."),
                        units_format_percent(comparison->drift_percent).text);
    else
        g_string_append(text, _("Not paired."));
    if (comparison->processes[SIDE_A] || comparison->processes[SIDE_B])
        g_string_append_printf(text, " %s",
                               comparison->method != METHOD_APART
                                   ? _("Values of one round count as one observation.")
                                   : _("Values of one process count as one observation."));
    if (comparison->options.sequential)
        g_string_append_printf(text, " %s",
                               _("The interval is wider so that it holds however often it is looked at."));
    if (comparison->effect != EFFECT_UNKNOWN && comparison->method != METHOD_LOCKSTEP) {
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("Effect size: %s (Cliff's delta %+.2f)."),
                               effect_size_label(comparison->effect), comparison->cliffs_delta);
    }
    return g_string_free(text, FALSE);
}

/* "sort in new.txt", or the benchmark's name where that is enough. */
static char *full_name(const Comparisons *comparisons, const ComparisonRow *row, SideName side)
{
    const Series *series = row->sides[side]->series;
    const Selection *selection = comparisons_selection(comparisons, side);
    if (selection->kind == SELECT_SYSTEM || series_span_systems(selection->series))
        return g_strdup_printf(_("%s on %s"), series->name, series->system);
    if (comparisons->pairing == PAIRING_SIDES &&
        (selection->kind == SELECT_FILE || selection->kind == SELECT_CAMPAIGN))
        return g_strdup_printf(_("%s in %s"), series->name, selection->name);
    return g_strdup(series->name);
}

char *comparison_describe_failures(const Comparisons *comparisons, const ComparisonRow *row, SideName side)
{
    const RunTable *runs = row->sides[side]->runs;
    if (runs->failed == 0)
        return NULL;
    g_autofree char *name = full_name(comparisons, row, side);
    const size_t attempts = runs->good + runs->failed;
    if (runs->timed_out == 0 || row->sides[side]->metric != runs->metrics)
        return g_strdup_printf(_("%s: %zu of %zu runs failed, and are left out."), name, runs->failed,
                               attempts);
    if (runs->timed_out == runs->failed)
        return g_strdup_printf(_("%s: %zu of %zu runs timed out, and count as at least their limit."), name,
                               runs->failed, attempts);
    return g_strdup_printf(
        _("%s: %zu of %zu runs failed; the %zu that timed out count as at least their limit."), name,
        runs->failed, attempts, runs->timed_out);
}

/* For a result that failed or has no values. What a run printed is never quoted, as this goes into exports.
 */
static char *describe_unusable(const Result *result, const char *name, const char *metric)
{
    const Failure *last = result->runs->last_failure;
    g_autofree char *cause =
        withhold_quotation(result->series->failure, last && last->outcome == RUN_REPORTED);
    if (result->series->stop == STOP_FAILED || (result->runs->failed > 0 && result->runs->good == 0))
        return cause && *cause ? g_strdup_printf(_("%s failed: %s."), name, cause)
                               : g_strdup_printf(_("%s failed."), name);
    if (result->runs->count == 0)
        return g_strdup_printf(_("%s has no runs."), name);
    return g_strdup_printf(_("%s has no values of %s."), name, metric);
}

char *comparison_describe_left_out(const Comparisons *comparisons, const ComparisonRow *row)
{
    const Result *a = row->sides[SIDE_A], *b = row->sides[SIDE_B];
    const SideName side = b && (!comparisons_can_use(b) || b->runs->good == 0) ? SIDE_B : SIDE_A;
    g_autofree char *name = full_name(comparisons, row, side);
    if (side == SIDE_A && comparisons_can_use(a) && b)
        return g_strdup_printf(_("%s has %s in \"%s\", and the other side in \"%s\"."), name, row->metric,
                               a->metric->unit, b->metric->unit);
    return describe_unusable(row->sides[side], name, row->metric);
}

char *comparisons_overview(const Comparisons *comparisons)
{
    g_autoptr(GString) counts = g_string_new(NULL);
    size_t found[OUTCOME_COUNT] = {0}, tails = 0, failing = 0, same_memory = 0, other_metrics = 0;
    for (guint i = 0; i < comparisons->rows->len; i++) {
        const ComparisonRow *row = comparisons_row(comparisons, i);
        if (comparisons_same_memory(comparisons, row)) {
            same_memory++;
            continue;
        }
        other_metrics += row->metric != comparisons->metric;
        found[row->comparison->outcome]++;
        tails += row->comparison->tail == OUTCOME_SLOWER;
        failing += row->comparison->failures == FAILURES_MORE;
    }
    const char *unit = other_metrics ? "" : comparisons_row(comparisons, 0)->sides[SIDE_B]->metric->unit;
    for (Outcome outcome = OUTCOME_COUNT; outcome-- > 0;)
        if (found[outcome])
            g_string_append_printf(counts, "%s%zu %s", counts->len ? ", " : "", found[outcome],
                                   outcome_label(outcome, unit));
    if (tails)
        g_string_append_printf(counts, _("; %zu with a worse tail"), tails);
    if (failing)
        g_string_append_printf(counts, _("; %zu with more failures"), failing);
    g_autofree char *a = comparisons_side_name(comparisons, SIDE_A),
                    *b = comparisons_side_name(comparisons, SIDE_B);
    GString *text = g_string_new(NULL);
    if (side_varies(comparisons, SIDE_B))
        g_string_printf(text, _("Against %s: %s."), a, counts->str);
    else
        g_string_printf(text, _("%s against %s: %s."), b, a, counts->str);
    if (!isnan(comparisons->geometric_mean)) {
        g_string_append_c(text, ' ');
        const UnitText mean = ratio_format_change(comparisons->geometric_mean);
        if (comparisons->metrics[1])
            g_string_append_printf(text, _("The geometric mean of the changes in %s is %s."),
                                   comparisons->metric, mean.text);
        else
            g_string_append_printf(text, _("The geometric mean of the changes is %s."), mean.text);
    }
    if (same_memory)
        g_string_append_printf(text, " %s",
                               other_metrics ? _("Other allocations did not change.")
                                             : _("Allocations did not change."));
    return g_string_free(text, FALSE);
}

char *gate_describe_row(const Comparisons *comparisons, const ComparisonRow *row, GateFinding finding)
{
    const char *title = row->title;
    if (finding == GATE_MISSING && comparisons->revisions && !comparisons_can_use(row->sides[SIDE_A]))
        return comparison_describe_left_out(comparisons, row);
    if (finding == GATE_MISSING)
        return g_strdup_printf(_("%s is missing from B."), title);
    if (finding == GATE_FAILED || finding == GATE_NO_RUNS)
        return comparison_describe_left_out(comparisons, row);
    if (finding == GATE_NO_DIRECTION)
        return g_strdup_printf(_("%s: say which way %s should go, with \"varscope compare\" and --better "
                                 "higher or --better lower."),
                               title, comparisons->metric);
    if (finding == GATE_UNFINISHED) {
        const Campaign *campaign =
            row->sides[row->sides[SIDE_B]->campaign->state == CAMPAIGN_DONE ? SIDE_A : SIDE_B]->campaign;
        return g_strdup_printf(_("%s: the campaign %s is %s."), title, campaign->name,
                               campaign_state_label(campaign));
    }
    g_autofree char *a = quote_side(comparisons, row, SIDE_A), *b = quote_side(comparisons, row, SIDE_B);
    const char *unit = row->sides[SIDE_B]->metric->unit;
    g_autofree char *reason = NULL;
    if (finding == GATE_FAILS_MORE || finding == GATE_MAY_FAIL_MORE)
        reason = describe_more_failures(row->comparison, a, b);
    else if (finding == GATE_TAIL_SLOWER)
        reason = describe_tail(row->comparison, unit, b);
    else
        reason = describe_median(row->comparison, unit, a, b);
    return strstr(b, title) ? g_steal_pointer(&reason) : g_strdup_printf("%s: %s", title, reason);
}

char *gate_describe_result(const Result *result, const char *metric, GateFinding finding)
{
    g_autofree char *name = g_strdup_printf(_("%s in %s"), result->series->name, result->campaign->name);
    if (finding == GATE_FAILED || finding == GATE_NO_RUNS)
        return describe_unusable(result, name, metric);
    return g_strdup_printf(_("%s is %s."), name, verdict_label(result->verdict));
}
