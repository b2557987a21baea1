/* One system while it is being measured: its schedule, its budget and its machines' workers. */
#pragma once

#include "measure/worker.h"

typedef struct {
    CampaignContext context;
    GPtrArray *workers;
    double saved_s; /* the schedule's elapsed time, as the store has it; NaN until some command has started */
} SystemState;

/* `context` comes with its system, setup and builder. These, and the rest, must outlive the result.
 */
SystemState *system_state_new(Store *store, const Campaign *campaign, const CampaignContext *context,
                              GError **error);
void system_state_free(SystemState *system);

/* After a supervisor has died: owes the cleanups, if anything was ever run here. */
void system_state_recover(SystemState *system);

/* Applies the budget, and lets every worker do what is due. `permit` is NODE_RUNNING, NODE_PAUSED, or
 * NODE_ENDED to clean up and leave. */
bool system_state_advance(SystemState *system, NodeState permit, GError **error);

void system_state_add_time(SystemState *system, double seconds);
bool system_state_save_time(SystemState *system, GError **error);

/* Whether it has runs to take, and some machine that has not been given up. */
bool system_state_has_work(const SystemState *system);

/* Whether it has work, and does not only wait for other campaigns. */
bool system_state_is_measuring(const SystemState *system);

/* Whether some command is running; whether some connection is left. */
bool system_state_is_busy(const SystemState *system);
bool system_state_is_connected(const SystemState *system);

/* Why its runs cannot be taken, or NULL. */
const char *system_state_fault(const SystemState *system);

/* NaN if unknown. */
double system_state_remaining_s(const SystemState *system);
double system_state_longest_s(const SystemState *system);
