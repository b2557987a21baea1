/* The order of runs on one machine. Every unfinished benchmark comes once in a round, in an order that
 * depends on the seed and the round alone, unless the budget is short. Where setups are rivals, a round has a
 * block of runs of each benchmark, and each setup has its runs at a stretch. A slow spell falls on a whole
 * block, so a comparison must count it as one observation, which it does with runs that share a round. */
#pragma once

#include "measure/schedule.h"
#include "measure/setups.h"

/* Each machine has its own, so that runs which are paired share a machine. */
typedef struct {
    gint64 number;
    GArray *due; /* the runs that are left of it, the next one last */
} Round;

void round_init(Round *round);
void round_clear(Round *round);

/* NULL if every run that is still wanted has been claimed. Release the claim when the run is back, or lost.
 */
Entry *round_claim(Round *round, Schedule *schedule, const Setups *setups);
void round_release(Entry *entry);

/* Whether it has had all its runs. */
bool round_is_over(const Round *round);

/* A round's runs count as taken together, so a break must end it. */
void round_abandon(Round *round);
