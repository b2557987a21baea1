/* The lockstep rounds that one machine takes between its ordinary ones: how many, and what is kept of each.
 */
#pragma once

#include "measure/kind.h"
#include "measure/setups.h"
#include "remote/connection.h"

typedef struct {
    GArray *due;       /* of guint: indexes of the schedule's pairs, the next one last */
    size_t revision;   /* of the schedule, for which those hold */
    size_t prepared;   /* how many sides of the next round have had their `prepare` */
    double slice_s;    /* of the round in progress */
    bool swapped;      /* B had its first slice */
    double operations; /* that each side does in it: Go's b.N, or 1 */
    bool has_overhead;
    double overhead_s[SIDE_COUNT]; /* the CPU time of a process with almost none */
} Lockstep;

/* Refuses a campaign that compares nothing on one machine, or whose sides cannot be alive at once. */
bool lockstep_check(Store *store, StoreId campaign, const CampaignSpec *spec, GError **error);

/* Gives a system's undecided pairs lockstep rounds until they are decided, even if they had finished. */
bool lockstep_take_up(Schedule *schedule, GError **error);

void lockstep_init(Lockstep *lockstep);
void lockstep_clear(Lockstep *lockstep);
void lockstep_abandon(Lockstep *lockstep);

/* Call when an ordinary round has ended. */
bool lockstep_plan(Lockstep *lockstep, Schedule *schedule, const Setups *setups, GError **error);

/* The pair whose round is next; NULL if an ordinary round is. */
EntryPair *lockstep_next(Lockstep *lockstep, const Schedule *schedule);

/* Starts that round. `launches` are those of A's and B's ordinary runs. */
void lockstep_launch(Lockstep *lockstep, const Schedule *schedule, const Launch launches[2],
                     Connection *connection);

/* Takes the result of that. */
bool lockstep_take_result(Lockstep *lockstep, Schedule *schedule, const LaunchResult *result, GError **error);
