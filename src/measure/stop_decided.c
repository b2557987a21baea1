/* With `until_decided`, stops a benchmark whose comparisons are all decided. The intervals hold at every
 * look, so looking often does not raise the error rate. */
#include "measure/stop_rules.h"
#include "results/comparison.h"

/* Keeps the cost of looking proportional to the number of runs. */
enum { LOOKS_PER_DOUBLING = 20 };

static bool has_minimum(const Entry *entry)
{
    return entry->benchmark->stop == STOP_NONE && entry->benchmark->good_runs >= entry->benchmark->min_runs;
}

static bool finish_unless_awaited(Schedule *schedule, Entry *entry, GError **error)
{
    return !has_minimum(entry) || schedule_is_awaited(schedule, entry) ||
           schedule_finish(schedule, entry, STOP_DECIDED, NULL, error);
}

static bool look_at(const Schedule *schedule, EntryPair *pair, GError **error)
{
    ComparisonOptions options = schedule_comparison_options(schedule, pair);
    options.metric = spec_sampled_metric(schedule->spec);
    if (options.metric) /* lockstep rounds give times alone */
        options.lockstep = NULL;
    g_autoptr(RunTable) a = stop_rules_judged_runs(schedule, pair->a, true, error);
    g_autoptr(RunTable) b = a ? stop_rules_judged_runs(schedule, pair->b, true, error) : NULL;
    pair->is_decided = b && comparison_is_decided(a, b, &options);
    return b != NULL;
}

static bool after_round(Schedule *schedule, GError **error)
{
    const CampaignSpec *spec = schedule->spec;
    if (!spec->until_decided || schedule->round < schedule->next_decision)
        return true;
    schedule->next_decision = schedule->round + 1 + schedule->round / LOOKS_PER_DOUBLING;
    GArray *pairs = schedule->pairs;
    for (guint i = 0; i < pairs->len; i++) {
        EntryPair *pair = &g_array_index(pairs, EntryPair, i);
        if (has_minimum(pair->a) && has_minimum(pair->b) && !look_at(schedule, pair, error))
            return false;
    }
    for (guint i = 0; i < pairs->len; i++) {
        const EntryPair *pair = &g_array_index(pairs, EntryPair, i);
        if (pair->is_decided && (!finish_unless_awaited(schedule, pair->b, error) ||
                                 !finish_unless_awaited(schedule, pair->a, error)))
            return false;
    }
    return true;
}

const StopRule stop_rule_decided = {.after_round = after_round};
