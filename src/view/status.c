#include "view/status.h"

#include "base/advice.h"
#include "base/dates.h"
#include "base/error.h"
#include "base/text.h"
#include "base/units.h"
#include "view/fleet.h"

#include <math.h>

enum { NAMED_SYSTEMS = 2 };

/* Commands mostly stop well before their budget, and whoever typed a few knows how many there are. */
enum { LONG_CAMPAIGN_S = 300, LONG_GO_CAMPAIGN_S = 1 };

size_t status_count_runs(const GPtrArray *benchmarks)
{
    size_t runs = 0;
    for (guint i = 0; i < benchmarks->len; i++)
        runs += ((const Series *)benchmarks->pdata[i])->good_runs;
    return runs;
}

size_t status_count_finished(const GPtrArray *benchmarks)
{
    size_t finished = 0;
    for (guint i = 0; i < benchmarks->len; i++) {
        const StopReason stop = ((const Series *)benchmarks->pdata[i])->stop;
        finished += stop != STOP_NONE && stop != STOP_USER;
    }
    return finished;
}

double status_elapsed_s(const Campaign *campaign)
{
    return campaign->imported ? NAN : campaign->elapsed_s;
}

double status_remaining_s(const Campaign *campaign)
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
    if (campaign_is_live(campaign) && tally->waits_for)
        g_string_append_printf(g_string_append(line, "   "), _("waiting for %s"), tally->waits_for);
    if (campaign_is_live(campaign) && tally->troubled > 0)
        g_string_append_printf(g_string_append(line, "   "),
                               ngettext("%zu machine lost", "%zu machines lost", tally->troubled),
                               tally->troubled);
    if (campaign_is_live(campaign) && tally->queued > 0)
        g_string_append_printf(g_string_append(line, "   "),
                               ngettext("%zu job queued", "%zu jobs queued", tally->queued), tally->queued);
}

void status_append_longest(GString *line, const Campaign *campaign)
{
    if (campaign_is_live(campaign) && campaign->longest_s >= 1)
        g_string_append_printf(g_string_append(line, "   "), _("up to %s left"),
                               units_format_clock(ceil(campaign->longest_s)).text);
}

char *status_announcement(const Campaign *campaign, const GPtrArray *benchmarks)
{
    bool has_go = false;
    for (guint i = 0; i < benchmarks->len; i++)
        has_go |= ((const Series *)benchmarks->pdata[i])->kind == SERIES_GO;
    if (!(campaign->longest_s > (has_go ? LONG_GO_CAMPAIGN_S : LONG_CAMPAIGN_S)))
        return NULL;
    return g_strdup_printf(ngettext("%u benchmark may take up to %s; --budget sets a limit",
                                    "%u benchmarks may take up to %s; --budget sets a limit",
                                    benchmarks->len),
                           benchmarks->len, units_format_clock(ceil(campaign->longest_s)).text);
}

char *status_headline(const Campaign *campaign, const GPtrArray *benchmarks)
{
    g_autoptr(GString) line = g_string_new(campaign->name);
    g_autofree char *systems = status_name_systems(benchmarks);
    if (!campaign->imported && benchmarks->len)
        g_string_printf(line, _("%s on %s"), campaign->name, systems);
    g_string_append_printf(line, "   %s   ", campaign_state_label(campaign));
    if (!campaign->imported)
        g_string_append_printf(line, "%s   ", units_format_clock(campaign->elapsed_s).text);
    const size_t runs = status_count_runs(benchmarks);
    g_string_append_printf(line, ngettext("%zu run", "%zu runs", runs), runs);
    if (campaign->state == CAMPAIGN_RUNNING && campaign->activity) {
        g_string_append_printf(line, "   %s", campaign->activity);
    } else if (isfinite(status_remaining_s(campaign))) {
        g_string_append(line, "   ");
        g_string_append_printf(line, _("about %s left"),
                               units_format_clock(ceil(campaign->remaining_s)).text);
    } else {
        status_append_longest(line, campaign);
    }
    status_append_machines(line, campaign);
    return text_safe(line->str);
}

static void write_interruption(const Campaign *campaign, Document *document)
{
    g_autofree char *quoted = text_quote_word(campaign->name);
    document_gap(document);
    if (campaign->error)
        document_print(document, STYLE_WARNING,
                       advice_with_store(_("%s gave up: %s. Continue it with: varscope resume %s")),
                       campaign->name, campaign->error, quoted);
    else
        document_print(document, STYLE_WARNING,
                       advice_with_store(_(
                           "%s was cut short, and its runs are kept. Continue it with: varscope resume %s")),
                       campaign->name, quoted);
}

static bool write_machines(Store *store, const Campaign *campaign, Document *document, GError **error)
{
    g_autoptr(Fleet) fleet = fleet_load(store, campaign, error);
    if (!fleet || fleet->machines->len == 0)
        return fleet != NULL;
    g_autofree char *title = g_strdup_printf(_("The machines of %s:"), campaign->name);
    document_heading(document, title);
    fleet_write(fleet, campaign_is_live(campaign), document);
    return true;
}

bool status_write(Store *store, const GPtrArray *campaigns, Document *document, GError **error)
{
    Table *table = table_new();
    table_column(table, (TableColumn){_("Campaign"), .kind = COLUMN_NAME});
    table_column(table, (TableColumn){_("State"), .kind = COLUMN_TEXT});
    table_column(table, (TableColumn){_("Runs"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Finished"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Time"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Left"), .kind = COLUMN_NUMBER});
    table_column(table, (TableColumn){_("Started"), .kind = COLUMN_TEXT});
    document_table(document, table);
    for (guint i = 0; i < campaigns->len; i++) {
        const Campaign *campaign = campaigns->pdata[i];
        g_autoptr(GPtrArray) benchmarks = store_series(store, campaign->id, error);
        if (!benchmarks)
            return false;
        table_text(table, STYLE_PLAIN, "%s", campaign->name);
        table_text(table, STYLE_PLAIN, "%s", campaign_state_label(campaign));
        table_count(table, STYLE_PLAIN, status_count_runs(benchmarks));
        table_text(table, STYLE_PLAIN, "%zu/%u", status_count_finished(benchmarks), benchmarks->len);
        table_text(table, STYLE_PLAIN, "%s", units_format_clock(status_elapsed_s(campaign)).text);
        if (isnan(status_remaining_s(campaign)) && campaign_is_live(campaign) && campaign->longest_s >= 1)
            table_text(table, STYLE_PLAIN, _("up to %s"), units_format_clock(ceil(campaign->longest_s)).text);
        else
            table_text(table, STYLE_PLAIN, "%s", units_format_clock(status_remaining_s(campaign)).text);
        table_text(table, STYLE_PLAIN, "%s", dates_format(campaign->created_us, "%F %R").text);
        if (campaign->state == CAMPAIGN_INTERRUPTED)
            write_interruption(campaign, document);
        if (campaign->state == CAMPAIGN_RUNNING && campaign->activity)
            document_print(document, STYLE_PLAIN, "%s: %s.", campaign->name, campaign->activity);
        if (campaign_is_live(campaign) && campaign->machines.waits_for)
            document_print(document, STYLE_PLAIN, _("%s is waiting for %s."), campaign->name,
                           campaign->machines.waits_for);
        if ((campaign_is_live(campaign) || campaigns->len == 1) &&
            !write_machines(store, campaign, document, error))
            return false;
    }
    return true;
}
