#include "store/campaigns.h"

#include "base/error.h"
#include "base/text.h"
#include "store/locks.h"
#include "store/schema.h"
#include "store/search.h"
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
    if (campaign->activity && campaign->state == CAMPAIGN_WAITING)
        return campaign->activity;
    return !campaign->imported || campaign_is_live(campaign) ? _(state_names[campaign->state])
                                                             : _("imported");
}

bool campaign_is_live(const Campaign *campaign)
{
    return campaign->state == CAMPAIGN_WAITING || campaign->state == CAMPAIGN_RUNNING ||
           campaign->state == CAMPAIGN_PAUSED;
}

bool campaign_measures_here(const Campaign *campaign)
{
    return campaign->state == CAMPAIGN_RUNNING && !campaign->machines.all_elsewhere;
}

void campaign_free(Campaign *campaign)
{
    g_free(campaign->name);
    g_free(campaign->given_name);
    g_free(campaign->by);
    g_free(campaign->metric);
    commit_clear(&campaign->commit);
    g_free(campaign->anchor);
    g_free(campaign->note);
    g_free(campaign->activity);
    g_free(campaign->host);
    g_free(campaign->error);
    g_free(campaign->machines.waits_for);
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
        .longest_s = sql_column_real(row, 31),
        .rule.threshold_percent = sql_column_real(row, 10),
        .seed = (guint64)sqlite3_column_int64(row, 11),
        .machines = {(size_t)sqlite3_column_int64(row, 12), (size_t)sqlite3_column_int64(row, 13),
                     sqlite3_column_int(row, 14) != 0, g_str_hash(sqlite3_column_text(row, 15)),
                     sql_column_text(row, 21)},
        .imported = sqlite3_column_type(row, 3) == SQLITE_NULL,
        .given_name = sql_column_text(row, 16),
        .margin_percent = sql_column_real(row, 17),
        .until_decided = sqlite3_column_int(row, 18) != 0,
        .by = sql_column_text(row, 19),
        .against_first = sqlite3_column_int(row, 20) != 0,

        .commit = {sql_column_text(row, 22), sql_column_text(row, 23), sqlite3_column_int64(row, 24),
                   sqlite3_column_int(row, 25) != 0},
        .anchor = sql_column_text(row, 26),
        .is_bisection = sqlite3_column_int(row, 27) != 0,
        .note = sql_column_text(row, 28),
        .activity = sql_column_text(row, 29),
        .metric = sql_column_text(row, 30),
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
        " threshold_percent, seed, queued, troubled, elsewhere, ifnull(states, ''), given_name,"
        " margin_percent, until_decided, compared_by, against_first, waits_for, commit_id, "
        "commit_subject,"
        " commit_us, dirty, anchor, is_bisection, note, activity, metric, longest_s FROM campaigns LEFT JOIN "
        "("
        "  SELECT campaign, sum(state = 'queued') AS queued, sum(state IN ('lost', 'failed')) AS troubled,"
        "  max(CASE state WHEN 'waiting' THEN reason END) AS waits_for,"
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
        campaign->state = campaign->imported ? CAMPAIGN_STOPPED : CAMPAIGN_INTERRUPTED;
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

GPtrArray *store_campaigns_of(Store *store, const StoreId *ids, size_t count, GError **error)
{
    g_autoptr(GPtrArray) campaigns = g_ptr_array_new_with_free_func((GDestroyNotify)campaign_free);
    for (size_t i = 0; i < count; i++) {
        Campaign *campaign = store_campaign(store, ids[i], error);
        if (!campaign)
            return NULL;
        g_ptr_array_add(campaigns, campaign);
    }
    return g_steal_pointer(&campaigns);
}

GPtrArray *store_unfinished_campaigns(Store *store, GError **error)
{
    g_autoptr(GArray) ids = sql_get_ids(store,
                                        "SELECT id FROM campaigns WHERE state IN ('waiting', 'running', "
                                        "'paused', 'interrupted') ORDER BY +id",
                                        NULL, error);
    return ids ? store_campaigns_of(store, (const void *)ids->data, ids->len, error) : NULL;
}

Campaign *store_find_campaign(Store *store, const char *name, GError **error)
{
    if (g_str_has_prefix(name, "campaign:"))
        name += strlen("campaign:");
    StoreId id;
    if (!store_newest_campaign(store, &(SeriesFilter){SERIES_BY_CAMPAIGN, name}, 1, STORE_ID_MAX, &id, error))
        return NULL;
    if (id)
        return store_campaign(store, id, error);
    g_autoptr(GPtrArray) names = store_names(store, SERIES_BY_CAMPAIGN, SIZE_MAX, error);
    if (!names)
        return NULL;
    g_ptr_array_add(names, NULL);
    const char *similar = text_suggest(name, (const char *const *)names->pdata);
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

static bool find_holder(Store *store, const char *name, StoreId *holder, GError **error)
{
    return store_newest_campaign(store, &(SeriesFilter){SERIES_BY_CAMPAIGN, name}, 1, STORE_ID_MAX, holder,
                                 error);
}

/* STEM-NUMBER, with the first number from `number` up that makes a free name. */
static char *numbered_name(Store *store, const char *stem, gint64 number, GError **error)
{
    for (;; number++) {
        g_autofree char *name = g_strdup_printf("%s-%" G_GINT64_FORMAT, stem, number);
        StoreId holder;
        if (!find_holder(store, name, &holder, error))
            return NULL;
        if (!holder)
            return g_steal_pointer(&name);
    }
}

bool store_release_name(Store *store, const char *name, GError **error)
{
    g_autofree char *numbered = numbered_name(store, name, 1, error);
    return numbered && sql_run(store, "UPDATE campaigns SET name = ? WHERE name = ?",
                               SQL_VALUES(sql_text(numbered), sql_text(name)), error);
}

static char *claim_name(Store *store, const char *wanted, const char *given_name, GError **error)
{
    StoreId holder, namesake;
    if (!find_holder(store, wanted, &holder, error) || !find_holder(store, given_name, &namesake, error))
        return NULL;
    if (!holder && !namesake)
        return g_strdup(wanted);
    gint64 last; /* the number of the newest that was given this name */
    if (!sql_get_integer(store,
                         "SELECT min(CAST(substr(name, length(?1) + 2) AS INTEGER), 1e9) FROM campaigns"
                         " WHERE given_name = ?1 ORDER BY id DESC LIMIT 1",
                         SQL_VALUES(sql_text(given_name)), &last, error) ||
        !sql_get_integer(store, "SELECT id FROM campaigns WHERE name = ?", SQL_VALUES(sql_text(given_name)),
                         &holder, error) ||
        (holder && !store_release_name(store, given_name, error)))
        return NULL;
    return numbered_name(store, given_name, MAX(last, 0) + 1, error);
}

static StoreId insert_campaign(Store *store, const Campaign *campaign, const char *definition, GError **error)
{
    const char *given_name = campaign->given_name ? campaign->given_name : campaign->name;
    g_autofree char *name = claim_name(store, campaign->name, given_name, error);
    if (!name)
        return 0;
    const StoreId id = sql_insert(
        store,
        "INSERT INTO campaigns (name, given_name, state, host, created_us, measure, threshold_percent, seed,"
        " margin_percent, until_decided, compared_by, against_first, metric, commit_id, commit_subject,"
        " commit_us, dirty, anchor, is_bisection, note)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        SQL_VALUES(sql_text(name), sql_text(given_name), sql_text(state_names[campaign->state]),
                   sql_text(campaign->host),
                   sql_integer(campaign->created_us ? campaign->created_us : g_get_real_time()),
                   sql_text(measure_names[campaign->rule.measure]),
                   sql_real(campaign->rule.threshold_percent), sql_integer(campaign->seed),
                   sql_real(campaign->margin_percent), sql_integer(campaign->until_decided),
                   sql_text(campaign->by), sql_integer(campaign->against_first), sql_text(campaign->metric),
                   sql_text(campaign->commit.id), sql_text(campaign->commit.subject),
                   sql_optional(campaign->commit.date_us, 0), sql_integer(campaign->commit.dirty),
                   sql_text(campaign->anchor), sql_integer(campaign->is_bisection), sql_text(campaign->note)),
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
        "UPDATE campaigns SET state = ?, pid = ?, error = ?, elapsed_s = ?, remaining_s = ?, activity = ?,"
        " longest_s = ? WHERE id = ?",
        SQL_VALUES(sql_text(state_names[campaign->state]), sql_optional(campaign->pid, 0),
                   sql_text(campaign->error), sql_real(campaign->elapsed_s), sql_real(campaign->remaining_s),
                   sql_text(campaign->activity), sql_real(campaign->longest_s), sql_integer(campaign->id)),
        error);
}

bool store_set_definition(Store *store, StoreId campaign, const char *definition, GError **error)
{
    return sql_run(store, "UPDATE definitions SET yaml = ? WHERE campaign = ?",
                   SQL_VALUES(sql_text(definition), sql_integer(campaign)), error);
}

/* The circumstances of a campaign: its notices and its machines. */

static void free_notice(void *notice)
{
    g_free(((Notice *)notice)->topic);
    g_free(((Notice *)notice)->text);
    g_free(notice);
}

static void read_notice(SqlRow *row, void *notices)
{
    Notice *notice = g_new(Notice, 1);
    *notice = (Notice){.benchmark = sqlite3_column_int64(row, 0),
                       .topic = sql_column_text(row, 1),
                       .text = sql_column_text(row, 2)};
    g_ptr_array_add(notices, notice);
}

GPtrArray *store_notices(Store *store, StoreId campaign, GError **error)
{
    return sql_collect(store, "SELECT benchmark, topic, text FROM notices WHERE campaign = ? ORDER BY rowid",
                       SQL_VALUES(sql_integer(campaign)), read_notice, free_notice, error);
}

static bool has_rows(Store *store, const char *count_query, StoreId campaign)
{
    gint64 found = 0;
    return sql_get_integer(store, count_query, SQL_VALUES(sql_integer(campaign)), &found, NULL) && found > 0;
}

#define COUNT_UNCHANGED                                                                                      \
    "SELECT count(*) FROM notices WHERE campaign = ?1 AND topic LIKE '" NOTICE_UNCHANGED ":%'"

bool store_campaign_left_some_out(Store *store, StoreId campaign)
{
    return has_rows(store, COUNT_UNCHANGED, campaign);
}

bool store_campaign_left_all_out(Store *store, StoreId campaign)
{
    return has_rows(store, COUNT_UNCHANGED " AND NOT EXISTS (SELECT 1 FROM benchmarks WHERE campaign = ?1)",
                    campaign);
}

bool store_add_notice(Store *store, StoreId campaign, StoreId benchmark, const char *topic, const char *text,
                      GError **error)
{
    return sql_run(store,
                   "INSERT INTO notices VALUES (?, ?, ?, ?) ON CONFLICT (campaign, benchmark, topic)"
                   " DO UPDATE SET text = excluded.text",
                   SQL_VALUES(sql_integer(campaign), sql_integer(benchmark), sql_text(topic), sql_text(text)),
                   error);
}

StoreId store_add_machine(Store *store, StoreId campaign, const char *system, const char *node,
                          const char *record, GError **error)
{
    return sql_insert(
        store, "INSERT INTO machines (campaign, system, node, recorded_us, record) VALUES (?, ?, ?, ?, ?)",
        SQL_VALUES(sql_integer(campaign), sql_text(system), sql_text(node), sql_integer(g_get_real_time()),
                   sql_text(record)),
        error);
}

char *store_machine_record(Store *store, StoreId campaign, const char *system, GError **error)
{
    return sql_get_text(
        store, "SELECT record FROM machines WHERE campaign = ? AND system = ? ORDER BY id DESC LIMIT 1",
        SQL_VALUES(sql_integer(campaign), sql_text(system)), error);
}
