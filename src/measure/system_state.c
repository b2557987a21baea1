#include "measure/system_state.h"

#include "measure/budget.h"

#include <math.h>

SystemState *system_state_new(Store *store, const Campaign *campaign, const CampaignContext *crew,
                              GError **error)
{
    double saved_s = NAN;
    g_autoptr(Schedule) schedule =
        schedule_load(store, campaign->id, crew->system->name, crew->setup->spec, error);
    if (!schedule || !store_system_time(store, campaign->id, schedule->system, &saved_s, error))
        return NULL;
    schedule->elapsed_s = fmax(saved_s, 0);
    const char *name = schedule->system;
    SystemState *site = g_new(SystemState, 1);
    *site = (SystemState){.crew = *crew,
                          .workers = g_ptr_array_new_with_free_func((GDestroyNotify)worker_free),
                          .saved_s = saved_s};
    site->crew.survey = go_survey_new(schedule, crew->source);
    site->crew.schedule = g_steal_pointer(&schedule);
    const size_t count = transport_of(crew->system)->count_machines(crew->system);
    for (size_t slot = 0; slot < count; slot++) {
        Node *node =
            node_new(store, campaign, name, &(Route){.system = crew->system, .slot = slot}, crew->setup);
        g_ptr_array_add(site->workers, worker_new(&site->crew, node));
    }
    return site;
}

void system_state_free(SystemState *site)
{
    g_ptr_array_unref(site->workers);
    go_survey_free(site->crew.survey);
    schedule_free(site->crew.schedule);
    g_free(site);
}

void system_state_recover(SystemState *site)
{
    for (guint i = 0; !isnan(site->saved_s) && i < site->workers->len; i++)
        worker_recover(site->workers->pdata[i]);
}

static const NodeStatus *status_of(const SystemState *site, guint slot)
{
    return node_status(worker_node(site->workers->pdata[slot]));
}

static size_t count_in_state(const SystemState *site, NodeState state)
{
    size_t count = 0;
    for (guint i = 0; i < site->workers->len; i++)
        count += status_of(site, i)->state == state;
    return count;
}

static size_t count_busy(const SystemState *site)
{
    size_t count = 0;
    for (guint i = 0; i < site->workers->len; i++)
        count += worker_is_busy(site->workers->pdata[i]);
    return count;
}

bool system_state_advance(SystemState *site, bool paused, GError **error)
{
    Schedule *schedule = site->crew.schedule;
    /* The default budget waits for a run to end; one that the user set does not. */
    const bool budget_applies =
        system_state_is_measuring(site) && !paused &&
        (!schedule->spec->budget_spares_minimum || count_busy(site) < count_in_state(site, NODE_RUNNING));
    if (budget_applies && !budget_apply(schedule, error))
        return false;
    const NodeState permit = paused ? NODE_PAUSED : NODE_RUNNING;
    for (guint i = 0; i < site->workers->len; i++)
        if (!worker_advance(site->workers->pdata[i], permit, error))
            return false;
    if (!isnan(site->saved_s) || count_busy(site) == 0)
        return true;
    site->saved_s = 0;
    return store_set_system_time(schedule->store, schedule->campaign, schedule->system, 0, error);
}

void system_state_add_time(SystemState *site, double seconds)
{
    bool is_charged = false;
    for (guint i = 0; i < site->workers->len; i++)
        is_charged |= worker_is_charged(site->workers->pdata[i]);
    if (is_charged)
        site->crew.schedule->elapsed_s += seconds;
}

bool system_state_save_time(SystemState *site, GError **error)
{
    const Schedule *schedule = site->crew.schedule;
    const bool changed = schedule->elapsed_s > site->saved_s;
    if (changed)
        site->saved_s = schedule->elapsed_s;
    return !changed || store_set_system_time(schedule->store, schedule->campaign, schedule->system,
                                             schedule->elapsed_s, error);
}

const char *system_state_fault(const SystemState *site)
{
    const bool stuck = site->crew.schedule->unfinished > 0 && status_of(site, 0)->state == NODE_FAILED &&
                       count_in_state(site, NODE_FAILED) == site->workers->len;
    return stuck ? status_of(site, 0)->fault : NULL;
}

bool system_state_has_work(const SystemState *site)
{
    return site->crew.schedule->unfinished > 0 && !system_state_fault(site);
}

bool system_state_is_measuring(const SystemState *site)
{
    return system_state_has_work(site) &&
           count_in_state(site, NODE_WAITING) + count_in_state(site, NODE_FAILED) < site->workers->len;
}

bool system_state_is_busy(const SystemState *site)
{
    return count_busy(site) > 0;
}

bool system_state_is_connected(const SystemState *site)
{
    for (guint i = 0; i < site->workers->len; i++)
        if (node_connection(worker_node(site->workers->pdata[i])))
            return true;
    return false;
}

double system_state_remaining_s(const SystemState *site)
{
    const size_t machines = MAX(count_in_state(site, NODE_RUNNING), 1);
    return system_state_has_work(site) ? budget_remaining_s(site->crew.schedule, machines)
                                       : 0;
}
