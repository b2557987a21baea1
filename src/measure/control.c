#include "measure/control.h"

#include "base/error.h"
#include "base/paths.h"
#include "machine/record.h"
#include "measure/supervisor.h"
#include "store/locks.h"
#include "store/requests.h"

#include <signal.h>
#include <unistd.h>

enum { LOCK_ATTEMPTS = 500, LOCK_RETRY_US = 10000 };

/* Runs in the child: it leaves the terminal, and keeps nothing of the starter's signal settings. */
static void detach(G_GNUC_UNUSED void *data)
{
    setsid();
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Takes over `lock`. Returns once the supervisor has closed its standard error; what it wrote is an error. */
static bool spawn_supervisor(const Store *store, StoreId campaign, int lock, GError **error)
{
    g_autofree char *program = paths_program();
    g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, campaign);
    const char *const argv[] = {program, SUPERVISOR_COMMAND, "--store", store_path(store), id, NULL};
    const int target = SUPERVISOR_LOCK_FD;
    int complaints;
    const bool spawned =
        g_spawn_async_with_pipes_and_fds("/", argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, detach, NULL, -1, -1,
                                         -1, &lock, &target, 1, NULL, NULL, NULL, &complaints, error);
    close(lock);
    if (!spawned)
        return false;
    g_autoptr(GIOChannel) channel = g_io_channel_unix_new(complaints);
    g_io_channel_set_close_on_unref(channel, TRUE);
    g_io_channel_set_encoding(channel, NULL, NULL);
    g_autofree char *text = NULL;
    g_io_channel_read_to_end(channel, &text, NULL, NULL);
    const char *complaint = text ? g_strrstr(text, "varscope: ") : NULL;
    return !complaint ||
           error_set(error, ERROR_FAILED, "%s", g_strchomp(text) + (complaint - text) + strlen("varscope: "));
}

static bool add_benchmarks(Store *store, StoreId campaign, const CampaignSpec *spec, char *system,
                           GError **error)
{
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const BenchmarkSpec *wanted = spec->benchmarks->pdata[i];
        const Series benchmark = {.campaign = campaign,
                                  .name = wanted->name,
                                  .base_name = wanted->base_name,
                                  .parameters = wanted->parameters,
                                  .kind = wanted->go.package ? SERIES_GO : SERIES_COMMAND,
                                  .system = system,
                                  .command = wanted->display,
                                  .entry = i,
                                  .min_runs = wanted->min_runs,
                                  .max_runs = wanted->max_runs};
        if (!store_add_series(store, &benchmark, error))
            return false;
    }
    return true;
}

static StoreId add_campaign(Store *store, const CampaignSpec *spec, GError **error)
{
    g_autoptr(MachineRecord) machine = machine_record_read(MACHINE_ROOT);
    g_autofree char *definition = spec_to_text(spec);
    const Campaign campaign = {.name = spec->name,
                               .state = CAMPAIGN_WAITING,
                               .host = machine->host,
                               .rule = spec->rule,
                               .seed = spec->seed,
                               .margin_percent = spec->margin_percent,
                               .until_decided = spec->until_decided,
                               .by = spec->by,
                               .against_first = spec->against_first};
    const StoreId id = store_add_campaign(store, &campaign, definition, error);
    for (guint i = 0; id && i < spec->systems->len; i++) {
        char *name = ((const SystemSpec *)spec->systems->pdata[i])->name;
        if (!add_benchmarks(store, id, spec, name ? name : machine->short_name, error))
            return 0;
    }
    return id;
}

/* A supervisor that has just ended its campaign holds the lock for a moment longer. */
static int await_lock(const Store *store, StoreId campaign, GError **error)
{
    for (int attempt = 0; attempt < LOCK_ATTEMPTS; attempt++) {
        GError *cause = NULL;
        const int lock = store_lock_campaign(store, campaign, &cause);
        if (cause)
            g_propagate_error(error, cause);
        if (lock >= 0 || cause)
            return lock;
        g_usleep(LOCK_RETRY_US);
    }
    error_set(error, ERROR_FAILED,
              _("the campaign's last supervisor has not ended yet; try again in a moment"));
    return -1;
}

/* Commits the open transaction, then starts a supervisor if `lock` is held. */
static bool commit_and_spawn(Store *store, bool keep, StoreId campaign, int lock, GError **error)
{
    if (store_end(store, keep, error))
        return lock < 0 || spawn_supervisor(store, campaign, lock, error);
    if (lock >= 0)
        close(lock);
    return false;
}

StoreId control_start(Store *store, const CampaignSpec *spec, GError **error)
{
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const char *output = ((const BenchmarkSpec *)spec->benchmarks->pdata[i])->output_path;
        if (output && g_path_is_absolute(output) && !store_check_output(store_path(store), output, error))
            return 0;
    }
    if (!store_begin(store, error))
        return 0;
    const StoreId campaign = add_campaign(store, spec, error);
    const int lock = campaign ? await_lock(store, campaign, error) : -1;
    return commit_and_spawn(store, lock >= 0, campaign, lock, error) ? campaign : 0;
}

bool control_applies(const Campaign *campaign, RequestKind kind)
{
    if (!campaign->host)
        return false;
    switch (kind) {
    case REQUEST_PAUSE:
        return campaign_is_live(campaign);
    case REQUEST_RESUME:
        return campaign->state != CAMPAIGN_DONE;
    case REQUEST_STOP:
        return campaign_is_live(campaign) || campaign->state == CAMPAIGN_INTERRUPTED;
    case REQUEST_MORE_RUNS:
        return true;
    }
    return false;
}

/* Leaves `lock` held if a new supervisor is needed. */
static bool post_request(Store *store, StoreId id, const Request *request, int *lock, GError **error)
{
    g_autoptr(Campaign) campaign = store_campaign(store, id, error);
    if (!campaign)
        return false;
    if (!campaign->host)
        return error_set(error, ERROR_INPUT, _("\"%s\" was imported, so it cannot be run"), campaign->name);
    /* It may have finished since the caller looked. */
    if (request->kind == REQUEST_RESUME && campaign->state == CAMPAIGN_DONE)
        return true;
    if (!control_applies(campaign, request->kind))
        return error_set(error, ERROR_INPUT, _("\"%s\" is not running: its state is \"%s\""), campaign->name,
                         campaign_state_label(campaign));
    if (campaign_is_live(campaign))
        return store_add_request(store, id, request, error);

    /* Runs from another machine must not join this system's series. */
    if (request->kind != REQUEST_STOP && !g_str_equal(campaign->host, g_get_host_name()))
        return error_set(error, ERROR_INPUT, _("\"%s\" was measured on %s; continue it there"),
                         campaign->name, campaign->host);
    *lock = await_lock(store, id, error);
    campaign->state = CAMPAIGN_WAITING;
    campaign->pid = 0;
    return *lock >= 0 && store_update_campaign(store, campaign, error) &&
           store_add_request(store, id, request, error);
}

bool control_request(Store *store, StoreId campaign, const Request *request, GError **error)
{
    int lock = -1;
    if (!store_begin(store, error))
        return false;
    const bool posted = post_request(store, campaign, request, &lock, error);
    return commit_and_spawn(store, posted, campaign, lock, error);
}

bool control_stop(Store *store, StoreId campaign, GError **error)
{
    return control_request(store, campaign, &(Request){.kind = REQUEST_STOP}, error);
}

bool control_resume(Store *store, StoreId campaign, GError **error)
{
    return control_request(store, campaign, &(Request){.kind = REQUEST_RESUME}, error);
}
