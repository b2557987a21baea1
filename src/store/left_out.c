#include "store/left_out.h"

#include "base/dates.h"
#include "base/error.h"
#include "store/history.h"
#include "store/sql.h"

#define TOPIC "left_out:"

/* The runs of the campaign ?1, on the system ?2 unless that is NULL. */
#define OF_SYSTEM                                                                                            \
    " benchmark IN (SELECT id FROM benchmarks WHERE campaign = ?1 AND system = ifnull(?2, system))"

bool rounds_parse(const char *text, Rounds *rounds)
{
    g_auto(GStrv) parts =
        g_regex_split_simple("^\\s*(\\d{1,15})(?:\\s*(?:-|–|\\.\\.)\\s*(\\d{1,15}))?\\s*$", text, 0, 0);
    if (g_strv_length(parts) < 2)
        return false;
    rounds->first = g_ascii_strtoll(parts[1], NULL, 10);
    rounds->last = parts[2] && *parts[2] ? g_ascii_strtoll(parts[2], NULL, 10) : rounds->first;
    return rounds->first <= rounds->last;
}

bool notice_tells_left_out(const Notice *notice)
{
    return g_str_has_prefix(notice->topic, TOPIC);
}

static bool check_ended(Store *store, StoreId id, GError **error)
{
    g_autoptr(Campaign) campaign = store_campaign(store, id, error);
    if (campaign && campaign_is_live(campaign))
        return error_set(error, ERROR_INPUT, _("\"%s\" has not ended; wait for it, or stop it first"),
                         campaign->name);
    return campaign != NULL;
}

/* Each run carries the number of good runs so far, and histories keep what the runs gave. */
static bool count_again(Store *store, StoreId campaign, GError **error)
{
    store->tally.benchmark = 0;
    if (!store_drop_cached(store, campaign, error))
        return false;
    return sql_run(
        store,
        "UPDATE runs SET good_so_far = good FROM (SELECT benchmark AS id, sequence AS number,"
        " sum(outcome = 0) OVER (PARTITION BY benchmark ORDER BY sequence) AS good FROM runs WHERE" OF_SYSTEM
        ") WHERE benchmark = id AND sequence = number",
        SQL_VALUES(sql_integer(campaign), sql_text(NULL)), error);
}

static bool leave_out(Store *store, StoreId campaign, const char *system, Rounds rounds, GError **error)
{
    g_autoptr(GPtrArray) series =
        check_ended(store, campaign, error) ? store_series(store, campaign, error) : NULL;
    if (!series)
        return false;
    const bool several = series_span_systems(series);
    if (several && !system)
        return error_set(error, ERROR_INPUT, _("each system has rounds of its own; name one with --system"));
    if (!sql_run(store,
                 "UPDATE runs SET outcome = ?3 WHERE outcome = 0 AND round BETWEEN ?4 AND ?5 AND" OF_SYSTEM,
                 SQL_VALUES(sql_integer(campaign), sql_text(system), sql_integer(RUN_LEFT_OUT),
                            sql_integer(rounds.first), sql_integer(rounds.last)),
                 error))
        return false;
    const size_t count = (size_t)sqlite3_changes(store->database);
    gint64 any_left;
    if (!sql_get_integer(store, "SELECT 1 FROM runs WHERE outcome = 0 AND" OF_SYSTEM " LIMIT 1",
                         SQL_VALUES(sql_integer(campaign), sql_text(system)), &any_left, error))
        return false;

    g_autofree char *range = g_strdup_printf("%lld-%lld", (long long)rounds.first, (long long)rounds.last);
    g_autofree char *place = several ? g_strdup_printf(_("%s on %s"), range, system) : g_strdup(range);
    if (count == 0)
        return error_set(error, ERROR_INPUT, _("rounds %s have no good run to leave out"), place);
    if (!any_left)
        return error_set(error, ERROR_INPUT, _("leaving out rounds %s would leave no run; choose fewer"),
                         place);
    g_autofree char *topic = g_strconcat(TOPIC, place, NULL);
    g_autofree char *text =
        g_strdup_printf(ngettext("Rounds %s (%zu run) were left out by hand on %s.",
                                 "Rounds %s (%zu runs) were left out by hand on %s.", count),
                        place, count, dates_format(g_get_real_time(), "%F %R").text);
    return count_again(store, campaign, error) && store_add_notice(store, campaign, 0, topic, text, error);
}

bool store_leave_out(Store *store, StoreId campaign, const char *system, Rounds rounds, GError **error)
{
    return store_begin(store, error) &&
           store_end(store, leave_out(store, campaign, system, rounds, error), error);
}

static bool put_back(Store *store, StoreId campaign, GError **error)
{
    if (!check_ended(store, campaign, error) ||
        !sql_run(store, "UPDATE runs SET outcome = 0 WHERE outcome = ?3 AND" OF_SYSTEM,
                 SQL_VALUES(sql_integer(campaign), sql_text(NULL), sql_integer(RUN_LEFT_OUT)), error))
        return false;
    if (sqlite3_changes(store->database) == 0)
        return error_set(error, ERROR_INPUT, _("no run of this campaign is left out"));
    g_autofree char *sequel =
        g_strdup_printf(_("They were put back on %s."), dates_format(g_get_real_time(), "%F %R").text);
    return count_again(store, campaign, error) &&
           sql_run(store,
                   "UPDATE OR REPLACE notices SET topic = 'put_back:' || topic, text = text || ' ' || ?"
                   " WHERE campaign = ? AND topic GLOB '" TOPIC "*'",
                   SQL_VALUES(sql_text(sequel), sql_integer(campaign)), error);
}

bool store_put_back(Store *store, StoreId campaign, GError **error)
{
    return store_begin(store, error) && store_end(store, put_back(store, campaign, error), error);
}
