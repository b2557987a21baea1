#include "campaign/supervisor.h"

#include "base/error.h"
#include "base/paths.h"
#include "campaign/scratch.h"
#include "campaign/worker.h"
#include "store/locks.h"
#include "store/requests.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <unistd.h>

enum {
    LISTEN_INTERVAL_MS = 100,
    SAVE_INTERVAL_US = G_USEC_PER_SEC,
    STORE_PATIENCE_S = 3600, /* a long import may hold the store, and nobody is there to try again */
};

typedef struct {
    Store *store;
    Campaign *campaign;
    CampaignSpec *spec;
    Schedule *schedule;
    char *scratch;
    Worker *worker;
    int turn_lock; /* held exactly while the state is CAMPAIGN_RUNNING; else -1 */
    gint64 store_version;
    gint64 ticked_us, listened_us, saved_us;
} Supervisor;

static void tick(Supervisor *supervisor)
{
    const gint64 now_us = g_get_monotonic_time();
    if (supervisor->campaign->state == CAMPAIGN_RUNNING)
        supervisor->campaign->elapsed_s += (double)(now_us - supervisor->ticked_us) / G_USEC_PER_SEC;
    supervisor->ticked_us = now_us;
}

static bool save(Supervisor *supervisor, GError **error)
{
    Campaign *campaign = supervisor->campaign;
    const bool live = campaign_is_live(campaign);
    campaign->pid = live ? getpid() : 0;
    campaign->remaining_s =
        live && supervisor->schedule ? schedule_remaining_s(supervisor->schedule, campaign->elapsed_s) : NAN;
    supervisor->saved_us = supervisor->ticked_us;
    return store_update_campaign(supervisor->store, campaign, error);
}

static bool enter_state(Supervisor *supervisor, CampaignState state, GError **error)
{
    tick(supervisor);
    supervisor->campaign->state = state;
    const bool saved = save(supervisor, error);
    if (state != CAMPAIGN_RUNNING && supervisor->turn_lock >= 0) {
        close(supervisor->turn_lock);
        supervisor->turn_lock = -1;
    }
    return saved;
}

/* Campaigns on one machine take their turns oldest first. */
static bool try_to_take_turn(Supervisor *supervisor, GError **error)
{
    const Campaign *ours = supervisor->campaign;
    g_autoptr(GPtrArray) campaigns = store_campaigns(supervisor->store, error);
    if (!campaigns)
        return false;
    for (guint i = 0; i < campaigns->len; i++) {
        const Campaign *other = campaigns->pdata[i];
        if (other->id < ours->id && other->state == CAMPAIGN_WAITING &&
            g_strcmp0(other->host, ours->host) == 0)
            return true;
    }
    GError *cause = NULL;
    supervisor->turn_lock = store_lock_turn(supervisor->store, ours->host, &cause);
    if (cause) {
        g_propagate_error(error, cause);
        return false;
    }
    return supervisor->turn_lock < 0 || enter_state(supervisor, CAMPAIGN_RUNNING, error);
}

static bool obey(Supervisor *supervisor, const Request *request, GError **error)
{
    switch (request->kind) {
    case REQUEST_PAUSE:
        return worker_interrupt(supervisor->worker, error) && enter_state(supervisor, CAMPAIGN_PAUSED, error);
    case REQUEST_RESUME:
        return schedule_continue(supervisor->schedule, error) &&
               (supervisor->campaign->state != CAMPAIGN_PAUSED ||
                enter_state(supervisor, CAMPAIGN_WAITING, error));
    case REQUEST_STOP:
        return worker_interrupt(supervisor->worker, error) && schedule_stop(supervisor->schedule, error);
    case REQUEST_MORE_RUNS:
        return schedule_extend(supervisor->schedule, request->benchmark, request->count, error);
    }
    return true;
}

static bool is_idle(const Supervisor *supervisor)
{
    return worker_fd(supervisor->worker) < 0;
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
        return enter_state(
            supervisor, schedule_was_stopped(supervisor->schedule) ? CAMPAIGN_STOPPED : CAMPAIGN_DONE, error);
    for (guint i = 0; i < requests->len; i++)
        if (!obey(supervisor, &g_array_index(requests, Request, i), error))
            return false;
    return store_clear_requests(store, supervisor->campaign->id, error);
}

static bool listen_to_store(Supervisor *supervisor, bool may_end, GError **error)
{
    Store *store = supervisor->store;
    const gint64 version = store_version(store);
    supervisor->listened_us = supervisor->ticked_us;
    if (version == supervisor->store_version && !may_end)
        return true;
    supervisor->store_version = version;
    return store_begin(store, error) && store_end(store, obey_requests(supervisor, may_end, error), error);
}

static bool apply_budget(Supervisor *supervisor, GError **error)
{
    /* The default budget lets the run in progress end; one that the user set does not. */
    if (supervisor->spec->budget_spares_minimum && !is_idle(supervisor))
        return true;
    return schedule_apply_budget(supervisor->schedule, supervisor->campaign->elapsed_s, error) &&
           (!worker_is_overtaken(supervisor->worker) || worker_interrupt(supervisor->worker, error));
}

/* Done between runs where they are short, so that it does not disturb them. */
static bool keep_house(Supervisor *supervisor, GError **error)
{
    const Campaign *campaign = supervisor->campaign;
    tick(supervisor);
    if (supervisor->ticked_us - supervisor->listened_us >= LISTEN_INTERVAL_MS * G_TIME_SPAN_MILLISECOND &&
        !listen_to_store(supervisor, false, error))
        return false;
    if (campaign->state == CAMPAIGN_WAITING)
        return try_to_take_turn(supervisor, error);
    if (campaign->state != CAMPAIGN_RUNNING)
        return true;
    return apply_budget(supervisor, error) &&
           (supervisor->ticked_us - supervisor->saved_us < SAVE_INTERVAL_US || save(supervisor, error));
}

static bool advance(Supervisor *supervisor, GError **error)
{
    if (!keep_house(supervisor, error))
        return false;
    /* A campaign that is stopped cleans up at once, whoever has the turn. */
    const bool finished = supervisor->schedule->unfinished == 0;
    if ((finished || supervisor->campaign->state == CAMPAIGN_RUNNING) &&
        !worker_start(supervisor->worker, error))
        return false;
    if (finished && is_idle(supervisor)) {
        /* Servers that a setup started are gone before anybody hears that the campaign has ended. */
        worker_free(supervisor->worker);
        supervisor->worker = worker_new(supervisor->schedule, supervisor->scratch);
        return listen_to_store(supervisor, true, error);
    }
    struct pollfd reply = {.fd = worker_fd(supervisor->worker), .events = POLLIN};
    return poll(&reply, 1, LISTEN_INTERVAL_MS) <= 0 || worker_receive(supervisor->worker, error);
}

static void export_environment(const char *scratch)
{
    g_autofree char *helpers = paths_helper("");
    const char *path = g_getenv("PATH");
    g_autofree char *longer = g_strjoin(":", path ? path : "/usr/bin:/bin", helpers, NULL);
    g_setenv("PATH", longer, TRUE);
    g_setenv("VARSCOPE_SCRATCH", scratch, TRUE);
}

static bool take_over(Supervisor *supervisor, GError **error)
{
    Campaign *campaign = supervisor->campaign;
    g_autofree char *definition = store_campaign_definition(supervisor->store, campaign->id, error);
    supervisor->spec = definition ? spec_from_text(definition, error) : NULL;
    supervisor->schedule =
        supervisor->spec ? schedule_load(supervisor->store, campaign->id, supervisor->spec, error) : NULL;
    supervisor->scratch = supervisor->schedule ? scratch_create(campaign, error) : NULL;
    if (!supervisor->scratch)
        return false;
    export_environment(supervisor->scratch);
    supervisor->worker = worker_new(supervisor->schedule, supervisor->scratch);
    g_clear_pointer(&campaign->error, g_free);
    if (!enter_state(supervisor, CAMPAIGN_WAITING, error) || !keep_house(supervisor, error))
        return false;
    store_set_patience(supervisor->store, STORE_PATIENCE_S);
    dup2(STDOUT_FILENO, STDERR_FILENO);
    return true;
}

static void supervisor_clear(Supervisor *supervisor)
{
    g_clear_pointer(&supervisor->worker, worker_free);
    if (supervisor->scratch)
        scratch_remove(supervisor->scratch);
    g_free(supervisor->scratch);
    g_clear_pointer(&supervisor->schedule, schedule_free);
    g_clear_pointer(&supervisor->spec, spec_free);
    g_clear_pointer(&supervisor->campaign, campaign_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Supervisor, supervisor_clear)

bool supervisor_run(Store *store, StoreId campaign, GError **error)
{
    fcntl(SUPERVISOR_LOCK_FD, F_SETFD, FD_CLOEXEC);
    g_auto(Supervisor) supervisor = {.store = store,
                                     .campaign = store_campaign(store, campaign, error),
                                     .turn_lock = -1,
                                     .store_version = -1};
    if (!supervisor.campaign)
        return false;
    GError *cause = NULL;
    bool working = take_over(&supervisor, &cause);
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
