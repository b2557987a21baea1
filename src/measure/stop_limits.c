/* Stops a benchmark that keeps failing, is broken, or has reached its maximum of runs. */
#include "measure/stop_rules.h"

#include <math.h>

enum { FAILURES_FROM_THE_START = 3, FAILURES_IN_A_ROW = 10 };

static double runs_left(const Entry *entry)
{
    const Series *benchmark = entry->benchmark;
    return fmax(0, (double)benchmark->max_runs - (double)(benchmark->good_runs + benchmark->failed_runs));
}

static bool after_run(Schedule *schedule, Entry *entry, const Run *run, GError **error)
{
    const Series *benchmark = entry->benchmark;
    const bool has_worked = benchmark->good_runs > 0;
    if ((run->outcome == RUN_NOT_STARTED && !has_worked) ||
        entry->runs->failed_in_row >= (has_worked ? FAILURES_IN_A_ROW : FAILURES_FROM_THE_START))
        return schedule_finish(schedule, entry, STOP_FAILED, NULL, error);
    /* More runs would not mend what runs have shown to be wrong, unless a comparison waits for them. */
    if (problems_shown_by_runs(benchmark->problems) && runs_left(entry) > 0 &&
        benchmark->good_runs >= benchmark->min_runs && !schedule->spec->until_decided)
        return schedule_finish(schedule, entry, STOP_BROKEN, NULL, error);
    const StopReason reason = benchmark->min_runs == benchmark->max_runs ? STOP_EXACT_RUNS : STOP_MAX_RUNS;
    return runs_left(entry) > 0 || schedule_finish(schedule, entry, reason, NULL, error);
}

const StopRule stop_rule_limits = {.after_run = after_run, .runs_left = runs_left};
