/* One system while it is being measured: its schedule, its turn, its budget and its machines' workers. */
#pragma once

#include "measure/worker.h"

typedef struct {
    Crew crew;
    GPtrArray *workers;
    const char *place; /* where it takes turns, or NULL */
    bool has_turn;
    int turn_lock;             /* held with the turn, if there is a place; else -1 */
    double elapsed_s, saved_s; /* while it had its turn and a machine to measure on */
} Site;

/* `crew` comes with its system, outfit, builder and source. These, and the rest, must outlive the site. */
Site *site_new(Store *store, const Campaign *campaign, const Crew *crew, GError **error);
void site_free(Site *site);

/* `sites` are all those of the campaign. */
bool site_try_to_take_turn(Site *site, const GPtrArray *sites, GError **error);
void site_give_up_turn(Site *site);

/* Applies the budget, and lets every worker do what is due. */
bool site_advance(Site *site, bool paused, GError **error);

void site_add_time(Site *site, double seconds);
bool site_save_time(Site *site, GError **error);

/* Whether it has runs to take, and some machine that has not been given up. */
bool site_has_work(const Site *site);

/* Whether some command is running; whether some connection is left. */
bool site_is_busy(const Site *site);
bool site_is_connected(const Site *site);

/* Why its runs cannot be taken, or NULL. */
const char *site_fault(const Site *site);

/* NaN if unknown. */
double site_remaining_s(const Site *site);
