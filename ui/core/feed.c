#include "ui/core/feed.h"

#include "base/memory.h"
#include "results/pace.h"
#include "store/search.h"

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
    gint64 version, serial;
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
    g_clear_pointer(&snapshot->campaign_ids, g_array_unref);
    g_clear_pointer(&snapshot->unfinished, g_ptr_array_unref);
    g_clear_pointer(&snapshot->campaign, campaign_free);
    g_clear_pointer(&snapshot->unjudged, campaign_free);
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

/* Reads what is known of all campaigns, and the one to show. */
static bool read_campaigns(Snapshot *snapshot, Store *store, StoreId wanted, GError **error)
{
    snapshot->campaign_ids = store_campaign_ids(store, error);
    snapshot->unfinished = snapshot->campaign_ids ? store_unfinished_campaigns(store, error) : NULL;
    if (!snapshot->unfinished || !store_calibration_status(store, &snapshot->calibration, error))
        return false;
    StoreId shown = 0;
    bool has_wanted = false;
    for (guint i = 0; i < snapshot->campaign_ids->len; i++) {
        shown = g_array_index(snapshot->campaign_ids, StoreId, i);
        snapshot->ended += shown;
        has_wanted |= shown == wanted;
    }
    for (guint i = 0; i < snapshot->unfinished->len; i++) {
        const Campaign *each = snapshot->unfinished->pdata[i];
        snapshot->anything_runs |= campaign_measures_here(each);
        snapshot->ended -= campaign_is_live(each) ? each->id : 0;
        shown = each->state == CAMPAIGN_RUNNING ? each->id : shown;
    }
    if (snapshot->calibration.unjudged)
        snapshot->unjudged = store_campaign(store, snapshot->calibration.unjudged, NULL);
    if (shown)
        snapshot->campaign = store_campaign(store, has_wanted ? wanted : shown, error);
    return !shown || snapshot->campaign;
}

static bool fill_snapshot(Snapshot *snapshot, Store *store, StoreId wanted, GError **error)
{
    if (!read_campaigns(snapshot, store, wanted, error))
        return false;
    const Campaign *campaign = snapshot->campaign;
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

/* Parsing the definition is slow for a poll, so the snapshot before answers where it can. */
static double find_budget(Store *store, Snapshot *snapshot, const Snapshot *before)
{
    const Campaign *campaign = snapshot->campaign, *earlier = before ? before->campaign : NULL;
    if (!campaign || campaign->state != CAMPAIGN_RUNNING)
        return NAN;
    g_autofree char *definition = store_campaign_definition(store, campaign->id, NULL);
    snapshot->definition_hash = g_str_hash(definition ? definition : "");
    if (earlier && earlier->id == campaign->id && before->definition_hash == snapshot->definition_hash &&
        earlier->state == campaign->state && before->benchmarks->len == snapshot->benchmarks->len)
        return before->budget_s;
    return pace_budget_s(store, campaign, snapshot->benchmarks->len);
}

/* A supervisor that is killed writes nothing, so the version alone would miss it. */
static bool lost_supervisor(Store *store, const Snapshot *snapshot)
{
    for (guint i = 0; i < snapshot->unfinished->len; i++) {
        const Campaign *before = snapshot->unfinished->pdata[i];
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
        poll->after->serial = ++feed->serial;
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
    workers_submit(feed->workers, JOB_URGENT, &type, memory_copy(&poll, sizeof poll));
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
