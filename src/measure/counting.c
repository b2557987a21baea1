#include "measure/counting.h"

#include <math.h>

/* The share of the time below which counting costs nothing. */
#define NEGLIGIBLE 0.002

/* Short runs are counted more often, as that takes no time to speak of. */
#define SHORT_RUN_S 0.05

enum {
    ENOUGH_TO_EXPLAIN = 30, /* counted runs, for telling the slow ones from the others */
    TIMED_FOR_EACH_IF_SHORT = 6,
    TIMED_FOR_EACH = 12,
    TIMED_FOR_EACH_LATER = 200,
};

/* Events that take turns could give odd and even runs different costs, however small. */
static bool is_free(const Counting *counting, const Counters *counters)
{
    return counters->turns == 1 && counting->time_s > 0 && counting->cost_s <= NEGLIGIBLE * counting->time_s;
}

static size_t counted_runs_due(const Counting *counting, const Counters *counters)
{
    const size_t spacing = counting->last_s < SHORT_RUN_S ? TIMED_FOR_EACH_IF_SHORT : TIMED_FOR_EACH;
    return counters->turns + MIN(counting->timed / spacing, ENOUGH_TO_EXPLAIN * counters->turns) +
           counting->timed / TIMED_FOR_EACH_LATER;
}

/* The last warm-up is not timed anyway, so a campaign of a few runs needs no run more. */
CountPlan counting_plan(const Counting *counting, const Counters *counters, size_t warmups_left)
{
    if (!counters_need_arming(counters))
        return COUNT_NOT;
    if (warmups_left > 0)
        return warmups_left == 1 && counting->counted == 0 ? COUNT_APART : COUNT_NOT;
    if (is_free(counting, counters))
        return COUNT_IN_TIMED_RUN;
    const bool due = counting->timed > 0 && !counting->counted_last &&
                     counting->counted < counted_runs_due(counting, counters);
    return due ? COUNT_APART : COUNT_NOT;
}

void counting_prepare(const Counting *counting, CountPlan plan, Launch *launch)
{
    launch->count = plan != COUNT_NOT;
    launch->rotation = counting->counted;
    launch->expected_s = counting->last_s;
}

void counting_add(Counting *counting, CountPlan plan, bool warmup, const LaunchResult *result)
{
    counting->counted_last = plan == COUNT_APART;
    counting->counted += plan == COUNT_APART;
    counting->timed += plan != COUNT_APART && !warmup;
    if (isnan(result->usage.user_s))
        return;
    counting->last_s = result->time_s;
    if (warmup) /* a cold run is longer than the others, and would hide their cost */
        return;
    counting->time_s += result->time_s;
    counting->cost_s += result->count_cost_s;
}
