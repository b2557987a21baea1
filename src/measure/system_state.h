/* One system while it is being measured: its schedule, its budget and its machines' workers. */
#pragma once

#include "measure/worker.h"

typedef struct {
    CampaignContext crew;
    GPtrArray *workers;
    double saved_s; /* the schedule's elapsed time, as the store has it; NaN until some command has started */
} SystemState;

/* `crew` comes with its system, setup, builder and source. These, and the rest, must outlive the site. */
SystemState *system_state_new(Store *store, const Campaign *campaign, const CampaignContext *crew,
                              GError **error);
void system_state_free(SystemState *site);

/* After a supervisor has died: owes the cleanups, if anything was ever run here. */
void system_state_recover(SystemState *site);

/* Applies the budget, and lets every worker do what is due. */
bool system_state_advance(SystemState *site, bool paused, GError **error);

void system_state_add_time(SystemState *site, double seconds);
bool system_state_save_time(SystemState *site, GError **error);

/* Whether it has runs to take, and some machine that has not been given up. */
bool system_state_has_work(const SystemState *site);

/* Whether it has work, and does not only wait for other campaigns. */
bool system_state_is_measuring(const SystemState *site);

/* Whether some command is running; whether some connection is left. */
bool system_state_is_busy(const SystemState *site);
bool system_state_is_connected(const SystemState *site);

/* Why its runs cannot be taken, or NULL. */
const char *system_state_fault(const SystemState *site);

/* NaN if unknown. */
double system_state_remaining_s(const SystemState *site);
