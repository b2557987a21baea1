#include "view/status.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "base/units.h"
#include "render/text_table.h"
#include "view/fleet.h"

#include <math.h>

enum { NAMED_SYSTEMS = 2 };

size_t status_count_runs(const GPtrArray *benchmarks)
{
    size_t runs = 0;
    for (guint i = 0; i < benchmarks->len; i++)
        runs += ((const Series *)benchmarks->pdata[i])->good_runs;
    return runs;
}

static size_t count_finished(const GPtrArray *benchmarks)
{
    size_t finished = 0;
    for (guint i = 0; i < benchmarks->len; i++) {
        const StopReason stop = ((const Series *)benchmarks->pdata[i])->stop;
        finished += stop != STOP_NONE && stop != STOP_USER;
    }
    return finished;
}

static double elapsed_s(const Campaign *campaign)
{
    return campaign->host ? campaign->elapsed_s : NAN;
}

static double remaining_s(const Campaign *campaign)
{
    return campaign_is_live(campaign) ? campaign->remaining_s : NAN;
}

char *status_name_systems(const GPtrArray *benchmarks)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < benchmarks->len; i++) {
        char *system = ((const Series *)benchmarks->pdata[i])->system;
        if (g_hash_table_add(seen, system))
            g_string_append_printf(names, "%s%s", i ? ", " : "", system);
    }
    const guint count = g_hash_table_size(seen);
    return count <= NAMED_SYSTEMS ? g_strdup(names->str)
                                  : g_strdup_printf(ngettext("%u system", "%u systems", count), count);
}

void status_append_machines(GString *line, const Campaign *campaign)
{
    const MachineTally *tally = &campaign->machines;
    if (campaign_is_live(campaign) && tally->troubled > 0)
        g_string_append_printf(g_string_append(line, "   "),
                               ngettext("%zu machine lost", "%zu machines lost", tally->troubled),
                               tally->troubled);
    if (campaign_is_live(campaign) && tally->queued > 0)
        g_string_append_printf(g_string_append(line, "   "),
                               ngettext("%zu job queued", "%zu jobs queued", tally->queued), tally->queued);
}

char *status_headline(const Campaign *campaign, const GPtrArray *benchmarks)
{
    g_autoptr(GString) line = g_string_new(campaign->name);
    g_autofree char *systems = status_name_systems(benchmarks);
    if (campaign->host && benchmarks->len)
        g_string_printf(line, _("%s on %s"), campaign->name, systems);
    g_string_append_printf(line, "   %s   ", campaign_state_label(campaign));
    if (campaign->host)
        g_string_append_printf(line, "%s   ", units_format_clock(campaign->elapsed_s).text);
    const size_t runs = status_count_runs(benchmarks);
    g_string_append_printf(line, ngettext("%zu run", "%zu runs", runs), runs);
    if (isfinite(remaining_s(campaign))) {
        g_string_append(line, "   ");
        g_string_append_printf(line, _("about %s left"),
                               units_format_clock(ceil(campaign->remaining_s)).text);
    }
    status_append_machines(line, campaign);
    return text_safe(line->str);
}

static char *format_date(gint64 since_1970_us, const char *format)
{
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_local(since_1970_us / G_USEC_PER_SEC);
    return date ? g_date_time_format(date, format) : g_strdup("");
}

static void write_interruption(const Campaign *campaign, GString *out, size_t width)
{
    g_autofree char *quoted = text_quote_word(campaign->name);
    g_autofree char *text =
        campaign->error
            ? g_strdup_printf(_("%s gave up: %s. Continue it with: varscope resume %s"), campaign->name,
                              campaign->error, quoted)
            : g_strdup_printf(
                  _("%s was cut short, and its runs are kept. Continue it with: varscope resume %s"),
                  campaign->name, quoted);
    g_string_append_c(out, '\n');
    text_paragraph_write(out, "  ", text, width);
}

static bool write_machines(Store *store, const Campaign *campaign, GString *out, size_t width, GError **error)
{
    g_autoptr(Fleet) fleet = fleet_load(store, campaign, error);
    if (!fleet || fleet->machines->len == 0)
        return fleet != NULL;
    g_autofree char *title = g_strdup_printf(_("The machines of %s:"), campaign->name);
    g_string_append_c(out, '\n');
    text_paragraph_write(out, "  ", title, width);
    fleet_write_text(fleet, campaign_is_live(campaign), out, width);
    return true;
}

bool status_write_text(Store *store, const GPtrArray *campaigns, GString *out, size_t width, GError **error)
{
    const TextColumn columns[] = {{_("CAMPAIGN"), COLUMN_NAME}, {_("STATE"), COLUMN_TEXT},
                                  {_("RUNS"), COLUMN_NUMBER},   {_("FINISHED"), COLUMN_NUMBER},
                                  {_("TIME"), COLUMN_NUMBER},   {_("LEFT"), COLUMN_NUMBER},
                                  {_("STARTED"), COLUMN_TEXT},  {NULL, COLUMN_TEXT}};
    g_autoptr(TextTable) table = text_table_new(columns);
    g_autoptr(GString) notes = g_string_new(NULL);
    for (guint i = 0; i < campaigns->len; i++) {
        const Campaign *campaign = campaigns->pdata[i];
        g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
        if (!benchmarks)
            return false;
        g_autofree char *started = format_date(campaign->created_us, "%F %R");
        text_table_add(table, "%s", campaign->name);
        text_table_add(table, "%s", campaign_state_label(campaign));
        text_table_add(table, "%zu", status_count_runs(benchmarks));
        text_table_add(table, "%zu/%u", count_finished(benchmarks), benchmarks->len);
        text_table_add(table, "%s", units_format_clock(elapsed_s(campaign)).text);
        text_table_add(table, "%s", units_format_clock(remaining_s(campaign)).text);
        text_table_add(table, "%s", started);
        if (campaign->state == CAMPAIGN_INTERRUPTED)
            write_interruption(campaign, notes, width);
        if ((campaign_is_live(campaign) || campaigns->len == 1) &&
            !write_machines(store, campaign, notes, width, error))
            return false;
    }
    text_table_write(table, out, width);
    g_string_append(out, notes->str);
    return true;
}

static bool add_notices(Store *store, const Campaign *campaign, const GPtrArray *benchmarks,
                        json_object *object, GError **error)
{
    g_autoptr(GPtrArray) notices = store_notices(store, campaign->id, error);
    json_object *array = json_set_array(object, "notices");
    for (guint i = 0; notices && i < notices->len; i++) {
        const Notice *notice = notices->pdata[i];
        const Series *benchmark = series_find(benchmarks, notice->benchmark);
        json_object *item = json_append_object(array);
        json_set_text(item, "benchmark", benchmark ? benchmark->name : NULL);
        json_set_text(item, "topic", notice->topic);
        json_set_text(item, "text", notice->text);
    }
    return notices != NULL;
}

static bool add_machines(Store *store, const Campaign *campaign, const GPtrArray *benchmarks,
                         json_object *object, GError **error)
{
    json_object *machines = json_set_object(object, "machines");
    for (guint i = 0; i < benchmarks->len; i++) {
        const char *system = ((const Series *)benchmarks->pdata[i])->system;
        if (json_object_object_get_ex(machines, system, NULL))
            continue;
        g_autofree char *record = store_machine_record(store, campaign->id, system, error);
        if (!record)
            return false;
        json_object_object_add(machines, system, json_tokener_parse(record));
    }
    g_autoptr(Fleet) fleet = fleet_load(store, campaign, error);
    if (fleet)
        fleet_write_json(fleet, object);
    return fleet != NULL;
}

bool status_write_json(Store *store, const GPtrArray *campaigns, json_object *root, GError **error)
{
    json_object *array = json_set_array(root, "campaigns");
    for (guint i = 0; i < campaigns->len; i++) {
        const Campaign *campaign = campaigns->pdata[i];
        g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
        if (!benchmarks)
            return false;
        g_autofree char *started = format_date(campaign->created_us, "%FT%T%:z");
        json_object *object = json_append_object(array);
        json_set_text(object, "name", campaign->name);
        json_set_text(object, "state", campaign_state_name(campaign->state));
        json_set_number(object, "pid", campaign->pid ? (double)campaign->pid : NAN);
        json_set_count(object, "runs", status_count_runs(benchmarks));
        json_set_count(object, "benchmarks", benchmarks->len);
        json_set_count(object, "finished", count_finished(benchmarks));
        json_set_text(object, "host", campaign->host);
        json_set_text(object, "started", started);
        json_set_number(object, "elapsed", elapsed_s(campaign));
        json_set_number(object, "remaining", remaining_s(campaign));
        json_set_text(object, "error", campaign->error);
        if (!add_notices(store, campaign, benchmarks, object, error) ||
            !add_machines(store, campaign, benchmarks, object, error))
            return false;
    }
    return true;
}
