/* Who runs in a round when the budget cannot settle every verdict. doc/guide/running.md states the rule. */
#pragma once

#include "measure/schedule.h"

/* Takes out of `round`, an array of unfinished entries, those that should wait. The rest, never none, keep
 * their order. */
void budget_plan_round(GPtrArray *round, double budget_left_s);
