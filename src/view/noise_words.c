#include "view/noise_words.h"

#include "base/advice.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>

const char *drift_cause_label(DriftCause cause)
{
    static const char *const labels[CAUSE_COUNT] = {
        [CAUSE_MACHINE] = N_("machine"), [CAUSE_BENCHMARK] = N_("itself"), [CAUSE_WARM_UP] = N_("warm-up")};
    return labels[cause] ? _(labels[cause]) : NULL;
}

static char *machine_sentence(const Noise *noise)
{
    g_autofree char *cause =
        noise->cause == CAUSE_MACHINE
            ? g_strdup(_("It is the machine."))
            : g_strdup_printf(_("%.0f%% of the variation is the machine's."), noise->machine_percent);
    if (isnan(noise->median))
        return g_steal_pointer(&cause);
    return g_strdup_printf(noise->stable_if_steady
                               ? _("%s Adjusted median %s (%s), stable on a steady machine.")
                               : _("%s Adjusted median %s (%s), still not stable."),
                           cause, units_format(noise->median, UNIT_SECONDS).text,
                           units_format_range(noise->interval.low, noise->interval.high, UNIT_SECONDS).text);
}

char *noise_sentence(const Result *result)
{
    const Noise *noise = &result->noise;
    const UnitText change = units_format_percent(fabs(noise->own_change_percent));
    if (noise->cause == CAUSE_BENCHMARK)
        return g_strdup_printf(
            noise->own_change_percent > 0
                ? _("It is the benchmark: it gets %s slower, beyond what the machine explains.")
                : _("It is the benchmark: its time falls by %s, beyond what the machine explains."),
            change.text);
    if (noise->cause == CAUSE_WARM_UP)
        return g_strdup_printf(ngettext("It warms up: its time falls by %s in the first %zu run.",
                                        "It warms up: its time falls by %s in the first %zu runs.",
                                        noise->warm_up_runs),
                               change.text, noise->warm_up_runs);
    if (result_is_unsteady(result) && noise_blames_machine(noise))
        return machine_sentence(noise);
    if (result->verdict == VERDICT_DRIFTING && noise->slowdown)
        return g_strdup(noise->from_probes
                            ? _("The cause is unknown: the machine's probes do not explain it.")
                            : _("The cause is unknown: the other benchmarks do not share it."));
    return NULL;
}

char *noise_advice(const Result *result)
{
    const Noise *noise = &result->noise;
    if (noise->cause == CAUSE_BENCHMARK)
        return g_strdup(
            _("Each run meets what the last one left: look for a leak, a growing file or a cache, and "
              "reset it with --prepare."));
    if (noise->cause == CAUSE_WARM_UP)
        return g_strdup(_("The first runs are a warm-up: leave them out with --warmup auto."));
    if (noise_blames_neighbour(noise))
        return g_strdup_printf(
            _("\"%s\" was busy on the machine: measure again without it. Comparisons within "
              "this campaign still hold."),
            noise->busy);
    if (noise_clears_machine(noise))
        return g_strdup(_("The CPU's speed explains little: the runs differ by themselves, or by a disk or a "
                          "network. Quote the interval with the median."));
    if (noise->cause != CAUSE_MACHINE)
        return NULL;
    g_autofree char *name = text_quote_word(result->campaign->name);
    return g_strdup_printf(
        advice_with_store(
            _("The machine changed speed. Comparisons within this campaign still hold. To look for a "
              "disturbed stretch: varscope leave-out %s")),
        name);
}

void noise_add_facts(const Noise *noise, Facts *facts)
{
    if (!noise->slowdown)
        return;
    const bool of_drift = noise->cause == CAUSE_MACHINE;
    if (of_drift)
        facts_add(facts, _("machine"), STYLE_PLAIN, _("%.0f%% of drift"), noise->drift_percent)->optional = 1;
    facts_add(facts, of_drift ? "" : _("machine"), STYLE_PLAIN, _("%.0f%% of variation"),
              noise->machine_percent)
        ->optional = 1;
    if (noise_adjustment_matters(noise)) {
        facts_add_number(facts, _("adjusted"), STYLE_PREDICTED, noise->median, UNIT_SECONDS)->optional = 1;
        facts_add(facts, _("adj. CI"), STYLE_PREDICTED, "%s",
                  units_format_range(noise->interval.low, noise->interval.high, UNIT_SECONDS).text)
            ->optional = 2;
        facts_add(facts, _("adj. runs"), STYLE_PREDICTED, "%s",
                  noise->stable_if_steady ? _("stable") : _("not stable"))
            ->optional = 3;
    }
    if (noise->waited_percent >= 1)
        facts_add(facts, _("waited"), STYLE_PLAIN, _("%.0f%% of the time"), noise->waited_percent)->optional =
            4;
    if (noise->stolen_percent >= 1)
        facts_add(facts, _("stolen"), STYLE_PLAIN, _("%.0f%% of the time"), noise->stolen_percent)->optional =
            4;
    if (noise->busy)
        facts_add(facts, _("busy"), STYLE_WARNING, "%s", noise->busy)->optional = 3;
}

char *noise_tally_sentence(const NoiseTally *tally)
{
    const size_t own = tally->causes[CAUSE_BENCHMARK], warm = tally->causes[CAUSE_WARM_UP];
    const bool waited = tally->waited_percent >= NOTABLE_WAIT_PERCENT;
    if (tally->unsteady == 0 || (!waited && tally->mostly_machine + own + warm == 0))
        return NULL;
    GString *text = g_string_new(NULL);
    g_string_printf(text, ngettext("%zu of %zu is not stable", "%zu of %zu are not stable", tally->unsteady),
                    tally->unsteady, tally->judged);
    if (waited)
        g_string_append_printf(text, _(", and runs got %.0f%% of a CPU"), 100 - tally->waited_percent);
    if (waited && *tally->busy)
        g_string_append_printf(text, _(" beside \"%s\""), tally->busy);
    else if (waited && tally->stolen_percent >= 1)
        g_string_append_printf(text, _(" (the host took %.0f%%)"), tally->stolen_percent);
    const struct {
        size_t count;
        const char *words;
    } parts[] = {
        {tally->mostly_machine,
         ngettext("for %zu it is the machine", "for %zu it is the machine", tally->mostly_machine)},
        {own, ngettext("%zu changes by itself", "%zu change by themselves", own)},
        {warm, ngettext("%zu warms up", "%zu warm up", warm)},
        {tally->stable_if_steady,
         ngettext("%zu would be stable on a steady machine", "%zu would be stable on a steady machine",
                  tally->stable_if_steady)},
    };
    for (size_t i = 0, said = 0; i < G_N_ELEMENTS(parts); i++) {
        if (parts[i].count == 0)
            continue;
        g_string_append(text, said++ ? ", " : ": ");
        g_string_append_printf(text, parts[i].words, parts[i].count);
    }
    return g_string_free(g_string_append_c(text, '.'), FALSE);
}
