#include "ui/core/feed.h"

#include "spec/spec.h"

#include <math.h>

struct Feed {
    Workers *workers;
    FeedListener listener;
    void *data;
    StoreId wanted;
    Snapshot *last;
    bool polling, again;
    gint64 cost_us;
    /* Versions of different handles cannot be compared, so polls keep one. Only the poll under way uses them.
     */
    Store *store;
    gint64 version;
};

typedef struct {
    Feed *feed;
    StoreId wanted;
    Snapshot *before, *after;
    gint64 cost_us;
} Poll;

static void clear_snapshot(void *data)
{
    Snapshot *snapshot = data;
    g_clear_pointer(&snapshot->campaigns, g_ptr_array_unref);
    g_clear_pointer(&snapshot->benchmarks, g_ptr_array_unref);
    g_clear_pointer(&snapshot->notices, g_ptr_array_unref);
}

Snapshot *snapshot_ref(Snapshot *snapshot)
{
    return g_atomic_rc_box_acquire(snapshot);
}

void snapshot_unref(Snapshot *snapshot)
{
    g_atomic_rc_box_release_full(snapshot, clear_snapshot);
}

static const Campaign *choose_campaign(const GPtrArray *campaigns, StoreId wanted)
{
    const Campaign *best = NULL;
    int best_rank = 0;
    for (guint i = 0; i < campaigns->len; i++) {
        const Campaign *campaign = campaigns->pdata[i];
        const int rank = campaign->id == wanted ? 3 : campaign->state == CAMPAIGN_RUNNING ? 2 : 1;
        if (rank >= best_rank) {
            best = campaign;
            best_rank = rank;
        }
    }
    return best;
}

static bool fill_snapshot(Snapshot *snapshot, Store *store, StoreId wanted, GError **error)
{
    snapshot->campaigns = store_campaigns(store, error);
    if (!snapshot->campaigns || !store_calibration_status(store, &snapshot->calibration, error))
        return false;
    for (guint i = 0; i < snapshot->campaigns->len; i++) {
        const Campaign *each = snapshot->campaigns->pdata[i];
        snapshot->anything_runs |= each->state == CAMPAIGN_RUNNING && !each->machines.all_elsewhere;
        snapshot->ended += campaign_is_live(each) ? 0 : each->id;
    }
    const Campaign *campaign = snapshot->campaign = choose_campaign(snapshot->campaigns, wanted);
    snapshot->benchmarks = campaign ? store_series(store, campaign->id, error) : g_ptr_array_new();
    if (!snapshot->benchmarks)
        return false;
    for (guint i = 0; i < snapshot->benchmarks->len; i++) {
        const Series *benchmark = snapshot->benchmarks->pdata[i], *first = snapshot->benchmarks->pdata[0];
        snapshot->runs += benchmark->good_runs;
        snapshot->finished += benchmark->stop != STOP_NONE;
        snapshot->several_systems |= !g_str_equal(benchmark->system, first->system);
    }
    snapshot->notices = campaign ? store_notices(store, campaign->id, error) : g_ptr_array_new();
    return snapshot->notices != NULL;
}

/* Reading the definition is slow for a poll, so the snapshot before answers where it can. */
static double find_budget(Store *store, const Snapshot *snapshot, const Snapshot *before)
{
    const Campaign *campaign = snapshot->campaign, *earlier = before ? before->campaign : NULL;
    if (!campaign || campaign->state != CAMPAIGN_RUNNING)
        return NAN;
    if (earlier && earlier->id == campaign->id && earlier->state == campaign->state &&
        before->benchmarks->len == snapshot->benchmarks->len)
        return before->budget_s;
    g_autofree char *definition = store_campaign_definition(store, campaign->id, NULL);
    g_autoptr(CampaignSpec) spec = definition ? spec_from_text(definition, NULL) : NULL;
    return spec && spec->budget_s > 0 ? spec_budget_s(spec, snapshot->benchmarks->len) : NAN;
}

/* A supervisor that is killed writes nothing, so the version alone would miss it. */
static bool lost_supervisor(Store *store, const Snapshot *snapshot)
{
    for (guint i = 0; i < snapshot->campaigns->len; i++) {
        const Campaign *before = snapshot->campaigns->pdata[i];
        if (!campaign_is_live(before))
            continue;
        g_autoptr(Campaign) now = store_campaign(store, before->id, NULL);
        if (!now || now->state != before->state)
            return true;
    }
    return false;
}

static void run_poll(void *data, Store *shared, G_GNUC_UNUSED Progress *progress, GError **error)
{
    Poll *poll = data;
    Feed *feed = poll->feed;
    if (!feed->store)
        feed->store = store_open(store_path(shared), error);
    if (!feed->store)
        return;
    const gint64 started_us = thread_cpu_us(), version = store_version(feed->store);
    if (!poll->before || version != feed->version || lost_supervisor(feed->store, poll->before)) {
        feed->version = version;
        poll->after = g_atomic_rc_box_new0(Snapshot);
        if (fill_snapshot(poll->after, feed->store, poll->wanted, error))
            poll->after->budget_s = find_budget(feed->store, poll->after, poll->before);
        else
            g_clear_pointer(&poll->after, snapshot_unref);
    }
    poll->cost_us = thread_cpu_us() - started_us;
}

static void finish_poll(void *data, const GError *error)
{
    Poll *poll = data;
    Feed *feed = poll->feed;
    feed->polling = false;
    feed->cost_us = poll->cost_us;
    if (poll->wanted == feed->wanted && (poll->after || error)) {
        g_clear_pointer(&feed->last, snapshot_unref);
        if (poll->after) {
            feed->last = snapshot_ref(poll->after);
            feed->wanted = poll->after->campaign ? poll->after->campaign->id : 0;
        }
        feed->listener(feed->data, g_steal_pointer(&poll->after), error);
    }
    if (feed->again)
        feed_poll(feed);
}

static void free_poll(void *data)
{
    Poll *poll = data;
    g_clear_pointer(&poll->before, snapshot_unref);
    g_clear_pointer(&poll->after, snapshot_unref);
    g_free(poll);
}

void feed_poll(Feed *feed)
{
    static const TaskType type = {run_poll, finish_poll, free_poll};
    feed->again = feed->polling;
    if (feed->polling)
        return;
    feed->polling = true;
    const Poll poll = {feed, feed->wanted, .before = feed->last ? snapshot_ref(feed->last) : NULL};
    workers_submit(feed->workers, JOB_URGENT, &type, g_memdup2(&poll, sizeof poll));
}

void feed_follow(Feed *feed, StoreId campaign)
{
    feed->wanted = campaign;
    g_clear_pointer(&feed->last, snapshot_unref);
    feed_poll(feed);
}

gint64 feed_cost_us(const Feed *feed)
{
    return feed->cost_us;
}

Feed *feed_new(Workers *workers, FeedListener listener, void *data)
{
    Feed *feed = g_new(Feed, 1);
    *feed = (Feed){.workers = workers, .listener = listener, .data = data};
    return feed;
}

void feed_free(Feed *feed)
{
    g_clear_pointer(&feed->last, snapshot_unref);
    g_clear_pointer(&feed->store, store_close);
    g_free(feed);
}
