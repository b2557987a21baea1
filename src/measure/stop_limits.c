/* Stops a benchmark that keeps failing, or has reached its maximum of runs. */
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
    const StopReason reason = benchmark->min_runs == benchmark->max_runs ? STOP_EXACT_RUNS : STOP_MAX_RUNS;
    return runs_left(entry) > 0 || schedule_finish(schedule, entry, reason, NULL, error);
}

const StopRule stop_rule_limits = {.after_run = after_run, .runs_left = runs_left};
