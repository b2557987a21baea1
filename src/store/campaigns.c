#include "store/campaigns.h"

#include "base/error.h"
#include "base/text.h"
#include "store/locks.h"
#include "store/sql.h"

static const char *const state_names[] = {
    [CAMPAIGN_WAITING] = N_("waiting"), [CAMPAIGN_RUNNING] = N_("running"),
    [CAMPAIGN_PAUSED] = N_("paused"),   [CAMPAIGN_DONE] = N_("done"),
    [CAMPAIGN_STOPPED] = N_("stopped"), [CAMPAIGN_INTERRUPTED] = N_("interrupted"),
};

const char *campaign_state_name(CampaignState state)
{
    return state_names[state];
}

const char *campaign_state_label(const Campaign *campaign)
{
    return campaign->host || campaign_is_live(campaign) ? _(state_names[campaign->state]) : _("imported");
}

bool campaign_is_live(const Campaign *campaign)
{
    return campaign->state == CAMPAIGN_WAITING || campaign->state == CAMPAIGN_RUNNING ||
           campaign->state == CAMPAIGN_PAUSED;
}

void campaign_free(Campaign *campaign)
{
    g_free(campaign->name);
    g_free(campaign->host);
    g_free(campaign->error);
    g_free(campaign);
}

static void read_campaign(SqlRow *row, void *campaigns)
{
    Campaign *campaign = g_new(Campaign, 1);
    *campaign = (Campaign){
        .id = sqlite3_column_int64(row, 0),
        .name = sql_column_text(row, 1),
        .state = CAMPAIGN_INTERRUPTED,
        .host = sql_column_text(row, 3),
        .pid = sqlite3_column_int(row, 4),
        .error = sql_column_text(row, 5),
        .created_us = sqlite3_column_int64(row, 6),
        .elapsed_s = sql_column_real(row, 7),
        .remaining_s = sql_column_real(row, 8),
        .rule.threshold_percent = sql_column_real(row, 10),
        .seed = (guint64)sqlite3_column_int64(row, 11),
        .machines = {(size_t)sqlite3_column_int64(row, 12), (size_t)sqlite3_column_int64(row, 13),
                     sqlite3_column_int(row, 14) != 0, g_str_hash(sqlite3_column_text(row, 15))},
    };
    for (CampaignState state = 0; state < G_N_ELEMENTS(state_names); state++)
        if (g_strcmp0((const char *)sqlite3_column_text(row, 2), state_names[state]) == 0)
            campaign->state = state;
    measure_from_name((const char *)sqlite3_column_text(row, 9), &campaign->rule.measure);
    g_ptr_array_add(campaigns, campaign);
}

static GPtrArray *read_campaigns(Store *store, StoreId first, StoreId last, GError **error)
{
    return sql_collect(
        store,
        "SELECT id, name, state, host, pid, error, created_us, elapsed_s, remaining_s, measure,"
        " threshold_percent, seed, queued, troubled, elsewhere, ifnull(states, '') FROM campaigns LEFT JOIN ("
        "  SELECT campaign, sum(state = 'queued') AS queued, sum(state IN ('lost', 'failed')) AS troubled,"
        "  min(transport != 'local' OR state = 'ended') AS elsewhere,"
        "  group_concat(state || losses || ifnull(job, '') || ifnull(reason, '')) AS states"
        "  FROM nodes WHERE campaign BETWEEN ?1 AND ?2 GROUP BY campaign"
        " ) ON campaign = id WHERE id BETWEEN ?1 AND ?2 ORDER BY id",
        SQL_VALUES(sql_integer(first), sql_integer(last)), read_campaign, (GDestroyNotify)campaign_free,
        error);
}

static Campaign *read_one(Store *store, StoreId id, GError **error)
{
    g_autoptr(GPtrArray) found = read_campaigns(store, id, id, error);
    if (found && found->len == 0)
        error_set(error, ERROR_FAILED, _("%s: the campaign is no longer in the store"), store_path(store));
    return found && found->len ? g_ptr_array_steal_index(found, 0) : NULL;
}

static bool lacks_supervisor(Store *store, const Campaign *campaign)
{
    return campaign_is_live(campaign) && !store_campaign_is_locked(store, campaign->id);
}

Campaign *store_campaign(Store *store, StoreId id, GError **error)
{
    Campaign *campaign = read_one(store, id, error);
    if (!campaign || !lacks_supervisor(store, campaign))
        return campaign;
    /* The supervisor may have finished in good order between our reading its row and its lock. */
    campaign_free(campaign);
    campaign = read_one(store, id, error);
    if (campaign && lacks_supervisor(store, campaign)) {
        /* An import that was streaming in cannot be resumed. */
        campaign->state = campaign->host ? CAMPAIGN_INTERRUPTED : CAMPAIGN_STOPPED;
        campaign->pid = 0;
        if (!campaign->error) /* a supervisor has no way to record this cause */
            campaign->error = sql_describe_full_disk(store);
    }
    return campaign;
}

GPtrArray *store_campaigns(Store *store, GError **error)
{
    g_autoptr(GPtrArray) campaigns = read_campaigns(store, 1, G_MAXINT64, error);
    for (size_t i = 0; campaigns && i < campaigns->len; i++) {
        Campaign *stored = campaigns->pdata[i];
        if (!lacks_supervisor(store, stored))
            continue;
        Campaign *checked = store_campaign(store, stored->id, error);
        if (!checked)
            return NULL;
        campaigns->pdata[i] = checked;
        campaign_free(stored);
    }
    return g_steal_pointer(&campaigns);
}

Campaign *store_find_campaign(Store *store, const char *name, GError **error)
{
    g_autoptr(GPtrArray) campaigns = store_campaigns(store, error);
    if (!campaigns)
        return NULL;
    if (g_str_has_prefix(name, "campaign:"))
        name += strlen("campaign:");
    g_autofree const char **names = g_new0(const char *, campaigns->len + 1);
    for (guint i = 0; i < campaigns->len; i++) {
        names[i] = ((const Campaign *)campaigns->pdata[i])->name;
        if (g_str_equal(names[i], name))
            return g_ptr_array_steal_index(campaigns, i);
    }
    const char *similar = text_suggest(name, names);
    if (similar)
        error_set(error, ERROR_INPUT, _("no campaign is named \"%s\"; did you mean \"%s\"?"), name, similar);
    else
        error_set(error, ERROR_INPUT, _("no campaign is named \"%s\"; \"varscope status\" lists them"), name);
    return NULL;
}

char *store_campaign_definition(Store *store, StoreId campaign, GError **error)
{
    return sql_get_text(store, "SELECT yaml FROM definitions WHERE campaign = ?",
                        SQL_VALUES(sql_integer(campaign)), error);
}

static char *unused_name(Store *store, const char *wanted, GError **error)
{
    for (unsigned number = 1;; number++) {
        g_autofree char *name = number == 1 ? g_strdup(wanted) : g_strdup_printf("%s-%u", wanted, number);
        gint64 taken;
        if (!sql_get_integer(store, "SELECT 1 FROM campaigns WHERE name = ?", SQL_VALUES(sql_text(name)),
                             &taken, error))
            return NULL;
        if (!taken)
            return g_steal_pointer(&name);
    }
}

static StoreId insert_campaign(Store *store, const Campaign *campaign, const char *definition, GError **error)
{
    g_autofree char *name = unused_name(store, campaign->name, error);
    if (!name)
        return 0;
    const StoreId id = sql_insert(
        store,
        "INSERT INTO campaigns (name, state, host, created_us, measure, threshold_percent, seed) VALUES (?, "
        "?, ?, ?, ?, ?, ?)",
        SQL_VALUES(sql_text(name), sql_text(state_names[campaign->state]), sql_text(campaign->host),
                   sql_integer(campaign->created_us ? campaign->created_us : g_get_real_time()),
                   sql_text(measure_names[campaign->rule.measure]),
                   sql_real(campaign->rule.threshold_percent), sql_integer(campaign->seed)),
        error);
    if (id && definition &&
        !sql_run(store, "INSERT INTO definitions VALUES (?, ?)",
                 SQL_VALUES(sql_integer(id), sql_text(definition)), error))
        return 0;
    return id;
}

StoreId store_add_campaign(Store *store, const Campaign *campaign, const char *definition, GError **error)
{
    if (!store_begin(store, error))
        return 0;
    const StoreId id = insert_campaign(store, campaign, definition, error);
    return store_end(store, id != 0, error) ? id : 0;
}

bool store_update_campaign(Store *store, const Campaign *campaign, GError **error)
{
    return sql_run(
        store,
        "UPDATE campaigns SET state = ?, pid = ?, error = ?, elapsed_s = ?, remaining_s = ? WHERE id = ?",
        SQL_VALUES(sql_text(state_names[campaign->state]), sql_optional(campaign->pid, 0),
                   sql_text(campaign->error), sql_real(campaign->elapsed_s), sql_real(campaign->remaining_s),
                   sql_integer(campaign->id)),
        error);
}
