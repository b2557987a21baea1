#include "view/lockstep.h"

#include "base/advice.h"
#include "base/error.h"
#include "base/text.h"

char *lockstep_describe_fallback(const Comparisons *comparisons, const ComparisonRow *row)
{
    static const char *const of_pair[] = {
        [LOCKSTEP_TOO_FEW] = N_("there are too few rounds to check it"),
        [LOCKSTEP_DEPENDS_ON_SLICE] = N_("its ratio depends on the length of the slices, as when one side "
                                         "evicts the other's data from the cache"),
        [LOCKSTEP_LARGE_CHANGE] = N_("the change is large, and unlike programs disturb each other's caches"),
        [LOCKSTEP_UNEVEN] =
            N_("noise falls unevenly on the two sides, as when only one depends on the cache"),
        [LOCKSTEP_CONTRADICTED] = N_("its ratio contradicts that of the ordinary rounds"),
        [LOCKSTEP_COLLIDES] =
            N_("the two sides cannot be alive at once, because of their setups, \"prepare\" "
               "or output"),
    };
    const LockstepFinding *finding = &row->comparison->lockstep;
    const char *name = row->sides[finding->side]->series->name;
    g_autofree char *reason = NULL;
    if (finding->state == LOCKSTEP_SLEEPS)
        reason = g_strdup_printf(_("\"%s\" sleeps, or waits for another process"), name);
    else if (finding->state == LOCKSTEP_WAITS_FOR_IO)
        reason = g_strdup_printf(_("\"%s\" waits for I/O"), name);
    else if (finding->state == LOCKSTEP_SEVERAL_CPUS)
        reason = g_strdup_printf(_("\"%s\" uses several CPUs"), name);
    else if (finding->state == LOCKSTEP_FAILS)
        reason = g_strdup_printf(_("\"%s\" failed"), name);
    else if (of_pair[finding->state])
        reason = g_strdup(_(of_pair[finding->state]));
    if (!reason)
        return NULL;
    if (comparisons->rows->len == 1)
        return g_strdup_printf(_("Lockstep is not used: %s. The answer comes from the ordinary rounds."),
                               reason);
    return g_strdup_printf(
        _("Lockstep is not used for \"%s\": %s. The answer comes from the ordinary rounds."), row->title,
        reason);
}

char *lockstep_describe_offer(const Comparisons *comparisons)
{
    const Campaign *campaign = comparisons->lockstep_offer;
    if (!campaign)
        return NULL;
    g_autofree char *name = text_quote_word(campaign->name);
    return g_strdup_printf(
        advice_with_store(_("Lockstep should decide it far sooner, if both sides may be alive at once: "
                            "varscope resume --lockstep %s")),
        name);
}

char *lockstep_describe_use(const Comparisons *comparisons)
{
    guint count = 0;
    for (guint i = 0; i < comparisons->rows->len; i++)
        count += comparisons_row(comparisons, i)->comparison->method == METHOD_LOCKSTEP;
    return count ? g_strdup_printf(
                       _("Changes from lockstep rounds: %u of %u. The times come from ordinary ones."), count,
                       comparisons->rows->len)
                 : NULL;
}
