#include "measure/control.h"

#include "base/error.h"
#include "base/paths.h"
#include "git/cache.h"
#include "git/git.h"
#include "machine/record.h"
#include "measure/bisect.h"
#include "measure/lockstep.h"
#include "measure/programs.h"
#include "measure/setups.h"
#include "measure/supervisor.h"
#include "results/bisection.h"
#include "store/history.h"
#include "store/locks.h"
#include "store/past.h"
#include "store/requests.h"

#include <signal.h>
#include <unistd.h>

enum { LOCK_ATTEMPTS = 500, LOCK_RETRY_US = 10000, OBEY_POLL_US = 20000, MOST_NAMED_BENCHMARKS = 3 };

/* A supervisor that is to be started once the transaction is committed. */
typedef struct {
    StoreId campaign;
    int lock; /* the campaign's; -1 if it has a supervisor already */
    SupervisorStart start;
} Handover;

/* Runs in the child: it takes the lock along, leaves the terminal, and keeps nothing of the starter's signal
 * settings. */
static void detach(void *lock)
{
    dup2(*(int *)lock, SUPERVISOR_LOCK_FD);
    setsid();
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

/* Takes over the lock. Returns once the supervisor has closed its standard error; what it wrote is an error.
 */
static bool spawn_supervisor(const Store *store, Handover handover, GError **error)
{
    g_autofree char *program = paths_program();
    g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, handover.campaign);
    g_autofree char *start = g_strdup_printf("%d", handover.start);
    const char *const argv[] = {program, SUPERVISOR_COMMAND, "--store", store_path(store), id, start, NULL};
    int complaints;
    const bool spawned =
        g_spawn_async_with_pipes("/", (char **)argv, NULL, G_SPAWN_STDOUT_TO_DEV_NULL, detach, &handover.lock,
                                 NULL, NULL, NULL, &complaints, error);
    close(handover.lock);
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

/* A revision's checkout stands for the user's own folder, so that a benchmark keeps its past from commit to
 * commit. */
static char *context_digest(const CampaignSpec *campaign, const BenchmarkSpec *spec)
{
    const Revision *revision =
        campaign->root
            ? revisions_find(campaign->revisions, parameters_get(&spec->parameters, REVISION_PARAMETER))
            : NULL;
    g_autofree char *folder = revision && revision->checkout && spec->cwd
                                  ? cache_translate(revision->checkout, campaign->root, spec->cwd)
                                  : g_strdup(spec->cwd);
    g_autofree char *environment = g_strjoinv("\n", spec->env);
    const char *const parts[] = {folder,      environment,   spec->stdin_path,
                                 spec->setup, spec->prepare, spec->argv ? spec->argv[0] : NULL};
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_MD5);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        const char *part = parts[i] ? parts[i] : "";
        g_checksum_update(digest, (const guchar *)part, (gssize)strlen(part) + 1);
    }
    return g_strdup(g_checksum_get_string(digest));
}

bool control_add_benchmarks(Store *store, StoreId campaign, const CampaignSpec *spec, guint first,
                            char *system, GError **error)
{
    for (guint i = first; i < spec->benchmarks->len; i++) {
        const BenchmarkSpec *wanted = spec->benchmarks->pdata[i];
        const Series benchmark = {.campaign = campaign,
                                  .name = wanted->name,
                                  .base_name = wanted->base_name,
                                  .parameters = wanted->parameters,
                                  .kind = wanted->go.package ? SERIES_GO : SERIES_COMMAND,
                                  .system = system,
                                  .command = wanted->display,
                                  .entry = i,
                                  .auto_warmup = wanted->auto_warmup,
                                  .min_runs = wanted->min_runs,
                                  .max_runs = wanted->max_runs};
        const StoreId id = store_add_series(store, &benchmark, error);
        g_autofree char *context = context_digest(spec, wanted);
        if (!id || !store_set_context(store, id, context, error))
            return false;
    }
    return true;
}

/* Of the repository that its first benchmark runs in, or else of the one here. */
static Commit find_commit(const CampaignSpec *spec)
{
    const char *cwd =
        spec->repository ? spec->repository : ((const BenchmarkSpec *)spec->benchmarks->pdata[0])->cwd;
    Commit commit = {0};
    if (!cwd || !git_find_commit(cwd, REVISION_WORKING_TREE, &commit, NULL)) {
        commit_clear(&commit);
        git_find_commit(".", REVISION_WORKING_TREE, &commit, NULL);
    }
    return commit;
}

static StoreId add_campaign(Store *store, const CampaignSpec *spec, const Commit *commit, GError **error)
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
                               .note = spec->note,
                               .metric = (char *)spec_sampled_metric(spec),
                               .commit = *commit,
                               .anchor = spec->anchor,
                               .is_bisection = spec->bisect,
                               .against_first = spec->against_first};
    const StoreId id = store_add_campaign(store, &campaign, definition, error);
    for (guint i = 0; id && i < spec->revisions->len; i++)
        if (!store_set_revision(store, id, spec->revisions->pdata[i], error))
            return 0;
    for (guint i = 0; id && i < spec->systems->len; i++) {
        char *name = ((const SystemSpec *)spec->systems->pdata[i])->name;
        if (!control_add_benchmarks(store, id, spec, 0, name ? name : machine->short_name, error))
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

/* Commits the open transaction, then starts a supervisor if the lock is held. */
static bool commit_and_spawn(Store *store, bool keep, Handover handover, GError **error)
{
    if (store_end(store, keep, error))
        return handover.lock < 0 || spawn_supervisor(store, handover, error);
    if (handover.lock >= 0)
        close(handover.lock);
    return false;
}

bool control_check_spec(const Store *store, const CampaignSpec *spec, GError **error)
{
    for (guint i = 0; i < spec->benchmarks->len; i++) {
        const char *output = ((const BenchmarkSpec *)spec->benchmarks->pdata[i])->output_path;
        if (output && g_path_is_absolute(output) && !store_check_output(store_path(store), output, error))
            return false;
    }
    return setups_check(spec, error);
}

static StoreId start_afresh(Store *store, const CampaignSpec *spec, GError **error)
{
    g_auto(Commit) commit = find_commit(spec);
    if (!control_check_spec(store, spec, error) || !store_begin(store, error))
        return 0;
    const StoreId campaign = add_campaign(store, spec, &commit, error);
    const bool allowed = campaign && (!spec->lockstep || lockstep_check(store, campaign, spec, error));
    const int lock = allowed ? await_lock(store, campaign, error) : -1;
    return commit_and_spawn(store, lock >= 0, (Handover){campaign, lock, START_AFRESH}, error) ? campaign : 0;
}

StoreId control_start(Store *store, const CampaignSpec *spec, GError **error)
{
    StoreId unfinished = 0;
    if (spec->bisect && !bisect_find_unfinished(store, spec, &unfinished, error))
        return 0;
    if (unfinished)
        return control_resume(store, unfinished, error) ? unfinished : 0;
    return start_afresh(store, spec, error);
}

StoreId control_rerun(Store *store, StoreId campaign, const char *name, GError **error)
{
    g_autoptr(Campaign) old = store_campaign(store, campaign, error);
    if (!old)
        return 0;
    if (old->imported)
        return error_set(error, ERROR_INPUT, _("\"%s\" was imported, so it cannot be run"), old->name);
    if (name && !*name)
        return error_set(error, ERROR_INPUT, _("the new name is empty; give at least one character"));
    g_autoptr(CampaignSpec) spec = spec_from_store(store, campaign, error);
    g_autoptr(GPtrArray) revisions = spec ? store_revisions(store, campaign, error) : NULL;
    if (!revisions || !spec_renew_revisions(spec, revisions, error))
        return 0;
    g_clear_pointer(&spec->note, g_free); /* it told of that night */
    g_free(spec->name);
    spec->name = g_utf8_make_valid(name ? name : old->given_name, -1);
    return start_afresh(store, spec, error);
}

bool control_applies(const Campaign *campaign, RequestKind kind)
{
    if (campaign->imported)
        return false;
    switch (kind) {
    case REQUEST_PAUSE:
        return campaign_is_live(campaign);
    case REQUEST_RESUME:
        return campaign->state != CAMPAIGN_DONE;
    case REQUEST_STOP:
        return campaign_is_live(campaign) || campaign->state == CAMPAIGN_INTERRUPTED;
    case REQUEST_MORE_RUNS:
    case REQUEST_LOCKSTEP:
    case REQUEST_CHANGE:
        return true;
    }
    return false;
}

#define STATE(state) (1U << (state))
#define MEASURING (STATE(CAMPAIGN_WAITING) | STATE(CAMPAIGN_RUNNING))

Campaign *control_choose(GPtrArray *campaigns, RequestKind kind, GError **error)
{
    static const unsigned likeliest_first[][3] = {
        [REQUEST_PAUSE] = {MEASURING, STATE(CAMPAIGN_PAUSED)},
        [REQUEST_RESUME] = {STATE(CAMPAIGN_PAUSED) | STATE(CAMPAIGN_INTERRUPTED), MEASURING,
                            STATE(CAMPAIGN_STOPPED)},
        [REQUEST_STOP] = {MEASURING | STATE(CAMPAIGN_PAUSED), STATE(CAMPAIGN_INTERRUPTED)},
        [REQUEST_MORE_RUNS] = {MEASURING, ~0U},
        [REQUEST_LOCKSTEP] = {MEASURING, ~0U},
        [REQUEST_CHANGE] = {MEASURING, STATE(CAMPAIGN_PAUSED), ~0U},
    };
    /* A lone campaign may have recovered and finished by itself, which is what resuming is for. */
    if (kind == REQUEST_RESUME && campaigns->len == 1)
        return g_ptr_array_steal_index(campaigns, 0);
    for (size_t tier = 0; tier < G_N_ELEMENTS(likeliest_first[kind]); tier++) {
        g_autoptr(GString) names = g_string_new(NULL);
        guint count = 0, last = 0;
        for (guint i = 0; i < campaigns->len; i++) {
            const Campaign *campaign = campaigns->pdata[i];
            if (!(likeliest_first[kind][tier] & STATE(campaign->state)) || !control_applies(campaign, kind))
                continue;
            g_string_append_printf(names, "%s\"%s\"", count++ ? ", " : "", campaign->name);
            last = i;
        }
        if (count == 1)
            return g_ptr_array_steal_index(campaigns, last);
        if (count > 1) {
            error_set(error, ERROR_INPUT, _("name one of these campaigns: %s"), names->str);
            return NULL;
        }
    }
    return NULL;
}

/* Leaves the lock held if a new supervisor is needed. */
static bool post_request(Store *store, const Request *request, Handover *handover, GError **error)
{
    const StoreId id = handover->campaign;
    g_autoptr(Campaign) campaign = store_campaign(store, id, error);
    if (!campaign)
        return false;
    if (campaign->imported)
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
    const bool is_here = g_str_equal(campaign->host, g_get_host_name());
    if (request->kind != REQUEST_STOP && !is_here)
        return error_set(error, ERROR_INPUT, _("\"%s\" was measured on %s; continue it there"),
                         campaign->name, campaign->host);
    if (campaign->state == CAMPAIGN_INTERRUPTED && is_here)
        handover->start = request->kind == REQUEST_STOP ? START_TO_CLEAN_UP : START_AFTER_CRASH;
    handover->lock = await_lock(store, id, error);
    campaign->state = CAMPAIGN_WAITING;
    campaign->pid = 0;
    return handover->lock >= 0 && store_update_campaign(store, campaign, error) &&
           store_add_request(store, id, request, error);
}

static bool allows_lockstep(Store *store, StoreId campaign, GError **error)
{
    g_autoptr(CampaignSpec) spec = spec_from_store(store, campaign, error);
    return spec && lockstep_check(store, campaign, spec, error);
}

bool control_request(Store *store, StoreId campaign, const Request *request, GError **error)
{
    /* Before the transaction, as it may have to build. */
    g_autoptr(Campaign) now = store_campaign(store, campaign, error);
    if (!now ||
        (request->kind == REQUEST_LOCKSTEP && !now->imported && !allows_lockstep(store, campaign, error)))
        return false;
    const bool restarts = request->kind != REQUEST_PAUSE && request->kind != REQUEST_STOP &&
                          !campaign_is_live(now) && g_strcmp0(now->host, g_get_host_name()) == 0;
    if (restarts && !programs_allow_resuming(store, campaign, request, error))
        return false;

    Handover handover = {campaign, .lock = -1};
    if (!store_begin(store, error))
        return false;
    const bool posted = post_request(store, request, &handover, error);
    return commit_and_spawn(store, posted, handover, error);
}

bool control_stop(Store *store, StoreId campaign, GError **error)
{
    return control_request(store, campaign, &(Request){.kind = REQUEST_STOP}, error);
}

bool control_resume(Store *store, StoreId campaign, GError **error)
{
    return control_request(store, campaign, &(Request){.kind = REQUEST_RESUME}, error);
}

bool control_await(Store *store, StoreId id, RequestKind kind, GError **error)
{
    for (;; g_usleep(OBEY_POLL_US)) {
        g_autoptr(GArray) requests = store_requests(store, id, error);
        g_autoptr(Campaign) campaign = requests ? store_campaign(store, id, error) : NULL;
        if (!campaign)
            return false;
        if (campaign_is_live(campaign) ? requests->len == 0 && kind != REQUEST_STOP
                                       : !store_campaign_is_locked(store, id))
            return true;
    }
}

bool control_delete(Store *store, const GPtrArray *campaigns, GError **error)
{
    for (guint i = 0; i < campaigns->len; i++) {
        const Campaign *campaign = campaigns->pdata[i];
        /* One that no supervisor can take over any more must still go. */
        if (campaign->state == CAMPAIGN_INTERRUPTED && !campaign->imported &&
            control_stop(store, campaign->id, NULL) &&
            !control_await(store, campaign->id, REQUEST_STOP, error))
            return false;
    }
    if (!store_begin(store, error))
        return false;
    bool deleted = true;
    for (guint i = 0; deleted && i < campaigns->len; i++)
        deleted = store_delete_campaign(store, ((const Campaign *)campaigns->pdata[i])->id, error);
    return store_end(store, deleted, error);
}

bool control_check_ending(Store *store, const Campaign *campaign, GError **error)
{
    g_autoptr(Bisection) bisection = campaign->is_bisection ? bisection_load(store, campaign, NULL) : NULL;
    if (bisection && bisection->subject) /* it passes over commits that fail */
        return true;
    g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
    if (!benchmarks)
        return false;
    const bool names_system = series_span_systems(benchmarks);
    g_autoptr(GString) causes = g_string_new(NULL);
    size_t failed = 0, empty = 0;
    for (guint i = 0; i < benchmarks->len; i++) {
        const Series *benchmark = benchmarks->pdata[i];
        const bool has_failed = benchmark->stop == STOP_FAILED;
        if (!has_failed && (benchmark->good_runs > 0 || benchmark->stop == STOP_PREDICTED_UNSTABLE))
            continue;
        failed += has_failed;
        empty += !has_failed;
        if (failed + empty > MOST_NAMED_BENCHMARKS)
            continue;
        g_string_append_printf(causes, "%s\"%s\"", causes->len ? "; " : "", benchmark->name);
        if (names_system)
            g_string_append_printf(causes, _(" on %s"), benchmark->system);
        g_string_append_printf(causes, " (%s)",
                               benchmark->failure ? benchmark->failure : stop_reason_label(benchmark->stop));
    }
    const size_t count = failed + empty;
    if (count > MOST_NAMED_BENCHMARKS)
        g_string_append(causes, "; …");
    if (empty == 0)
        return count == 0 ||
               error_set(error, ERROR_FAILED,
                         ngettext("%zu benchmark failed: %s", "%zu benchmarks failed: %s", count), count,
                         causes->str);
    return error_set(error, ERROR_FAILED,
                     ngettext("%zu benchmark has no result: %s", "%zu benchmarks have no result: %s", count),
                     count, causes->str);
}

bool control_check_awaited(Store *store, const Campaign *campaign, bool was_cancelled, const char *resume,
                           GError **error)
{
    if (campaign->state == CAMPAIGN_INTERRUPTED || (campaign->state == CAMPAIGN_STOPPED && was_cancelled))
        return error_set(error, ERROR_FAILED, _("%s. The runs so far are kept; continue with: %s"),
                         campaign->error ? campaign->error : _("the campaign was cut short"), resume);
    return control_check_ending(store, campaign, error);
}
