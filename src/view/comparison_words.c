#include "view/comparison_words.h"

#include "base/error.h"

#include <math.h>

static const struct {
    const char *name, *symbol, *timed_label, *other_label;
} outcomes[OUTCOME_COUNT] = {
    [OUTCOME_UNDECIDED] = {"undecided", "?", N_("undecided"), N_("undecided")},
    [OUTCOME_EQUIVALENT] = {"equivalent", "=", N_("equivalent"), N_("equivalent")},
    [OUTCOME_FASTER] = {"faster", "✓", N_("faster"), N_("better")},
    [OUTCOME_SLOWER] = {"slower", "✗", N_("slower"), N_("worse")},
};

const char *outcome_name(Outcome outcome)
{
    return outcomes[outcome].name;
}

const char *outcome_symbol(Outcome outcome)
{
    return outcomes[outcome].symbol;
}

const char *outcome_label(Outcome outcome, bool timed)
{
    return _(timed ? outcomes[outcome].timed_label : outcomes[outcome].other_label);
}

UnitText ratio_format(double ratio)
{
    UnitText out = {"–"};
    if (isfinite(ratio) && ratio != 0 && (fabs(ratio) < 0.01 || fabs(ratio) >= 1e6))
        g_snprintf(out.text, sizeof out.text, "%.2g", ratio);
    else if (isfinite(ratio))
        g_snprintf(out.text, sizeof out.text, "%.*f", ratio < 2 ? 3 : ratio < 10 ? 2 : 1, ratio);
    return out;
}

UnitText ratio_format_change(double ratio)
{
    UnitText out = {"–"};
    if (ratio >= 2 || ratio < 0.01)
        g_snprintf(out.text, sizeof out.text, "×%s", ratio_format(ratio).text);
    else if (isfinite(ratio))
        g_snprintf(out.text, sizeof out.text, "%+.1f%%", round(1000 * (ratio - 1)) / 10 + 0.0);
    return out;
}

UnitText ratio_format_interval(Interval interval)
{
    UnitText out = {"–"};
    if (isfinite(interval.low) && isfinite(interval.high))
        g_snprintf(out.text, sizeof out.text, "%s – %s", ratio_format(interval.low).text,
                   ratio_format(interval.high).text);
    return out;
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

static bool names_winner(Outcome outcome)
{
    return outcome == OUTCOME_FASTER || outcome == OUTCOME_SLOWER;
}

char *comparison_phrase(const Comparison *comparison, bool timed)
{
    const char *label = outcome_label(comparison->outcome, timed);
    if (comparison->tail != OUTCOME_UNDECIDED)
        /* TRANSLATORS: as in "equivalent, tail slower". */
        return g_strdup_printf(_("%s, tail %s"), label, outcome_label(comparison->tail, timed));
    if (comparison->outcome != OUTCOME_UNDECIDED)
        return g_strdup(label);
    if (isnan(comparison->runs_needed))
        return g_strdup(_("undecided, drifting"));
    return g_strdup_printf(_("undecided, ~%.0f runs"), comparison->runs_needed);
}

static char *describe_winner(const Comparison *comparison, bool timed)
{
    const double ratio = comparison->ratio;
    const bool slower = comparison->outcome == OUTCOME_SLOWER;
    const UnitText percent = units_format_percent(100 * fabs(ratio - 1));
    if (!(ratio > 0))
        return g_strdup(slower ? _("B is worse than A; a median of 0 or less gives no ratio.")
                               : _("B is better than A; a median of 0 or less gives no ratio."));
    if (timed && comparison->better == BETTER_LOWER && (ratio >= 2 || ratio <= 0.5))
        return g_strdup_printf(slower ? _("B is slower: it takes %s times as long as A.")
                                      : _("B is faster: A takes %s times as long."),
                               ratio_format(slower ? ratio : 1 / ratio).text);
    if (timed && comparison->better == BETTER_LOWER)
        return g_strdup_printf(slower ? _("B is slower: it takes %s more time than A.")
                                      : _("B is faster: it takes %s less time than A."),
                               percent.text);
    return g_strdup_printf(slower ? _("B is worse: its median is %s times that of A.")
                                  : _("B is better: its median is %s times that of A."),
                           ratio_format(ratio).text);
}

static char *describe_doubt(const Comparison *comparison)
{
    if (isnan(comparison->runs_needed))
        return g_strdup(
            _("Undecided: the level drifts by more than the sides differ, so more runs of this kind "
              "will not settle it. Drift cancels only between benchmarks that take turns on one machine, in "
              "one campaign."));
    if (isnan(comparison->interval.low))
        return g_strdup_printf(
            _("Undecided: these runs give no interval for the ratio. Take at least %.0f of each."),
            comparison->runs_needed);
    return g_strdup_printf(
        _("Undecided: B may be the same as A, or differ by more than %g%%. About %.0f runs of "
          "each, in all, should decide it."),
        comparison->options.margin_percent, comparison->runs_needed);
}

char *comparison_answer(const Comparison *comparison, bool timed)
{
    g_autofree char *answer = names_winner(comparison->outcome) ? describe_winner(comparison, timed)
                              : comparison->outcome == OUTCOME_UNDECIDED
                                  ? describe_doubt(comparison)
                                  : g_strdup_printf(_("The medians are equivalent: they differ by "
                                                      "no more than %g%%."),
                                                    comparison->options.margin_percent);
    if (comparison->tail == OUTCOME_UNDECIDED)
        return g_steal_pointer(&answer);
    const QuantileShift *shift = &comparison->shifts[comparison->tail_shift];
    g_autofree char *tail =
        g_strdup_printf(names_winner(comparison->outcome) ? _("The tail changed by another amount: %s at %s.")
                                                          : _("A change shows in the tail alone: %s at %s."),
                        ratio_format_change(shift->ratio).text, quantile_format(shift->probability).text);
    return g_strjoin(" ", answer, tail, NULL);
}

char *comparison_basis(const Comparison *comparison)
{
    GString *text = g_string_new(NULL);
    const size_t rounds = comparison->samples[SIDE_A]->count;
    if (comparison->by_round)
        g_string_printf(
            text,
            _("Paired over %zu rounds. The level moved between them, so the ratio is taken within "
              "each round, where that cancels."),
            rounds);
    else if (comparison->method == METHOD_PAIRED)
        g_string_printf(text, ngettext("Paired over %zu round.", "Paired over %zu rounds.", rounds), rounds);
    else if (comparison->drift_percent > 0)
        g_string_printf(text, _("Not paired: the interval allows for a drift of %s seen within the sides."),
                        units_format_percent(comparison->drift_percent).text);
    else
        g_string_append(text, _("Not paired."));
    if (comparison->processes[SIDE_A] || comparison->processes[SIDE_B])
        g_string_append_printf(text, " %s", _("Values of one process count as one observation."));
    if (comparison->options.sequential)
        g_string_append_printf(text, " %s",
                               _("The interval is wider so that it holds however often it is looked at."));
    if (comparison->effect != EFFECT_UNKNOWN) {
        g_string_append_c(text, ' ');
        g_string_append_printf(text, _("Effect size: %s (Cliff's delta %+.2f)."),
                               effect_size_label(comparison->effect), comparison->cliffs_delta);
    }
    return g_string_free(text, FALSE);
}
