#include "results/verdict.h"

#include "base/error.h"
#include "base/units.h"

#include <math.h>

static const struct {
    const char *name, *symbol;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_PENDING] = {N_("pending"), "…"},   [VERDICT_STABLE] = {N_("stable"), "✓"},
    [VERDICT_UNSTABLE] = {N_("unstable"), "!"}, [VERDICT_DRIFTING] = {N_("drifting"), "~"},
    [VERDICT_FAILED] = {N_("failed"), "✗"},
};

const char *verdict_name(Verdict verdict)
{
    return verdicts[verdict].name;
}

const char *verdict_label(Verdict verdict)
{
    return _(verdicts[verdict].name);
}

const char *verdict_symbol(Verdict verdict)
{
    return verdicts[verdict].symbol;
}

Verdict verdict_of_summary(const Summary *summary)
{
    if (summary->n < SUMMARY_MIN_RUNS || isnan(summary->variability_percent))
        return VERDICT_PENDING;
    if (summary->drift.found)
        return VERDICT_DRIFTING;
    const bool stable =
        summary->variability_percent < summary->rule.threshold_percent || summary->min == summary->max;
    return stable ? VERDICT_STABLE : VERDICT_UNSTABLE;
}

Verdict verdict_of_benchmark(const Series *benchmark, const Summary *summary)
{
    if (benchmark->stop == STOP_FAILED)
        return VERDICT_FAILED;
    if (benchmark->stop == STOP_NONE || benchmark->stop == STOP_PREDICTED_UNSTABLE ||
        (benchmark->stop == STOP_USER && benchmark->good_runs < benchmark->min_runs))
        return VERDICT_PENDING;
    return verdict_of_summary(summary);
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
    return isnan(summary->runs_needed) ? NAN : fmax(summary->runs_needed - (double)summary->n, owed);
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

char *verdict_measuring_phrase(const Series *benchmark, const Summary *summary, double affordable_runs,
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
    return summary->n >= SUMMARY_MIN_RUNS &&
           (benchmark->stop != STOP_USER || benchmark->good_runs >= benchmark->min_runs);
}

static char *pending_phrase(const Series *benchmark, const Summary *summary, bool running)
{
    if (benchmark->stop == STOP_NONE)
        return running ? verdict_measuring_phrase(benchmark, summary, INFINITY, false)
                       : g_strdup(_("pending, unfinished"));
    if (benchmark->stop == STOP_PREDICTED_UNSTABLE)
        return g_strdup(_("skipped on a prediction"));
    return g_strdup(has_enough_runs(benchmark, summary) ? _("pending, centred on 0")
                                                        : _("pending, too few runs"));
}

char *verdict_phrase(const Series *benchmark, const Summary *summary, bool running)
{
    const Verdict verdict = verdict_of_benchmark(benchmark, summary);
    const size_t modes = summary->modes.count;
    if (verdict == VERDICT_PENDING)
        return pending_phrase(benchmark, summary, running);
    if (verdict == VERDICT_FAILED && benchmark->failure)
        return g_strdup_printf(_("failed: %s"), benchmark->failure);
    if (verdict == VERDICT_DRIFTING)
        return g_strdup_printf(_("drifting by %s"), units_format_percent(summary->drift.size_percent).text);
    if (verdict == VERDICT_STABLE && modes > 1)
        return g_strdup_printf(ngettext("stable, %zu mode", "stable, %zu modes", modes), modes);
    if (verdict == VERDICT_UNSTABLE && modes > 1)
        return g_strdup_printf(ngettext("unstable, %zu mode", "unstable, %zu modes", modes), modes);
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

static char *drift_sentence(const Summary *summary)
{
    const Drift *drift = &summary->drift;
    const UnitText size = units_format_percent(drift->size_percent), limit = limit_text(summary);
    if (drift->kind == DRIFT_STEP)
        return g_strdup_printf(
            drift->rising ? _("The level stepped up by %s after run %zu, more than the limit of %s.")
                          : _("The level stepped down by %s after run %zu, more than the limit of %s."),
            size.text, drift->step_after, limit.text);
    if (drift->kind == DRIFT_TREND)
        return g_strdup_printf(
            drift->rising
                ? _("The level rose by %s of the median from first run to last, more than the limit of %s.")
                : _("The level fell by %s of the median from first run to last, more than the limit of %s."),
            size.text, limit.text);
    return g_strdup_printf(
        _("Runs come in high and low spells, which can move the median by %s, more than the limit of %s."),
        size.text, limit.text);
}

/* What the statistics say, whether or not the benchmark has ended. */
static char *evidence(const Summary *summary)
{
    if (summary->n < SUMMARY_MIN_RUNS)
        return g_strdup_printf(ngettext("There is %zu good run, and a verdict needs %d.",
                                        "There are %zu good runs, and a verdict needs %d.", summary->n),
                               summary->n, SUMMARY_MIN_RUNS);
    if (isnan(summary->variability_percent))
        return g_strdup(_("The values are centred on 0, so their spread cannot be given as a percentage."));
    return summary->drift.found ? drift_sentence(summary) : measure_sentence(summary);
}

/* A second sentence, or NULL. */
static char *remark(const Series *benchmark, const Summary *summary, bool running)
{
    const size_t modes = summary->modes.count;
    if (benchmark->stop == STOP_NONE)
        return g_strdup(running ? _("Measuring goes on.") : _("Measuring has not finished."));
    if (benchmark->stop == STOP_PREDICTED_UNSTABLE)
        return g_strdup(_("It was skipped on a prediction, so it has no verdict."));
    if (summary->n >= SUMMARY_MIN_RUNS && !has_enough_runs(benchmark, summary))
        return g_strdup_printf(ngettext("It was stopped before its minimum of %zu run.",
                                        "It was stopped before its minimum of %zu runs.",
                                        benchmark->min_runs),
                               benchmark->min_runs);
    if (summary->drift.found)
        return g_strdup(_("Measuring again may give another median."));
    if (modes > 1)
        return g_strdup_printf(ngettext("The runs fall into %zu group, which one number hides.",
                                        "The runs fall into %zu groups, which one number hides.", modes),
                               modes);
    if (isfinite(summary->drift.size_percent))
        return g_strdup_printf(
            _("The level moves with time, but only by %s. The interval shown allows for that."),
            units_format_percent(summary->drift.size_percent).text);
    return NULL;
}

char *verdict_reason(const Series *benchmark, const Summary *summary, bool running)
{
    if (benchmark->stop == STOP_FAILED)
        return benchmark->failure ? g_strdup_printf(_("The benchmark failed: %s."), benchmark->failure)
                                  : g_strdup(_("The benchmark failed."));
    g_autofree char *first = evidence(summary);
    g_autofree char *second = remark(benchmark, summary, running);
    return g_strjoin(" ", first, second, NULL);
}

static char *unstable_advice(const Summary *summary)
{
    const size_t needed = rounded_runs(summary->runs_needed);
    if (summary->rule.measure == MEASURE_RMAD)
        return g_strdup(
            _("More runs will not lower rmad. See `varscope doctor` for what makes this machine noisy."));
    if (needed == 0)
        return g_strdup(_("More runs are unlikely to reach the limit. See `varscope doctor` for what makes "
                          "this machine noisy."));
    return g_strdup_printf(ngettext("About %zu run in all should reach the limit. Fewer may do on a quieter "
                                    "machine: see `varscope doctor`.",
                                    "About %zu runs in all should reach the limit. Fewer may do on a quieter "
                                    "machine: see `varscope doctor`.",
                                    needed),
                           needed);
}

char *verdict_advice(const Series *benchmark, const Summary *summary)
{
    const Verdict verdict = verdict_of_benchmark(benchmark, summary);
    if (verdict == VERDICT_DRIFTING)
        return g_strdup(
            _("Quote the wider interval. A comparison with benchmarks interleaved in the same campaign is "
              "still valid. See `varscope doctor` for what makes this machine drift."));
    return verdict == VERDICT_UNSTABLE ? unstable_advice(summary) : NULL;
}
