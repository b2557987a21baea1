/* Sharing a system's time among its benchmarks. doc/guide/running.md states the rules. */
#pragma once

#include "measure/schedule.h"

/* Takes out of `entries`, which are unfinished, those that should sit out the next round because the budget
 * cannot settle every verdict. The rest, never none, keep their order. */
void budget_plan_round(const Schedule *schedule, GPtrArray *entries);

/* How many more rounds of that cost, which is 0 if unknown, the budget is sure to cover. */
double budget_rounds_left(const Schedule *schedule, double round_s);

/* The timeout of a setup, or of anything else that is not charged; 0 for none. */
double budget_setup_limit_s(const Schedule *schedule);

/* How long the benchmark's next run may take before it is cut, so that the others get their share. Under a
 * budget that the user set, the limit of its first run covers the warm-ups too. */
double budget_run_limit_s(const Schedule *schedule, const Entry *entry);

/* Takes what was cut at that limit, or by the end of the budget. */
bool budget_take_cut(Schedule *schedule, Entry *entry, Cut cut, GError **error);

/* Finishes every benchmark that is subject to the budget, if it is spent. */
bool budget_apply(Schedule *schedule, GError **error);

/* The time until the schedule is finished; NaN until every unfinished benchmark has run once. */
double budget_remaining_s(const Schedule *schedule, size_t machines);

/* The same if every benchmark takes its most runs or uses up the budget, which is known before the first run.
 * NaN while Go benchmarks are being found, and where there is neither a budget nor a guess at a run's cost.
 */
double budget_longest_s(const Schedule *schedule, size_t machines);
