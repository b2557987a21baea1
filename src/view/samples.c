#include "view/samples.h"

#include "base/error.h"

void samples_add_facts(const Result *result, Facts *facts)
{
    const WarmUpTally *tally = &result->runs->warm_up;
    if (result->runs->of_samples)
        facts_add(facts, _("samples"), STYLE_PLAIN, "%zu", result->summary->n);
    else if (result->summary->processes > 0)
        facts_add(facts, _("processes"), STYLE_PLAIN, "%zu", result->summary->processes);
    if (result_never_settles(result))
        facts_add(facts, _("warm-up"), STYLE_WARNING, "%s", _("never ends"));
    else if (tally->left_out > 0)
        facts_add(facts, _("warm-up"), STYLE_PLAIN, _("%zu left out"), tally->left_out);
    else if (tally->was_sought)
        facts_add(facts, _("warm-up"), STYLE_PLAIN, "%s", _("none found"))->optional = 1;
}

static char *describe_cut(const RunTable *runs)
{
    const WarmUpTally *tally = &runs->warm_up;
    if (tally->series == 1 && !runs->of_samples)
        return g_strdup_printf(ngettext("The first %zu run is left out as warm-up.",
                                        "The first %zu runs are left out as warm-up.", tally->left_out),
                               tally->left_out);
    return g_strdup_printf(runs->of_samples
                               ? _("Warm-up is left out: %zu of %zu samples, at most %zu from a run.")
                               : _("Warm-up is left out: %zu of %zu values, at most %zu from a process."),
                           tally->left_out, runs->count, tally->longest);
}

char *warm_up_sentence(const Result *result)
{
    const RunTable *runs = result->runs;
    const WarmUpTally *tally = &runs->warm_up;
    g_autofree char *cut = tally->left_out > 0 ? describe_cut(runs) : NULL;
    if (tally->unsettled == 0)
        return g_steal_pointer(&cut);
    if (tally->series == 1)
        return g_strdup(
            _("There is no steady state: the level still moves at the end, so nothing is left out."));
    g_autofree char *unsettled = g_strdup_printf(
        runs->of_samples ? _("There is no steady state in %zu of %zu runs; nothing is left out there.")
                         : _("There is no steady state in %zu of %zu processes; nothing is left out there."),
        tally->unsettled, tally->series);
    return g_strjoin(" ", unsettled, cut, NULL);
}
