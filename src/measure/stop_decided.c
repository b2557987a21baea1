#include "measure/stop_decided.h"

#include "results/comparison.h"

/* Keeps the cost of looking proportional to the number of runs. */
enum { LOOKS_PER_DOUBLING = 20 };

static Entry *entry_at(const Schedule *schedule, guint index)
{
    return schedule->entries->pdata[index];
}

static bool is_measuring(const Entry *entry)
{
    return entry->benchmark->stop == STOP_NONE;
}

static Entry *baseline_of(const Schedule *schedule, const Entry *entry)
{
    guint index = 0;
    while (!g_str_equal(entry_at(schedule, index)->benchmark->system, entry->benchmark->system))
        index++;
    return entry_at(schedule, index);
}

/* Whether a comparison that `entry` is a side of can still get runs on its other side. */
static bool is_awaited(const Schedule *schedule, const Entry *entry)
{
    const Entry *baseline = baseline_of(schedule, entry);
    if (entry != baseline)
        return is_measuring(baseline);
    for (guint i = 0; i < schedule->entries->len; i++) {
        const Entry *rival = entry_at(schedule, i);
        if (rival != entry && is_measuring(rival) && baseline_of(schedule, rival) == entry)
            return true;
    }
    return false;
}

StopReason stop_decided_filter(const Schedule *schedule, const Entry *entry, StopReason reason)
{
    const bool by_choice = reason == STOP_STABLE || reason == STOP_OUT_OF_REACH;
    return schedule->spec->until_decided && by_choice && is_awaited(schedule, entry) ? STOP_NONE : reason;
}

static bool has_minimum(const Entry *entry)
{
    return is_measuring(entry) && entry->benchmark->good_runs >= entry->benchmark->min_runs;
}

static size_t count_rivals(const Schedule *schedule)
{
    size_t count = 0;
    for (guint i = 0; i < schedule->entries->len; i++)
        count += baseline_of(schedule, entry_at(schedule, i)) != entry_at(schedule, i);
    return count;
}

static bool finish_if_decided(Schedule *schedule, Entry *rival, size_t tests, GError **error)
{
    Entry *baseline = baseline_of(schedule, rival);
    if (rival == baseline || !has_minimum(rival) || !has_minimum(baseline))
        return true;
    g_autoptr(RunTable) a = store_load_runs(schedule->store, baseline->benchmark->id, LOAD_TIME_ONLY, error);
    g_autoptr(RunTable) b =
        a ? store_load_runs(schedule->store, rival->benchmark->id, LOAD_TIME_ONLY, error) : NULL;
    if (!b)
        return false;
    const ComparisonOptions options = {.margin_percent = schedule->spec->margin_percent,
                                       .together = true,
                                       .sequential = true,
                                       .tests = tests};
    if (!comparison_is_decided(a, b, &options))
        return true;
    return schedule_finish(schedule, rival, STOP_DECIDED, NULL, error) &&
           (is_awaited(schedule, baseline) || schedule_finish(schedule, baseline, STOP_DECIDED, NULL, error));
}

bool stop_decided_look(Schedule *schedule, const Round *round, GError **error)
{
    if (!schedule->spec->until_decided || round->number % (1 + round->number / LOOKS_PER_DOUBLING) != 0)
        return true;
    for (guint i = 0; i < round->due->len; i++)
        if (is_measuring(round->due->pdata[i]))
            return true;
    const size_t tests = count_rivals(schedule);
    for (guint i = 0; i < schedule->entries->len; i++)
        if (!finish_if_decided(schedule, entry_at(schedule, i), tests, error))
            return false;
    return true;
}
