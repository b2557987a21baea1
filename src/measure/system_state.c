#include "measure/system_state.h"

#include "measure/budget.h"

#include <math.h>

SystemState *system_state_new(Store *store, const Campaign *campaign, const CampaignContext *context,
                              GError **error)
{
    double saved_s = NAN;
    g_autoptr(Schedule) schedule =
        schedule_load(store, campaign->id, context->system->name, context->setup->spec, error);
    if (!schedule || !store_system_time(store, campaign->id, schedule->system, &saved_s, error))
        return NULL;
    schedule->elapsed_s = fmax(saved_s, 0);
    const char *name = schedule->system;
    SystemState *system = g_new(SystemState, 1);
    *system = (SystemState){.context = *context,
                            .workers = g_ptr_array_new_with_free_func((GDestroyNotify)worker_free),
                            .saved_s = saved_s};
    system->context.kinds.schedule = schedule;
    system->context.schedule = g_steal_pointer(&schedule);
    const size_t count = transport_of(context->system)->count_machines(context->system);
    for (size_t slot = 0; slot < count; slot++) {
        Node *node = node_new(store, campaign, name, &(Route){.system = context->system, .slot = slot},
                              context->setup);
        g_ptr_array_add(system->workers, worker_new(&system->context, node));
    }
    return system;
}

void system_state_free(SystemState *system)
{
    g_ptr_array_unref(system->workers);
    kind_state_clear(&system->context.kinds);
    schedule_free(system->context.schedule);
    g_free(system);
}

void system_state_recover(SystemState *system)
{
    for (guint i = 0; !isnan(system->saved_s) && i < system->workers->len; i++)
        worker_recover(system->workers->pdata[i]);
}

static const NodeStatus *status_of(const SystemState *system, guint slot)
{
    return node_status(worker_node(system->workers->pdata[slot]));
}

static size_t count_in_state(const SystemState *system, NodeState state)
{
    size_t count = 0;
    for (guint i = 0; i < system->workers->len; i++)
        count += status_of(system, i)->state == state;
    return count;
}

static size_t count_busy(const SystemState *system)
{
    size_t count = 0;
    for (guint i = 0; i < system->workers->len; i++)
        count += worker_is_busy(system->workers->pdata[i]);
    return count;
}

bool system_state_advance(SystemState *system, NodeState permit, GError **error)
{
    Schedule *schedule = system->context.schedule;
    /* The default budget waits for a run to end; one that the user set does not. */
    const bool budget_applies =
        system_state_is_measuring(system) && permit == NODE_RUNNING &&
        (!schedule->spec->budget_spares_minimum || count_busy(system) < count_in_state(system, NODE_RUNNING));
    if (budget_applies && !budget_apply(schedule, error))
        return false;
    for (guint i = 0; i < system->workers->len; i++)
        if (!worker_advance(system->workers->pdata[i], permit, error))
            return false;
    if (!isnan(system->saved_s) || count_busy(system) == 0)
        return true;
    system->saved_s = 0;
    return store_set_system_time(schedule->store, schedule->campaign, schedule->system, 0, error);
}

void system_state_add_time(SystemState *system, double seconds)
{
    bool is_charged = false;
    for (guint i = 0; i < system->workers->len; i++)
        is_charged |= worker_is_charged(system->workers->pdata[i]);
    if (is_charged)
        system->context.schedule->elapsed_s += seconds;
}

bool system_state_save_time(SystemState *system, GError **error)
{
    const Schedule *schedule = system->context.schedule;
    const bool changed = schedule->elapsed_s > system->saved_s;
    if (changed)
        system->saved_s = schedule->elapsed_s;
    return !changed || store_set_system_time(schedule->store, schedule->campaign, schedule->system,
                                             schedule->elapsed_s, error);
}

const char *system_state_fault(const SystemState *system)
{
    const bool stuck = system->context.schedule->unfinished > 0 &&
                       status_of(system, 0)->state == NODE_FAILED &&
                       count_in_state(system, NODE_FAILED) == system->workers->len;
    return stuck ? status_of(system, 0)->fault : NULL;
}

bool system_state_has_work(const SystemState *system)
{
    return system->context.schedule->unfinished > 0 && !system_state_fault(system);
}

bool system_state_is_measuring(const SystemState *system)
{
    return system_state_has_work(system) &&
           count_in_state(system, NODE_WAITING) + count_in_state(system, NODE_FAILED) < system->workers->len;
}

bool system_state_is_busy(const SystemState *system)
{
    return count_busy(system) > 0;
}

bool system_state_is_connected(const SystemState *system)
{
    for (guint i = 0; i < system->workers->len; i++)
        if (node_connection(worker_node(system->workers->pdata[i])))
            return true;
    return false;
}

double system_state_remaining_s(const SystemState *system)
{
    const size_t machines = MAX(count_in_state(system, NODE_RUNNING), 1);
    return system_state_has_work(system) ? budget_remaining_s(system->context.schedule, machines) : 0;
}

double system_state_longest_s(const SystemState *system)
{
    return system_state_has_work(system) ? budget_longest_s(system->context.schedule, system->workers->len)
                                         : 0;
}
