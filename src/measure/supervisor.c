#include "measure/supervisor.h"

#include "base/error.h"
#include "base/paths.h"
#include "measure/bisect.h"
#include "measure/builds.h"
#include "measure/change.h"
#include "measure/lockstep.h"
#include "measure/scratch.h"
#include "measure/system_state.h"
#include "store/requests.h"

#include <fcntl.h>
#include <math.h>
#include <unistd.h>

enum {
    LISTEN_INTERVAL_MS = 100,
    SAVE_INTERVAL_US = G_USEC_PER_SEC,
    PAUSE_PATIENCE_US = 3 * G_USEC_PER_SEC, /* with a run that a frozen link cannot abort */
    STORE_PATIENCE_S = 3600, /* a long import may hold the store, and nobody is there to try again */
    /* With this many machines, replies gather for a moment, as each wake-up costs a look at all of them. */
    CROWD = 32,
    GATHER_US = 1000,
};

typedef struct {
    Store *store;
    Campaign *campaign;
    CampaignSpec *spec;
    char *scratch;
    Manifest *manifest;
    ConnectionSetup setup;
    GoBuilder *builder;
    Builds *builds;
    GPtrArray *systems;
    GPtrArray *schedules; /* of those, which own them */
    GPtrArray *workers;   /* of all systems, which own them */
    struct pollfd
        *watches; /* CHANNEL_WATCHES for each of those, then the Go builder's and that of `builds` */
    gint64 store_version;
    gint64 ticked_us, listened_us, saved_us;
    bool is_stopping;
    gint64 paused_us; /* when that was asked for; else 0 */
    /* Benchmarks were added. Which setups are rivals and what is copied depend on all of them, so the workers
     * clean up and leave, and new ones take over. */
    bool is_reloading;
} Supervisor;

static SystemState *system_at(const Supervisor *supervisor, guint index)
{
    return supervisor->systems->pdata[index];
}

static bool any_system(const Supervisor *supervisor, bool (*holds)(const SystemState *))
{
    for (guint i = 0; i < supervisor->systems->len; i++)
        if (holds(system_at(supervisor, i)))
            return true;
    return false;
}

static void tick(Supervisor *supervisor)
{
    const gint64 now_us = g_get_monotonic_time();
    const double seconds = (double)(now_us - supervisor->ticked_us) / G_USEC_PER_SEC;
    supervisor->ticked_us = now_us;
    if (supervisor->campaign->state != CAMPAIGN_RUNNING)
        return;
    supervisor->campaign->elapsed_s += seconds;
    for (guint i = 0; i < supervisor->systems->len; i++)
        system_state_add_time(system_at(supervisor, i), seconds);
}

static char *describe_activity(const Supervisor *supervisor)
{
    if (supervisor->campaign->state != CAMPAIGN_RUNNING)
        return supervisor->builds ? g_strdup(builds_activity(supervisor->builds)) : NULL;
    char *text = NULL;
    for (guint i = 0; !text && i < supervisor->workers->len; i++)
        text = worker_describe_long_step(supervisor->workers->pdata[i]);
    return text;
}

static bool write_progress(Supervisor *supervisor, GError **error)
{
    Campaign *campaign = supervisor->campaign;
    const bool live = campaign_is_live(campaign);
    campaign->pid = live ? getpid() : 0;
    campaign->remaining_s = live ? 0 : NAN;
    campaign->longest_s = live && supervisor->systems->len > 0 && !campaign->is_bisection ? 0 : NAN;
    g_free(campaign->activity);
    campaign->activity = live ? describe_activity(supervisor) : NULL;
    for (guint i = 0; i < supervisor->systems->len; i++) {
        const double remaining_s = system_state_remaining_s(system_at(supervisor, i));
        if (isnan(remaining_s) || remaining_s > campaign->remaining_s)
            campaign->remaining_s = remaining_s;
        const double longest_s = system_state_longest_s(system_at(supervisor, i));
        if (isnan(longest_s) || longest_s > campaign->longest_s)
            campaign->longest_s = longest_s;
        if (!system_state_save_time(system_at(supervisor, i), error))
            return false;
    }
    return store_update_campaign(supervisor->store, campaign, error);
}

static bool enter_state(Supervisor *supervisor, CampaignState state, GError **error)
{
    supervisor->campaign->state = state;
    supervisor->saved_us = supervisor->ticked_us;
    return store_begin(supervisor->store, error) &&
           store_end(supervisor->store, write_progress(supervisor, error), error);
}

/* NULL if no system has a benchmark with that id. */
static const char *name_benchmark(const Supervisor *supervisor, StoreId id)
{
    for (guint i = 0; i < supervisor->systems->len; i++) {
        const GPtrArray *entries = system_at(supervisor, i)->context.schedule->entries;
        for (guint j = 0; j < entries->len; j++) {
            const Series *benchmark = ((const Entry *)entries->pdata[j])->benchmark;
            if (benchmark->id == id)
                return benchmark->name;
        }
    }
    return NULL;
}

static bool obey_at(SystemState *system, const Request *request, const char *benchmark, GError **error)
{
    Schedule *schedule = system->context.schedule;
    if (request->kind == REQUEST_STOP)
        return schedule_stop(schedule, error);
    for (guint i = 0; i < system->workers->len; i++)
        node_revive(worker_node(system->workers->pdata[i]));
    if (request->kind == REQUEST_RESUME)
        return schedule_continue(schedule, error);
    if (request->kind == REQUEST_CHANGE)
        return change_schedule(schedule, request->count > 0, error);
    if (request->kind == REQUEST_LOCKSTEP) {
        schedule->elapsed_s = system->saved_s = 0; /* the budget starts again */
        return store_set_system_time(schedule->store, schedule->campaign, schedule->system, 0, error) &&
               lockstep_take_up(schedule, error);
    }
    return (request->benchmark && !benchmark) || schedule_extend(schedule, benchmark, request->count, error);
}

static bool begin_lockstep(Supervisor *supervisor, GError **error)
{
    /* The definition may fix the number of runs, so only the campaign's row says "until decided". */
    CampaignSpec *spec = supervisor->spec;
    if (spec->lockstep && spec->until_decided)
        return true;
    spec->lockstep = true;
    g_autofree char *definition = spec_to_text(spec);
    spec->until_decided = true;
    return store_begin_lockstep(supervisor->store, supervisor->campaign->id, definition, error);
}

static bool take_change(Supervisor *supervisor, GError **error)
{
    g_autoptr(CampaignSpec) changed = spec_from_store(supervisor->store, supervisor->campaign->id, error);
    if (!changed)
        return false;
    change_copy_settings(supervisor->spec, changed);
    supervisor->is_reloading |= changed->benchmarks->len > supervisor->spec->benchmarks->len;
    return true;
}

/* More runs of a benchmark are taken on every system, and end a pause. */
static bool obey(Supervisor *supervisor, const Request *request, GError **error)
{
    supervisor->is_stopping = request->kind == REQUEST_STOP;
    if (request->kind != REQUEST_STOP && request->kind != REQUEST_CHANGE)
        supervisor->paused_us = request->kind == REQUEST_PAUSE ? supervisor->ticked_us : 0;
    if (request->kind == REQUEST_LOCKSTEP && !begin_lockstep(supervisor, error))
        return false;
    const char *benchmark = name_benchmark(supervisor, request->benchmark);
    for (guint i = 0; request->kind != REQUEST_PAUSE && i < supervisor->systems->len; i++)
        if (!obey_at(system_at(supervisor, i), request, benchmark, error))
            return false;
    return true;
}

static bool was_stopped(const SystemState *system)
{
    return schedule_was_stopped(system->context.schedule);
}

/* A system that was given up keeps its benchmarks unfinished, so that `resume` tries it again. */
static bool end_campaign(Supervisor *supervisor, GError **error)
{
    g_autoptr(GString) faults = g_string_new(NULL);
    for (guint i = 0; i < supervisor->systems->len; i++) {
        const SystemState *system = system_at(supervisor, i);
        if (system_state_fault(system))
            g_string_append_printf(faults, "%s%s: %s", faults->len ? ". " : "",
                                   system->context.schedule->system, system_state_fault(system));
    }
    const bool stopped =
        any_system(supervisor, was_stopped) || (supervisor->is_stopping && supervisor->spec->bisect);
    if (faults->len == 0)
        return enter_state(supervisor, stopped ? CAMPAIGN_STOPPED : CAMPAIGN_DONE, error);
    supervisor->campaign->error = g_strdup(faults->str);
    return enter_state(supervisor, CAMPAIGN_INTERRUPTED, error);
}

/* Reading the requests and ending are one transaction, so that a request either is obeyed or finds the
 * campaign ended. */
static bool obey_requests(Supervisor *supervisor, bool may_end, GError **error)
{
    Store *store = supervisor->store;
    g_autoptr(GArray) requests = store_requests(store, supervisor->campaign->id, error);
    if (!requests)
        return false;
    if (requests->len == 0 && may_end)
        return end_campaign(supervisor, error);
    for (guint i = 0; i < requests->len; i++)
        if (g_array_index(requests, Request, i).kind == REQUEST_CHANGE && !take_change(supervisor, error))
            return false;
    if (supervisor->is_reloading) /* the requests concern the new benchmarks too, so they wait */
        return true;
    for (guint i = 0; i < requests->len; i++)
        if (!obey(supervisor, &g_array_index(requests, Request, i), error))
            return false;
    return store_clear_requests(store, supervisor->campaign->id, error);
}

static bool listen_to_store(Supervisor *supervisor, bool may_end, GError **error)
{
    Store *store = supervisor->store;
    const gint64 version = store_version(store);
    if (version == supervisor->store_version && !may_end)
        return true;
    supervisor->store_version = version;
    return store_begin(store, error) && store_end(store, obey_requests(supervisor, may_end, error), error);
}

/* Done between runs where they are short, so that it does not disturb them. */
static bool do_housekeeping(Supervisor *supervisor, GError **error)
{
    tick(supervisor);
    if (supervisor->ticked_us - supervisor->listened_us < LISTEN_INTERVAL_MS * G_TIME_SPAN_MILLISECOND)
        return true;
    supervisor->listened_us = supervisor->ticked_us;
    for (guint i = 0; i < supervisor->workers->len; i++) {
        Connection *connection = node_connection(worker_node(supervisor->workers->pdata[i]));
        if (connection)
            connection_tick(connection);
    }
    return supervisor->is_reloading || listen_to_store(supervisor, false, error);
}

static CampaignState present_state(const Supervisor *supervisor)
{
    const CampaignState state = supervisor->campaign->state;
    if (!any_system(supervisor, system_state_has_work))
        return state;
    if (!supervisor->paused_us)
        return any_system(supervisor, system_state_is_measuring) && !builds_activity(supervisor->builds)
                   ? CAMPAIGN_RUNNING
                   : CAMPAIGN_WAITING;
    const bool is_aborting = any_system(supervisor, system_state_is_busy) &&
                             supervisor->ticked_us - supervisor->paused_us < PAUSE_PATIENCE_US;
    return is_aborting ? state : CAMPAIGN_PAUSED;
}

static bool publish_state(Supervisor *supervisor, GError **error)
{
    const CampaignState state = present_state(supervisor);
    const bool is_stale =
        state == CAMPAIGN_RUNNING
            ? supervisor->ticked_us - supervisor->saved_us >= SAVE_INTERVAL_US
            : g_strcmp0(supervisor->campaign->activity, builds_activity(supervisor->builds)) != 0;
    return (state == supervisor->campaign->state && !is_stale) || enter_state(supervisor, state, error);
}

/* What is to be copied is known only once it has been built. */
static bool list_uploads(Supervisor *supervisor, GError **error)
{
    for (guint i = 0; !supervisor->manifest && i < supervisor->spec->systems->len; i++)
        if (!system_is_local(supervisor->spec->systems->pdata[i]) &&
            !(supervisor->setup.manifest = supervisor->manifest = manifest_new(supervisor->spec, error)))
            return false;
    return true;
}

static bool do_what_is_due(Supervisor *supervisor, GError **error)
{
    if (!do_housekeeping(supervisor, error))
        return false;
    const bool may_build =
        !supervisor->paused_us && !supervisor->is_reloading && !any_system(supervisor, system_state_is_busy);
    if (!builds_advance(supervisor->builds, supervisor->schedules, may_build, error))
        return false;
    const bool builds = builds_activity(supervisor->builds) != NULL;
    if (!builds && !list_uploads(supervisor, error))
        return false;
    NodeState permit = supervisor->paused_us || builds ? NODE_PAUSED : NODE_RUNNING;
    if (supervisor->is_reloading)
        permit = NODE_ENDED;
    for (guint i = 0; i < supervisor->systems->len; i++)
        if ((!builds || system_state_is_connected(system_at(supervisor, i))) &&
            !system_state_advance(system_at(supervisor, i), permit, error))
            return false;
    if (supervisor->paused_us || !any_system(supervisor, system_state_has_work))
        go_builder_rest(supervisor->builder);
    return true;
}

static bool receive(Supervisor *supervisor, GError **error)
{
    const size_t count = supervisor->workers->len;
    struct pollfd *watches = supervisor->watches, *build = &watches[count * CHANNEL_WATCHES];
    for (size_t i = 0; i < count; i++) {
        const Connection *connection = node_connection(worker_node(supervisor->workers->pdata[i]));
        struct pollfd *own = &watches[i * CHANNEL_WATCHES];
        own[0] = own[1] = (struct pollfd){.fd = -1};
        if (connection)
            connection_watch(connection, own);
    }
    build[0] = (struct pollfd){.fd = go_builder_fd(supervisor->builder), .events = POLLIN};
    build[1] = (struct pollfd){.fd = builds_fd(supervisor->builds), .events = POLLIN};
    if (count >= CROWD)
        g_usleep(GATHER_US);
    if (poll(watches, count * CHANNEL_WATCHES + 2, LISTEN_INTERVAL_MS) <= 0)
        return true;
    if (build[0].revents)
        go_builder_receive(supervisor->builder);
    if (build[1].revents && !builds_receive(supervisor->builds, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        const struct pollfd *own = &watches[i * CHANNEL_WATCHES];
        if ((own[0].revents || own[1].revents) && !worker_receive(supervisor->workers->pdata[i], error))
            return false;
    }
    return true;
}

static bool add_system(Supervisor *supervisor, const SystemSpec *spec, GError **error)
{
    const CampaignContext context = {
        .system = spec, .setup = &supervisor->setup, .kinds.builder = supervisor->builder};
    SystemState *system = system_state_new(supervisor->store, supervisor->campaign, &context, error);
    if (!system)
        return false;
    g_ptr_array_add(supervisor->systems, system);
    g_ptr_array_add(supervisor->schedules, system->context.schedule);
    g_ptr_array_extend(supervisor->workers, system->workers, NULL, NULL);
    return true;
}

/* Takes the definition and the series from the store. */
static bool load(Supervisor *supervisor, GError **error)
{
    const Campaign *campaign = supervisor->campaign;
    supervisor->spec = spec_from_store(supervisor->store, campaign->id, error);
    if (!supervisor->spec)
        return false;
    supervisor->spec->until_decided |= campaign->until_decided;
    supervisor->setup =
        (ConnectionSetup){.spec = supervisor->spec, .name = campaign->name, .scratch = supervisor->scratch};
    for (guint i = 0; i < supervisor->spec->systems->len; i++)
        if (!add_system(supervisor, supervisor->spec->systems->pdata[i], error))
            return false;
    supervisor->watches = g_new(struct pollfd, (size_t)supervisor->workers->len * CHANNEL_WATCHES + 2);
    supervisor->builds = builds_new(supervisor->store, campaign->id, &supervisor->setup, error);
    return supervisor->builds != NULL;
}

static void unload(Supervisor *supervisor)
{
    for (guint i = 0; i < supervisor->workers->len; i++) { /* so that they all close at once */
        Connection *connection = node_connection(worker_node(supervisor->workers->pdata[i]));
        if (connection)
            connection_close(connection);
    }
    g_ptr_array_set_size(supervisor->workers, 0);
    g_ptr_array_set_size(supervisor->schedules, 0);
    g_ptr_array_set_size(supervisor->systems, 0);
    g_clear_pointer(&supervisor->watches, g_free);
    g_clear_pointer(&supervisor->builds, builds_free);
    g_clear_pointer(&supervisor->manifest, manifest_free);
    g_clear_pointer(&supervisor->spec, spec_free);
}

static bool has_fault(const SystemState *system)
{
    return system_state_fault(system) != NULL;
}

/* Once the workers have left. The campaign stays live, and the requests that waited are read again. */
static bool reload(Supervisor *supervisor, GError **error)
{
    if (!enter_state(supervisor, supervisor->campaign->state, error))
        return false;
    supervisor->is_reloading = false;
    supervisor->store_version = -1;
    supervisor->listened_us = 0;
    unload(supervisor);
    return load(supervisor, error);
}

static bool advance(Supervisor *supervisor, GError **error)
{
    if (!do_what_is_due(supervisor, error))
        return false;
    if (supervisor->is_reloading && !any_system(supervisor, system_state_is_connected))
        return reload(supervisor, error);
    /* Servers that a setup started, and jobs, are gone before anybody hears that the campaign has ended. */
    if (any_system(supervisor, system_state_has_work) || any_system(supervisor, system_state_is_connected))
        return publish_state(supervisor, error) && receive(supervisor, error);
    bool goes_on = supervisor->spec->bisect && !supervisor->is_stopping && !any_system(supervisor, has_fault);
    if (goes_on && !(listen_to_store(supervisor, false, error) && write_progress(supervisor, error)))
        return false;
    if (goes_on && (supervisor->is_stopping || any_system(supervisor, system_state_has_work)))
        return true;
    if (goes_on && !bisect_plan_step(supervisor->store, supervisor->campaign, &goes_on, error))
        return false;
    if (!goes_on)
        return listen_to_store(supervisor, true, error);
    unload(supervisor);
    return load(supervisor, error);
}

/* A supervisor that left an error ended in good order, so the systems that it finished have been cleaned up.
 */
static void recover(Supervisor *supervisor)
{
    for (guint i = 0; i < supervisor->systems->len; i++) {
        SystemState *system = system_at(supervisor, i);
        if (!supervisor->campaign->error || system->context.schedule->unfinished > 0)
            system_state_recover(system);
    }
}

static bool take_over(Supervisor *supervisor, SupervisorStart start, GError **error)
{
    Campaign *campaign = supervisor->campaign;
    supervisor->scratch = scratch_create(supervisor->store, campaign, start == START_TO_CLEAN_UP, error);
    if (!supervisor->scratch || !store_clear_nodes(supervisor->store, campaign->id, error))
        return false;
    scratch_export(supervisor->scratch);
    supervisor->builder = go_builder_new(supervisor->scratch);
    if (!load(supervisor, error))
        return false;
    if (start != START_AFRESH)
        recover(supervisor);
    g_clear_pointer(&campaign->error, g_free);
    campaign->state = CAMPAIGN_WAITING;
    if (!do_what_is_due(supervisor, error) || !enter_state(supervisor, present_state(supervisor), error))
        return false;
    store_set_patience(supervisor->store, STORE_PATIENCE_S);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    return true;
}

static void supervisor_clear(Supervisor *supervisor)
{
    g_clear_pointer(&supervisor->builder, go_builder_free);
    unload(supervisor);
    g_ptr_array_unref(supervisor->workers);
    g_ptr_array_unref(supervisor->schedules);
    g_ptr_array_unref(supervisor->systems);
    if (supervisor->scratch)
        paths_remove_tree(supervisor->scratch);
    g_free(supervisor->scratch);
    g_clear_pointer(&supervisor->campaign, campaign_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Supervisor, supervisor_clear)

bool supervisor_run(Store *store, StoreId campaign, SupervisorStart start, GError **error)
{
    fcntl(SUPERVISOR_LOCK_FD, F_SETFD, FD_CLOEXEC);
    g_auto(Supervisor) supervisor = {.store = store,
                                     .campaign = store_campaign(store, campaign, error),
                                     .systems =
                                         g_ptr_array_new_with_free_func((GDestroyNotify)system_state_free),
                                     .schedules = g_ptr_array_new(),
                                     .workers = g_ptr_array_new(),
                                     .store_version = -1};
    if (!supervisor.campaign)
        return false;
    GError *cause = NULL;
    bool working = take_over(&supervisor, start, &cause);
    while (working && campaign_is_live(supervisor.campaign))
        working = advance(&supervisor, &cause);
    if (working)
        return true;

    g_free(supervisor.campaign->error);
    supervisor.campaign->error = g_strdup(cause->message);
    enter_state(&supervisor, CAMPAIGN_INTERRUPTED, NULL);
    g_propagate_error(error, cause);
    return false;
}
